"""Finds the notebooks and scripts among uploaded files."""

import contextlib
import json
import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import Literal

from autograder.grading.upload.files import DAMAGE, MEGABYTE, File, Unreadable, files_in_archive, without_clutter
from autograder.grading.upload.notebooks import TEXT_NOTEBOOKS, Notebook, read_notebook
from autograder.problems import Refusal
from gdkit.written import linked_files

UPLOAD_INSTEAD = "Upload your .ipynb notebook, or the zip that its last cell makes."
MAX_FILES = 20_000
MAX_OPENED = 50
MAX_NESTING = 4
MAX_PHOTOS = 20
MAX_PICTURE_MB = 10
# In times the limit for one file. A student's folder may hold a virtual environment, which is never read.
TIMES_FOR_NOTEBOOKS = 3
TIMES_FOR_ZIPS = 10
MAX_ZIP_IN_MEMORY = 10 * MEGABYTE
HEAD_BYTES = 4096  # from which a file's kind is told

# Suffixes
WORK_SUFFIXES = (".ipynb", ".py", ".zip")
MAYBE_WORK = ("", ".json", ".txt", *TEXT_NOTEBOOKS)
OTHER_ZIPS = (".docx", ".pages", ".odt", ".xlsx")

# How files start
ZIP_START = b"PK"
NOT_NOTEBOOKS = {
    "%PDF": "a PDF, not a notebook",
    "<!": "a web page, not a notebook",
    "<html": "a web page, not a notebook",
}
SCRIPT_START = re.compile(r"#|import |from |def |<{7} ")  # the last is git's mark of a conflict
NOTEBOOK_KEY = re.compile(r'"(cells|worksheets|nbformat)"')

Kind = Literal["zip", "notebook"]  # a script counts as a notebook


class Finder:
    """This is one search through an upload.

    Files that look like work but cannot be read are described in `problems`.
    """

    def __init__(self, file_mb: int) -> None:
        self.file_mb = file_mb
        self.problems: list[str] = []
        self.opened = 0
        self.bytes_left = {
            "zip": TIMES_FOR_ZIPS * file_mb * MEGABYTE,
            "notebook": TIMES_FOR_NOTEBOOKS * file_mb * MEGABYTE,
        }

    def notebooks_among(self, files: Sequence[File], depth: int = 0) -> Iterator[Notebook]:
        """Yield each notebook and script among the files and in their zips. Raise Refusal if the upload is too big."""
        files, _ = without_clutter(files)
        if len(files) > MAX_FILES or depth > MAX_NESTING:
            raise Refusal(f"The upload has over {MAX_FILES:,} files or {MAX_NESTING} levels of zips. {UPLOAD_INSTEAD}")
        for file in files:
            try:
                kind = kind_of(file, is_alone=len(files) == 1)
                if kind is None:
                    continue
                self.count_against_the_limits(file, kind)
                if kind == "zip":
                    yield from self.notebooks_in_zip(file, depth)
                else:
                    notebook = read_notebook(file)
                    add_photos(notebook, files)
                    yield notebook
            except Unreadable as problem:
                self.problems.append(f"{file.name} {problem}.")
            except (*DAMAGE, ValueError, LookupError, TypeError, AttributeError) as error:
                self.problems.append(f"{file.name} is cut off, damaged or locked ({error}).")

    def count_against_the_limits(self, file: File, kind: Kind) -> None:
        """Raise Unreadable if this file is too large, and Refusal if all those opened so far are too many or large."""
        if kind == "notebook" and file.size > self.file_mb * MEGABYTE:
            raise Unreadable(f"is over the limit of {self.file_mb} MB. Clear its outputs and save it")
        self.opened += 1
        self.bytes_left[kind] -= file.size
        if self.bytes_left[kind] < 0 or self.opened > MAX_OPENED:
            raise Refusal(
                f"The upload holds over {MAX_OPENED} notebooks, scripts and zips, "
                f"{TIMES_FOR_NOTEBOOKS * self.file_mb} MB of notebooks or {TIMES_FOR_ZIPS * self.file_mb} MB of zips. "
                f"{UPLOAD_INSTEAD}"
            )

    def notebooks_in_zip(self, file: File, depth: int) -> Iterator[Notebook]:
        with file.open() as stream, tempfile.SpooledTemporaryFile(MAX_ZIP_IN_MEMORY) as copy:
            if isinstance(stream, zipfile.ZipExtFile):  # it is in another zip, so seeking would mean reading it again
                shutil.copyfileobj(stream, copy)
                archive = zipfile.ZipFile(copy)
            else:
                archive = zipfile.ZipFile(stream)
            yield from self.notebooks_among(files_in_archive(archive, f"{file.name}/"), depth + 1)


