"""Prepares what the heads are trained on: each photograph's features, kept on disk, and the targets."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce

import numpy as np
from numpy.typing import ArrayLike, NDArray

from eyedesk.acuity.cache import Cache, cache_key
from eyedesk.acuity.labels import Labels, Row
from eyedesk.acuity.photographs import decode_retina, fingerprint, read_file
from eyedesk.acuity.preprocessing import VIEWS, augmented_view, plain_view
from eyedesk.acuity.quality import NoveltyDetector, quality_fault
from eyedesk.acuity.schemes import Encoder, Floats, average_pool
from eyedesk.errors import InputError
from eyedesk.models.folder import pack_arrays
from eyedesk.models.job import Progress
from eyedesk.models.threads import map_in_threads

BLOCK = 512
_MOST_AVERAGED = 50


@dataclass(frozen=True, slots=True)
class Photograph:
    """Describes a usable photograph. `key` is a hash of its file, and `width` is its retina's in pixels."""

    row: Row
    key: str
    fingerprint: bytes
    width: int


def check_photographs(labels: Labels, size: int, store: Cache, progress: Progress) -> list[Photograph]:
    """Return the photographs that are fit to use, and note why each other one is left out."""

    def verdict(content: bytes) -> bytes:
        retina = decode_retina(content, size)
        return json.dumps([quality_fault(retina), fingerprint(retina).tobytes().hex(), retina.width]).encode()

    def check(row: Row) -> Photograph | str:
        try:
            key = cache_key(content := read_file(labels.path(row)), size)
            fault, marks, width = json.loads(store.get_or_compute(key, partial(verdict, content)))
        except InputError as error:
            return str(error)
        return fault or Photograph(row, key, bytes.fromhex(marks), width)

    photographs = list[Photograph]()
    for done, (row, seen) in enumerate(zip(labels.rows, map_in_threads(check, labels.rows), strict=True), 1):
        if isinstance(seen, str):
            labels.leave_out(row, seen)
        else:
            photographs.append(seen)
        progress("Checking photographs", done, len(labels.rows))
    return photographs


