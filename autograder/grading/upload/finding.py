"""Finds the notebooks and scripts among uploaded files."""

import contextlib
import json
import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from autograder.grading.upload.files import DAMAGE, MEGABYTE, File, members, without_clutter
from autograder.grading.upload.notebooks import TEXT_NOTEBOOKS, Notebook, Unreadable, read_notebook
from autograder.problems import Refusal
from gdkit.written import linked_files

UPLOAD_INSTEAD = "Upload your .ipynb notebook, or the zip that its last cell makes."
MAX_FILES = 20_000
MAX_OPENED = 50
MAX_NESTING = 4
MAX_PHOTOS, MAX_PICTURE_MB = 20, 10
# In times the limit for one file. A student's folder may hold a virtual environment, which is never read.
ALL_NOTEBOOKS, ALL_ZIPS = 3, 10

WORK = (".ipynb", ".py", ".zip")
MAYBE_WORK = ("", ".json", ".txt", *TEXT_NOTEBOOKS)
OTHER_ZIPS = (".docx", ".pages", ".odt", ".xlsx")
NOT_NOTEBOOKS = {
    "%PDF": "a PDF, not a notebook",
    "<!": "a web page, not a notebook",
    "<html": "a web page, not a notebook",
}


class Finder:
    """Files that look like work but cannot be read are described in `problems`."""

    def __init__(self, file_mb: int) -> None:
        self.file_mb = file_mb
        self.problems: list[str] = []
        self.opened = 0
        self.bytes_left = {"zip": ALL_ZIPS * file_mb * MEGABYTE, "notebook": ALL_NOTEBOOKS * file_mb * MEGABYTE}

    def notebooks(self, files: Sequence[File], depth: int = 0) -> Iterator[Notebook]:
        files, _ = without_clutter(files)
        if len(files) > MAX_FILES or depth > MAX_NESTING:
            raise Refusal(f"The upload has over {MAX_FILES:,} files or {MAX_NESTING} levels of zips. {UPLOAD_INSTEAD}")
        for file in files:
            try:
                kind = kind_of(file, is_alone=len(files) == 1)
                if kind:
                    self.count(file, kind)
                    yield from self.in_zip(file, depth) if kind == "zip" else [with_photos(read_notebook(file), files)]
            except Unreadable as problem:
                self.problems.append(f"{file.name} {problem}.")
            except (*DAMAGE, ValueError, LookupError, TypeError, AttributeError) as error:
                self.problems.append(f"{file.name} is cut off, damaged or locked ({error}).")

    def count(self, file: File, kind: str) -> None:
        if kind != "zip" and file.size > self.file_mb * MEGABYTE:
            raise Unreadable(f"is over the limit of {self.file_mb} MB. Clear its outputs and save it")
        self.opened += 1
        self.bytes_left[kind] -= file.size
        if self.bytes_left[kind] < 0 or self.opened > MAX_OPENED:
            raise Refusal(
                f"The upload holds over {MAX_OPENED} notebooks, scripts and zips, {ALL_NOTEBOOKS * self.file_mb} MB "
                f"of notebooks or {ALL_ZIPS * self.file_mb} MB of zips. {UPLOAD_INSTEAD}"
            )

    def in_zip(self, file: File, depth: int) -> Iterator[Notebook]:
        with file.open() as stream, tempfile.SpooledTemporaryFile(10 * MEGABYTE) as copy:
            if is_nested := isinstance(stream, zipfile.ZipExtFile):  # seeking in it would mean reading it again
                shutil.copyfileobj(stream, copy)
            archive = zipfile.ZipFile(copy if is_nested else stream)
            yield from self.notebooks(members(archive, f"{file.name}/"), depth + 1)


def with_photos(notebook: Notebook, files: Sequence[File]) -> Notebook:
    """Give the notebook the pictures that its text links. A platform may have put its own words before their names."""
    folder = PurePosixPath(notebook.name).parent
    links = dict.fromkeys(link for _, text in notebook.text_cells for link in linked_files(text))
    for link in list(links)[:MAX_PHOTOS]:
        exact = [file for file in files if file.name == str(folder / link)]
        by_name = [file for file in files if file.name.endswith((f"/{PurePosixPath(link).name}", f"_file_{link}"))]
        match exact or by_name:
            case [photo] if not photo.is_link and photo.size <= MAX_PICTURE_MB * MEGABYTE:
                with contextlib.suppress(*DAMAGE), photo.open() as stream:
                    notebook.photos[link] = stream.read()
    return notebook


def kind_of(file: File, is_alone: bool) -> str:
    """One of "zip", "notebook" and "". Raises Unreadable for a file that was plainly meant as the work."""
    suffix = PurePosixPath(file.name).suffix.lower()
    is_meant = is_alone or suffix in WORK
    if not is_meant and suffix not in MAYBE_WORK and ".ipynb" not in file.name.lower():
        return ""
    if file.is_link:
        raise Unreadable("is a link, and links are not followed")
    with file.open() as stream:
        head = stream.read(4096)
    text = head.decode(json.detect_encoding(head), "replace").lstrip()
    if head.startswith(b"PK") and is_meant and suffix not in OTHER_ZIPS:
        return "zip"
    if holds_code(text, suffix, is_alone):
        return "notebook"
    if is_meant and (is_alone or file.size or suffix != ".py"):
        what = next((what for start, what in NOT_NOTEBOOKS.items() if text.startswith(start)), "not a notebook")
        raise Unreadable(f"is {what if file.size else 'empty'}")
    return ""


def holds_code(text: str, suffix: str, is_alone: bool) -> bool:
    if not text or "\0" in text or suffix not in TEXT_NOTEBOOKS and text.startswith(tuple(NOT_NOTEBOOKS)):
        return False
    if text.startswith("{"):
        return is_alone or suffix in WORK or bool(re.search(r'"(cells|worksheets|nbformat)"', text))
    if suffix == ".ipynb":
        return bool(re.match(r"#|import |from |def |<{7} ", text))
    return suffix in (".py", *TEXT_NOTEBOOKS) or (is_alone and suffix in ("", ".txt"))
