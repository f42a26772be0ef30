"""The cookies under /staff: one for a sign-in and its CSRF token, and those that outlast the browser."""

from dataclasses import dataclass
from datetime import timedelta

from flask import Flask, Request, Response, current_app, g, request
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface, SessionMixin
from flask_wtf.csrf import generate_csrf, validate_csrf
from wtforms import ValidationError

from eyedesk.clinic import settings
from eyedesk.clinic.access import devices
from eyedesk.clinic.access.credentials import digest, new_secret
from eyedesk.clinic.errors import StorageError

PREFIX = "/staff"
CSRF_FIELD = "csrf_token"
_FAILURE = "eyedesk.storage_error"


@dataclass(frozen=True)
class PersistentCookie:
    """A cookie that holds one random secret, and stays when the browser is closed or its user signs out."""

    purpose: str
    path: str
    lifetime: timedelta

    @property
    def name(self) -> str:
        # Browsers share cookies between ports, and two clinics may be served from one machine.
        return f"eyedesk_{self.purpose}_{digest(request.host)[:8]}"

    def read(self) -> str | None:
        """Return the secret that the browser sent, or the one that it is about to be given."""
        return g.get("persistent_cookies", {}).get(self) or request.cookies.get(self.name)

    def keep(self, secret: str) -> None:
        """Send the secret with this request's response, which starts its lifetime afresh."""
        g.setdefault("persistent_cookies", {})[self] = secret


DEVICE = PersistentCookie("device", PREFIX, devices.KNOWN_FOR)
WALL = PersistentCookie("wall", f"{PREFIX}/wall", timedelta(days=400))  # the longest that browsers allow


class _StaffOnly(SecureCookieSessionInterface):
    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        if not request.path.startswith(PREFIX):
            return None
        if request.path == WALL.path:
            return SecureCookieSession()  # nobody's sign-in counts there, so it need not wait for the key
        try:
            app.secret_key = app.secret_key or settings.cookie_secret(app.config["CLINIC"])
        except StorageError as error:
            request.environ[_FAILURE] = error  # it is too early in the request to show a page
        return super().open_session(app, request)

    def save_session(self, app: Flask, session: SessionMixin, response: Response) -> None:
        super().save_session(app, session, response)
        for cookie, secret in g.get("persistent_cookies", {}).items():
            response.set_cookie(
                cookie.name,
                secret,
                max_age=cookie.lifetime,
                path=cookie.path,
                secure=self.get_cookie_secure(app),
                httponly=True,
                samesite="Lax",
            )

    def get_cookie_name(self, app: Flask) -> str:
        # Browsers share cookies between ports, and two clinics may be served from one machine.
        return f"eyedesk_{digest(str(app.secret_key))[:8]}"

    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure or super().get_cookie_secure(app)


def init_app(app: Flask) -> None:
    """Confine the session cookie to /staff, and give templates the CSRF token."""
    app.session_interface = _StaffOnly()
    # A token has no time limit, so that a form outlives the sign-in under which it was opened.
    app.config.update(SESSION_COOKIE_PATH=PREFIX, SESSION_COOKIE_SAMESITE="Lax", WTF_CSRF_TIME_LIMIT=None)
    app.add_template_global(csrf_token)
    app.add_template_global(new_secret, "new_form_key")


def check_opened() -> None:
    """Raise the `StorageError`, if any, that kept the session cookie from being read."""
    if failure := request.environ.get(_FAILURE):
        raise failure


def csrf_token() -> str:
    """Return the CSRF token for a form.

    While the database is away there may be no key to sign with, so a form keeps the token that it had.
    """
    if current_app.secret_key and _FAILURE not in request.environ:
        return generate_csrf()
    return request.form.get(CSRF_FIELD, "")


def has_csrf_token() -> bool:
    """Say whether the posted form has a valid CSRF token."""
    try:
        validate_csrf(request.form.get(CSRF_FIELD))
    except ValidationError:
        return False
    return True
