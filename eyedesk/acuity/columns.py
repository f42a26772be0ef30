"""The columns of a table of labelled photographs."""

from dataclasses import replace

from eyedesk.tabular import identifiers
from eyedesk.tabular.fields import SIMULATED, Field

IMAGE = Field(
    "image",
    "Photograph",
    headings=("file", "filename", "file name", "path", "image path"),
    hint="The file's path, relative to the table.",
)
ACUITY = Field(
    "acuity",
    "Visual acuity",
    headings=("bcva", "va", "decimal acuity", "logmar", "logmar acuity", "snellen"),
    hint="0.5, 6/12, 20/40, logMAR 0.3, CF, HM, LP or NLP.",
)
PATIENT = replace(
    identifiers.PATIENT, required=False, hint="Keeps one patient's photographs on one side of every split."
)
SPLIT = Field(
    "split",
    "Split",
    choices={"train": ("training",), "test": ("testing", "validation", "valid", "val")},
    required=False,
    hint="Rows marked test are scored, and never learnt from.",
)

TEMPLATE: tuple[Field, ...] = (IMAGE, ACUITY, PATIENT, SPLIT, SIMULATED)
