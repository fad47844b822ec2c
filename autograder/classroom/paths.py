"""Compares and shows the paths that a person gives."""

from collections.abc import Iterable
from pathlib import Path


def from_working_folder(path: Path) -> Path:
    """Return a whole path as a person would type it in the working folder."""
    if path.is_relative_to(Path.cwd()):
        return path.relative_to(Path.cwd())
    return path


def resolved_but_for_a_link(path: Path) -> Path:
    """Return the whole path. A link to a file keeps its own name."""
    if path.is_dir():
        return path.resolve()
    return path.parent.resolve() / path.name


def distinct_paths(paths: Iterable[Path]) -> list[Path]:
    """Return each file or folder once, however many of the paths lead to it."""
    by_target = {path.resolve(): path for path in paths}
    return list(by_target.values())
