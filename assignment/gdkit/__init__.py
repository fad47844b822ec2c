"""Support for the notebook: its public checks, hints and pictures. No need to edit it."""

from importlib import import_module
from typing import Any


def __getattr__(name: str) -> Any:
    """Notebooks that were filled before 0.4.0 import the lesson's names from here."""
    if name in ("load_data", "model"):
        return getattr(import_module("gdkit.lesson"), name)
    if name == "plots":
        return import_module("gdkit.lesson.plots")
    raise AttributeError(name)
