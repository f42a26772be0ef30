"""Candidates whose behaviour is known, made from the bundled model without training."""

from functools import cache

import numpy as np
import onnx
from onnx import helper, numpy_helper

from eyedesk.clinic.learning.retraining import add_candidate
from eyedesk.models.folder import NETWORK, Card, Model, Origin, pack_arrays
from tests.clinic.fixtures import bundled_assessor
from tests.clinic.samples import CLINICIAN, GREEN, RED, arrive, close


@cache
def leaning(red):
    """The bundled network with its probability of red multiplied."""
    bundled = bundled_assessor().triage.model
    network = onnx.load_from_string(bundled.files[NETWORK])
    factors = np.array([red if level == "red" else 1 for level in bundled.card.classes], dtype=np.float32)
    network.graph.initializer.append(numpy_helper.from_array(factors, "lean"))
    network.graph.node.append(helper.make_node("Mul", [network.graph.output[0].name, "lean"], ["leaning"]))
    network.graph.output[0].name = "leaning"
    return Model(bundled.card, bundled.files | {NETWORK: network.SerializeToString()})


def candidate(clinic, red):
    add_candidate(clinic, CLINICIAN, leaning(red))
    return leaning(red).name


def lens_model(lens, weight=1.0):
    card = Card(job="iol", subject=lens, origin=Origin(simulated_rows=1), seed=0)
    return Model(card, {"weights.npz": pack_arrays({"weight": weight})})


def close_visits(clinic, patients=25):
    """Every other one is an emergency. 25 patients are the fewest that allow a comparison."""
    for number in range(patients):
        close(clinic, arrive(clinic, (RED if number % 2 else GREEN) | {"age": 20 + number}))
