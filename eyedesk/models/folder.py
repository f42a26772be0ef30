"""A model is a folder: a JSON card, and files that run no code when they are loaded."""

import hashlib
import io
import json
import os
import re
import shutil
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import BaseModel, ConfigDict, ValidationError

from eyedesk.errors import InputError

CARD = "card.json"
NETWORK = "network.onnx"
_WEIGHTS = (".onnx", ".npz")


class Input(BaseModel):
    """One input of a model: a category's `value`, or a measurement's `range` in training.

    In triage and diagnosis it is a bit, on when the answer has that value, lies in that range or, with
    neither, is unknown. A `rising` bit is also on for every worse answer, so with neither it is on for all
    but a denial; a network that sets a level may only raise it by such a bit. An `optional` bit is off
    where the question is not asked at all.
    """

    model_config = ConfigDict(frozen=True)
    name: str
    value: str | None = None
    range: tuple[float, float] | None = None
    unit: str | None = None
    rising: Literal[True] | None = None
    optional: Literal[True] | None = None


class Origin(BaseModel):
    """What a model learnt from."""

    simulated_rows: int = 0
    own_rows: int = 0
    own_data: str = ""
    rows_are: str | None = None  # such as eyes

    def __str__(self) -> str:
        parts = [f"{self.own_rows:,} {self.rows_are or 'rows'} of {self.own_data}"] if self.own_rows else []
        if self.simulated_rows:
            parts.append(f"{self.simulated_rows:,} simulated {self.rows_are or 'patients'}")
        return " and ".join(parts)


class Card(BaseModel):
    """`target` is what is predicted, where the job leaves that open. `subject` is, for instance, a lens.

    `title` begins the model's name, where the job's would mislead. `objection` says why it is unfit for use.
    `trained_for` describes the knowledge that a model depends on, as it was at the training.
    """

    model_config = ConfigDict(frozen=True)
    format_version: Literal[1] = 1
    job: str
    title: str | None = None
    target: str | None = None
    subject: str | None = None
    origin: Origin
    seed: int
    classes: tuple[str, ...] = ()
    settings: dict[str, Any] = {}
    held_out: dict[str, Any] = {}
    objection: str | None = None
    trained_for: dict[str, Any] | None = None
    inputs: tuple[Input, ...] = ()
    checksums: dict[str, str] = {}

    def held_out_value(self, name: str) -> float | None:
        """Return a held-out figure without its interval, which the first release's cards do not have."""
        figure = self.held_out.get(name)
        return figure["value"] if isinstance(figure, dict) else figure


@dataclass(frozen=True)
class Model:
    """A model in memory: its card, and its other files by name."""

    card: Card
    files: dict[str, bytes]

    @cached_property
    def name(self) -> str:
        """The job, the kind of data, and a fingerprint of the weights, settings and subject."""
        origin = self.card.origin
        data = "simulated" if not origin.own_rows else "own-and-simulated" if origin.simulated_rows else "own"
        settings = (
            json.dumps(self.card.settings, sort_keys=True).encode() + (self.card.subject or "").encode()
        )
        weights = b"".join(self.files[name] for name in sorted(self.files) if name.endswith(_WEIGHTS))
        title = re.sub(r"\W+", "_", self.card.title or self.card.job)[:40]
        return f"{title}-{data}-{_checksum(weights + settings)[:8]}"


class UnfitModel(InputError):
    """A model failed its held-out test. It may be evaluated, but gives nobody an answer."""

    def __init__(self, name: str, job: str, objection: str) -> None:
        super().__init__(
            f"{name} failed its held-out test, so it cannot be used. {objection} "
            f"Train another; `eyedesk evaluate {job}` can still score this one."
        )


def pack_arrays(arrays: Mapping[str, ArrayLike]) -> bytes:
    """Return the content of an .npz file that holds these arrays."""
    packed = io.BytesIO()
    np.savez(packed, allow_pickle=False, **arrays)
    return packed.getvalue()


def unpack_arrays(content: bytes) -> dict[str, NDArray[Any]]:
    """Read the arrays of an .npz file, refusing any that would run code."""
    with np.load(io.BytesIO(content), allow_pickle=False) as arrays:
        return dict(arrays)


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def check_destination(folder: Path) -> None:
    """Refuse a folder whose replacement would lose anything but an earlier model."""
    if folder.exists():
        try:
            own = {CARD, *read_card(folder).checksums} if (folder / CARD).exists() else set()
            others = {entry.name for entry in folder.iterdir()} - own
        except OSError as error:
            raise InputError(f"cannot write {folder}: {error.strerror}") from None
        if others:
            raise InputError(
                f"{folder} holds '{min(others)}', which is not part of a model; choose another folder"
            )


def model_files(model: Model) -> dict[str, bytes]:
    """Return the files of a model's folder, the card among them."""
    card = model.card.model_copy(update={"checksums": {n: _checksum(c) for n, c in model.files.items()}})
    return model.files | {CARD: (card.model_dump_json(indent=1, exclude_none=True) + "\n").encode()}


def save_model(model: Model, folder: Path | str) -> None:
    """Write the folder whole or not at all."""
    folder = Path(folder).resolve()
    check_destination(folder)
    draft, old = (folder.with_name(f".{folder.name}.{os.getpid()}.{end}") for end in ("tmp", "old"))
    try:
        draft.mkdir(parents=True)
        for name, content in model_files(model).items():
            (draft / name).write_bytes(content)
        if folder.exists():
            folder.rename(old)
        draft.rename(folder)
        shutil.rmtree(old, ignore_errors=True)
    except OSError as error:
        raise InputError(f"cannot write {folder}: {error.strerror}") from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def read_card(folder: Path) -> Card:
    """Read a model's card without its weights."""
    try:
        return Card.model_validate_json((folder / CARD).read_bytes())
    except OSError as error:
        raise InputError(f"{folder} is not a model folder: {CARD}: {error.strerror}") from None
    except ValidationError as error:
        first = error.errors()[0]
        if first["loc"] == ("format_version",):
            raise InputError(f"{folder} was written by a newer eyedesk; upgrade to open it") from None
        raise InputError(f"{folder / CARD}: {'.'.join(map(str, first['loc']))}: {first['msg']}") from None


def load_model(folder: Path | str, job: str) -> Model:
    """Read a model of this job, and check each file against its checksum. One that is unfit opens too."""
    folder = Path(folder)
    card = read_card(folder)
    if card.job != job:
        raise InputError(f"{folder} holds a model for {card.job}, not for {job}")
    if not any(name.endswith(_WEIGHTS) for name in card.checksums):
        raise InputError(f"{folder / CARD} is damaged: it lists no weights")
    files = {}
    for name, checksum in card.checksums.items():
        path = folder / Path(name).name
        try:
            content = path.read_bytes()
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from None
        saved = next((form for form in _forms(name, content) if _checksum(form) == checksum), None)
        if saved is None:
            raise InputError(f"{path} is damaged, or has changed since the model was trained")
        files[name] = saved
    return Model(card, files)


def _forms(name: str, content: bytes) -> Iterator[bytes]:
    """Yield what a file may have held when it was saved: git can change the line endings of text."""
    yield content
    if not name.endswith(_WEIGHTS):
        yield (unix := content.replace(b"\r\n", b"\n"))
        yield unix.replace(b"\n", b"\r\n")
