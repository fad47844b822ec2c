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

MODULES_FOR_THE_SERVER = ("autograder", "gdkit", "msgspec", "py_landlock", "pyseccomp")
INHERITED_VARIABLES = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE")
MAX_ERROR_CHARACTERS = 1000


class Server:
    """The server's first line is empty if it is ready, and else says why it is not."""

    def __init__(self, course: Course, memory_mb: int, allow_unconfined: bool, throwaway_container: bool) -> None:
        self.serves = course.environment
        self.scratch = scratch_folder()
        self.home = tempfile.TemporaryDirectory(prefix="gdlab-home-")  # for libraries' settings and caches
        self.control, servers_end = socket.socketpair()
        self.lines = self.control.makefile("rb")
        self.errors = tempfile.TemporaryFile()  # noqa: SIM115
        libraries = with_their_needs([*course.environment.library_names, *OTHERS])
        program = [
            "import gc; gc.disable()",
            start_of_a_worker(libraries, MODULES_FOR_THE_SERVER),
            f"from {__package__}.server import main",
            f"main({servers_end.fileno()})",
        ]
        with servers_end:
            self.process = self.start_process("\n".join(program), servers_end)
        orders = dict(  # the arguments of `server.serve`
            given=course.environment.given,
            data=Path(course.folder.name),
            home=self.home.name,
            modules=course.modules_to_load(),
            paths=sorted({path for library in libraries for path in library.paths}),
            memory_mb=memory_mb,
            allow_unconfined=allow_unconfined,
            throwaway_container=throwaway_container,
        )
        with contextlib.suppress(ConnectionError):  # reading says why
            self.control.sendall(pickle.dumps(orders))

    def start_process(self, program: str, servers_end: socket.socket) -> subprocess.Popen[bytes]:
        """Start a bare Python on the program, in the scratch folder, with next to none of our variables."""
        variables = {name: value for name, value in os.environ.items() if name in INHERITED_VARIABLES}
        variables |= dict(VARIABLES, MPLCONFIGDIR=self.home.name, PYTHONTZPATH="")
        return subprocess.Popen(
            [sys.executable, "-S", "-X", "utf8", "-c", program],
            cwd=self.scratch.name,
            env=variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=self.errors,
            pass_fds=[servers_end.fileno()],
            start_new_session=True,  # so that it outlives a killed judge, and ends the worker
        )

    def suits(self, course: Course) -> bool:
        return self.serves == course.environment

    def read_line(self) -> str:
        """Return the server's next line. If it has stopped, raise RuntimeError with the end of its errors."""
        line = self.lines.readline()
        if not line:
            self.errors.seek(0)
            errors = self.errors.read().decode(errors="replace")
            raise RuntimeError(f"the sandbox stopped: {errors[-MAX_ERROR_CHARACTERS:]}")
        return line.decode().strip()

    def close(self) -> None:
        """Hang up, wait for the server to end, and delete its folders."""
        self.lines.close()
        self.control.close()
        self.process.wait()
        self.errors.close()
        self.scratch.cleanup()
        self.home.cleanup()
