"""Saves and uses a lens's learned model, with the thesis's equations. It needs only NumPy."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from eyedesk.iol.formulas import FORMULAS, Columns, Optics
from eyedesk.iol.learning.eyes import MEASURES, Floats, TrainingRange, matrix
from eyedesk.models.folder import Card, Input, Model, UnfitModel, pack_arrays, unpack_arrays
from eyedesk.models.levenberg_marquardt.network import Ensemble, Network, Scaling

STEP = 0.5

WEIGHTS = "networks.npz"
ONLY_UNTREATED = "the model learnt only from eyes with no refractive surgery and no keratoconus"

Constants = dict[str, dict[str, float]]  # by formula


def refraction_per_step(eyes: Columns, srkt_constants: Columns) -> Floats:
    """Give how much more myopic half a dioptre more lens would leave the eye (equations 1 and 2)."""
    optics = Optics(eyes["k"], eyes["al"], FORMULAS["srkt"].optics(eyes, srkt_constants).position)
    return optics.refraction(eyes["implanted"]) - optics.refraction(eyes["implanted"] + STEP)  # type: ignore[return-value]


def ideal_power(eyes: Columns, srkt_constants: Columns) -> Floats:
    """Give the lens power that would have left no refraction (equation 3)."""
    return eyes["implanted"] + eyes["postop_refraction"] / refraction_per_step(eyes, srkt_constants) * STEP


def expected_refraction(eyes: Columns, srkt_constants: Columns, predicted_power: ArrayLike) -> Floats:
    """Give the refraction that the implanted lens should leave, if `predicted_power` would leave none.

    The postoperative refraction less this is equation 9, and so the usual prediction error.
    """
    return (predicted_power - eyes["implanted"]) / STEP * refraction_per_step(eyes, srkt_constants)


class PredictionInterval(NamedTuple):
    """Holds a predicted refraction and its 90% interval."""

    refraction: Floats
    low: Floats
    high: Floats


@dataclass(frozen=True)
class Predictor:
    """Predicts with networks that learnt a `formula`'s errors or, with none, the ideal power."""

    ensemble: Ensemble
    inputs: tuple[str, ...]
    formula: str | None
    constants: Constants

    @property
    def label(self) -> str:
        """Name the method for a reader."""
        return f"{FORMULAS[self.formula].label} with a learned residual" if self.formula else "CS2_radbas"

    def refraction(self, eyes: Columns) -> Floats:
        """Predict the refraction that each eye's `implanted` power leaves."""
        rows = matrix(eyes, self.inputs)
        output = self.ensemble.predict(rows.reshape(-1, len(self.inputs))).reshape(rows.shape[:-1])
        if self.formula is None:
            return expected_refraction(eyes, self.constants["srkt"], output)
        constants = self.constants[self.formula]
        return FORMULAS[self.formula].refraction(eyes, constants, eyes["implanted"]) + output


class IntervalRadius(NamedTuple):
    """Holds the interval's half-width at some axial lengths. Short eyes are the harder to predict."""

    lengths: list[float]
    radii: list[float]

    def at(self, al: ArrayLike) -> Floats:
        """Interpolate the half-width for each axial length."""
        return np.interp(np.asarray(al, float), self.lengths, self.radii)


