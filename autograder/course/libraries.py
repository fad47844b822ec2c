"""Finds the packages that a course adds, as they are installed here."""

from importlib import metadata

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet

from autograder.problems import Problem
from gdkit.running.libraries import Library, installed

PINNED_PYTHONS = ("3.11", "3.12", "3.13", "3.14")


def required(wanted: str) -> Library:
    """Return the library that an entry of the settings' `libraries` means. Raises Problem if it is not installed."""
    try:
        requirement = Requirement(wanted)
        library = installed(requirement.name)
        if requirement.specifier.contains(library.version, prereleases=True):
            return library
    except (InvalidRequirement, metadata.PackageNotFoundError):
        pass
    raise Problem(f'`libraries` needs the package `{wanted}`, by its name for pip. Run `pip install "{wanted}"`.')


def oldest_python_for(library: Library) -> str:
    allowed = SpecifierSet(metadata.metadata(library.name)["Requires-Python"] or "")
    return next(iter(allowed.filter(PINNED_PYTHONS)), PINNED_PYTHONS[0])
