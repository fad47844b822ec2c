"""Starts the server process for a course, and tells it what to load and to allow."""

import contextlib
import os
import pickle
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from autograder.course import Course
from autograder.process import scratch_folder
from gdkit.running.environment import VARIABLES
from gdkit.running.libraries import OTHERS, start_of_a_worker, with_their_needs

FOR_THE_SERVER = ("autograder", "gdkit", "msgspec", "py_landlock", "pyseccomp")  # modules
FROM_THIS_PROCESS = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE")


class Server:
    """`how` is passed on to `server.serve`. Its first line is empty if it is ready, and else says why it is not."""

    def __init__(self, course: Course, **how: object) -> None:
        self.serves = course.environment, course.files
        self.scratch = scratch_folder()
        self.home = tempfile.TemporaryDirectory(prefix="gdlab-home-")  # for libraries' settings and caches
        self.control, theirs = socket.socketpair()
        self.lines = self.control.makefile("rb")
        self.errors = tempfile.TemporaryFile()  # noqa: SIM115
        libraries = with_their_needs([*course.environment.library_names, *OTHERS])
        start = [
            "import gc; gc.disable()",
            start_of_a_worker(libraries, FOR_THE_SERVER),
            f"from {__package__}.server import main",
            f"main({theirs.fileno()})",
        ]
        variables = {name: value for name, value in os.environ.items() if name in FROM_THIS_PROCESS}
        variables |= dict(VARIABLES, MPLCONFIGDIR=self.home.name, PYTHONTZPATH="")
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-S", "-X", "utf8", "-c", "\n".join(start)],
                cwd=self.scratch.name,
                env=variables,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=self.errors,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # so that it outlives a killed judge, and ends the worker
            )
        self.data = Path(course.folder.name)
        self.files = list(course.files)
        orders = dict(given=course.environment.given, data=self.data, home=self.home.name, modules=modules_of(course))
        orders["paths"] = sorted({path for each in libraries for path in each.paths})
        with contextlib.suppress(ConnectionError):  # reading says why
            self.control.sendall(pickle.dumps(orders | how))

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
        self.home.cleanup()


def modules_of(course: Course) -> list[str]:
    """Return the course's own libraries, and the parts of them that its solution imports, to load only once."""
    libraries = with_their_needs(each.name for each in course.libraries)
    modules = [module for each in libraries for module in each.modules]
    return modules + [name for name in course.imported_modules() if name.partition(".")[0] in modules]