@dataclass(frozen=True)
class Features:
    """Holds one backbone's features of some photographs on disk, with at most a block in memory."""

    store: Cache
    backbone_key: str
    output_width: int
    photographs: Sequence[Photograph]
    views: int = VIEWS

    def _key(self, photograph: Photograph, view: int) -> str:
        return f"{self.backbone_key} {photograph.key} {view}"

    def extract(self, labels: Labels, encoder: Encoder, size: int) -> Iterator[None]:
        """Compute and store the features of each view not yet cached, yielding after each photograph."""

        def work(photograph: Photograph) -> None:
            if self.store.get(self._key(photograph, self.views - 1)) is not None:
                return
            retina = decode_retina(read_again(labels, photograph, size), size)
            random = np.random.default_rng(int(photograph.key, 16))  # so that any training may reuse them
            for view in range(self.views):
                values = average_pool(encoder.maps(augmented_view(retina, size, view, random)))
                self.store.put(self._key(photograph, view), values.astype(np.float16).tobytes())

        return map_in_threads(work, self.photographs)

    def read(self, rows: NDArray[np.intp], views: ArrayLike = 0, last: int = 0) -> Floats:
        """Read one view of each row: all its features, or only the `last` so many."""
        keys = (self._key(self.photographs[row], view) for row, view in np.broadcast(rows, views))
        content = b"".join((self.store.get(key) or b"")[-2 * last :] for key in keys)
        return np.frombuffer(content, np.float16).reshape(len(rows), -1).astype(np.float32)

    def blocks(self, views: int = 0) -> Iterator[tuple[NDArray[np.intp], Floats]]:
        """Yield blocks of rows with their features: of the plain view or, if given, of that many views."""
        for start in range(0, len(self.photographs), BLOCK):
            rows = np.arange(start, min(start + BLOCK, len(self.photographs)))
            for turn in range(views or 1):
                yield rows, self.read(rows, (rows + turn) % self.views if views else 0)

    def moments(self, masks: NDArray[np.bool_]) -> tuple[Floats, Floats]:
        """Give each feature's mean and standard deviation over the rows that each column of `masks` picks."""
        shares = masks / masks.sum(axis=0)
        means, squares = sum(
            np.array([shares[rows].T @ block, shares[rows].T @ np.square(block, dtype=float)])
            for rows, block in self.blocks()
        )  # type: ignore[misc]
        spreads = np.sqrt(np.maximum(squares - means**2, 0))
        floor = 1e-6 + 0.01 * np.median(spreads, axis=1, keepdims=True)
        return means.astype(np.float32), (spreads + floor).astype(np.float32)

    def mean_maps(self, labels: Labels, encoder: Encoder, size: int) -> bytes:
        """Average each layer's feature maps over some of the photographs, and pack them as an .npz file."""
        sample = self.photographs[:: -(-len(self.photographs) // _MOST_AVERAGED)]

        def maps(photograph: Photograph) -> list[Floats]:
            return encoder.maps(plain_view(decode_retina(read_again(labels, photograph, size), size), size))

        def make() -> bytes:
            sums: list[Floats] = reduce(
                lambda so_far, more: list(map(np.add, so_far, more)), map_in_threads(maps, sample)
            )
            return pack_arrays({str(place): layer / len(sample) for place, layer in enumerate(sums)})

        return self.store.get_or_compute(
            cache_key("usual", self.backbone_key, [each.key for each in sample]), make
        )

    def novelty_detector(self) -> NoveltyDetector:
        """Fit a detector of pictures that are unlike these photographs."""
        centres, spreads = self.moments(np.ones((len(self.photographs), 1), bool))
        rough = NoveltyDetector(centres[0], spreads[0])
        distances = np.concatenate([rough.distance(block) for _, block in self.blocks()])
        # One camera's 95th centile is about 1.35 medians. A second camera's longer tail widens the gate.
        return replace(rough, typical=float(max(np.median(distances), np.percentile(distances, 95) / 1.4)))


def read_again(labels: Labels, photograph: Photograph, size: int) -> bytes:
    """Read a photograph that was checked earlier, and refuse it if the file has changed since."""
    path = labels.path(photograph.row)
    try:
        if cache_key(content := read_file(path), size) == photograph.key:
            return content
    except InputError:
        pass
    raise InputError(f"{path} changed during the training; run it again, and it will resume")


@dataclass(frozen=True)
class Targets:
    """Holds the labels that the heads are fitted to, and the training rows of each fold.

    `levels` has each row's index into `values`. A head is fitted once for each column of `masks`, on the rows
    that it picks; the last column picks all.
    """

    levels: NDArray[np.intp]
    values: NDArray[np.float64]
    masks: NDArray[np.bool_]
    balance: bool
    seed: int

    def key(self) -> str:
        """Give a cache key that changes with anything that would change a fitted head."""
        return cache_key(
            self.levels.tobytes(), self.values.tobytes(), self.masks.tobytes(), self.balance, self.seed
        )

    @property
    def scaled(self) -> NDArray[np.float32]:
        """Give each label on a scale from 0, the lowest level, to 1, the highest."""
        return ((self.values[self.levels] - self.values[0]) / np.ptp(self.values)).astype(np.float32)

    @property
    def weights(self) -> NDArray[np.float32]:
        """Give each row's sample weight in each fold: 0 if it is held out, and 1 on average otherwise.

        With `balance`, a level that is a quarter as common counts twice.
        """
        counts = np.array([np.bincount(self.levels, mask, len(self.values)) for mask in self.masks.T]).T
        weights = self.masks * np.maximum(counts[self.levels], 1) ** (-0.5 if self.balance else 0)
        return (weights * self.masks.sum(axis=0) / weights.sum(axis=0)).astype(np.float32)
