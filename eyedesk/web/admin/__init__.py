"""Administration of staff, tokens, wall displays, settings and the audit trail."""

from eyedesk.web.admin import api_tokens, audit_trail, clinic_settings, people, wall_displays
from eyedesk.web.admin.page import blueprint

__all__ = ["api_tokens", "audit_trail", "blueprint", "clinic_settings", "people", "wall_displays"]
