"""The published configuration."""

from sklearn.pipeline import Pipeline

from eyedesk.models.lvq.classifier import LVQClassifier
from eyedesk.models.lvq.encoder import BitEncoder
from eyedesk.models.lvq.voting import LVQVotingClassifier


def paper_preset(random_state: int | None = None) -> Pipeline:
    """The vote of Balidis et al., 2019, as a pipeline of the steps "bits" and "vote".

    Twelve bits a column; eight networks of 78 neurons; 30 rows a class; up to 100 epochs of the paired rule;
    a tie goes to the rarer class. K-means cannot find 39 centres among 30 rows, so in each class
    30 neurons start on the rows and nine at the means of random halves of them.
    """
    network = LVQClassifier(rule="paired", prototypes_per_class=39, relevance=None, max_epochs=100)
    vote = LVQVotingClassifier(
        network,
        n_estimators=8,
        max_samples=30,
        max_features=None,
        bootstrap=False,
        voting="hard",
        scale=False,
        random_state=random_state,
    )
    return Pipeline([("bits", BitEncoder(n_bits=12)), ("vote", vote)])
