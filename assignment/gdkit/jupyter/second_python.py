"""A worker on the student's own computer, in an empty folder, so that nothing tried there can harm their kernel."""

import contextlib
import importlib.util
import os
import pickle
import queue
import re
import shutil
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

from gdkit.jupyter import FOLDER
from gdkit.running.client import TICK_SECONDS, Worker
from gdkit.running.environment import VARIABLES, Environment
from gdkit.running.libraries import PACKAGES
from gdkit.running.requests import serve
from gdkit.running.session import Session

MEMORY_MB = 1000
NOT_ON_THE_GRADER = re.compile(
    r"socket\.|subprocess\.|shutil\.|webbrowser\.|_winapi\.Create"
    r"|os\.(system|exec|fork|posix_spawn|spawn|startfile|kill|mkdir|rmdir|link|symlink|chmod|chown|utime)"
)
FILE_EVENTS = ("open", "os.remove", "os.rename", "os.truncate", "sqlite3.connect")


class SecondPython(Worker):
    """Raises OSError where no process can be started, as in a browser's Python."""

    def __init__(self, environment: Environment) -> None:
        super().__init__()
        for name in environment.files:
            Path(self.folder.name, name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(FOLDER / name, Path(self.folder.name, name))
        paths = [str(Path(__file__).parents[2]), *filter(os.path.isabs, sys.path)]
        start = f"__name__ = ''; import sys; sys.path[:] = {paths!a}; from {__name__} import *; work({environment!a})"
        self.process: Any = subprocess.Popen(
            [sys.executable, "-c", start],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=self.folder.name,
            env=os.environ | VARIABLES,
        )
        self.pid = self.process.pid
        self.chunks: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self.listen, daemon=True).start()  # Windows cannot wait on a pipe for a time

    def listen(self) -> None:
        with self.process.stdout as replies:
            while chunk := replies.read(2**16):
                self.chunks.put(chunk)
        self.chunks.put(b"")

    def send(self, data: memoryview) -> int:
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


def work(environment: Environment) -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    if sys.platform == "linux":
        import resource

        size = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize() + MEMORY_MB * 2**20
        with contextlib.suppress(ValueError):  # it is lower already
            resource.setrlimit(resource.RLIMIT_AS, (size, size))
    session = Session(environment)
    sys.dont_write_bytecode = True
    guard = FileGuard(environment)
    if not environment.libraries:  # which have needs of their own; pandas would find SciPy, which the grader lacks
        with contextlib.suppress(ImportError):
            importlib.import_module("tzdata")
        sys.path[:] = [entry for entry in sys.path if not entry.endswith("-packages")]
    sys.addaudithook(guard)
    serve(session, requests, replies, pickle.dumps)


class FileGuard:
    """Refuses what the grader refuses, which also keeps a second run away from the student's own files."""

    def __init__(self, environment: Environment) -> None:
        self.folder = Path.cwd().resolve()
        self.data = [self.folder / name for name in environment.files]
        self.libraries = [Path(entry).resolve() for entry in (sys.prefix, sys.base_prefix)]
        for found in filter(None, map(importlib.util.find_spec, (*PACKAGES, *environment.libraries))):
            self.libraries.append(Path(str(found.origin)).resolve().parent.parent)  # with what it needs, beside it

    def __call__(self, event: str, arguments: tuple[Any, ...]) -> None:
        if NOT_ON_THE_GRADER.match(event):
            raise PermissionError(f"the grader does not allow {event}")
        if event not in FILE_EVENTS or arguments[0] == "/proc/self/maps":  # where threadpoolctl finds libraries
            return
        only_reads = event == "open" and not arguments[2] & (os.O_WRONLY | os.O_RDWR | os.O_TRUNC)
        allowed = [self.folder, *self.libraries] if only_reads else [self.folder]
        for name in arguments[: 2 if event == "os.rename" else 1]:
            if not isinstance(name, int) and name != os.devnull:
                path = Path(os.fsdecode(name)).resolve()
                if path in self.data and not only_reads:
                    raise PermissionError(f"the grader does not allow changing {path.name!r}")
                if not any(map(path.is_relative_to, allowed)):
                    raise PermissionError(f"the grader has no file {path.name!r}")
