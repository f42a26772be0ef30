"""Candidates whose behaviour is known, made from the bundled model without training."""

from functools import cache

import numpy as np
import onnx
from onnx import helper, numpy_helper

from eyedesk.clinic.models import activation
from eyedesk.clinic.storage import archive
from eyedesk.diagnosis.model import URGENCY
from eyedesk.models.folder import NETWORK, Card, Model, Origin, pack_arrays
from tests.clinic.fixtures import bundled_assessor
from tests.clinic.samples import CLINICIAN, GREEN, RED, arrive, close


@cache
def leaning(red, job="triage"):
    """A bundled model in which the network that sets a level has its probability of red multiplied."""
    bundled = getattr(bundled_assessor(), job).model
    file, levels = (
        (NETWORK, bundled.card.classes) if job == "triage" else (URGENCY, bundled.card.settings["urgencies"])
    )
    network = onnx.load_from_string(bundled.files[file])
    factors = np.array([red if level == "red" else 1 for level in levels], dtype=np.float32)
    network.graph.initializer.append(numpy_helper.from_array(factors, "lean"))
    network.graph.node.append(helper.make_node("Mul", [network.graph.output[0].name, "lean"], ["leaning"]))
    network.graph.output[0].name = "leaning"
    return Model(bundled.card, bundled.files | {file: network.SerializeToString()})


def with_card(model, **changes):
    return Model(model.card.model_copy(update=changes), model.files)


def unfit(job):
    """A model whose card has failing figures and no verdict, as the first release would have saved it."""
    failing = {"sensitivity": 1.0, "specificity": 0.0} if job == "triage" else {"first": 0.01}
    return with_card(leaning(7, job), held_out=failing)


def add(clinic, model):
    with clinic.database.writing() as session:
        activation.add_candidate(clinic, session, model, archive.pack_model(model))
    return model.name


def candidate(clinic, red, job="triage"):
    return add(clinic, leaning(red, job))


def activated(clinic, job="triage"):
    """The names of a job's activated models."""
    return [used.activation.model for used in activation.history(clinic, CLINICIAN)[job].in_use]


def lens_model(lens, weight=1.0):
    card = Card(
        job="iol", subject=lens, origin=Origin(simulated_rows=1), seed=0, held_out={"beat_formulas": True}
    )
    return Model(card, {"weights.npz": pack_arrays({"weight": weight})})


def close_visits(clinic, patients=25):
    """Every other one is an emergency. 25 patients are the fewest that allow a comparison."""
    for number in range(patients):
        close(clinic, arrive(clinic, (RED if number % 2 else GREEN) | {"age": 20 + number}))
