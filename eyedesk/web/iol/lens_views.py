"""The clinic's lenses: imported from IOLCon, typed in, or optimised from its outcomes."""

import re
import shutil
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, TYPE_CHECKING

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eyedesk.clinic import Permission
from eyedesk.errors import FieldError, InputError
from eyedesk.iol import Lens, read_iolcon
from eyedesk.iol.iolcon import MAX_BYTES
from eyedesk.iol.lenses import LENS_FIELDS
from eyedesk.web.iol import catalogue, form
from eyedesk.web.security import takes_upload
from eyedesk.web.staff import current_actor, current_clinic, requires
from eyedesk.web.staff.presentation import day
from eyedesk.web.staff.refusals import messages
from eyedesk.web.trainings import note_use

if TYPE_CHECKING:
    from eyedesk.iol.optimisation import Optimisation

blueprint = Blueprint("lenses", __name__, url_prefix="/staff/iol")

OUTCOME_MEGABYTES = 5


# A reply to one of the forms stays at the form's address, which Back or Reload then asks for.
@blueprint.get("/lenses/<any(import, add):form_name>")
@requires(Permission.USE_TOOLS)
def reopen(form_name: str) -> ResponseReturnValue:
    """Go to the list of lenses."""
    return redirect(url_for(".show"), 303)


@blueprint.get("/lenses")
@requires(Permission.USE_TOOLS)
def show() -> ResponseReturnValue:
    """List the clinic's lenses."""
    return _list()


@blueprint.post("/lenses/import")
@takes_upload(MAX_BYTES // 1_000_000)
@requires(Permission.USE_TOOLS)
def import_file() -> ResponseReturnValue:
    """Import the lenses in an IOLCon download."""
    try:
        download = read_iolcon(_upload()[1].read())
    except InputError as error:
        return _list({"file": str(error)}), 422
    catalogue.keep(download.lenses)
    flash(f"Sets of constants imported: {len(download.lenses):,}.")
    return _list(left_out=download.left_out)


@blueprint.post("/lenses/add")
@requires(Permission.USE_TOOLS)
def add() -> ResponseReturnValue:
    """Keep a typed lens, asking first if that would replace constants that the page did not show."""
    try:
        lens = Lens.read(form.part_of(request.form, "typed", LENS_FIELDS))
    except FieldError as error:
        return _list({f"typed-{name}": problem for name, problem in error.problems.items()}), 422
    eyes, simulated = request.form.get("eyes", type=int), "simulated" in request.form
    how = f"optimised on {eyes:,} {'simulated ' if simulated else ''}eyes" if eyes else "typed in"
    like = catalogue.namesake(lens.name, catalogue.kept())
    lens = replace(
        like,
        constants=lens.constants,
        powers=lens.powers or like.powers,
        source=f"{how} by {current_actor().name}, {day(current_clinic().now())}",
        cautions=(*like.cautions, *[catalogue.SIMULATED] * simulated),
    )
    try:
        catalogue.keep([lens], shown=request.form.get("shown", "").split())
    except catalogue.StaleForm as stale:
        return render_template("iol/replace.html", stored=stale.stored, lens=lens), 409
    flash(f"{lens.name} is kept.")
    return redirect(url_for(".show"), 303)


@blueprint.post("/lenses/remove")
@requires(Permission.USE_TOOLS)
def remove() -> ResponseReturnValue:
    """Remove one lens, or all of the imported ones."""
    if "imported" in request.form:
        catalogue.remove_imported(request.form["imported"])
        flash("The imported lenses are removed.")
    elif gone := catalogue.remove(request.form.get("key", "")):
        flash(f"{gone.name} is removed.")
    else:
        flash("That lens had already been removed or changed. This is the list as it now stands.")
    return redirect(url_for(".show"), 303)


def _list(problems: dict[str, str] | None = None, left_out: list[str] | None = None) -> str:
    lenses = catalogue.kept()
    return render_template(
        "iol/lenses.html",
        lenses=lenses,
        imported_key=catalogue.imported_key(lenses),
        lens_fields=LENS_FIELDS,
        left_out=left_out or [],
        typed=request.form,
        problems=problems or {},
        errors=messages(FieldError(**problems or {}), form.LABELS | {"file": "IOLCon file"}),
    )


@blueprint.route("/optimise", methods=["GET", "POST"])
@takes_upload(OUTCOME_MEGABYTES)
@requires(Permission.TRAIN)
def optimise() -> ResponseReturnValue:
    """Show the form for a table of outcomes, and the constants fitted to one that is posted."""

    def page(**context: object) -> str:
        defaults: dict[str, object] = {"result": None, "errors": {}, "megabytes": OUTCOME_MEGABYTES}
        return render_template("iol/optimise.html", **defaults | context)

    if request.method != "POST":
        return page()
    from eyedesk.iol.optimisation import report

    try:
        result = optimise_upload(*_upload())
    except InputError as error:
        return page(errors={"file": str(error)}), 422
    return page(result=result, report=report(result), lenses=catalogue.kept())


def optimise_upload(name: str, content: IO[bytes]) -> "Optimisation":
    """Fit lens constants to an uploaded table. Only the suffix of its `name` is used."""
    from eyedesk.iol.optimisation import optimise_file  # slow to import, and seldom needed

    with TemporaryDirectory(prefix="eyedesk-") as folder:
        path = Path(folder, "outcomes" + "".join(re.findall(r"\.[a-z]{1,8}$", name.lower())))
        with path.open("wb") as copy:
            shutil.copyfileobj(content, copy)
        try:
            result = optimise_file(path)
        except InputError as error:
            raise InputError(str(error).replace(str(path), "The table")) from None
    note_use("optimised lens constants")
    return result


def _upload() -> tuple[str, IO[bytes]]:
    if not (file := request.files.get("file")):
        raise InputError("choose a file")
    return file.filename or "", file.stream
