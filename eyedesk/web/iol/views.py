"""The calculator. Its sheet has nothing to edit, so a result never stands beside changed inputs."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from flask import Blueprint, render_template, request, session
from flask.typing import ResponseReturnValue

from eyedesk.clinic import Permission
from eyedesk.errors import FieldError
from eyedesk.iol import FORMULAS, Lens, plan
from eyedesk.iol.columns import CONSTANTS, HISTORIES
from eyedesk.iol.lenses import LENS_FIELDS
from eyedesk.web.current import current_settings
from eyedesk.web.iol import catalogue, form
from eyedesk.web.staff import current_actor, current_clinic, requires
from eyedesk.web.staff.refusals import messages
from eyedesk.web.trainings import note_use

blueprint = Blueprint(
    "iol",
    __name__,
    url_prefix="/staff/iol",
    template_folder="templates",
    static_folder="static",
    static_url_path="/static/iol",
)


@blueprint.get("")
@requires(Permission.USE_TOOLS)
def page() -> ResponseReturnValue:
    """Show the empty calculator."""
    return _form(catalogue.on_offer(catalogue.learned_models()), {})


@blueprint.post("")
@requires(Permission.USE_TOOLS)
def calculate() -> ResponseReturnValue:
    """Show the calculation's sheet, or the form again to correct or change it."""
    models, now = catalogue.learned_models(), current_clinic().now()
    lenses = catalogue.on_offer(models)
    if "change" in request.form:
        return _form(lenses, {})
    try:
        order = form.read_order(request.form, lenses, now.date(), current_settings().date_order)
    except FieldError as error:
        return _form(lenses, error.problems), 422
    result = plan(order.eyes, order.lens, models)
    if request.form.get("k_index") in form.INDICES:
        session["k_index"] = request.form["k_index"]  # a fact of the biometer, and not of the patient
    note_use("calculated a lens")
    return render_template(
        "iol/sheet.html",
        patient=order.patient,
        plan=result,
        eyes={each.eye.side: each for each in result.eyes},
        sides=form.SIDES,
        histories=HISTORIES,
        typed={name: request.form[name] for name in form.LABELS if request.form.get(name)},
        by=current_actor().name,
        now=now,
    )


def _form(lenses: Mapping[str, Lens], problems: dict[str, str]) -> str:
    return render_template(
        "iol/page.html",
        form=form,
        lenses=lenses,
        lens_fields=LENS_FIELDS,
        histories=HISTORIES,
        typed=request.form,
        problems=problems,
        errors=messages(FieldError(**problems), form.LABELS),
    )


@blueprint.app_template_filter()
def dioptres(value: float) -> str:
    """Write a power with its sign, using a minus that cannot be taken for a speck or a dash."""
    return f"{value:+.2f}".replace("-", "\N{MINUS SIGN}") if round(value, 2) else "0.00"


@blueprint.app_template_filter()
def lens_constants(lens: Lens) -> str:
    """Write a lens's constants on one line."""
    values = {name: f"{value:g}".replace("-", "\N{MINUS SIGN}") for name, value in lens.constants.items()}
    return " · ".join(f"{c.label}\N{NO-BREAK SPACE}{values[c.name]}" for c in CONSTANTS if c.name in values)


@blueprint.app_template_filter()
def formulas_by_reason(reasons: Mapping[str, str]) -> Sequence[tuple[str, str]]:
    """Group the formulas that were left out for the same reason."""
    groups = groupby(sorted(reasons, key=reasons.__getitem__), reasons.__getitem__)
    return [(", ".join(FORMULAS[name].label for name in names), reason) for reason, names in groups]
