"""The second Python runs this worker, which refuses what the grader refuses. It guards against accidents only."""

import contextlib
import importlib
import os
import pickle
import re
import sys
import zoneinfo
from pathlib import Path
from typing import Any

from gdkit.running import patching, stand_ins  # noqa: F401, as a worker can load no request for itself
from gdkit.running.requests import serve
from gdkit.running.session import Session

NOT_ON_THE_GRADER = re.compile(
    r"socket\.(?!__new__)|subprocess\.|webbrowser\.|_winapi\.Create"
    r"|os\.(system|exec|fork|posix_spawn|spawn|startfile|kill|link|symlink|chmod|chown|utime)"
)
# With how many of their first arguments are paths.
FILE_EVENTS = {
    "open": 1,
    "os.chdir": 1,
    "os.mkdir": 1,
    "os.remove": 1,
    "os.rename": 2,
    "os.rmdir": 1,
    "os.truncate": 1,
    "shutil.copyfile": 2,
    "shutil.rmtree": 1,
    "sqlite3.connect": 1,
}


def work() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # The notebook's own reading and printing must not reach that line.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    environment, home, to_load, libraries = pickle.load(requests)
    for name in ("numpy.testing", *to_load):
        with contextlib.suppress(Exception):
            importlib.import_module(name)
    session = Session(environment.given, home)
    limit_memory(environment.limits.memory_mb)
    sys.dont_write_bytecode = True
    sys.addaudithook(FileGuard([Path.cwd(), Path(home)], libraries))
    serve(session, requests, replies, pickle.dumps)


def limit_memory(megabytes: int) -> None:
    if sys.platform == "linux":
        import resource

        import numpy as np

        np.ones((300, 300)) @ np.ones((300, 300))  # BLAS takes its buffers now, outside the limit
        pages_in_use = int(Path("/proc/self/statm").read_text().split()[0])
        size = pages_in_use * resource.getpagesize() + megabytes * 2**20
        with contextlib.suppress(ValueError):  # it is lower already
            resource.setrlimit(resource.RLIMIT_AS, (size, size))


class FileGuard:
    """This audit hook refuses what the grader refuses, which also keeps a second run from the student's files."""

    def __init__(self, own_folders: list[Path], libraries: list[Path]) -> None:
        self.writable = [folder.resolve() for folder in own_folders]
        readable = {*libraries, *map(Path, (sys.prefix, sys.base_prefix, *zoneinfo.TZPATH))}
        self.readable = {path.resolve() for path in readable}.union(self.writable)

    def __call__(self, event: str, arguments: tuple[Any, ...]) -> None:
        if NOT_ON_THE_GRADER.match(event):
            raise PermissionError(f"the grader does not allow {event}")
        if event not in FILE_EVENTS or arguments[0] == "/proc/self/maps":  # where threadpoolctl finds libraries
            return
        only_reads = event == "open" and not arguments[2] & (os.O_WRONLY | os.O_RDWR | os.O_TRUNC)
        allowed = self.readable if only_reads else self.writable
        for name in arguments[: FILE_EVENTS[event]]:
            if not isinstance(name, int) and name != os.devnull:
                path = Path(os.fsdecode(name)).resolve()
                if not any(each in allowed for each in (path, *path.parents)):
                    raise PermissionError(f"the grader has no file {path.name!r}")
