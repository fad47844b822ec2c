"""Describes what a course gives every notebook, and what it allows it."""

import hashlib
from dataclasses import dataclass

# For a worker's process. Libraries then work in one thread, open no window, and do not ask the system what it has.
VARIABLES = dict(
    OPENBLAS_NUM_THREADS="1",
    OMP_NUM_THREADS="1",
    JOBLIB_MULTIPROCESSING="0",
    MALLOC_ARENA_MAX="1",
    PYTHONHASHSEED="0",
    SQLITE_TMPDIR=".",
    MPLBACKEND="agg",
    MPL_IGNORE_SYSTEM_FONTS="1",
)


@dataclass(frozen=True)
class RunLimits:
    seconds_per_statement: float = 60
    seconds_per_answer: float = 20
    seconds_per_submission: float = 250
    memory_mb: int = 400


@dataclass(frozen=True)
class Environment:
    """This is all that a worker needs to know of a course."""

    given: str = ""  # code whose names exist even if the notebook's first cells were deleted
    libraries: tuple[tuple[str, str], ...] = ()  # to compute with: each one's name for pip, and the grader's version
    files: tuple[tuple[str, str], ...] = ()  # of data, in the working folder: each one's name and digest
    limits: RunLimits = RunLimits()

    @property
    def library_names(self) -> list[str]:
        return [name for name, _ in self.libraries]

    @property
    def file_names(self) -> list[str]:
        return [name for name, _ in self.files]


def file_digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
