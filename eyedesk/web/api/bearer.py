"""Lets in a request that bears a token with the right role. The staff's cookie counts for nothing here."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from flask import g, request
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Unauthorized

from eyedesk.clinic import Actor, Permission
from eyedesk.clinic.access import tokens
from eyedesk.web.staff import current_clinic
from eyedesk.web.staff.access import View, declares


def token_holder() -> Actor | None:
    """Return whose token the request bears, or None if it bears no live one."""
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    return tokens.authenticate(current_clinic(), secret.strip()) if scheme.lower() == "bearer" else None


def needs_token(permission: Permission) -> Callable[[View], View]:
    """Decorate a view so that it takes only a live token whose role has this permission."""

    def guard(view: View) -> View:
        @wraps(view)
        def guarded(**arguments: Any) -> ResponseReturnValue:
            actor = token_holder()
            if actor is None:
                raise Unauthorized(
                    "send a token that has not been revoked, as 'Authorization: Bearer TOKEN'",
                    www_authenticate=WWWAuthenticate("bearer"),
                )
            actor.require(permission)
            g.actor = actor
            return view(**arguments)

        return declares(permission)(guarded)

    return guard
