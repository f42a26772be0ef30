"""Grades files and folders into a table."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from eyedesk.acuity.grader import Grader
from eyedesk.acuity.photographs import SUFFIXES
from eyedesk.errors import InputError
from eyedesk.tabular.batch import Results, Tally, write_results
from eyedesk.tabular.writing import protect_inputs

_GRADE = ("estimate", "level", "status", "low", "high", "reason")


def grade_files(grader: Grader, paths: Sequence[Path], output: Path, tally: Tally) -> Counter[str]:
    """Write a row for each photograph, and count each status.

    Only a file that cannot be read is a failure: a refusal is an answer.
    """
    if output.suffix.lower() in SUFFIXES:
        raise InputError(f"{output}: the output is a table; end its name in .csv or .xlsx")
    protect_inputs(output, *paths)
    counts = Counter[str]()
    write_results(_grade_each(grader, paths, counts), output, tally)
    return counts


def _grade_each(grader: Grader, paths: Sequence[Path], counts: Counter[str]) -> Iterator[Results]:
    for number, (path, grade) in enumerate(grader.grade_all(paths), 1):
        name = str(path).encode(errors="replace").decode()  # a file's name need not be valid text
        row = {"image": name, **{column: getattr(grade, column) for column in _GRADE}}
        row |= {"predicts": grader.scale.target, "model": grader.model.name}
        counts[grade.status] += 1
        errors = {0: f"{name}: {grade.reason}"} if grade.status == "error" else {}
        yield Results([number], {column: [cell] for column, cell in row.items()}, errors)
    if not counts:
        raise InputError(f"there are no JPEG, PNG, TIFF or DICOM files in {', '.join(map(str, paths))}")
