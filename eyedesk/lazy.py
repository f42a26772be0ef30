"""Lets a package offer names whose modules are slow to import, without importing them until they are used."""

import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any


def on_first_use(package: str, /, **homes: str) -> Callable[[str], Any]:
    """The package's `__getattr__`. `homes` gives each name's module, within the package."""

    def find(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        found = getattr(import_module(f"{package}.{homes[name]}"), name)
        setattr(sys.modules[package], name, found)
        return found

    return find
