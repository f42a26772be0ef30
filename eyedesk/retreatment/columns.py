"""Declares the fields of an eye and its operation. The plausible ranges are model-written."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eyedesk.errors import FieldError, InputError
from eyedesk.tabular.cells import parse_number
from eyedesk.tabular.columns import Columns
from eyedesk.tabular.fields import SIMULATED, YES_OR_NO, Field, read_record
from eyedesk.tabular.identifiers import ID, PATIENT, SIDE

# A column of values for each field, by name.
Eyes = Mapping[str, NDArray[Any]]

_ROOM = "|room|operating_room|operation_room|or|theatre|theater|operating_theatre"


def _spellings(*parts: str) -> tuple[str, ...]:
    """List every phrase made of one word from each part. Bars divide a part's words, and one may be empty."""
    return tuple("_".join(filter(None, words)) for words in product(*(part.split("|") for part in parts)))


def _keratometry(meridian: str) -> Field:
    reading, side, unit = "k|keratometry|keratometric_value", f"{meridian}|{meridian[0]}", "|d|dpt"
    return Field(
        f"k_{meridian}",
        f"{meridian.title()} K",
        "D",
        (30, 60),
        headings=(f"k{meridian[0]}", *_spellings(reading, side, unit), *_spellings(meridian, reading, unit)),
        mistakes=((5.5, 11.5, "looks like a radius in mm"),),
    )


def _laser(name: str, label: str) -> Field:
    end, quantity = name.split("_")
    ends = f"{end}|{end}.|{end}imum"
    headings = (*_spellings(ends, "|laser", quantity), *_spellings("|laser", quantity, ends))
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
    headings=_spellings(
        "axis|astigmatism_axis|astigmatic_axis|axis_of_astigmatism|cylinder_axis|cyl_axis", "|deg|degrees"
    ),
    hint="Of the minus cylinder. 0 and 180 are the same.",
)
TECHNIQUE = Field(
    "technique",
    "Technique",
    choices={
        "prk": ("transprk", "trans prk"),
        "lasek": (),
        "epi_lasik": ("epilasik",),
        "lasik": ("femto lasik", "femtolasik", "fs lasik"),
    },
    headings=("surgical_technique", "type_of_surgical_technique", "surgery_type", "procedure"),
)
ABLATION = Field(
    "ablation",
    "Ablation method",
    choices={
        "asphericity": _spellings("asphericity|aspheric|q_value|custom_q", "|based|value_based", "|ablation"),
        "wavefront_optimized": (
            *_spellings("|standard", "wavefront|wave_front", "optimized|optimised", "|ablation"),
            *("standard", "wfo"),
        ),
        "topography_guided": _spellings("topography|topographic|topo", "|guided", "|ablation"),
    },
    headings=_spellings("|laser", "ablation", "|method|profile|type"),
)
OF_THE_EYE = (
    Field("age", "Age", "years", (16, 95), headings=_spellings("age|patient_age|age_at_surgery", "|years")),
    AXIS,
    Field(
        "corneal_thickness",
        "Corneal thickness",
        "µm",
        (300, 750),
        headings=_spellings(
            "|corneal|cornea|central_corneal|stromal|stroma|corneal_stroma|corneal_stromal",
            "thickness",
            "|um|µm|microns",
        )
        + _spellings(
            "cct|pachymetry|thickness_of_the_corneal_stroma|thickness_of_corneal_stroma", "|um|µm|microns"
        ),
        hint="Central, before surgery.",
        mistakes=((0.3, 0.75, "looks like millimetres"),),
    ),
    _keratometry("horizontal"),
    _keratometry("vertical"),
)
SETTINGS = (
    TECHNIQUE,
    ABLATION,
    Field(
        "temperature",
        "Room temperature",
        "°C",
        (10, 35),
        headings=_spellings(_ROOM, "temperature|temp", "|c|°c|celsius"),
        mistakes=((50, 95, "looks like Fahrenheit"), (283, 308, "looks like kelvin")),
    ),
    Field(
        "humidity",
        "Room humidity",
        "%",
        (5, 100),
        headings=_spellings(f"{_ROOM}|relative", "humidity", "|%|pct|percent"),
        mistakes=((0.05, 1, "looks like a fraction"),),
    ),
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

RETREATED = Field(
    "retreated",
    "Retreated",
    choices=YES_OR_NO,
    headings=("retreatment", "re_treatment", "re_treated", "retreat", "enhancement"),
    hint="Say no only after a year of follow-up.",
)
_SIDE = replace(SIDE, required=False)
TEMPLATE = (PATIENT, _SIDE, *FACTORS, RETREATED, SIMULATED)
IDENTIFIERS = (ID, replace(PATIENT, required=False), _SIDE)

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
    """Read one planned operation as columns of one row. Raises `FieldError`."""
    values = read_record(PLAN, record, strict=strict)
    eye = {
        each.name: np.array([values[each.name]], dtype=float)
        if each.range
        else np.array([values[each.name] or ""], dtype=object)
        for each in PLAN
    }
    if problems := {name: problem for _, name, problem in inverted_bounds(eye)}:
        raise FieldError(**problems)
    return eye


def inverted_bounds(eyes: Eyes) -> list[tuple[int, str, str]]:
    """List the row, the field and the problem, wherever a minimum is above its maximum."""
    return [
        (at, least, f"{eyes[least][at]:g} is above the maximum, {eyes[most][at]:g}")
        for least, most in BOUNDS
        for at in np.flatnonzero(eyes[least] > eyes[most]).tolist()
    ]


def note_problems(block: Columns, problems: list[tuple[int, str, str]]) -> None:
    """Add problems, each a row, a field and a message, to any that the block's rows already have."""
    for at, name, problem in problems:
        block.problems[at] = "; ".join(filter(None, (block.problems.get(at), f"column '{name}': {problem}")))


def pick(eyes: Eyes, rows: NDArray[Any]) -> Eyes:
    """Keep the eyes that `rows` marks or lists."""
    return {name: values[rows] for name, values in eyes.items()}
