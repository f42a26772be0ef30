"""Writes backups and exports so that only their owner can read them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from eyedesk.errors import InputError


@contextmanager
def private_file(path: Path) -> Iterator[Path]:
    """Yield a file to write, which only its owner can read. It becomes `path` once whole and on disk."""
    if path.exists():
        raise InputError(f"{path} already exists; choose another name")
    try:
        with TemporaryDirectory(prefix=".eyedesk-", dir=path.parent) as folder:
            draft = Path(folder) / path.name
            draft.touch(0o600)
            yield draft
            draft.chmod(0o600)
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
            draft.replace(path)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
