"""Learning vector quantisation: one network, a vote of many, and a bit encoder.

The estimators load scikit-learn on first use. A fitted vote (`vote.Vote`) needs only NumPy.
"""

from typing import TYPE_CHECKING

from eyedesk.lazy import on_first_use

if TYPE_CHECKING:
    from eyedesk.models.lvq.classifier import LVQClassifier
    from eyedesk.models.lvq.encoder import BitEncoder
    from eyedesk.models.lvq.voting import LVQVotingClassifier, paper_preset

__all__ = ["BitEncoder", "LVQClassifier", "LVQVotingClassifier", "paper_preset"]

__getattr__ = on_first_use(
    __name__,
    BitEncoder="encoder",
    LVQClassifier="classifier",
    LVQVotingClassifier="voting",
    paper_preset="voting",
)
