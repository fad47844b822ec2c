"""Hides every installed library but the listed ones, so that a notebook finds the same on any machine.

This file imports little, because it must act before pandas and seaborn look for their optional libraries.
"""

import os
import sys
from collections.abc import Iterable
from importlib import metadata
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any

NOT_FOUND: list[str] = []  # the modules that were looked for in vain, in order


class ListedLibraries(metadata.DistributionFinder):
    """This finds modules and their metadata where they were at the start, without searching site-packages."""

    def __init__(self, modules: Iterable[str], libraries: Iterable[str]) -> None:
        self.specs = {name: PathFinder.find_spec(name) for name in modules}
        self.distributions = {name: metadata.distribution(name) for name in libraries}

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if path is None and name not in self.specs:
            NOT_FOUND.append(name)
        return self.specs.get(name)

    def find_distributions(self, context: Any = None) -> list[metadata.Distribution]:
        name = getattr(context, "name", None)
        if not name:
            return list(self.distributions.values())
        found = self.distributions.get(name.lower().replace("_", "-"))
        return [found] if found else []


def keep_to(modules: Iterable[str], libraries: Iterable[str]) -> None:
    """Leave only the standard library and these modules to import. `libraries` are their names for pip."""
    sys.meta_path.append(ListedLibraries(modules, libraries))
    standard = os.path.dirname(os.__file__)
    sys.path[:] = [entry for entry in sys.path if entry == standard or entry.endswith(("lib-dynload", "DLLs"))]
