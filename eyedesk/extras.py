"""Says in one line what to install for a feature whose libraries are optional."""

from importlib.util import find_spec

from eyedesk.errors import InputError

_TRAINING = ("imblearn", "keras", "tensorflow", "tf2onnx", "onnx")
MODULES = {
    "train": _TRAINING,
    "fundus": (*_TRAINING, "keras_hub", "huggingface_hub", "safetensors", "pydicom"),
    "postgres": ("psycopg",),
}


def advice(extra: str) -> str:
    return f"this needs the '{extra}' extra; in eyedesk's folder, run: pip install \".[{extra}]\""


def is_installed(extra: str) -> bool:
    """Imports nothing."""
    return all(map(find_spec, MODULES.get(extra, ())))


def require(extra: str) -> None:
    if not is_installed(extra):
        raise InputError(advice(extra))
