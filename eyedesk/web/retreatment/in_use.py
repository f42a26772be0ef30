"""The clinic's retreatment model, unpacked once."""

from eyedesk.retreatment import Predictor
from eyedesk.web.trainings import models_in_use

_latest: Predictor | None = None


def predictor_in_use() -> Predictor | None:
    global _latest
    model, predictor = models_in_use("retreatment").get(""), _latest
    if model is None:
        return None
    if predictor is None or predictor.name != model.name:
        predictor = _latest = Predictor(model)
    return predictor
