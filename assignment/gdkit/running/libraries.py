"""The libraries that a notebook may import, as they are installed here."""

import contextlib
import os
import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

# Every course has these, by their names for pip. The handout's requirements.txt brings the same.
COMPUTING = ("numpy", "pandas")
OTHERS = ("hypothesis", "ipython", "ipywidgets", "jinja2", "matplotlib", "pillow", "plotly", "seaborn", "tqdm")


@dataclass(frozen=True)
class Library:
    name: str  # as pip knows it
    version: str
    modules: tuple[str, ...]  # as `import` does
    paths: tuple[Path, ...]  # its files and folders
    needs: tuple[str, ...]

    @property
    def pin(self) -> str:
        return f"{self.name}=={self.version}"


@cache
def installed(name: str) -> Library:
    """Describe an installed library. Raises PackageNotFoundError."""
    found = metadata.distribution(name)
    details = found.metadata
    tops = set(re.findall(r"(?m)^[^/,]+", found.read_text("RECORD") or ""))
    tops = tops or set((found.read_text("top_level.txt") or "").split())  # Debian's packages keep no record
    tops -= {"..", "__pycache__"}
    importable = [top for top in sorted(tops) if top.isidentifier() or top.endswith((".py", ".so", ".pyd"))]
    modules = [top.partition(".")[0] for top in importable]
    paths = [Path(str(found.locate_file(top))) for top in sorted(tops)]
    needs = filter(None, map(needed_here, details.get_all("Requires-Dist") or found.requires or []))
    return Library(canonicalize_name(details["Name"]), details["Version"], tuple(modules), tuple(paths), tuple(needs))


def needed_here(line: str) -> str:
    """Return the name in a requirement, or nothing if it is for an extra or for another system."""
    if "extra ==" in line:
        return ""
    requirement = Requirement(line)
    if requirement.marker and not requirement.marker.evaluate({"extra": ""}):
        return ""
    return canonicalize_name(requirement.name)


def with_their_needs(names: Iterable[str]) -> list[Library]:
    """Return those of these libraries that are installed, and all that they depend on."""
    names, found = list(names), []
    for name in names:  # which grows
        with contextlib.suppress(metadata.PackageNotFoundError):
            found.append(installed(name))
            names += [need for need in found[-1].needs if need not in names]
    return list(dict.fromkeys(found))


def start_of_a_worker(libraries: list[Library], own_modules: Iterable[str]) -> str:
    """Return code for a new Python, after which it can import these libraries and modules alone."""
    paths = [str(Path(__file__).parents[2]), *filter(os.path.isabs, sys.path)]
    modules = [*own_modules, *(module for each in libraries for module in each.modules)]
    lines = [
        "__name__ = ''",  # only the notebook's code may pass for `__main__`
        "import sys",
        f"sys.path[:] = {paths!a}",
        "from gdkit.running.finder import keep_to",
        f"keep_to({modules!a}, {[each.name for each in libraries]!a})",
    ]
    return "\n".join(lines)
