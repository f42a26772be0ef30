"""Grades photographs with a saved model. It imports neither TensorFlow nor scikit-learn."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from eyedesk.acuity.photographs import Pixels, find_photographs, read_file, retina_of
from eyedesk.acuity.preprocessing import as_thumbnail, plain_view
from eyedesk.acuity.quality import UNFAMILIAR, Familiarity, fault_of
from eyedesk.acuity.scale import Scale
from eyedesk.acuity.schemes import ENSEMBLE, Blend, Encoder, Floats, Head, family_of, kind_of, pooled
from eyedesk.errors import InputError
from eyedesk.models.folder import Model, load_model, unpack_arrays
from eyedesk.models.threads import in_order

JOB = "acuity"
HEADS, SEEN = "heads.npz", "seen.npz"


class Refused(InputError):
    """The file is a picture, but not one to grade."""


@dataclass(frozen=True)
class Grade:
    """Only an `ok` photograph has numbers; any other has a `reason`. `low` to `high` is the 90% interval."""

    status: Literal["ok", "refused", "error"]
    estimate: float | None = None
    level: str | None = None
    low: float | None = None
    high: float | None = None
    reason: str = ""


@dataclass(frozen=True)
class Look:
    """A photograph that passed the gate, with each backbone's maps and features."""

    retina: Image.Image
    pixels: Pixels
    maps: dict[str, list[Floats]]
    features: dict[str, Floats]


def cautions_of(model: Model) -> list[str]:
    """Any objection, and any level that no photograph had, whose cost held-out scores cannot show."""
    counts = zip(model.card.classes, model.card.settings["level_counts"], strict=True)
    unlearnt = " or ".join(level for level, count in counts if not count)
    told = f"The model learnt from no photograph of level {unlearnt}, and will misjudge such eyes."
    return list(filter(None, [model.card.objection, unlearnt and told]))


class Grader:
    """`scheme` answers in place of the model's own choice. With `every_scheme`, all backbones are run."""

    def __init__(
        self, model: Model | Path | str, scheme: str | None = None, *, every_scheme: bool = False
    ) -> None:
        self.model = model if isinstance(model, Model) else load_model(model, JOB)
        card, arrays = self.model.card, unpack_arrays(self.model.files[HEADS])
        settings = card.settings
        self.scale, self.size = Scale(card.target or "", card.classes), settings["size"]
        self.scheme = (scheme or settings["scheme"]).lower()
        self.blends = {name: Blend(**blend) for name, blend in settings["blends"].items()}
        if self.scheme not in self.blends:
            raise InputError(f"the model has no scheme '{scheme}'; it has {', '.join(self.blends)}")
        self.blend, self.radius = self.blends[self.scheme], settings["radii"][self.scheme]
        self.cautions = cautions_of(self.model)
        self.middle = settings["mean_label"]
        schemes = [name for name in self.blends if name != ENSEMBLE] if every_scheme else self.blend.weights
        self.heads = {name: Head.from_arrays(kind_of(name), name, arrays) for name in schemes}
        self._gate = min(settings["backbones"])
        self._encoders = {
            family: Encoder(self.model.files[f"{family}.onnx"], settings["backbones"][family]["taps"])
            for family in sorted({self._gate, *map(family_of, schemes)})
        }
        self._familiar = Familiarity(arrays["centre"], arrays["spread"], settings["typical_distance"])

    @property
    def simulated(self) -> bool:
        return self.model.card.origin.simulated_rows > 0

    @cached_property
    def usual_maps(self) -> dict[str, list[Floats]]:
        files = self.model.files
        return {
            family: list(unpack_arrays(files[f"{family}.usual.npz"]).values()) for family in self._encoders
        }

    def look(self, photograph: bytes | Path | str) -> Look:
        """Raises `Refused`, or a plain `InputError` for a file that cannot be read."""
        content = photograph if isinstance(photograph, bytes) else read_file(Path(photograph))
        retina = retina_of(content, self.size)
        seen = as_thumbnail(retina, self.model.card.settings["thumbnail_width"])
        if fault := fault_of(seen):
            raise Refused(fault)
        pixels = plain_view(seen, self.size)
        maps = {family: encoder.maps(pixels) for family, encoder in self._encoders.items()}
        features = {family: pooled(layers) for family, layers in maps.items()}
        if self._familiar.refuses(features[self._gate]):
            raise Refused(UNFAMILIAR)
        return Look(retina, pixels, maps, features)

    def readings(self, look: Look) -> dict[str, NDArray[np.float64]]:
        return {
            scheme: head.read(look.features[family_of(scheme)][None], self.scale.values)
            for scheme, head in self.heads.items()
        }

    def grade_of(self, look: Look) -> Grade:
        values = self.scale.values
        decimals = 3 + max(0, -int(np.floor(np.log10(np.ptp(values)))))
        estimate = round(float(self.blend.estimate(self.readings(look), values)[0]), decimals)
        low, high = np.clip([estimate - self.radius, estimate + self.radius], *values[[0, -1]]).round(
            decimals
        )
        return Grade("ok", estimate, self.scale.levels[self.scale.nearest(estimate)], float(low), float(high))

    def grade(self, photograph: bytes | Path | str) -> Grade:
        try:
            return self.grade_of(self.look(photograph))
        except InputError as error:
            return Grade("refused" if isinstance(error, Refused) else "error", reason=f"the file {error}")

    def grade_all(self, paths: Iterable[Path | str]) -> Iterator[tuple[Path, Grade]]:
        """Files and folders, in order, on every core."""
        return in_order(lambda path: (path, self.grade(path)), find_photographs(paths))
