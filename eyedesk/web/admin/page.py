"""What the administrator's pages share. None shows a patient."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

blueprint = Blueprint("admin", __name__, url_prefix="/staff/admin", template_folder="templates")


def render(page: str, errors: dict[str, str], **context: object) -> ResponseReturnValue:
    return render_template(f"admin/{page}.html", errors=errors, **context), 422 if errors else 200