def add_photos(notebook: Notebook, files: Sequence[File]) -> None:
    """Give the notebook the pictures that its text links."""
    links = []
    for _, text in notebook.text_cells:
        links += linked_files(text)
    for link in list(dict.fromkeys(links))[:MAX_PHOTOS]:
        photo = linked_file(notebook, link, files)
        if photo is None or photo.is_link or photo.size > MAX_PICTURE_MB * MEGABYTE:
            continue
        with contextlib.suppress(*DAMAGE), photo.open() as stream:
            notebook.photos[link] = stream.read()


def linked_file(notebook: Notebook, link: str, files: Sequence[File]) -> File | None:
    """Return the one file that the link can mean: by its path from the notebook, or else by its name."""
    path = str(PurePosixPath(notebook.name).parent / link)
    candidates = [file for file in files if file.name == path]
    if not candidates:
        # A platform may have put its own words before the name.
        endings = (f"/{PurePosixPath(link).name}", f"_file_{link}")
        candidates = [file for file in files if file.name.endswith(endings)]
    return candidates[0] if len(candidates) == 1 else None


def kind_of(file: File, is_alone: bool) -> Kind | None:
    """Return the file's kind, or None to pass over it. Raise Unreadable for one that was plainly meant as the work."""
    suffix = PurePosixPath(file.name).suffix.lower()
    is_meant_as_work = is_alone or suffix in WORK_SUFFIXES
    may_be_work = is_meant_as_work or suffix in MAYBE_WORK or ".ipynb" in file.name.lower()
    if not may_be_work:
        return None
    if file.is_link:
        raise Unreadable("is a link, and links are not followed")

    with file.open() as stream:
        head = stream.read(HEAD_BYTES)
    text = head.decode(json.detect_encoding(head), "replace").lstrip()
    if head.startswith(ZIP_START) and is_meant_as_work and suffix not in OTHER_ZIPS:
        return "zip"
    if holds_code(text, suffix, is_alone):
        return "notebook"

    is_a_spare_empty_script = suffix == ".py" and not file.size and not is_alone
    if not is_meant_as_work or is_a_spare_empty_script:
        return None
    if not file.size:
        raise Unreadable("is empty")
    raise Unreadable(f"is {other_format(text) or 'not a notebook'}")


def other_format(text: str) -> str | None:
    """Describe the file that starts with this text, if it is a PDF or a web page."""
    for start, description in NOT_NOTEBOOKS.items():
        if text.startswith(start):
            return description
    return None


def holds_code(text: str, suffix: str, is_alone: bool) -> bool:
    """Say whether the file that starts with this text is a notebook or a script."""
    if not text or "\0" in text:
        return False
    if other_format(text) and suffix not in TEXT_NOTEBOOKS:  # Markdown may start with HTML
        return False
    if text.startswith("{"):
        return is_alone or suffix in WORK_SUFFIXES or bool(NOTEBOOK_KEY.search(text))
    if suffix == ".ipynb":
        return bool(SCRIPT_START.match(text))
    if suffix == ".py" or suffix in TEXT_NOTEBOOKS:
        return True
    return is_alone and suffix in ("", ".txt")
