"""A worker on the student's own computer, in an empty folder, so that nothing tried there can harm their kernel."""

import contextlib
import faulthandler
import os
import pickle
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, TypeVar

from gdkit.worker import Request, State

Reply = TypeVar("Reply")

SECONDS_PER_REQUEST = 10
MEMORY_MB = 1000
NOT_ON_THE_GRADER = re.compile(
    r"socket\.|subprocess\.|shutil\.|webbrowser\.|_winapi\.Create"
    r"|os\.(system|exec|fork|posix_spawn|spawn|startfile|kill|mkdir|rmdir|link|symlink|chmod|chown|utime)"
)
FILE_EVENTS = ("open", "os.remove", "os.rename", "os.truncate", "sqlite3.connect")


class SecondPython:
    """Use it in a `with` block. Raises OSError where no process can be started, as in a browser's Python."""

    def __init__(self) -> None:
        paths = [str(Path(__file__).parent.parent), *filter(os.path.isabs, sys.path)]
        start = f"__name__ = ''; import sys; sys.path[:] = {paths!a}; import {__name__} as this; this.serve()"
        self.has_stopped = False
        self.folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.process: Any = subprocess.Popen(
            [sys.executable, "-c", start],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=self.folder.name,
            env=os.environ | dict(OPENBLAS_NUM_THREADS="1", PYTHONHASHSEED="0"),
        )

    def __enter__(self) -> "SecondPython":
        return self

    def __exit__(self, *details: object) -> None:
        self.process.kill()
        self.process.communicate()
        self.folder.cleanup()

    def ask(self, request: Request[Reply], count: int) -> list[Reply]:
        """Fewer replies, if it hangs or crashes on the way."""
        replies: list[Reply] = []
        with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
            pickle.dump(request, self.process.stdin)
            self.process.stdin.flush()
            while len(replies) < count:
                replies.append(pickle.load(self.process.stdout))
        self.has_stopped = len(replies) < count
        return replies


def serve() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    if sys.platform == "linux":
        import resource

        size = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize() + MEMORY_MB * 2**20
        with contextlib.suppress(ValueError):  # it is lower already
            resource.setrlimit(resource.RLIMIT_AS, (size, size))
    state = State()
    sys.dont_write_bytecode = True
    sys.addaudithook(FileGuard())
    while True:
        request = pickle.load(requests)
        faulthandler.dump_traceback_later(SECONDS_PER_REQUEST, exit=True, file=2)  # works even inside a C function
        for reply in request.serve(state):
            pickle.dump(reply, replies)
            replies.flush()
        faulthandler.cancel_dump_traceback_later()


class FileGuard:
    """Refuses what the grader refuses, which also keeps a second run away from the student's own files."""

    def __init__(self) -> None:
        self.folder = Path.cwd().resolve()
        self.libraries = [Path(entry).resolve() for entry in (sys.prefix, sys.base_prefix)]
        self.libraries += [Path(str(sys.modules[name].__file__)).resolve().parent for name in ("numpy", "pandas")]

    def __call__(self, event: str, arguments: tuple[Any, ...]) -> None:
        if NOT_ON_THE_GRADER.match(event):
            raise PermissionError(f"the grader does not allow {event}")
        if event not in FILE_EVENTS:
            return
        only_reads = event == "open" and not arguments[2] & (os.O_WRONLY | os.O_RDWR | os.O_TRUNC)
        allowed = [self.folder, *self.libraries] if only_reads else [self.folder]
        for name in arguments[: 2 if event == "os.rename" else 1]:
            if not isinstance(name, int) and name != os.devnull:
                path = Path(os.fsdecode(name)).resolve()
                if not any(map(path.is_relative_to, allowed)):
                    raise PermissionError(f"the grader has no file {path.name!r}")
