"""This is the judge's end of the line to a worker. It sends requests, times them, and trusts no reply."""

import contextlib
import os
import pickle
import signal
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, TypeVar

from gdkit.running.clock import OutOfTime, Timer
from gdkit.running.outcomes import Error
from gdkit.running.requests import Request
from gdkit.running.scratch import MAX_FILES, MAX_MB, Scratch
from gdkit.running.tracing import still_running

Reply = TypeVar("Reply")

TICK_SECONDS = 0.025
SECONDS_TO_OBEY = 0.5  # for a call that is told to stop, before its worker is killed
HEADER = 4  # bytes, which give a reply's length
AWAKE = ("running", "disk-sleep")  # as psutil says it


class Stopped(Exception):
    """A request got no reply, because the worker hung, died or broke a limit."""

    def __init__(self, kind: str, message: str) -> None:
        self.error = Error(kind, message)


class Worker(ABC):
    """A worker is one new process, in a scratch folder of its own. Whoever starts it must end it."""

    pid: int

    def __init__(self, scratch: Scratch) -> None:
        self.scratch = scratch
        self.status: int | None = None  # once it has ended
        self.watched: Any = None  # psutil's view of the process
        self.buffer = bytearray()
        self.last_tick = time.monotonic()
        self.waited = 0.0  # since then
        self.cpu_seconds = 0.0
        self.judge_seconds = time.thread_time()

    @abstractmethod
    def send(self, data: memoryview) -> int:
        """Send some of the data, and say how many bytes went. Raises TimeoutError after a tick."""

    @abstractmethod
    def receive(self) -> bytes:
        """Return some bytes, or none if the worker has died. Raises TimeoutError after a tick."""

    @abstractmethod
    def decode(self, data: bytearray, kind: type) -> Any:
        """Return the reply in these bytes. Raises ValueError if it is not of that kind."""

    @abstractmethod
    def kill(self) -> int:
        """End the process, and return its exit status."""

    @property
    def is_alive(self) -> bool:
        return self.status is None

    def end(self) -> int:
        if self.status is None:
            self.status = self.kill()
            self.scratch.remove()
        return self.status

    def ask(self, request: Request[Reply], timer: Timer) -> Reply:
        """Return the one reply to a request. Raises Stopped, after which the worker has ended."""
        [reply] = self.replies(request, 1, timer)
        return reply

    def replies(self, request: Request[Reply], count: int, timer: Timer) -> Iterator[Reply]:
        """Yield the replies to a request as they come. Raises Stopped, after which the worker has ended."""
        self.unsent = memoryview(pickle.dumps(request))
        self.received = 0
        self.most_mb = request.most_mb
        can_be_interrupted = request.can_be_interrupted and hasattr(signal, "SIGALRM")
        try:
            for number in range(1, count + 1):
                data = self.next_reply(timer, can_be_interrupted)
                if number == count:
                    self.require_a_small_folder()
                try:
                    reply = self.decode(data, request.reply_type)
                except (ValueError, RecursionError):
                    raise Stopped("Crash", "it wrote nonsense to the grader") from None
                yield reply
        except (Stopped, OutOfTime):
            self.end()
            raise

    def next_reply(self, timer: Timer, can_be_interrupted: bool) -> bytearray:
        """Wait for a reply, and stop the worker if it breaks a limit meanwhile."""
        deadline = min(timer.limit, timer.spent + timer.limit_per_reply)
        grace = SECONDS_TO_OBEY if can_be_interrupted else 0
        while len(self.buffer) < self.end_of_the_first_reply():
            if timer.spent > deadline + grace:
                raise Stopped("Timeout", still_running(timer.limit))
            if timer.spent > deadline:
                os.kill(self.pid, signal.SIGALRM)  # which tells the line, and spares running the notebook again
            self.exchange()
            if self.received > self.most_mb * 2**20:
                raise Stopped("Limit", f"its results came to over {self.most_mb} MB")
            if time.monotonic() - self.last_tick >= TICK_SECONDS:
                self.tick(timer)
        end = self.end_of_the_first_reply()
        data = self.buffer[HEADER:end]
        del self.buffer[:end]
        return data

    def end_of_the_first_reply(self) -> int:
        return HEADER + int.from_bytes(self.buffer[:HEADER], "big")

    def exchange(self) -> None:
        """Send some of the request, or else receive some of the replies, within a tick."""
        started = time.monotonic()
        try:
            if self.unsent:
                self.unsent = self.unsent[self.send(self.unsent) :]
                return
            if data := self.receive():
                self.buffer += data
                self.received += len(data)
                return
        except TimeoutError:
            return
        except OSError:
            pass
        finally:
            self.waited += time.monotonic() - started
        status = self.end()
        cause = f"crashed ({signal.strsignal(-status)})" if status < 0 else f"exited with status {status}"
        raise Stopped("Crash", f"Python {cause}")

    def tick(self, timer: Timer) -> None:
        """Charge the worker's time to the timer, and the judge's own to the whole submission."""
        timer.charge(self.seconds_since_the_last_tick())
        timer.clock.charge(timer.what, time.thread_time() - self.judge_seconds)
        self.require_a_small_folder()
        self.last_tick = time.monotonic()
        self.waited = 0.0
        self.judge_seconds = time.thread_time()

    def seconds_since_the_last_tick(self) -> float:
        """Return how long the worker has computed or, if it is blocked, how long it has kept the judge waiting."""
        import psutil  # not at the top, because a browser's Python lacks it, and starts no worker

        waited = min(self.waited, 2 * TICK_SECONDS)
        with contextlib.suppress(psutil.Error):  # it has just died, or one of its threads has
            self.watched = self.watched or psutil.Process(self.pid)
            with self.watched.oneshot():
                times = self.watched.cpu_times()
                is_awake = self.watched.status() in AWAKE
            computed = times.user + times.system - self.cpu_seconds
            self.cpu_seconds += computed
            if not psutil.LINUX:  # where the status cannot be trusted
                return max(computed, waited)
            if not is_awake and self.watched.num_threads() > 1:
                is_awake = any(psutil.Process(thread.id).status() in AWAKE for thread in self.watched.threads())
            return computed if is_awake else max(computed, waited)
        return waited

    def require_a_small_folder(self) -> None:
        if self.scratch.is_overfull():
            raise Stopped("Limit", f"it wrote over {MAX_FILES:,} files or {MAX_MB} MB")
