"""The judge's side: opens the sandbox, and starts confined workers in it."""

import contextlib
import os
import pickle
import shutil
import socket
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from autograder.course import Course
from autograder.course.libraries import with_their_needs
from autograder.course.settings import Limits
from autograder.grading.sandbox.launch import SPARE, Server
from autograder.grading.sandbox.orders import Orders
from autograder.problems import Problem
from gdkit.running.client import TICK_SECONDS, Worker
from gdkit.running.libraries import SHOWING

NO_FORK = "This system cannot run the grader itself. Grade with `gdlab grade --docker`, and build under WSL."
CANNOT_CONFINE = (
    "This machine cannot confine student code ({reason}). Use `gdlab grade --docker` or `otter grade`. "
    "For files that you trust, pass --allow-unconfined to gdlab, or set GDLAB_ALLOW_UNCONFINED=1 for `otter run`."
)


decoder_for = cache(msgspec.msgpack.Decoder)


class Sandbox:
    """Owns the server process, which it starts for the first notebook of a course. Use it in a `with` block."""

    def __init__(self, limits: Limits, allow_unconfined: bool = False, throwaway_container: bool = False) -> None:
        if not hasattr(os, "fork"):
            raise Problem(NO_FORK)
        self.limits, self.allow_unconfined, self.throwaway_container = limits, allow_unconfined, throwaway_container
        self.server: Server | None = None
        self.serves: object = None

    def __enter__(self) -> "Sandbox":
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def close(self) -> None:
        if self.server:
            self.server.close()
        self.server = None

    def start_worker(self, course: Course) -> Worker:
        if not self.server or self.serves != (course.environment, course.files):
            self.close()
            self.server, self.serves = self.start_server(course), (course.environment, course.files)
        return ConfinedWorker(self.server)

    def start_server(self, course: Course) -> Server:
        server = SPARE.pop() if SPARE else Server()
        shutil.copytree(course.folder.name, server.data)
        for path in [server.data, *server.data.rglob("*")]:
            path.chmod(0o755 if path.is_dir() else 0o444)
        libraries = with_their_needs(each for each in course.libraries if SHOWING.isdisjoint(each.modules))
        # What the references import is loaded once, and not by every worker.
        modules = [module for each in libraries for module in each.modules]
        for question in course.questions.values() if libraries else []:
            modules += [name for name in question.modules.imported_by(question.file) if name.split(".")[0] in modules]
        paths = [path for each in libraries for path in each.paths]
        orders = Orders(course.environment, modules, paths, self.limits.memory_mb, self.throwaway_container)
        orders.allow_unconfined = self.allow_unconfined
        with contextlib.suppress(ConnectionError):  # reading says why
            server.control.sendall(pickle.dumps(orders))
        if reason := server.read_line():
            server.close()
            raise Problem(CANNOT_CONFINE.format(reason=reason))
        return server


class ConfinedWorker(Worker):
    """A server has only one at a time."""

    def __init__(self, server: Server) -> None:
        super().__init__(server.scratch.name)
        os.chmod(self.folder.name, 0o777)  # the worker may be another user; nobody else can find the folder's name
        self.server = server
        self.restock()
        self.channel, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(server.control, [os.fsencode(self.folder.name)], [theirs.fileno()])
        self.pid = int(server.read_line())
        self.channel.settimeout(TICK_SECONDS)

    def restock(self) -> None:
        for file in self.server.data.iterdir():
            link = Path(self.folder.name, file.name)
            link.unlink(missing_ok=True)
            link.symlink_to(file)

    def send(self, data: memoryview) -> int:
        return self.channel.send(data)

    def receive(self) -> bytes:
        return self.channel.recv(2**16)

    def decode(self, data: bytearray, kind: type) -> Any:
        try:
            return decoder_for(kind).decode(data)
        except msgspec.MsgspecError as error:
            raise ValueError from error

    def kill(self) -> int:
        self.channel.close()
        self.server.control.sendall(b"-")
        return int(self.server.read_line())
