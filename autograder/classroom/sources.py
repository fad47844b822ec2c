"""Names a file on disk or in a bulk download, in a form that can be sent to another process."""

import os
import zipfile
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from autograder.grading.upload.files import File, file_at, member_name, open_member, paths_in


@dataclass(frozen=True, slots=True)
class Source:
    name: str  # its path within the download
    path: Path
    member: int | None = None  # its position in the zip at `path`

    def file(self) -> File:
        if self.member is None:
            return file_at(self.path, self.name)
        archive = opened(self.path, os.getpid())
        member = archive.infolist()[self.member]
        return File(self.name, member.file_size, partial(open_member, archive, member))


@cache
def opened(path: Path, process: int) -> zipfile.ZipFile:
    """Once for each process: forked ones would share a position in the file."""
    return zipfile.ZipFile(path)


def sources_in(path: Path) -> list[Source]:
    """All files in a folder or zip."""
    if path.is_dir():
        return [Source(name, file) for name, file in paths_in(path)]
    with zipfile.ZipFile(path) as archive:
        return [Source(member_name(m), path, k) for k, m in enumerate(archive.infolist()) if not m.is_dir()]
