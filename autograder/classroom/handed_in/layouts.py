"""Looks at how files lie in folders and zips, to tell a class's from a student's own."""

import contextlib
import os
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path, PurePosixPath
from typing import IO

from autograder.classroom.handed_in.platforms import is_a_download, platform_upload
from autograder.classroom.handed_in.submissions import Upload
from autograder.classroom.paths import resolved_but_for_a_link
from autograder.grading.upload.files import DAMAGE, File, files_in_archive, open_member, readable_name, without_clutter

EXPORT = re.compile(r"(?P<notebook>.*)_(?:handin|\d{4}_\d\d_\d\dT[\d_]+)\.zip")
NOT_WORK = re.compile(
    r"[^/]*\.(csv|xlsx|yml)|requirements\.txt|otter_config\.json|\.(?![^/]*\.ipynb$).*", re.IGNORECASE
)


def files_in_zip(path: Path) -> list[File]:
    """Return the files in a zip, which any process of the pool can open."""
    return files_in_archive(opened_zip(path, os.getpid()), "", partial(open_in_zip, path))


@cache
def opened_zip(path: Path, process: int) -> zipfile.ZipFile:
    """Open a zip once for each process, because forked ones would share a position in the file."""
    return zipfile.ZipFile(path)


def open_in_zip(path: Path, position: int) -> IO[bytes]:
    return open_member(opened_zip(path, os.getpid()), position)


def without_top_folder(file: File) -> File:
    """Return the file by its name inside the folder that holds it."""
    return replace(file, name=file.name.partition("/")[2])


@contextlib.contextmanager
def files_within(upload: Upload) -> Iterator[list[File]]:
    """Give the files in a folder or a zip, by their names there. Any other upload, or a damaged zip, has none."""
    if upload.is_a_folder:
        yield [without_top_folder(file) for file in upload.files]
        return
    with contextlib.ExitStack() as stack:
        files = []
        if upload.name.lower().endswith(".zip"):
            with contextlib.suppress(*DAMAGE, ValueError):
                stream = stack.enter_context(upload.files[0].open())
                files = files_in_archive(zipfile.ZipFile(stream), "")
        yield files


def holds_a_download(upload: Upload) -> bool:
    """Say whether a folder or a zip is itself a download from a platform."""
    with files_within(upload) as files:
        return is_a_download([file.name for file in files])


def folder_that_holds_everything(files: Sequence[File]) -> str:
    """Return the one folder among these files, if it is no student's and only such things as sheets lie beside it."""
    inside = [file.name for file in files if "/" in file.name]
    beside = [file.name for file in files if "/" not in file.name]
    folders = {name.partition("/")[0] for name in inside}
    if len(folders) != 1 or platform_upload(inside[0]):
        return ""
    if not all(NOT_WORK.fullmatch(name) for name in beside):
        return ""
    return folders.pop()


def is_in_gdkit(file: File) -> bool:
    return "gdkit" in file.name.split("/")


def handout_folder_of(file: File) -> str:
    """Return the folder that holds the gdkit which this file is part of."""
    return file.name.partition("gdkit/")[0]


def lie_in_a_handout(uploads: Sequence[Upload], files: Sequence[File], zip_path: Path) -> bool:
    """Say whether gdkit lies beside a zip's uploads or above them, as it does in a student's own zip."""
    if not uploads:
        return False
    home = Path(uploads[0].home)
    near_the_top = [file for file in files if "gdkit" in file.name.split("/")[:2]]
    folders = {handout_folder_of(file) for file in near_the_top}
    handouts = [readable_name(str(resolved_but_for_a_link(zip_path) / folder)) for folder in folders]
    return any(home.is_relative_to(handout) for handout in handouts)


def with_export_joined(uploads: list[Upload]) -> list[Upload]:
    """Return the uploads in a student's own folder, where a notebook and the one zip exported from it are one."""
    exports = []
    for upload in uploads:
        if match := EXPORT.fullmatch(upload.name):
            exports.append((upload, f"{match['notebook']}.ipynb"))
    if len(exports) != 1:
        return uploads

    export, notebook_name = exports[0]
    for upload in uploads:
        if upload.name == notebook_name:
            upload.files += export.files
            return [other for other in uploads if other is not export]
    return uploads


def sibling_folders(files: Sequence[File]) -> dict[PurePosixPath, list[list[File]]]:
    """Return the files of each folder, by its parent. Folders below a handout's gdkit are one student's drafts."""
    handouts = {PurePosixPath(handout_folder_of(file)) for file in files if is_in_gdkit(file)}
    kept, _ = without_clutter(files)
    by_folder = defaultdict(list)
    for file in kept:
        for folder in PurePosixPath(file.name).parents[:-1]:
            by_folder[folder].append(file)

    by_parent = defaultdict(list)
    for folder, its_files in by_folder.items():
        is_in_a_handout = not handouts.isdisjoint(folder.parents)
        is_hidden = folder.name.startswith(".")
        if not is_in_a_handout and not is_hidden:
            by_parent[folder.parent].append(its_files)
    return by_parent
