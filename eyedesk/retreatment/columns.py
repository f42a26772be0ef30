"""What is recorded of an eye and its operation. The plausible ranges are model-written."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eyedesk.errors import FieldError, InputError
from eyedesk.fields import SIMULATED, YES_OR_NO, Columns, Field, read_record
from eyedesk.tables import parse_number

# A column of values for each field, by name.
Eyes = Mapping[str, NDArray[Any]]


def _keratometry(name: str, label: str, *headings: str) -> Field:
    return Field(
        name, label, "D", (30, 60), headings=headings, mistakes=((5.5, 11.5, "looks like a radius in mm"),)
    )


def _laser(name: str, label: str) -> Field:
    end, quantity = name.split("_")
    headings = (
        f"{end}_laser_{quantity}",
        f"{quantity}_{end}",
        f"{end}imum_{quantity}",
        f"laser_{quantity}_{end}",
    )
    return Field(name, label, range=(0.001, 100_000), headings=headings, hint="As your laser reports it.")


def _myopia(cell: str) -> float:
    if cell.startswith("+") and parse_number(cell):
        raise InputError("a plus sign means hyperopia, and this tool is for myopia")
    return parse_number(cell)


def _disease(name: str, label: str, heading: str) -> Field:
    return Field(name, label, choices=YES_OR_NO, headings=(heading,), required=False)


AXIS = Field(
    "axis",
    "Axis of astigmatism",
    "degrees",
    (0, 180),
    headings=("astigmatism_axis", "cylinder_axis"),
    hint="Of the minus cylinder. 0 and 180 are the same.",
)
TECHNIQUE = Field(
    "technique",
    "Technique",
    choices={"prk": (), "lasek": (), "epi_lasik": ("epilasik",), "lasik": ("femto lasik", "fs lasik")},
    headings=("surgical_technique", "procedure"),
)
ABLATION = Field(
    "ablation",
    "Ablation method",
    choices={
        "asphericity": ("asphericity based", "asphericity value based", "aspheric", "q value", "custom q"),
        "wavefront_optimized": ("wavefront optimised", "standard wavefront optimized", "standard", "wfo"),
        "topography_guided": ("topographic guided", "topo guided", "topography", "topographic"),
    },
)
OF_THE_EYE = (
    Field("age", "Age", "years", (16, 95)),
    AXIS,
    Field(
        "corneal_thickness",
        "Corneal thickness",
        "µm",
        (300, 750),
        headings=("thickness", "cct", "pachymetry", "stromal_thickness"),
        hint="Central, before surgery.",
        mistakes=((0.3, 0.75, "looks like millimetres"),),
    ),
    _keratometry("k_horizontal", "Horizontal K", "kh", "keratometry_horizontal"),
    _keratometry("k_vertical", "Vertical K", "kv", "keratometry_vertical"),
)
SETTINGS = (
    TECHNIQUE,
    ABLATION,
    Field(
        "temperature",
        "Room temperature",
        "°C",
        (10, 35),
        mistakes=((50, 95, "looks like Fahrenheit"), (283, 308, "looks like kelvin")),
    ),
    Field("humidity", "Room humidity", "%", (5, 100), mistakes=((0.05, 1, "looks like a fraction"),)),
    _laser("min_intensity", "Minimum laser intensity"),
    _laser("max_intensity", "Maximum laser intensity"),
    _laser("min_voltage", "Minimum laser voltage"),
    _laser("max_voltage", "Maximum laser voltage"),
)
FACTORS = (*OF_THE_EYE, *SETTINGS)
BOUNDS = (("min_intensity", "max_intensity"), ("min_voltage", "max_voltage"))

MYOPIA = Field(
    "myopia",
    "Degree of myopia",
    "D",
    (-30, 30),
    required=False,
    hint="Spherical equivalent. -6 and 6 both mean 6 D of myopia.",
    parse=_myopia,
)
DISEASES = (
    _disease("symptomatic_cataract", "Symptomatic cataract", "cataract"),
    _disease("glaucoma_field_loss", "Glaucoma with marked field loss", "glaucoma"),
    _disease("exudative_amd", "Exudative macular degeneration", "wet_amd"),
)
SCREENING = (MYOPIA, *DISEASES)
PLAN = (*FACTORS, *SCREENING)

PATIENT = Field("patient", "Patient number", headings=("patient_id",), hint="The same for both eyes.")
SIDE = Field(
    "side",
    "Eye",
    choices={"right": ("r", "od", "re"), "left": ("l", "os", "le")},
    headings=("laterality",),
    required=False,
)
RETREATED = Field(
    "retreated",
    "Retreated",
    choices=YES_OR_NO,
    headings=("retreatment",),
    hint="Say no only after a year of follow-up.",
)
TEMPLATE = (PATIENT, SIDE, *FACTORS, RETREATED, SIMULATED)
IDENTIFIERS = (Field("id", "Id", required=False), replace(PATIENT, required=False), SIDE)

CHOICE_LABELS = {
    "prk": "PRK",
    "lasek": "LASEK",
    "epi_lasik": "Epi-LASIK",
    "lasik": "LASIK",
    "asphericity": "Asphericity-based",
    "wavefront_optimized": "Wavefront-optimized",
    "topography_guided": "Topography-guided",
}


def read_plan(record: Mapping[str, Any], *, strict: bool = True) -> Eyes:
    """One eye, as columns of one row."""
    values = read_record(PLAN, record, strict=strict)
    eye = {
        each.name: np.array([values[each.name]], dtype=float)
        if each.range
        else np.array([values[each.name] or ""], dtype=object)
        for each in PLAN
    }
    if problems := {name: problem for _, name, problem in crossed(eye)}:
        raise FieldError(**problems)
    return eye


def crossed(eyes: Eyes) -> list[tuple[int, str, str]]:
    """The row, the field and the problem, wherever a minimum is above its maximum."""
    return [
        (at, least, f"{eyes[least][at]:g} is above the maximum, {eyes[most][at]:g}")
        for least, most in BOUNDS
        for at in np.flatnonzero(eyes[least] > eyes[most]).tolist()
    ]


def note_problems(block: Columns, problems: list[tuple[int, str, str]]) -> None:
    for at, name, problem in problems:
        block.problems[at] = "; ".join(filter(None, (block.problems.get(at), f"column '{name}': {problem}")))


def pick(eyes: Eyes, rows: NDArray[Any]) -> Eyes:
    return {name: values[rows] for name, values in eyes.items()}
