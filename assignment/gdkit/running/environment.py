"""What a course gives every notebook, besides NumPy, pandas and the standard library."""

from dataclasses import dataclass

# For a worker's process. Libraries then work in one thread, and do not ask the system what it has.
VARIABLES = dict(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", JOBLIB_MULTIPROCESSING="0", PYTHONHASHSEED="0")


@dataclass(frozen=True)
class Environment:
    given: str = ""  # code whose names exist even if the notebook's first cells were deleted
    libraries: tuple[str, ...] = ()  # by the names that import them
    files: tuple[str, ...] = ()  # of data, in the working folder
    values: tuple[str, ...] = ()  # the questions whose answer is a value, and not a function or a class
