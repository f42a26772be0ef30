"""Learning vector quantisation: one network, a vote of many, and a bit encoder.

The estimators load scikit-learn on first use. A fitted vote (`vote.Vote`) needs only NumPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from eyedesk.models.lvq.classifier import LVQClassifier
    from eyedesk.models.lvq.encoder import BitEncoder
    from eyedesk.models.lvq.presets import paper_preset
    from eyedesk.models.lvq.voting import LVQVotingClassifier

__all__ = ["BitEncoder", "LVQClassifier", "LVQVotingClassifier", "paper_preset"]

_MODULES = {
    "BitEncoder": "encoder",
    "LVQClassifier": "classifier",
    "LVQVotingClassifier": "voting",
    "paper_preset": "presets",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