@dataclass(frozen=True)
class LensModel:
    """Holds everything that is fitted for one lens.

    `seen` holds the training eyes' fingerprints, so that they are never scored.
    """

    predictor: Predictor
    range: TrainingRange
    interval: IntervalRadius
    seen: NDArray[np.uint32]

    def as_model(self, **card: Any) -> Model:
        """Pack it as a model folder, with `card` as more fields for its card."""
        predictor, limits = self.predictor, self.range
        ensemble, network = predictor.ensemble, predictor.ensemble.network
        settings = {
            "formula": predictor.formula,
            "inputs": list(predictor.inputs),
            "network": {
                "hidden": network.hidden,
                "activation": network.activation,
                "cascade": network.cascade,
            },
            "constants": predictor.constants,
            "interval": self.interval._asdict(),
        }
        arrays: dict[str, Any] = {
            "weights": ensemble.weights,
            "inputs": ensemble.inputs,
            "target": ensemble.target,
        }
        arrays |= {"centre": limits.centre, "shape": limits.shape, "seen": self.seen}
        inputs = tuple(
            Input(name=name, range=(low, high), unit=MEASURES[name].unit)
            for name, low, high in zip(limits.names, limits.low.tolist(), limits.high.tolist(), strict=True)
        )
        return Model(
            Card(job="iol", settings=settings, inputs=inputs, **card), {WEIGHTS: pack_arrays(arrays)}
        )

    @classmethod
    def from_model(cls, model: Model) -> Self:
        """Unpack what `as_model` made."""
        settings, arrays = model.card.settings, unpack_arrays(model.files[WEIGHTS])
        network = Network(len(settings["inputs"]), **settings["network"])
        ensemble = Ensemble(
            network, arrays["weights"], Scaling(*arrays["inputs"]), Scaling(*arrays["target"])
        )
        low, high = np.array([each.range for each in model.card.inputs]).T
        names = tuple(each.name for each in model.card.inputs)
        return cls(
            Predictor(ensemble, tuple(settings["inputs"]), settings.get("formula"), settings["constants"]),
            TrainingRange(names, low, high, arrays["centre"], arrays["shape"]),
            IntervalRadius(**settings["interval"]),
            arrays["seen"],
        )


def held_out_objection(card: Card) -> str:
    """Say why a model failed its held-out test, or nothing if it passed."""
    if card.held_out.get("beat_formulas") is True and not card.objection:
        return ""
    return card.objection or card.held_out.get("verdict") or "It was never tested against the formulas."


class LearnedLens:
    """Predicts refractions with a saved lens model.

    `eyes` are as for the formulas. The eyes, the power and the keywords are broadcast together.

    It predicts only if `beat_formulas`. It may choose only `lens`, and only where `refusals` gives none.
    `verdict` says in words how it compared with the optimised formulas, whose `constants` it keeps.
    """

    def __init__(self, model: Model) -> None:
        self.lens_model = LensModel.from_model(model)
        self.name, self.lens = model.name, model.card.subject or ""
        self.simulated = bool(model.card.origin.simulated_rows)
        self._objection = held_out_objection(model.card)
        self.beat_formulas = not self._objection
        self.verdict: str = model.card.held_out.get("verdict", "")
        self.constants = self.lens_model.predictor.constants

    def predict(self, eyes: Columns, power: ArrayLike, **more: ArrayLike | None) -> PredictionInterval:
        """Predict the refraction that a lens of this `power` leaves, with its 90% interval.

        `age` and `preop_refraction` may be keywords, or among the `eyes`. A missing input gives NaN.
        """
        if self._objection:
            raise UnfitModel(self.name, "iol", self._objection)
        columns = _columns(eyes, power, more)
        refraction = self.lens_model.predictor.refraction(columns)
        radius = self.lens_model.interval.at(columns["al"])
        return PredictionInterval(refraction, refraction - radius, refraction + radius)

    def refusals(self, eyes: Columns, power: ArrayLike, **more: ArrayLike | None) -> list[str]:
        """Say for each eye and power why the model may not be used, or "".

        `history` must be given, as none.
        """
        columns = _columns(eyes, power, more)
        formula = self.lens_model.predictor.formula
        reasons = self.lens_model.range.refusals(columns)
        if formula:
            reasons = np.where(reasons == "", FORMULAS[formula].unfit(columns), reasons)
        if self._objection:
            reasons = np.full(reasons.shape, self._objection)
        history = np.asarray(columns.get("history"), object)
        return np.where(history == "none", reasons, ONLY_UNTREATED).ravel().tolist()


def _columns(eyes: Columns, power: ArrayLike, more: Columns) -> dict[str, Any]:
    given = {**eyes, **more, "implanted": power}
    return given | {name: np.asarray(given.get(name), float) for name in MEASURES}
