"""Small simulated photographs, tiny backbones, and one model trained on them for all the tests."""

import csv
import io
import tempfile
from functools import cache
from pathlib import Path

import numpy as np

from eyedesk.acuity.simulation import draw_fundus, write_simulated

SIZE, ROWS = 64, 44
_scratch = tempfile.TemporaryDirectory(prefix="eyedesk-fundus-")
FOLDER = Path(_scratch.name)


def saved(picture, format="PNG", **options):
    picture.save(content := io.BytesIO(), format, **options)
    return content.getvalue()


def read_rows(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def write_rows(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path


@cache
def table():
    write_simulated(FOLDER / "labels.csv", ROWS, seed=1)
    return FOLDER / "labels.csv"


def rows():
    """The table's rows, with paths that work from any folder."""
    return [row | {"image": str(FOLDER / row["image"])} for row in read_rows(table())]


@cache
def backbone(family):
    """A folder with random weights, whose batch normalisation has seen some simulated photographs."""
    from eyedesk.acuity.backbones import keras, keras_hub

    keras.utils.set_random_seed(0)
    if family == "res":
        network = keras_hub.models.ResNetBackbone([64], [3], [64, 24], [1, 1], [1, 2], "basic_block")
    else:
        network = keras_hub.models.EfficientNetBackbone(
            stackwise_kernel_sizes=[3, 3],
            stackwise_num_repeats=[1, 1],
            stackwise_input_filters=[8, 320],
            stackwise_output_filters=[8, 640],
            stackwise_expansion_ratios=[2, 3],
            stackwise_squeeze_and_excite_ratios=[0.25, 0.25],
            stackwise_strides=[2, 2],
            stackwise_block_types=["v1", "v1"],
            stackwise_width_coefficients=[1.0, 0.025],
            stackwise_depth_coefficients=[1.0, 1.0],
            dropout=0,
        )
    for layer in network.layers:
        if isinstance(layer, keras.layers.BatchNormalization):
            layer.momentum = 0
    network(np.array([draw_fundus(n / 7, n, SIZE) for n in range(8)]) / 58 - 2, training=True)
    network.save_to_preset(str(FOLDER / family))
    return FOLDER / family


def options(*families):
    return {"backbones": list(map(backbone, families)), "size": SIZE, "cache": FOLDER / "cache"}


@cache
def trained():
    from eyedesk.acuity import train

    return train(table(), **options("eff", "res"))


@cache
def model_folder():
    from eyedesk.models.folder import save_model

    save_model(trained().model, FOLDER / "model")
    return FOLDER / "model"
