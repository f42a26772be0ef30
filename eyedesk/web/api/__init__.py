"""What other systems use: the JSON API, FHIR, CDS Hooks and the health check."""
