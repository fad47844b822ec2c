"""Files on disk and in zips, under one interface. No archive is unpacked, so its paths lead nowhere."""

import contextlib
import hashlib
import io
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

MEGABYTE = 2**20
SAYS_UTF8 = 0x800

CLUTTER = re.compile(
    r"(^|.*?/)(__MACOSX|__pycache__|site-packages|node_modules|\.?venv|\.git|\.virtual_documents|gdkit)/"
    r"|(^|.*/)(\._[^/]*|\.DS_Store|Thumbs\.db|desktop\.ini|\.OTTER_LOG|__zip_filename__|__init__\.py)$"
    r"|(^|.*/)tests/(?=[^/]*\.py$)"
)
# `python -m venv .` makes one of the folder that holds the work.
WORK_IN_AN_ENVIRONMENT = re.compile(r"(?!(bin|scripts|lib\d*|include|share|etc)/).*\.(ipynb|py|zip)", re.IGNORECASE)
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, NotImplementedError)


@dataclass(frozen=True, slots=True)
class File:
    name: str
    size: int
    open: Callable[[], IO[bytes]]
    is_link: bool = False  # which could lead anywhere, and is never opened

    def digest(self, most_bytes: int) -> str:
        """Of its size alone, if it is too large or damaged. Grading it says which."""
        if self.size <= most_bytes:
            with contextlib.suppress(*DAMAGE), self.open() as stream:
                return hashlib.file_digest(stream, "sha256").hexdigest()  # type: ignore[call-overload]
        return str(self.size)


def readable_name(name: str) -> str:
    """A name on disk may hold bytes that are not text."""
    return os.fsencode(name).decode(errors="replace")


def file_at(path: Path, name: str) -> File:
    return File(name, path.stat().st_size, partial(io.FileIO, path))


def file_holding(name: str, data: bytes) -> File:
    return File(name, len(data), partial(io.BytesIO, data))


def files_in(folder: Path, but_not: Path | None = None) -> list[File]:
    """Every file below the folder, by its name there."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if Path(parent, name) != but_not]
        for path in (Path(parent, name) for name in folders + names):
            name = readable_name(path.relative_to(folder).as_posix())
            if path.is_symlink():
                found.append(File(name, 0, io.BytesIO, is_link=True))
            elif path.is_file():
                found.append(file_at(path, name))
    return sorted(found, key=lambda file: file.name)


def without_clutter(files: Sequence[File]) -> tuple[list[File], set[str]]:
    """The files that could be a student's work, and the names of the files and folders that cannot."""
    environments = tuple(file.name.removesuffix("pyvenv.cfg") for file in files if file.name.endswith("/pyvenv.cfg"))
    kept, clutter = [], set()
    for file in files:
        environment = next(filter(file.name.startswith, environments), "")
        if environment and not WORK_IN_AN_ENVIRONMENT.fullmatch(file.name, len(environment)):
            clutter.add(environment)
        elif match := CLUTTER.match(file.name):
            clutter.add(match[0])
        else:
            kept.append(file)
    return kept, clutter


def members(archive: zipfile.ZipFile, prefix: str, opener: Callable[[int], IO[bytes]] | None = None) -> list[File]:
    opener = opener or partial(open_member, archive)
    return [
        File(prefix + member_name(member), member.file_size, partial(opener, position))
        for position, member in enumerate(archive.infolist())
        if not member.is_dir()
    ]


def member_name(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 names without saying so, and old Windows tools write backslashes."""
    name = member.filename
    if not member.flag_bits & SAYS_UTF8:
        with contextlib.suppress(UnicodeError):  # it is not UTF-8, or Python has found the true name in another field
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")


def open_member(archive: zipfile.ZipFile, position: int) -> IO[bytes]:
    member = archive.infolist()[position]
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise NotImplementedError("unusual compression")  # the others can swell without bound in a single read
    return archive.open(member)
