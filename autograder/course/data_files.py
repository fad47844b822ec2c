"""Gathers the data files that students and the grader both get."""

import contextlib
import io
import posixpath
import re
import zipfile
from collections.abc import Iterable
from pathlib import PurePosixPath

from autograder.course.sources import SourceFolder
from autograder.problems import Problem

MAX_DATA_MB = 100
MARKS_AN_ANSWER = re.compile(rb"# ?(BEGIN )?SOLUTION\b|# BEGIN QUESTION")


def data_files(entries: Iterable[str], sources: SourceFolder) -> dict[str, bytes]:
    """Return the contents of each file, by its path. An entry may name a folder."""
    entry_by_name = {}
    for entry in entries:
        path = str(checked_path(entry))
        for name in sources.files_at(path):
            entry_by_name[name] = entry if name == path else name
    if sum(map(sources.size_of, entry_by_name.values())) > MAX_DATA_MB * 2**20:
        raise Problem(f"`files` come to over {MAX_DATA_MB} MB.")
    return {name: sources.bytes_of(entry) for name, entry in entry_by_name.items()}


def holding_answers(files: dict[str, bytes], secret: Iterable[str], may_be_python: bool) -> list[str]:
    """Return the files that students must not receive.

    Those are the `secret` ones, copies of a master or of a build, and any Python but a master's own modules.
    """
    secret = set(map(posixpath.normpath, secret))
    return [
        name
        for name, contents in files.items()
        if name in secret or (name.endswith(".py") and not may_be_python) or is_a_master_or_a_build(contents)
    ]


def is_a_master_or_a_build(contents: bytes) -> bool:
    if not zipfile.is_zipfile(io.BytesIO(contents)):
        return bool(MARKS_AN_ANSWER.search(contents))
    with contextlib.suppress(zipfile.BadZipFile, RuntimeError), zipfile.ZipFile(io.BytesIO(contents)) as archive:
        notebooks = (archive.read(name) for name in archive.namelist() if name.endswith(".ipynb"))
        return "run_autograder" in archive.namelist() or any(map(MARKS_AN_ANSWER.search, notebooks))
    return False


def checked_path(entry: str) -> PurePosixPath:
    path = PurePosixPath(entry)
    if path.is_absolute() or not path.parts or {"..", "gdkit", "tests"}.intersection(path.parts):
        raise Problem(f"`files` takes data below the settings' folder, outside gdkit and tests: {entry}")
    return path
