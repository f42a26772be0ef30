"""Decides from a request's headers alone whether the server should receive a large body."""

from contextlib import suppress
from wsgiref.types import WSGIEnvironment

from flask import Flask, request, session

from eyedesk.clinic.access import tokens
from eyedesk.clinic.errors import StorageError
from eyedesk.web.security import upload_limit
from eyedesk.web.staff import current_clinic

# The most that any public address takes, which is a FHIR resource. Each view still applies its own limit.
ANYONE_BYTES = 1024 * 1024


def allowance(app: Flask, environ: WSGIEnvironment) -> int | None:
    """Return the most bytes to receive for this request, or None if it is a stranger's upload."""
    with app.request_context(environ):
        if (limit := upload_limit()) is None:
            return ANYONE_BYTES
        return limit if _is_known() else None


def _is_known() -> bool:
    # A sign-in that has idled out still counts: its owner should be asked to sign in, and keep their form.
    if "sign_in" in session:
        return True
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    with suppress(StorageError):
        return scheme.lower() == "bearer" and bool(tokens.authenticate(current_clinic(), secret.strip()))
    return False
