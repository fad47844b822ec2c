"""The packages that a course adds, as they are installed here."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from autograder.problems import Problem

PINNED_PYTHONS = ("3.11", "3.12", "3.13", "3.14")


@dataclass(frozen=True)
class Library:
    name: str  # as pip knows it
    version: str
    modules: tuple[str, ...]  # as `import` does
    paths: tuple[Path, ...]
    needs: tuple[str, ...]
    oldest_python: str

    @property
    def pin(self) -> str:
        return f"{self.name}=={self.version}"


@cache
def installed(wanted: str) -> Library:
    try:
        requirement = Requirement(wanted)
        found = metadata.distribution(requirement.name)
    except (InvalidRequirement, metadata.PackageNotFoundError):
        found = None
    if not found or not requirement.specifier.contains(found.version, prereleases=True):
        raise Problem(f'`libraries` needs the package `{wanted}`, by its name for pip. Run `pip install "{wanted}"`.')
    tops = sorted({path.parts[0] for path in found.files or []} - {"..", "__pycache__"})
    tops = [top for top in tops if not top.endswith((".dist-info", ".pth", ".whl"))]
    modules = [top.partition(".")[0] for top in tops if top.isidentifier() or top.endswith((".py", ".so"))]
    needs = [
        each
        for each in map(Requirement, found.requires or [])
        if not each.marker or each.marker.evaluate({"extra": ""})
    ]
    pythons = SpecifierSet(found.metadata.get("Requires-Python", "")).filter(PINNED_PYTHONS)  # type: ignore[attr-defined]
    return Library(
        canonicalize_name(found.name),
        found.version,
        tuple(modules),
        tuple(Path(str(found.locate_file(top))) for top in tops),
        tuple(each.name for each in needs),
        next(iter(pythons), PINNED_PYTHONS[0]),
    )


def with_their_needs(libraries: Iterable[Library]) -> list[Library]:
    found = list(libraries)
    for library in found:  # which grows
        found += [each for each in map(installed, library.needs) if each not in found]
    return found
