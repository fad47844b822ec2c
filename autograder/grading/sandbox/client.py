"""The judge's side: opens the sandbox, and starts confined workers in it."""

import os
import socket
from functools import cache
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


decoder_for = cache(msgspec.msgpack.Decoder)


class Sandbox:
    """Owns the server process, which it starts for the first notebook of a course. Use it in a `with` block."""

    def __init__(self, limits: Limits, allow_unconfined: bool = False, throwaway_container: bool = False) -> None:
        if not hasattr(os, "fork"):
            raise Problem(NO_FORK)
        self.limits = limits
        self.allowances = dict(allow_unconfined=allow_unconfined, throwaway_container=throwaway_container)
        self.server: Server | None = None

    def __enter__(self) -> "Sandbox":
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def close(self) -> None:
        if self.server:
            self.server.close()
        self.server = None

    def start_worker(self, course: Course) -> Worker:
        if not self.server or self.server.serves != (course.environment, course.files):
            self.close()
            self.server = Server(course, memory_mb=self.limits.memory_mb, **self.allowances)
            if reason := self.server.read_line():
                self.close()
                raise Problem(CANNOT_CONFINE.format(reason=reason))
        return ConfinedWorker(self.server)


class ConfinedWorker(Worker):
    """A server has only one at a time."""

    def __init__(self, server: Server) -> None:
        super().__init__(Scratch(server.data, server.files, server.scratch.name))
        self.scratch.open_to_all()
        self.server = server
        self.channel, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(server.control, [os.fsencode(self.scratch.path)], [theirs.fileno()])
        self.pid = int(server.read_line())
        self.channel.settimeout(TICK_SECONDS)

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
