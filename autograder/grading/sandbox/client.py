"""This is the judge's side. It opens the sandbox, and starts confined workers in it."""

import os
import socket
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from autograder.course import Course
from autograder.course.settings import Limits
from autograder.grading.sandbox.launch import Server
from autograder.problems import Problem
from gdkit.running.client import TICK_SECONDS, Worker
from gdkit.running.scratch import Scratch

NO_FORK = "This system cannot run the grader itself. Grade with `gdlab grade --docker`, and build under WSL."
CANNOT_CONFINE = (
    "This machine cannot confine student code ({reason}). Use `gdlab grade --docker` or `otter grade`. "
    "For files that you trust, pass --allow-unconfined to gdlab, or set GDLAB_ALLOW_UNCONFINED=1 for `otter run`."
)
BYTES_AT_A_TIME = 2**16

decoder_for = cache(msgspec.msgpack.Decoder)


class Sandbox:
    """A sandbox owns the server process, which it starts for the first notebook of a course."""

    def __init__(self, limits: Limits, allow_unconfined: bool = False, throwaway_container: bool = False) -> None:
        if not hasattr(os, "fork"):
            raise Problem(NO_FORK)
        self.limits = limits
        self.allow_unconfined = allow_unconfined
        self.throwaway_container = throwaway_container
        self.server: Server | None = None

    def __enter__(self) -> "Sandbox":
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def close(self) -> None:
        if self.server:
            self.server.close()
        self.server = None

    def start_worker(self, course: Course, is_hidden: bool = False) -> Worker:
        """Return a new worker that has this course's libraries and files. One for hidden tests has their files too."""
        server = self.server_for(course)
        files = course.files | course.secret_files if is_hidden else course.files
        return ConfinedWorker(server, Scratch(Path(course.folder.name), files, server.scratch.name))

    def server_for(self, course: Course) -> Server:
        """Return the running server if it suits the course, or else start one. Raise Problem if it cannot confine."""
        if self.server and self.server.suits(course):
            return self.server
        self.close()
        self.server = Server(course, self.limits.memory_mb, self.allow_unconfined, self.throwaway_container)
        if reason := self.server.read_line():
            self.close()
            raise Problem(CANNOT_CONFINE.format(reason=reason))
        return self.server


class ConfinedWorker(Worker):
    """This is a worker that the server forks, and that is reached by a socket. A server has only one at a time."""

    def __init__(self, server: Server, scratch: Scratch) -> None:
        super().__init__(scratch)
        self.scratch.open_to_all()
        self.server = server
        self.channel, workers_end = socket.socketpair()
        with workers_end:
            socket.send_fds(server.control, [os.fsencode(self.scratch.path)], [workers_end.fileno()])
        self.pid = int(server.read_line())
        self.channel.settimeout(TICK_SECONDS)

    def send(self, data: memoryview) -> int:
        return self.channel.send(data)

    def receive(self) -> bytes:
        return self.channel.recv(BYTES_AT_A_TIME)

    def decode(self, data: bytearray, kind: type) -> Any:
        try:
            return decoder_for(kind).decode(data)
        except msgspec.MsgspecError as error:
            raise ValueError from error

    def kill(self) -> int:
        """Have the server end the worker, and return its exit status."""
        self.channel.close()
        self.server.control.sendall(b"-")  # any byte will do
        return int(self.server.read_line())
