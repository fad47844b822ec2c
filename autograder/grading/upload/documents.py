"""Finds the notebooks and scripts among uploaded files, and reads their code."""

import io
import json
import re
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import IO, Any

import msgspec

from autograder.grading.upload.files import CLUTTER, DAMAGE, MEGABYTE, File, members
from autograder.problems import Refusal

UPLOAD_INSTEAD = "Upload your .ipynb notebook, or the zip that its last cell makes."
MAX_FILES = 20_000
MAX_DOCUMENTS = 50
MAX_NESTING = 4
MAX_CELLS = 20_000
MAX_CODE_CHARACTERS = 1_000_000

# Jupyter opens notebooks with these in their outputs, but a strict JSON reader does not.
NAN, INFINITY = re.compile(rb"NaN(?=,?\n)"), re.compile(rb"Infinity(?=,?\n)")  # no string holds a line break
HALF_A_CHARACTER = re.compile(rb"\\u[dD][89a-fA-F]\w\w")


@dataclass
class Document:
    name: str
    cells: list[tuple[str, str]]  # each code cell's place, such as "cell 7", and its source
    is_notebook: bool
    python: tuple[int, int] | None = None  # the version that it last ran on

    @property
    def is_checkpoint(self) -> bool:
        return ".ipynb_checkpoints/" in self.name or self.name.lower().endswith("-checkpoint.ipynb")


class Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] | None = None


class Notebook(msgspec.Struct):
    """Outputs are left out, so that reading skips them and pictures cost no memory."""

    cells: list[Cell]
    metadata: dict[str, Any] = {}


def documents(files: Sequence[File], file_mb: int, problems: list[str]) -> Generator[Document, None, None]:
    """Files that look like work but cannot be read are described in `problems`."""
    allowance = 3 * file_mb * MEGABYTE
    opened = 0

    def search(files: Sequence[File], depth: int) -> Iterator[Document]:
        nonlocal allowance, opened
        if len(files) > MAX_FILES or depth > MAX_NESTING:
            raise Refusal(f"The upload has over {MAX_FILES:,} files or {MAX_NESTING} levels of zips. {UPLOAD_INSTEAD}")
        files = [file for file in files if not CLUTTER.search(file.name)]
        for file in files:
            kind = kind_of(file, alone=len(files) == 1, problems=problems)
            if not kind:
                continue
            if file.size > file_mb * MEGABYTE:
                problems.append(f"{file.name} is over the limit of {file_mb} MB. Clear its outputs and save it.")
                continue
            allowance, opened = allowance - file.size, opened + 1
            if allowance < 0 or opened > MAX_DOCUMENTS:
                raise Refusal(
                    f"The upload holds over {MAX_DOCUMENTS} notebooks, scripts and zips, "
                    f"or over {3 * file_mb} MB of them. {UPLOAD_INSTEAD}"
                )
            try:
                with file.open() as stream:
                    if kind == "zip":
                        yield from search(members(stream, file.name), depth + 1)
                    else:
                        yield read_document(file.name, stream, kind)
            except (*DAMAGE, ValueError, msgspec.MsgspecError) as error:
                cause = error if isinstance(error, TooMuchCode) else f"is cut off, damaged or locked ({error})"
                problems.append(f"{file.name} {cause}.")

    yield from search(files, 0)


def kind_of(file: File, alone: bool, problems: list[str]) -> str:
    """One of "zip", "notebook", "script" and "", by content, because names get changed."""
    suffix = PurePosixPath(file.name).suffix.lower()
    looks_like_work = alone or suffix in (".ipynb", ".py", ".zip")
    if not looks_like_work and ".ipynb" not in file.name.lower() and suffix not in ("", ".json", ".txt"):
        return ""
    try:
        with file.open() as stream:
            head = stream.read(512)
    except (*DAMAGE, ValueError) as error:
        problems.append(f"{file.name} is cut off, damaged or locked ({error}).")
        return ""
    text = head.decode(json.detect_encoding(head), "replace").lstrip()
    if head.startswith(b"PK") and looks_like_work and suffix not in (".docx", ".pages", ".odt"):
        return "zip"
    if text.startswith("{") and (suffix == ".ipynb" or alone or re.search(r'"(cells|metadata|nbformat)"', text)):
        return "notebook"
    what = "empty" if not file.size else "a web page" if text[:1] == "<" else "a PDF" if text[:4] == "%PDF" else ""
    if not what and "\0" not in text and (suffix == ".py" or (alone and suffix in ("", ".txt"))):
        return "script"
    if not what and suffix == ".ipynb" and re.match(r"#|import |from |def ", text):
        return "script"
    if looks_like_work and not (what == "empty" and suffix == ".py" and not alone):
        problems.append(f"{file.name} is {what + ', ' if what else ''}not a notebook.")
    return ""


class TooMuchCode(ValueError):
    def __str__(self) -> str:
        return f"has over {MAX_CODE_CHARACTERS:,} characters of code or {MAX_CELLS:,} cells"


def read_document(name: str, stream: IO[bytes], kind: str) -> Document:
    encoding = json.detect_encoding(stream.read(4))
    stream.seek(0)
    text = io.TextIOWrapper(stream, encoding, errors="replace")
    python = None
    if kind == "script":
        cells = [("the script", text.read(MAX_CODE_CHARACTERS + 1))]
    else:
        # In pieces, because one emoji makes Python store a whole text at four bytes a character.
        utf8 = bytearray()
        while piece := text.read(MEGABYTE):
            utf8 += piece.encode()
        if utf8.count(b'"cell_type"') > MAX_CELLS:
            raise TooMuchCode
        strict = HALF_A_CHARACTER.sub(rb"\\ufffd", NAN.sub(b"0", INFINITY.sub(b"0", utf8)))
        notebook = msgspec.json.decode(strict, type=Notebook)
        if version := re.match(r"(\d)\.(\d+)", str(notebook.metadata.get("language_info", {}).get("version"))):
            python = int(version[1]), int(version[2])
        cells = [
            (f"cell {number}", "".join(cell.source or ""))
            for number, cell in enumerate(notebook.cells, 1)
            if cell.cell_type == "code"
        ]
    if sum(len(source) for _, source in cells) > MAX_CODE_CHARACTERS:
        raise TooMuchCode
    return Document(name, cells, kind == "notebook", python)
