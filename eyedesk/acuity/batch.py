"""Grades files and folders into a table."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from eyedesk.acuity.grader import Grader
from eyedesk.acuity.photographs import SUFFIXES
from eyedesk.errors import InputError
from eyedesk.tables import protect_inputs, write_table
from eyedesk.tally import Tally

HEADER = ("image", "estimate", "level", "status", "low", "high", "reason", "predicts", "model")


def grade_files(grader: Grader, paths: Sequence[Path], output: Path, tally: Tally) -> Counter[str]:
    """Counts each status. Only a file that cannot be read is a failure: a refusal is an answer."""
    if output.suffix.lower() in SUFFIXES:
        raise InputError(f"{output}: the output is a table; end its name in .csv or .xlsx")
    protect_inputs(output, *paths)
    counts, source = Counter[str](), (grader.scale.target, grader.model.name)
    with write_table(output, HEADER) as write:
        for path, grade in grader.grade_all(paths):
            name = str(path).encode(errors="replace").decode()  # a file's name need not be valid text
            write(
                [
                    [
                        name,
                        grade.estimate,
                        grade.level,
                        grade.status,
                        grade.low,
                        grade.high,
                        grade.reason,
                        *source,
                    ]
                ]
            )
            counts[grade.status] += 1
            tally.add(1, [f"{name}: {grade.reason}"] if grade.status == "error" else [])
        if not counts:
            raise InputError(f"there are no JPEG, PNG, TIFF or DICOM files in {', '.join(map(str, paths))}")
    return counts
