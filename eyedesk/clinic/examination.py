"""What a nurse records beside the questionnaire, and the answers that it gives."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Field, ValidationInfo, field_validator

from eyedesk.clinic.fields import Fields, Line, Note, Number
from eyedesk.errors import InputError
from eyedesk.tabular.measures import BEST_ACUITY, HOW_TO_WRITE, Acuity, Scale, read_acuity

YesOrNo = Literal["yes", "no"]
Pressure = Annotated[Number, Field(ge=0, le=100)]
Ph = Annotated[Number, Field(ge=0, le=14)]

# Fields that are answers too, under the same name.
ALSO_ANSWERS = ("only_seeing_eye", "pregnant", "pressure_right", "pressure_left", "ph_right", "ph_left")
# Fields of free text, each with what goes between two entries.
FREE_TEXT = {"drug_allergies": "; ", "medicines": "; ", "note": "\n"}
_GOOD_ACUITY = 0.5  # 6/12


def _read(text: str, scale: Scale | None) -> Acuity:
    acuity = read_acuity(text, scale)
    if max(acuity.value or 0, acuity.pinhole or 0) > BEST_ACUITY:
        raise InputError(f"no eye sees so well; {HOW_TO_WRITE}")
    return acuity


def _worse_first(acuity: Acuity) -> tuple[float, float]:
    """Orders eyes. One that could not be measured comes before a good eye, but never hides a poor one."""
    if acuity.value is None:
        return _GOOD_ACUITY, -1
    return acuity.value, acuity.pinhole or 0


class Examination(Fields):
    """The nurse's measurements and notes.

    Acuities are kept as written. `eye` is the affected one.
    """

    eye: Literal["right", "left", "both"] | None = None
    only_seeing_eye: YesOrNo | None = None
    pregnant: YesOrNo | None = None
    drug_allergies: Note = ""
    medicines: Note = ""
    acuity_scale: Scale | None = None
    acuity_right: Line = ""
    acuity_left: Line = ""
    pressure_right: Pressure | None = None
    pressure_left: Pressure | None = None
    ph_right: Ph | None = None
    ph_left: Ph | None = None
    note: Note = ""

    @field_validator("acuity_right", "acuity_left")
    @classmethod
    def _readable(cls, text: str, info: ValidationInfo) -> str:
        box = str(info.field_name).removeprefix("acuity_")
        side = _read(text, info.data.get("acuity_scale")).side if text else None
        if side not in (None, box):
            named = "both eyes" if side == "both" else f"the {side} eye"
            raise InputError(f"this names {named}, but the box is for the {box} eye")
        return text

    @property
    def answers(self) -> dict[str, object]:
        """The questionnaire's answers that the examination gives.

        Acuity and pinhole are the affected eye's or, if that is both or not stated, the worse one's.
        """
        written = {"right": self.acuity_right, "left": self.acuity_left}
        eyes = {side: _read(text, self.acuity_scale) for side, text in written.items() if text}
        if self.eye in written:
            side = str(self.eye)
        else:
            side = min(eyes, key=lambda side: _worse_first(eyes[side]), default="right")
        affected, other = eyes.pop(side, Acuity()), next(iter(eyes.values()), Acuity())
        found: dict[str, object] = {
            "acuity": affected.value,
            "acuity_other_eye": other.value,
            "pinhole_acuity": affected.pinhole,
        }
        found |= {name: getattr(self, name) for name in ALSO_ANSWERS}
        return {id: answer for id, answer in found.items() if answer is not None}


def assessed_answers(answers: Mapping[str, Any], examination: Mapping[str, Any]) -> dict[str, Any]:
    """Return all of a stored assessment's answers. An older one keeps some in its examination alone."""
    return {id: examination[id] for id in ALSO_ANSWERS if id in examination} | dict(answers)
