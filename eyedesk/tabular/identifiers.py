"""Says whose a row is: its id, its patient and its eye, with one meaning in every job."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from eyedesk.tabular.cells import is_missing
from eyedesk.tabular.columns import find_column
from eyedesk.tabular.fields import Field
from eyedesk.tabular.table import Table

ID = Field("id", "Id", required=False)
# A bare `ID` is not among these, because it may be an eye's or a visit's.
PATIENT = Field(
    "patient",
    "Patient number",
    headings=("patient_id", "pat_id"),
    pattern="mrn|subject|(pt|pat|patient|hospital|subject|nhs|medicalrecord)(id|no|number|code)",
    hint="The same for both eyes.",
)
SIDE = Field(
    "side",
    "Eye",
    choices={"right": ("r", "od", "re", "right eye"), "left": ("l", "os", "le", "left eye")},
    headings=("eye_side", "laterality"),
    pattern="(operated|operative)(eye|side)",
)

_WHOLE_NUMBER = re.compile(r"(\d++)[.,]0++")


def find_row_id(table: Table) -> int | None:
    """Find the column that names a row in the output: its id, or else its patient's."""
    for name in ("id", "patient_id"):
        if (place := table.find(name)) is not None:
            return place
    return find_column(table, PATIENT)


def same_patients(names: Iterable[str]) -> list[str]:
    """Spell each patient's number as it was first spelt. A row that names no patient gets ''.

    Numbers that differ only in case, leading zeros or a trailing `.0` are one patient's. A spreadsheet makes
    such changes, and a patient who became two could be both learnt from and tested on.
    """
    first: dict[str, str] = {}
    return ["" if is_missing(name) else first.setdefault(_key(name), name.strip()) for name in names]


def _key(name: str) -> str:
    name = unicodedata.normalize("NFKC", name).strip().casefold()
    return (whole[1] if (whole := _WHOLE_NUMBER.fullmatch(name)) else name).lstrip("0")


class RepeatedIds:
    """Finds the rows that share an id. It keeps only hashes, so that a million rows take 16 MB."""

    def __init__(self) -> None:
        self._hashes: list[NDArray[np.int64]] = [np.empty(0, np.int64)]
        self._numbers: list[NDArray[np.int64]] = [np.empty(0, np.int64)]

    def add(self, ids: Sequence[str], numbers: Sequence[int]) -> None:
        hashes = np.fromiter(map(hash, ids), np.int64, len(ids))
        is_given = hashes != hash("")
        self._hashes.append(hashes[is_given])
        self._numbers.append(np.array(numbers, np.int64)[is_given])

    def warning(self) -> str:
        """Name the first rows that repeat an id, or give '' if none does."""
        hashes, numbers = np.concatenate(self._hashes), np.concatenate(self._numbers)
        order = hashes.argsort(kind="stable")
        repeats = np.flatnonzero(np.diff(hashes[order]) == 0)
        if not len(repeats):
            return ""
        earlier, later = numbers[order[repeats]], numbers[order[repeats + 1]]
        pairs = "; ".join(f"{earlier[at]} and {later[at]}" for at in later.argsort()[:5])
        more = f"; and {len(repeats) - 5:,} more" if len(repeats) > 5 else ""
        return f"These rows have the same id, and each is answered on its own: {pairs}{more}"
