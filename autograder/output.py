"""Writes files so that none is ever half written, and zips so that each build gives the same bytes."""

import io
import os
import zipfile
from collections.abc import Mapping
from pathlib import Path

PLAIN_FILE = 0o100644
EXECUTABLE_FILE = 0o100755
UNIX_MODE_SHIFT = 16  # a zip keeps the mode in the upper half of a member's attributes


def write_whole(path: Path, data: bytes) -> None:
    """Write the file under another name and then rename it, so that nobody sees a part of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{os.getpid()}.partial")
    partial.write_bytes(data)
    os.replace(partial, path)


def zipped(files: Mapping[str, bytes]) -> bytes:
    """Return a zip of these files, which records no times. Scripts are executable."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, data in files.items():
            member = zipfile.ZipInfo(path)
            mode = EXECUTABLE_FILE if data.startswith(b"#!") else PLAIN_FILE
            member.external_attr = mode << UNIX_MODE_SHIFT
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
