"""Holds settings for the grader's own processes. This file imports little, because they must come before NumPy."""

import atexit
import gc
import os
import tempfile

ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000
OTHERS_MAY_ONLY_PASS_THROUGH = 0o711


def tune_this_process() -> None:
    """Spare this process idle threads and garbage collections, which take about a fifth of the time for one file."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the judge's arrays are small, and idle threads spin
    # Modules and results are many small objects, and few become garbage in cycles.
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)


def scratch_folder() -> tempfile.TemporaryDirectory[str]:
    """Make a temporary folder for the workers' folders to lie in."""
    folder = tempfile.TemporaryDirectory(prefix="gdlab-", ignore_cleanup_errors=True)
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    if is_root:  # workers may run as another user, who can enter their own folder alone
        os.chmod(folder.name, OTHERS_MAY_ONLY_PASS_THROUGH)
    return folder
