"""Gathers the data files that students and the grader both get."""

import posixpath
from collections.abc import Iterable
from pathlib import PurePosixPath

from autograder.course.sources import Sources
from autograder.problems import Problem

MAX_DATA_MB = 100


def data_files(
    entries: Iterable[str], sources: Sources, secret: Iterable[str], may_be_python: bool
) -> dict[str, bytes]:
    """Return the contents of each file, by its path. An entry may name a folder.

    The `secret` files hold answers. So may any Python beside the settings, except that a master may give a module.
    """
    secret = set(map(posixpath.normpath, secret))
    files = {}
    for entry in entries:
        path = str(checked_path(entry))
        for name in sources.files_at(path):
            is_forbidden_python = name.endswith(".py") and not may_be_python
            if name in secret or is_forbidden_python:
                raise Problem(f"`files` takes data, which students receive, and not {name}.")
            files[name] = sources.bytes_of(entry if name == path else name)
    if sum(map(len, files.values())) > MAX_DATA_MB * 2**20:
        raise Problem(f"`files` come to over {MAX_DATA_MB} MB.")
    return files


def checked_path(entry: str) -> PurePosixPath:
    path = PurePosixPath(entry)
    if path.is_absolute() or not path.parts or {"..", "gdkit", "tests"}.intersection(path.parts):
        raise Problem(f"`files` takes data below the settings' folder, outside gdkit and tests: {entry}")
    return path
