"""Kappa on IDRiD's test split, and what the gate refuses. The label is retinopathy's grade, not acuity.

python -m benchmarks.acuity_accuracy DATA [FOLDER_OF_OTHER_PICTURES...]
"""

import csv
import io
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from benchmarks.acuity_pictures import DRAWN, OTHERWISE_TAKEN, SPOILT, disguised, in_a_disc
from eyedesk.acuity import Grader, train
from eyedesk.acuity.photographs import find_photographs
from eyedesk.models.report import as_text

GRADES = {"target": "dr_grade", "levels": "0,1,2,3,4"}


def write_without_duplicates(fundus: Path, table: Path, splits: tuple[str, ...]) -> list[dict[str, str]]:
    """Both files of each identical pair go, since some pairs disagree on the grade."""
    with (fundus / "labels.csv").open() as file:
        rows = list(csv.DictReader(file))
    counts = Counter(row["group_id"] for row in rows)
    rows = [
        row | {"image": str(fundus.resolve() / row["image"])}
        for row in rows
        if counts[row["group_id"]] == 1 and row["split"] in splits
    ]
    with table.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return rows


def show_refusals(grader: Grader, name: str, pictures: Iterable[Image.Image | Path]) -> None:
    def content(picture: Image.Image | Path) -> bytes | Path:
        if isinstance(picture, Path):
            return picture
        picture.convert("RGB").save(saved := io.BytesIO(), "JPEG", quality=90)
        return saved.getvalue()

    counts = Counter(grader.grade(content(picture)).status for picture in pictures)
    unreadable = f" ({counts['error']} more could not be read)" if counts["error"] else ""
    print(
        f"{name}: refused {counts['refused']} of {counts['refused'] + counts['ok']}{unreadable}", flush=True
    )


def check_gate(grader: Grader, small: list[Path], originals: list[Path], folders: list[Path]) -> None:
    for size, photographs in (("320 px", small), ("full size", originals)):
        show_refusals(grader, f"Fundus photographs, {size}", photographs)
        for name, spoil in (OTHERWISE_TAKEN | SPOILT).items():
            show_refusals(grader, f"  {name}", map(spoil, map(Image.open, photographs)))
    random = np.random.default_rng(1)  # the limits were chosen with seed 0
    for draw in DRAWN:
        show_refusals(grader, f"Drawn, {draw.__name__}", (draw(random) for _ in range(40)))
    others = list(find_photographs(folders))
    show_refusals(grader, "Other pictures", others)
    ordinary = [path for path in others if path.suffix == ".jpg"]
    show_refusals(grader, "  the JPEGs, in a black disc", map(in_a_disc, map(Image.open, ordinary)))
    show_refusals(grader, "  and tinted orange", map(disguised, map(Image.open, ordinary)))


def main(data: Path, *folders: Path) -> None:
    with TemporaryDirectory() as scratch:
        table = Path(scratch, "idrid.csv")
        rows = write_without_duplicates(data / "fundus", table, ("train", "test"))
        trained = train(table, **GRADES)
        print(as_text(trained.report), flush=True)
    tested = [Path(row["image"]) for row in rows if row["split"] == "test"]
    check_gate(Grader(trained.model), tested, sorted((data / "fundus/originals").iterdir()), list(folders))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
