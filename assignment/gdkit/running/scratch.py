"""Makes the folder that a worker runs in: new each time, with its own copy of the data, and limited in size."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path

MAX_FILES = 10_000
MAX_MB = 64


class DiskFull(OSError):
    """The machine cannot give a notebook the room that it is promised, so its score might be too low."""


class Scratch:
    def __init__(self, data: Path, files: Iterable[str], parent: str | None = None) -> None:
        self.folder = tempfile.TemporaryDirectory(dir=parent, ignore_cleanup_errors=True)
        self.path = Path(self.folder.name)
        self.require_room(written=0)
        self.given_bytes = 0
        for name in files:
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            self.given_bytes += shutil.copyfile(data / name, self.path / name).stat().st_size

    def open_to_all(self) -> None:
        """Let a worker that runs as another user in. Nobody else can find the folder's name."""
        for path in [self.path, *self.path.rglob("*")]:
            path.chmod(0o777 if path.is_dir() else 0o666)

    def is_overfull(self) -> bool:
        """Say whether the notebook has written too much. Raises DiskFull if it could not have written enough."""
        count = 0
        written = -self.given_bytes
        folders = [str(self.path)]
        while folders and count <= MAX_FILES:
            try:
                for entry in list(os.scandir(folders.pop())):
                    count += 1
                    written += entry.stat(follow_symlinks=False).st_size
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
            except FileNotFoundError:  # the worker has just removed it
                pass
            except OSError:  # a folder that is locked or too deep could hide any amount
                return True
        self.require_room(written)
        return count > MAX_FILES or written > MAX_MB * 2**20

    def require_room(self, written: int) -> None:
        if shutil.disk_usage(self.path).free + max(written, 0) < MAX_MB * 2**20:
            raise DiskFull(f"The disk that holds temporary files has less than {MAX_MB} MB free.")

    def remove(self) -> None:
        try:
            self.folder.cleanup()
        except RecursionError:  # before 3.12, Python cannot remove a thousand folders inside one another
            subprocess.run(["rm", "-rf", "--", self.path])
