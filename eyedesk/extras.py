"""Says in one line what to install for a feature whose libraries are optional."""

import platform
from importlib.util import find_spec

from eyedesk.errors import InputError

_INTEL_MAC = ("Darwin", "x86_64")
_TRAINING = ("imblearn", "keras", "tensorflow", "tf2onnx", "onnx")
MODULES = {
    "train": _TRAINING,
    "fundus": (*_TRAINING, "keras_hub", "huggingface_hub", "safetensors", "pydicom"),
    "tuning": ("optuna",),
    "postgres": ("psycopg",),
}


def advice(extra: str) -> str:
    """Say how to install an extra, or why this machine cannot."""
    if "tensorflow" in MODULES.get(extra, ()) and (platform.system(), platform.machine()) == _INTEL_MAC:
        return (
            f"this needs the '{extra}' extra, which cannot be installed on an Intel Mac, because TensorFlow "
            "is no longer built for one; use Linux, Windows, or Apple silicon with an arm64 Python"
        )
    return f"this needs the '{extra}' extra; in eyedesk's folder, run: pip install \".[{extra}]\""


def is_installed(extra: str) -> bool:
    """Say whether an extra's libraries are there, without importing any."""
    return all(map(find_spec, MODULES.get(extra, ())))


def require(extra: str) -> None:
    """Raise an `InputError` that says how to install an extra, if it is missing."""
    if not is_installed(extra):
        raise InputError(advice(extra))
