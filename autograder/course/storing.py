"""Keeps a course in autograder.zip, and in a cache for what takes seconds to make."""

import contextlib
import hashlib
import io
import pickle
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import platformdirs

import autograder
import gdkit
import solutions
from autograder.course.settings import Settings
from autograder.output import write_whole

T = TypeVar("T")

GRADER_FOLDER = "files/gdlab_grader"  # where autograder.zip keeps the code and the course
COURSE_FILE = "course.pickle"
MOST_CACHED = 300


def digest_of(*parts: Any) -> str:
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()


def grader_files() -> dict[str, Path]:
    """Return the code and data that decide a grade, by their paths from their package."""
    found = {}
    for package in (autograder, gdkit, solutions):
        root = Path(str(package.__file__)).parent
        for file in sorted(root.rglob("*")):
            is_junk = {"__pycache__", ".ipynb_checkpoints"}.intersection(file.parts) or file.name.startswith(".")
            is_labelled_answers = package is solutions and file.suffix == ".txt"
            if file.is_file() and not is_junk and not is_labelled_answers:
                found[file.relative_to(root.parent).as_posix()] = file
    return found


@cache
def code_digest() -> str:
    return digest_of([file.read_bytes() for file in grader_files().values()])


@dataclass
class CourseData:
    """This is all that a course is made from. Later versions do not read `settings` or `made`."""

    settings: Settings
    sources: dict[str, bytes] = field(default_factory=dict)  # the instructor's files, by their paths in the settings
    versions: list[str] = field(default_factory=list)  # of the course's libraries
    made: dict[str, Any] = field(default_factory=dict)  # by a digest of all that went into each
    built_by: str = field(default_factory=code_digest)
    # Up to 0.5.0, a handout held the grader's seed, and had no check for a manual question's tests.
    has_an_old_handout: bool = False
    drawn: dict[str, list[str]] | None = (
        None  # the solution's figures in base 64, by question, once a kernel has run it
    )

    def remembered(self, make: Callable[[], T], *inputs: Any) -> T:
        """Return what `make` gives. It is called only if these inputs have not been seen before."""
        key = digest_of(self.built_by, *inputs)
        if key not in self.made:
            self.made[key] = cached(key, make)
        return self.made[key]


def cached(key: str, make: Callable[[], T]) -> T:
    """Return what the user's cache holds under this key, or else make it and keep it there."""
    saved = Path(platformdirs.user_cache_dir("gdlab"), f"{key}.pickle")
    with contextlib.suppress(OSError, pickle.UnpicklingError, EOFError):
        return pickle.loads(saved.read_bytes())
    made = make()
    with contextlib.suppress(OSError):
        saved.parent.mkdir(0o700, parents=True, exist_ok=True)
        write_whole(saved, pickle.dumps(made))
        oldest_first = sorted(saved.parent.glob("*.pickle"), key=lambda file: file.stat().st_mtime)
        for old in oldest_first[:-MOST_CACHED]:
            old.unlink()
    return made


def from_any_version(pickled: bytes, settings: Callable[[], Settings]) -> CourseData:
    """Read a zip's course. Another version's gives only its settings and sources, and the inputs are drawn again."""
    stored = FieldsOnly(io.BytesIO(pickled)).load()
    if stored.built_by == code_digest():
        return pickle.loads(pickled)
    data = CourseData(settings(), vars(stored).get("sources", {}), vars(stored).get("versions", []))
    data.has_an_old_handout = vars(stored).get("has_an_old_handout", True)
    data.drawn = vars(stored).get("drawn") or {}
    if not hasattr(stored, "sources"):  # as 0.3.0 kept them
        texts = {file.path: file.text for file in stored.files.values() if file}
        texts[data.settings.preamble or ""] = stored.preamble
        data.sources = {path: text.encode() for path, text in texts.items()}
    return data


class FieldsOnly(pickle.Unpickler):
    """This gives each object as its bare fields, because its class may since have moved or changed."""

    class Fields:
        def __new__(cls, *values: object) -> "FieldsOnly.Fields":
            return super().__new__(cls)

        def __setstate__(self, state: object) -> None:
            vars(self).update(state if isinstance(state, dict) else {})

        def drop(self, *items: object) -> None:
            """Ignore the items that a kind of dict or list is filled with."""

        __setitem__ = append = extend = drop

    def find_class(self, module: str, name: str) -> Any:
        return self.Fields
