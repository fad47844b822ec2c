"""Settings for the grader's own processes. This file imports little, because they must come before NumPy."""

import atexit
import gc
import os
import tempfile


def tune_this_process() -> None:
    """It saves about a fifth of the time for one file."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the judge's arrays are small, and idle threads spin
    gc.set_threshold(50_000)  # modules and results are many small objects, and few become garbage in cycles
    atexit.register(gc.freeze)


def scratch_folder() -> tempfile.TemporaryDirectory[str]:
    """For workers' folders to lie in."""
    folder = tempfile.TemporaryDirectory(prefix="gdlab-", ignore_cleanup_errors=True)
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # they may run as another user, who can enter their own alone
        os.chmod(folder.name, 0o711)
    return folder
