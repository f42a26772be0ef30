"""Administration of staff, tokens, wall displays, settings and the audit trail."""
