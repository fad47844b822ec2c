"""Starts the server process. This file imports little, so that the server can load while the judge still does."""

import atexit
import gc
import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from gdkit.running.environment import VARIABLES

SPARE: list["Server"] = []


def scratch_folder() -> tempfile.TemporaryDirectory[str]:
    """For workers' folders to lie in."""
    folder = tempfile.TemporaryDirectory(prefix="gdlab-", ignore_cleanup_errors=True)
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # they may run as another user, who can enter their own alone
        os.chmod(folder.name, 0o711)
    return folder


class Server:
    def __init__(self) -> None:
        self.scratch = scratch_folder()
        self.data = Path(self.scratch.name, "data")  # the course's files
        self.control, theirs = socket.socketpair()
        self.lines = self.control.makefile("rb")
        self.errors = tempfile.TemporaryFile()  # noqa: SIM115
        paths = [os.path.abspath(entry) for entry in sys.path if entry]
        start = f"import gc, sys; gc.disable(); sys.path[:] = {paths!a}; "
        start += f"from {__package__}.server import serve; serve({theirs.fileno()})"
        needed = {name: value for name, value in os.environ.items() if name in ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE")}
        needed |= dict(VARIABLES, MALLOC_ARENA_MAX="1")
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-S", "-X", "utf8", "-c", start],
                cwd=self.scratch.name,
                env=needed,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=self.errors,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # so that it outlives a killed judge, and ends the worker
            )

    def read_line(self) -> str:
        line = self.lines.readline()
        if not line:
            self.errors.seek(0)
            raise RuntimeError(f"the sandbox stopped: {self.errors.read().decode(errors='replace')[-1000:]}")
        return line.decode().strip()

    def close(self) -> None:
        self.lines.close()
        self.control.close()
        self.process.wait()
        self.errors.close()
        self.scratch.cleanup()


def tune_this_process() -> None:
    """Call it before NumPy is imported. It saves about a fifth of the time for one file."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the judge's arrays are small, and idle threads spin
    gc.set_threshold(50_000)  # modules and results are many small objects, and few become garbage in cycles
    atexit.register(gc.freeze)


def start_early() -> None:
    """For the next Sandbox that this process opens."""
    if hasattr(os, "fork"):
        SPARE.append(Server())
        atexit.register(discard_spare)


def discard_spare() -> None:
    while SPARE:
        SPARE[-1].process.kill()
        SPARE.pop().close()
