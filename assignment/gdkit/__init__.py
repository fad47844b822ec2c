"""This package holds the notebook's public checks, hints and pictures. There is no need to edit it."""

from importlib import import_module
from typing import Any


def __getattr__(name: str) -> Any:
    """Return one of the lesson's names, which notebooks that were filled before 0.4.0 import from here."""
    if name in ("load_data", "model"):
        return getattr(import_module("gdkit.lesson"), name)
    if name == "plots":
        return import_module("gdkit.lesson.plots")
    raise AttributeError(name)
