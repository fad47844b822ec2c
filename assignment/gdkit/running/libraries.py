"""Describes the libraries that a notebook may import, as they are installed here."""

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
    """A library is one installed package."""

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
    tops = top_level_of(found)
    requirements = details.get_all("Requires-Dist") or found.requires or []
    return Library(
        name=canonicalize_name(details["Name"]),
        version=details["Version"],
        modules=tuple(top.partition(".")[0] for top in tops if is_importable(top)),
        paths=tuple(Path(str(found.locate_file(top))) for top in tops),
        needs=tuple(filter(None, map(needed_here, requirements))),
    )


def top_level_of(distribution: metadata.Distribution) -> list[str]:
    """Return the files and folders that a library put directly in site-packages."""
    tops = set(re.findall(r"(?m)^[^/,]+", distribution.read_text("RECORD") or ""))
    if not tops:  # Debian's packages keep no record
        tops = set((distribution.read_text("top_level.txt") or "").split())
    return sorted(tops - {"..", "__pycache__"})


def is_importable(file_name: str) -> bool:
    return file_name.isidentifier() or file_name.endswith((".py", ".so", ".pyd"))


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
    wanted = list(names)
    found = []
    for name in wanted:  # which grows
        with contextlib.suppress(metadata.PackageNotFoundError):
            library = installed(name)
            found.append(library)
            wanted += [need for need in library.needs if need not in wanted]
    return list(dict.fromkeys(found))


def modules_in(libraries: Iterable[Library]) -> list[str]:
    return [module for library in libraries for module in library.modules]


def start_of_a_worker(libraries: list[Library], own_modules: Iterable[str]) -> str:
    """Return code for a new Python, after which it can import these libraries and modules alone."""
    paths = [str(Path(__file__).parents[2]), *filter(os.path.isabs, sys.path)]
    modules = [*own_modules, *modules_in(libraries)]
    lines = [
        "__name__ = ''",  # only the notebook's code may pass for `__main__`
        "import sys",
        f"sys.path[:] = {paths!a}",
        "from gdkit.running.finder import keep_to",
        f"keep_to({modules!a}, {[each.name for each in libraries]!a})",
    ]
    return "\n".join(lines)
