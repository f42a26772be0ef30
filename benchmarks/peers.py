"""The peer that several benchmarks compare with: ten scikit-learn MLPs the size of the triage networks."""

import warnings

import numpy as np
from scipy.special import softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from eyedesk.answers.cases import simulated_cases

MEMBERS = 10
# 16 + 16 branch units, then 32 joined ones.
LAYERS = (32, 32)


def fit_mlp(rows, labels, epochs, seed):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        mlp = MLPClassifier(
            LAYERS, batch_size=64, max_iter=epochs, n_iter_no_change=epochs, random_state=seed
        )
        return mlp.fit(rows, labels)


def fitted_mlps(assessor):
    cases = simulated_cases(assessor.knowledge, "triage", 1000, seed=0)
    rows = assessor.triage.features(cases.matrix).astype(np.float64)
    return [fit_mlp(rows, cases.labels, 3, seed) for seed in range(MEMBERS)]


def stacked(mlps):
    """Returns a function that gives every MLP's probabilities, with one matrix product for each layer."""
    weights = [np.stack(layer) for layer in zip(*(mlp.coefs_ for mlp in mlps), strict=True)]
    biases = [np.stack(layer)[:, None] for layer in zip(*(mlp.intercepts_ for mlp in mlps), strict=True)]

    def predict_proba(rows):
        for weight, bias in zip(weights[:-1], biases[:-1], strict=True):
            rows = np.maximum(rows @ weight + bias, 0)
        return softmax(rows @ weights[-1] + biases[-1], axis=-1)

    return predict_proba
