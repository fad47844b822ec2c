"""The judge's end of the line to a worker: it sends requests, times them, and trusts nothing that comes back."""

import contextlib
import os
import pickle
import signal
import tempfile
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from gdkit.running.budget import Allowance
from gdkit.running.calls import Error
from gdkit.running.requests import Request
from gdkit.running.tracing import still_running

Reply = TypeVar("Reply")

TICK_SECONDS, SECONDS_TO_OBEY = 0.025, 0.5
MAX_REPLY_MB = 4
MAX_SCRATCH_FILES, MAX_SCRATCH_MB = 2000, 64


class Stopped(Exception):
    """A request got no reply, because the worker hung, died or broke a limit."""

    def __init__(self, kind: str, message: str) -> None:
        self.error = Error(kind, message)


class Worker(ABC):
    """One new process, in an empty folder of its own. Whoever starts it must end it."""

    pid: int

    def __init__(self, parent_folder: str | None = None) -> None:
        self.folder = tempfile.TemporaryDirectory(dir=parent_folder, ignore_cleanup_errors=True)
        self.status: int | None = None
        self.watched: Any = None  # psutil's view of the process
        self.buffer = bytearray()
        self.last_tick, self.waited = time.monotonic(), 0.0
        self.cpu_seconds, self.judge_seconds = 0.0, time.process_time()
        self.busy_seconds = 0.0  # on the latest request

    @abstractmethod
    def send(self, data: memoryview) -> int:
        """Says how many bytes went. Raises TimeoutError after a tick."""

    @abstractmethod
    def receive(self) -> bytes:
        """Empty if the worker has died. Raises TimeoutError after a tick."""

    @abstractmethod
    def decode(self, data: bytearray, kind: type) -> Any:
        """Raises ValueError if it is not a reply of that kind."""

    @abstractmethod
    def kill(self) -> int:
        """Gives the exit status."""

    def restock(self) -> None:  # noqa: B027
        """Puts back the course's data files, if the notebook can remove them."""

    def end(self) -> int:
        if self.status is None:
            self.status = self.kill()
            self.folder.cleanup()
        return self.status

    def ask(
        self, request: Request[Reply], count: int, limit: Callable[[], float], allowance: Allowance
    ) -> Iterator[Reply]:
        """Yields `count` replies, each of which may take `limit()` seconds. Raises Stopped."""
        self.unsent, self.received, self.busy_seconds = memoryview(pickle.dumps(request)), 0, 0.0
        for number in range(count):
            if number and allowance.seconds < 0:
                raise Stopped("Timeout", allowance.budget.ran_out)
            seconds = limit()
            data = self.next_reply(seconds, allowance)
            if data is None and request.can_be_interrupted and hasattr(signal, "SIGALRM"):
                os.kill(self.pid, signal.SIGALRM)  # which spares running the notebook again
                data = self.next_reply(SECONDS_TO_OBEY, allowance)
            if data is None:
                raise Stopped("Timeout", still_running(seconds))
            if number == count - 1:
                self.require_a_small_folder()
            try:
                reply = self.decode(data, request.reply_type)
            except (ValueError, RecursionError):
                raise Stopped("Crash", "it wrote nonsense to the grader") from None
            yield reply

    def next_reply(self, seconds: float, allowance: Allowance) -> bytearray | None:
        """None if it takes longer than that."""
        began = None
        while len(self.buffer) < (end := 4 + int.from_bytes(self.buffer[:4], "big")):
            if began is not None and self.busy_seconds - began >= seconds:
                return None
            if began is not None and self.busy_seconds > began and allowance.seconds < 0:
                raise Stopped("Timeout", allowance.budget.ran_out)
            self.exchange()
            if self.received > MAX_REPLY_MB * 2**20:
                raise Stopped("Limit", f"its results came to over {MAX_REPLY_MB} MB")
            if time.monotonic() - self.last_tick >= TICK_SECONDS:
                self.tick(allowance)
                if began is None:  # a reply's first tick covers what came before it too
                    began = self.busy_seconds
        data = self.buffer[4:end]
        del self.buffer[:end]
        return data

    def exchange(self) -> None:
        """Sends some of the request, or else receives some of the replies, within a tick."""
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

    def tick(self, allowance: Allowance) -> None:
        """Charges for computing and for sleeping, but not for waiting in line on a busy machine."""
        import psutil  # not at the top, so that a host which only starts a container needs none of it

        seconds = min(self.waited, 2 * TICK_SECONDS)
        with contextlib.suppress(psutil.Error):  # it has just died, or one of its threads has
            process = self.watched = self.watched or psutil.Process(self.pid)
            awake = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
            with process.oneshot():
                computed, is_awake = sum(process.cpu_times()[:2]) - self.cpu_seconds, process.status() in awake
            self.cpu_seconds += computed
            if psutil.LINUX and not is_awake and process.num_threads() > 1:
                is_awake = any(psutil.Process(thread.id).status() in awake for thread in process.threads())
            seconds = computed if is_awake and psutil.LINUX else max(computed, seconds)
        self.busy_seconds += seconds
        allowance.charge(seconds + time.process_time() - self.judge_seconds)
        self.last_tick, self.waited, self.judge_seconds = time.monotonic(), 0.0, time.process_time()
        self.require_a_small_folder()

    def require_a_small_folder(self) -> None:
        sizes = []
        with contextlib.suppress(FileNotFoundError), os.scandir(self.folder.name) as entries:
            for entry in entries:
                sizes.append(entry.stat(follow_symlinks=False).st_size)
        if len(sizes) > MAX_SCRATCH_FILES or sum(sizes) > MAX_SCRATCH_MB * 2**20:
            raise Stopped("Limit", f"it wrote over {MAX_SCRATCH_FILES} files or {MAX_SCRATCH_MB} MB")
