"""Files on disk and in zips, under one interface. Archives are read in memory and never unpacked."""

import io
import os
import re
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

MEGABYTE = 2**20

CLUTTER = re.compile(
    r"(^|/)(__MACOSX|__pycache__|site-packages|\.?venv|\.git|gdkit)/"
    r"|(^|/)(\._[^/]*|\.DS_Store|Thumbs\.db|desktop\.ini|\.OTTER_LOG|__zip_filename__|__init__\.py)$"
    r"|(^|/)tests/[^/]*\.py$"
)
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, NotImplementedError)


@dataclass(frozen=True)
class File:
    name: str
    size: int
    open: Callable[[], IO[bytes]]


def readable_name(name: str) -> str:
    """A name on disk may hold bytes that are not text."""
    return os.fsencode(name).decode(errors="replace")


def file_at(path: Path, name: str) -> File:
    return File(name, path.stat().st_size, lambda: path.open("rb"))


def paths_in(folder: Path) -> list[tuple[str, Path]]:
    """Every file below the folder, by its name there. Links could lead anywhere, and are not followed."""
    inside = sorted(Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    regular = [path for path in inside if path.is_file() and not path.is_symlink()]
    return [(readable_name(path.relative_to(folder).as_posix()), path) for path in regular]


def files_in(folder: Path) -> list[File]:
    return [file_at(path, name) for name, path in paths_in(folder)]


def file_holding(name: str, data: bytes) -> File:
    return File(name, len(data), partial(io.BytesIO, data))


def members(stream: IO[bytes], name: str) -> list[File]:
    # Seeking in a compressed stream means reading it again, so a zip within a zip is held in memory.
    archive = zipfile.ZipFile(io.BytesIO(stream.read()) if isinstance(stream, zipfile.ZipExtFile) else stream)
    return [
        File(f"{name}/{member_name(member)}", member.file_size, partial(open_member, archive, member))
        for member in archive.infolist()
        if not member.is_dir()
    ]


def member_name(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 names without saying so, and old Windows tools write backslashes."""
    says_utf8 = member.flag_bits & 0x800
    name = member.filename if says_utf8 else member.filename.encode("cp437").decode(errors="replace")
    return name.replace("\\", "/")


def open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise NotImplementedError("unusual compression")  # the others can swell without bound in a single read
    return archive.open(member)
