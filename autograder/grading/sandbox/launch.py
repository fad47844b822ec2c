"""Starts the server process for a course, and tells it what to load and to allow."""

import contextlib
import os
import pickle
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from autograder.course import Course
from autograder.course.libraries import with_their_needs
from autograder.process import scratch_folder
from gdkit.running.environment import VARIABLES
from gdkit.running.libraries import SHOWING


class Server:
    """`how` is passed on to `server.serve`. Its first line is empty if it is ready, and else says why it is not."""

    def __init__(self, course: Course, **how: object) -> None:
        self.serves = course.environment, course.files
        self.scratch = scratch_folder()
        self.data = Path(shutil.copytree(course.folder.name, Path(self.scratch.name, "data")))
        for path in [self.data, *self.data.rglob("*")]:
            path.chmod(0o755 if path.is_dir() else 0o444)
        self.control, theirs = socket.socketpair()
        self.lines = self.control.makefile("rb")
        self.errors = tempfile.TemporaryFile()  # noqa: SIM115
        paths = [os.path.abspath(entry) for entry in sys.path if entry]
        start = f"import gc, sys; gc.disable(); sys.path[:] = {paths!a}; "
        start += f"from {__package__}.server import main; main({theirs.fileno()})"
        needed = {name: value for name, value in os.environ.items() if name in ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE")}
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-S", "-X", "utf8", "-c", start],
                cwd=self.scratch.name,
                env=needed | dict(VARIABLES, MALLOC_ARENA_MAX="1"),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=self.errors,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # so that it outlives a killed judge, and ends the worker
            )
        with contextlib.suppress(ConnectionError):  # reading says why
            self.control.sendall(pickle.dumps(dict(environment=course.environment, **libraries_of(course), **how)))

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


def libraries_of(course: Course) -> dict[str, object]:
    """Where they lie, and what the references import from them, which is loaded once and not by every worker."""
    libraries = with_their_needs(each for each in course.libraries if SHOWING.isdisjoint(each.modules))
    modules = [module for each in libraries for module in each.modules]
    for question in course.questions.values() if libraries else []:
        modules += [name for name in question.modules.imported_by(question.file) if name.split(".")[0] in modules]
    return dict(modules=modules, paths=[path for each in libraries for path in each.paths])
