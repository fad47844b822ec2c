"""The judge's side: starts workers, times them, and trusts nothing that they send."""

import contextlib
import os
import pickle
import signal
import socket
import struct
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

import msgspec

from autograder.course.settings import Limits
from autograder.grading.sandbox.launch import SPARE, Server
from autograder.problems import Problem
from gdkit.worker import Request

T = TypeVar("T")

TICK_SECONDS = 0.025
# An answer that is slow on small inputs needs longer for large ones. One that hangs has earned nothing.
SECONDS_EARNED_PER_SLOW_SECOND = 20
MAX_REPLY_MB = 4
MAX_SCRATCH_FILES, MAX_SCRATCH_MB = 1000, 64

NO_FORK = "This system cannot run the grader itself. Grade with `gdlab grade --docker`, and build under WSL."
CANNOT_CONFINE = (
    "This machine cannot confine student code ({reason}). Use `gdlab grade --docker` or `otter grade`. "
    "For files that you trust, pass --allow-unconfined to gdlab, or set GDLAB_ALLOW_UNCONFINED=1 for `otter run`."
)


class Stopped(Exception):
    """The worker hung, died or broke a limit, and is of no more use."""

    def __init__(self, kind: str, message: str) -> None:
        self.kind, self.message = kind, message


@dataclass
class Allowance:
    seconds: float


decoder_for = cache(msgspec.msgpack.Decoder)


class Sandbox:
    """Owns the server process. Use it in a `with` block."""

    def __init__(self, limits: Limits, allow_unconfined: bool = False, throwaway_container: bool = False) -> None:
        if not hasattr(os, "fork"):
            raise Problem(NO_FORK)
        self.limits = limits
        self.server = SPARE.pop() if SPARE else Server()
        with contextlib.suppress(ConnectionError):  # reading says why
            self.server.control.sendall(struct.pack("q??", limits.memory_mb, throwaway_container, allow_unconfined))
        if reason := self.server.read_line():
            self.close()
            raise Problem(CANNOT_CONFINE.format(reason=reason))

    def __enter__(self) -> "Sandbox":
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def close(self) -> None:
        self.server.close()


class Worker:
    """One fresh process. Whoever starts it must end it, before the sandbox starts another."""

    def __init__(self, sandbox: Sandbox) -> None:
        self.sandbox = sandbox
        self.channel, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(sandbox.server.control, [b"+"], [theirs.fileno()])
        self.pid = int(sandbox.server.read_line())
        self.status: int | None = None
        self.buffer = bytearray()
        self.received = 0
        self.cpu_seconds = 0.0
        self.call_seconds: float | None = None
        self.finished_seconds = self.unsettled_seconds = 0.0
        # Sent before any student code runs, so silence is the grader's fault.
        if len(self.channel.recv(5, socket.MSG_WAITALL)) < 5:
            raise RuntimeError(f"a worker failed to start (status {self.end()})")
        self.channel.settimeout(TICK_SECONDS)

    def end(self) -> int:
        if self.status is None:
            self.sandbox.server.control.sendall(b"-")
            self.status = int(self.sandbox.server.read_line())
            self.channel.close()
        return self.status

    def ask(self, request: Request[T], limits: Iterable[float], allowance: Allowance) -> Iterator[T]:
        """Send a request, and yield one reply for each limit, which is the seconds that it may take. Raises Stopped."""
        unsent = memoryview(pickle.dumps(request))
        decode = decoder_for(request.reply_type).decode
        self.last_tick = time.monotonic()
        for limit in limits:
            self.call_seconds = None
            while len(self.buffer) < (end := 4 + int.from_bytes(self.buffer[:4], "big")):
                try:
                    if unsent:
                        unsent = unsent[self.channel.send(unsent) :]
                    else:
                        self.receive()
                except TimeoutError:
                    pass
                except (ConnectionError, EOFError):
                    raise Stopped("Crash", self.cause_of_death()) from None
                self.tick(limit, allowance)
            try:
                reply = decode(self.buffer[4:end])
            except (msgspec.MsgspecError, RecursionError, ValueError):
                raise Stopped("Crash", "it wrote nonsense to the grader") from None
            del self.buffer[:end]
            self.finished_seconds += self.unsettled_seconds
            self.unsettled_seconds = 0.0
            yield reply

    def ask_once(self, request: Request[T]) -> T:
        seconds = self.sandbox.limits.seconds_per_call
        return next(self.ask(request, [seconds], Allowance(seconds)))

    def begin_question(self, finished_seconds: float) -> None:
        """The limit on results, and the time that slow calls earn, are each question's own."""
        self.received, self.finished_seconds = 0, finished_seconds

    def call_limits(self, count: int) -> Iterator[float]:
        for _ in range(count):
            yield self.sandbox.limits.seconds_per_call + SECONDS_EARNED_PER_SLOW_SECOND * self.finished_seconds

    def receive(self) -> None:
        if not (data := self.channel.recv(2**16)):
            raise EOFError
        self.buffer += data
        self.received += len(data)
        if self.received > MAX_REPLY_MB * 2**20:
            raise Stopped("Limit", f"its results came to over {MAX_REPLY_MB} MB")

    def tick(self, limit: float, allowance: Allowance) -> None:
        """Charge for computing and for sleeping, but not for waiting in line on a busy machine."""
        elapsed = time.monotonic() - self.last_tick
        if elapsed < TICK_SECONDS:
            return
        self.last_tick += elapsed
        import psutil  # not at the top, so that a host which only starts a container needs none of it

        process = psutil.Process(self.pid)
        computed = sum(process.cpu_times()[:2]) - self.cpu_seconds
        self.cpu_seconds += computed
        is_waiting_in_line = process.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
        charge = computed if is_waiting_in_line else max(computed, min(elapsed, 2 * TICK_SECONDS))
        # A call's first tick covers the calls before it too.
        self.call_seconds = 0.0 if self.call_seconds is None else self.call_seconds + charge
        self.unsettled_seconds += charge
        allowance.seconds -= charge
        if self.call_seconds >= limit:
            raise Stopped("Timeout", f"it was still running after {limit:.3g} seconds")
        if allowance.seconds < 0:
            raise Stopped("Timeout", "its calls together used up all the time that this question may take")
        sizes = []
        for entry in os.scandir(self.sandbox.server.scratch.name):
            with contextlib.suppress(FileNotFoundError):
                sizes.append(entry.stat().st_size)
        if len(sizes) > MAX_SCRATCH_FILES or sum(sizes) > MAX_SCRATCH_MB * 2**20:
            raise Stopped("Limit", f"it wrote over {MAX_SCRATCH_FILES} files or {MAX_SCRATCH_MB} MB")

    def cause_of_death(self) -> str:
        status = self.end()
        return f"Python crashed ({signal.strsignal(-status)})" if status < 0 else f"Python exited with status {status}"
