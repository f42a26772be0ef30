"""Training ten members together, against one Keras fit and one scikit-learn MLP for each."""

import numpy as np

from benchmarks.harness import Measurement, take_turns
from benchmarks.peers import MEMBERS, fit_mlp
from eyedesk.answers.cases import simulated_cases
from eyedesk.answers.features import Features, all_inputs
from eyedesk.knowledge import RANK, load_knowledge
from eyedesk.models import FoldEnsembleClassifier

EPOCHS = 20
BRANCHES = ("vision", "pain")


def keras_member(widths):
    import keras

    def dense(units, values):
        layer = keras.layers.Dense(units, "relu", kernel_regularizer=keras.regularizers.L2(1e-3))
        return keras.layers.Dropout(0.5)(layer(values))

    vision, pain, rest = (keras.Input((width,)) for width in widths)
    joined = keras.layers.Concatenate()([dense(16, vision), dense(16, pain), rest])
    model = keras.Model([vision, pain, rest], keras.layers.Dense(4, "softmax")(dense(32, joined)))
    model.compile("adam", "sparse_categorical_crossentropy")
    return model


def measurements(scale, data):
    knowledge, size = load_knowledge(), 4500 * scale
    cases = simulated_cases(knowledge, "triage", size, seed=5)
    groups = [[f for f in all_inputs(knowledge) if knowledge.questions[f.name].group == g] for g in BRANCHES]
    groups.append([f for f in all_inputs(knowledge) if knowledge.questions[f.name].group not in BRANCHES])
    rows = Features(knowledge, [f for group in groups for f in group])(cases.matrix).astype(np.float32)
    labels = np.array([RANK[label] for label in cases.labels])
    widths = [len(group) for group in groups]
    branches = np.split(np.arange(rows.shape[1]), np.cumsum(widths))[:2]
    folds = [np.arange(size) % MEMBERS != member for member in range(MEMBERS)]

    def ours():
        # No SMOTE and no early end, so that all three do the same steps. Ours also validates every epoch.
        FoldEnsembleClassifier(branches=branches, smote=False, max_epochs=EPOCHS, patience=EPOCHS).fit(
            rows, labels
        )

    def keras_fits():
        for own in folds:
            parts = np.split(rows[own], np.cumsum(widths)[:2], axis=1)
            keras_member(widths).fit(parts, labels[own], epochs=EPOCHS, batch_size=64, verbose=0)

    def mlps():
        for seed, own in enumerate(folds):
            fit_mlp(rows[own], labels[own], EPOCHS, seed)

    work = f"Train ten members for {EPOCHS} epochs", "Python", f"{size:,} rows"
    seconds, peer = take_turns(ours, mlps, rounds=3 if scale == 1 else 1, warm=False)
    yield Measurement(*work, seconds, "ten scikit-learn MLPs", peer)
    if scale == 1:  # it would take five minutes on the larger table
        (peer,) = take_turns(keras_fits, rounds=1, warm=False)
        yield Measurement(*work, seconds, "one Keras fit a member", peer, aim=3)
