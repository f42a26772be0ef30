"""What the heads are trained on: each usable photograph's features, kept on disk, and the targets."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce

import numpy as np
from numpy.typing import ArrayLike, NDArray

from eyedesk.acuity.cache import Cache, key_of
from eyedesk.acuity.labels import Labels, Row
from eyedesk.acuity.photographs import fingerprint, read_file, retina_of
from eyedesk.acuity.preprocessing import VIEWS, plain_view, view_of
from eyedesk.acuity.quality import Familiarity, fault_of
from eyedesk.acuity.schemes import Encoder, Floats, pooled
from eyedesk.errors import InputError
from eyedesk.models.folder import pack_arrays
from eyedesk.models.threads import in_order
from eyedesk.models.training import Progress

BLOCK = 512
_MOST_AVERAGED = 50


@dataclass(frozen=True, slots=True)
class Photograph:
    row: Row
    key: str
    fingerprint: bytes
    width: int


def examine(labels: Labels, size: int, store: Cache, progress: Progress) -> list[Photograph]:
    """Those fit to use. The others are left out, each with its reason."""

    def verdict(content: bytes) -> bytes:
        retina = retina_of(content, size)
        return json.dumps([fault_of(retina), fingerprint(retina).tobytes().hex(), retina.width]).encode()

    def look(row: Row) -> Photograph | str:
        try:
            key = key_of(content := read_file(labels.path(row)), size)
            fault, marks, width = json.loads(store.once(key, partial(verdict, content)))
        except InputError as error:
            return str(error)
        return fault or Photograph(row, key, bytes.fromhex(marks), width)

    photographs = list[Photograph]()
    for done, (row, seen) in enumerate(zip(labels.rows, in_order(look, labels.rows), strict=True), 1):
        if isinstance(seen, str):
            labels.leave_out(row, seen)
        else:
            photographs.append(seen)
        progress("Checking photographs", done, len(labels.rows))
    return photographs


@dataclass(frozen=True)
class Features:
    """One backbone's features of some photographs. No more than a block of them is ever in memory."""

    store: Cache
    backbone_key: str
    output_width: int
    photographs: Sequence[Photograph]
    views: int = VIEWS

    def _key(self, photograph: Photograph, view: int) -> str:
        return f"{self.backbone_key} {photograph.key} {view}"

    def extract(self, labels: Labels, encoder: Encoder, size: int) -> Iterator[None]:
        """Yields after each photograph."""

        def work(photograph: Photograph) -> None:
            if self.store.get(self._key(photograph, self.views - 1)) is not None:
                return
            retina = retina_of(read_again(labels, photograph, size), size)
            random = np.random.default_rng(int(photograph.key, 16))  # so that any training may reuse them
            for view in range(self.views):
                values = pooled(encoder.maps(view_of(retina, size, view, random)))
                self.store.put(self._key(photograph, view), values.astype(np.float16).tobytes())

        return in_order(work, self.photographs)

    def read(self, rows: NDArray[np.intp], views: ArrayLike = 0, last: int = 0) -> Floats:
        """One view of each row: all its features, or only the `last` so many."""
        keys = (self._key(self.photographs[row], view) for row, view in np.broadcast(rows, views))
        content = b"".join((self.store.get(key) or b"")[-2 * last :] for key in keys)
        return np.frombuffer(content, np.float16).reshape(len(rows), -1).astype(np.float32)

    def blocks(self, views: int = 0) -> Iterator[tuple[NDArray[np.intp], Floats]]:
        """The photographs as they are or, given a number, that many of the views of each."""
        for start in range(0, len(self.photographs), BLOCK):
            rows = np.arange(start, min(start + BLOCK, len(self.photographs)))
            for turn in range(views or 1):
                yield rows, self.read(rows, (rows + turn) % self.views if views else 0)

    def moments(self, masks: NDArray[np.bool_]) -> tuple[Floats, Floats]:
        """Each feature's mean and standard deviation over the rows that each mask's column picks."""
        shares = masks / masks.sum(axis=0)
        means, squares = sum(
            np.array([shares[rows].T @ block, shares[rows].T @ np.square(block, dtype=float)])
            for rows, block in self.blocks()
        )  # type: ignore[misc]
        spreads = np.sqrt(np.maximum(squares - means**2, 0))
        floor = 1e-6 + 0.01 * np.median(spreads, axis=1, keepdims=True)
        return means.astype(np.float32), (spreads + floor).astype(np.float32)

    def usual_maps(self, labels: Labels, encoder: Encoder, size: int) -> bytes:
        """Each layer's mean over some photographs, as an .npz file. Heat maps show departures from it."""
        sample = self.photographs[:: -(-len(self.photographs) // _MOST_AVERAGED)]

        def maps(photograph: Photograph) -> list[Floats]:
            return encoder.maps(plain_view(retina_of(read_again(labels, photograph, size), size), size))

        def make() -> bytes:
            sums: list[Floats] = reduce(
                lambda so_far, more: list(map(np.add, so_far, more)), in_order(maps, sample)
            )
            return pack_arrays({str(place): layer / len(sample) for place, layer in enumerate(sums)})

        return self.store.once(key_of("usual", self.backbone_key, [each.key for each in sample]), make)

    def familiarity(self) -> Familiarity:
        centres, spreads = self.moments(np.ones((len(self.photographs), 1), bool))
        rough = Familiarity(centres[0], spreads[0])
        distances = np.concatenate([rough.distance(block) for _, block in self.blocks()])
        # One camera's 95th centile is about 1.35 medians. A second camera's longer tail widens the gate.
        return replace(rough, typical=float(max(np.median(distances), np.percentile(distances, 95) / 1.4)))


def read_again(labels: Labels, photograph: Photograph, size: int) -> bytes:
    path = labels.path(photograph.row)
    try:
        if key_of(content := read_file(path), size) == photograph.key:
            return content
    except InputError:
        pass
    raise InputError(f"{path} changed during the training; run it again, and it will resume")


@dataclass(frozen=True)
class Lesson:
    """A head is fitted once for each column of `masks`, on the rows that it picks; the last picks all."""

    places: NDArray[np.intp]
    values: NDArray[np.float64]
    masks: NDArray[np.bool_]
    balance: bool
    seed: int

    def key(self) -> str:
        return key_of(
            self.places.tobytes(), self.values.tobytes(), self.masks.tobytes(), self.balance, self.seed
        )

    @property
    def shares(self) -> NDArray[np.float32]:
        """Each label as a share of the way from the lowest level to the highest."""
        return ((self.values[self.places] - self.values[0]) / np.ptp(self.values)).astype(np.float32)

    @property
    def weights(self) -> NDArray[np.float32]:
        """Shaped as `masks`, with a mean of 1 where picked. A level a quarter as common counts twice."""
        counts = np.array([np.bincount(self.places, mask, len(self.values)) for mask in self.masks.T]).T
        weights = self.masks * np.maximum(counts[self.places], 1) ** (-0.5 if self.balance else 0)
        return (weights * self.masks.sum(axis=0) / weights.sum(axis=0)).astype(np.float32)
