"""Gives files on disk and in zips one interface. No archive is unpacked, so its paths lead nowhere."""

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
SAYS_UTF8 = 0x800  # a flag on a zip's member, about its name

CLUTTER = re.compile(
    r"(^|.*?/)(__MACOSX|__pycache__|site-packages|node_modules|\.?venv|\.git|\.virtual_documents|gdkit)/"
    r"|(^|.*/)(\._[^/]*|\.DS_Store|Thumbs\.db|desktop\.ini|\.OTTER_LOG|__zip_filename__|__init__\.py)$"
    r"|(^|.*/)tests/(?=[^/]*\.py$)"
)
# `python -m venv .` makes one of the folder that holds the work.
WORK_IN_AN_ENVIRONMENT = re.compile(r"(?!(bin|scripts|lib\d*|include|share|etc)/).*\.(ipynb|py|zip)", re.IGNORECASE)
# What reading a zip raises if it is cut off, damaged or locked.
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, NotImplementedError)


class Unreadable(Exception):
    """A file looks like work, but cannot be read. The message is written to follow the file's name."""


@dataclass(frozen=True, slots=True)
class File:
    """This is an uploaded file, which is read only when it is opened."""

    name: str
    size: int
    open: Callable[[], IO[bytes]]
    is_link: bool = False  # which could lead anywhere, and is never opened

    def digest(self, most_bytes: int) -> str:
        """Return a digest of its contents, or its size alone if it is too large or damaged. Grading it says which."""
        if self.size <= most_bytes:
            with contextlib.suppress(*DAMAGE), self.open() as stream:
                return hashlib.file_digest(stream, "sha256").hexdigest()  # type: ignore[call-overload]
        return str(self.size)


def readable_name(name: str) -> str:
    """Return the name as valid text. A name on disk may hold bytes that are not."""
    return os.fsencode(name).decode(errors="replace")


def file_at(path: Path, name: str) -> File:
    """Return a file on disk, under this name."""
    return File(name, path.stat().st_size, partial(io.FileIO, path))


def file_holding(name: str, data: bytes) -> File:
    """Return a file that exists only in memory."""
    return File(name, len(data), partial(io.BytesIO, data))


def files_in(folder: Path, but_not: Path | None = None) -> list[File]:
    """Return every file and link below the folder, by its name there. The folder `but_not` is left out."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if Path(parent, name) != but_not]
        for entry in folders + names:
            path = Path(parent, entry)
            name = readable_name(path.relative_to(folder).as_posix())
            if path.is_symlink():
                found.append(File(name, 0, io.BytesIO, is_link=True))
            elif path.is_file():
                found.append(file_at(path, name))
    return sorted(found, key=lambda file: file.name)


def without_clutter(files: Sequence[File]) -> tuple[list[File], set[str]]:
    """Return the files that could be a student's work, and the names of the files and folders that cannot."""
    environments = [file.name.removesuffix("pyvenv.cfg") for file in files if file.name.endswith("/pyvenv.cfg")]
    kept = []
    clutter = set()
    for file in files:
        if environment := environment_that_owns(file, environments):
            clutter.add(environment)
        elif match := CLUTTER.match(file.name):
            clutter.add(match[0])
        else:
            kept.append(file)
    return kept, clutter


def environment_that_owns(file: File, environments: list[str]) -> str | None:
    """Return the first of the virtual environments that the file lies in, unless it is the student's work there."""
    for environment in environments:
        if file.name.startswith(environment):
            is_work = WORK_IN_AN_ENVIRONMENT.fullmatch(file.name, len(environment))
            return None if is_work else environment
    return None


def files_in_archive(
    archive: zipfile.ZipFile, prefix: str, opener: Callable[[int], IO[bytes]] | None = None
) -> list[File]:
    """Return the files in a zip, with `prefix` before each name. `opener` opens one by its position in the zip."""
    if opener is None:
        opener = partial(open_member, archive)
    files = []
    for position, member in enumerate(archive.infolist()):
        if not member.is_dir():
            files.append(File(prefix + member_name(member), member.file_size, partial(opener, position)))
    return files


def member_name(member: zipfile.ZipInfo) -> str:
    """Return the member's name as it was meant.

    macOS writes UTF-8 names without saying so, and old Windows tools write backslashes.
    """
    name = member.filename
    if not member.flag_bits & SAYS_UTF8:
        with contextlib.suppress(UnicodeError):  # it is not UTF-8, or Python has found the true name in another field
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")


def open_member(archive: zipfile.ZipFile, position: int) -> IO[bytes]:
    """Open the member at this position in the zip's list."""
    member = archive.infolist()[position]
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise NotImplementedError("unusual compression")  # the others can swell without bound in a single read
    return archive.open(member)
