"""Starts a worker on the student's own computer, in a folder of its own, so that nothing there can harm their work."""

import contextlib
import os
import pickle
import queue
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from gdkit.jupyter import FOLDER
from gdkit.running.client import TICK_SECONDS, Worker
from gdkit.running.environment import VARIABLES, Environment
from gdkit.running.libraries import OTHERS, start_of_a_worker, with_their_needs
from gdkit.running.scratch import Scratch


@cache
def private_home() -> tempfile.TemporaryDirectory[str]:
    """Return a folder for libraries' settings and caches, which lasts as long as the kernel."""
    return tempfile.TemporaryDirectory(prefix="gdkit-home-", ignore_cleanup_errors=True)


def loaded_here(modules: Iterable[str]) -> list[str]:
    return [name for name in modules if name in sys.modules]


class SecondPython(Worker):
    """This worker is a child process. Where none can be started, as in a browser's Python, it raises OSError."""

    def __init__(
        self, environment: Environment, to_load: Iterable[str] = (), data: Path = FOLDER, hash_seed: int = 0
    ) -> None:
        """Start it. Each module `to_load` is imported before memory is limited."""
        super().__init__(Scratch(data, environment.file_names))
        libraries = with_their_needs([*environment.library_names, *OTHERS])
        loaded = [*loaded_here(["matplotlib.pyplot"]), *to_load]
        home = private_home().name
        start = [start_of_a_worker(libraries, ["gdkit"]), "from gdkit.jupyter.second_worker import work", "work()"]
        self.process: Any = subprocess.Popen(
            [sys.executable, "-c", "\n".join(start)],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=self.scratch.path,
            env=os.environ | VARIABLES | dict(MPLCONFIGDIR=home, PYTHONHASHSEED=str(hash_seed)),
        )
        self.pid = self.process.pid
        paths = [path for library in libraries for path in library.paths]
        self.orders = pickle.dumps((environment, home, loaded, paths))
        self.has_its_orders = threading.Event()
        self.chunks: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self.listen, daemon=True).start()  # Windows cannot wait on a pipe for a time

    def listen(self) -> None:
        with contextlib.suppress(OSError, ValueError):  # it has been ended already
            while self.orders:
                self.orders = self.orders[self.process.stdin.write(self.orders) :]
        self.has_its_orders.set()
        with self.process.stdout as replies:
            while chunk := replies.read(2**16):
                self.chunks.put(chunk)
        self.chunks.put(b"")

    def send(self, data: memoryview) -> int:
        if not self.has_its_orders.wait(TICK_SECONDS):
            raise TimeoutError
        return self.process.stdin.write(data)

    def receive(self) -> bytes:
        try:
            return self.chunks.get(timeout=TICK_SECONDS)
        except queue.Empty:
            raise TimeoutError from None

    def decode(self, data: bytearray, kind: type) -> Any:
        return pickle.loads(data)  # from the student's own code, on their own computer

    def kill(self) -> int:
        self.process.kill()
        self.process.stdin.close()
        return self.process.wait()
