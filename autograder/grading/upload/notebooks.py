"""Reads one notebook or script."""

import contextlib
import io
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import PurePosixPath
from typing import Any

import msgspec

from autograder.grading.upload.files import MEGABYTE, File
from autograder.grading.upload.scripts import cells_in, with_timed_cells_restored
from gdkit.running.cells import lines_of, statements_in
from gdkit.running.dependencies import reached_from
from gdkit.running.statements import Statement, answered_in
from gdkit.written import ANY_MARKER, END, HEADING, OUR_CODE

MAX_CELLS = 20_000
MAX_OUTPUTS_MB = 20  # of one cell, for its figures to be shown
MAX_VALUES = 2_000_000
MAX_CODE_CHARACTERS, MAX_CODE_LINES, MAX_CODE_WORDS = 5_000_000, 50_000, 400_000

TEXT_NOTEBOOKS = (".md", ".rmd", ".qmd")


class Unreadable(Exception):
    """The message follows the file's name."""


@dataclass(eq=False)
class Notebook:
    name: str
    cells: list[tuple[str, str]]  # each code cell's place, such as "cell 7", and its source
    text_cells: list[tuple[str, str]] = field(default_factory=list)
    python: tuple[int, int] | None = None  # the version that it last ran on
    script: str = ""  # the whole text, if it is one
    course: str = ""  # the mark in its metadata
    prompts: dict[str, str] = field(default_factory=dict)  # of the written questions, as they were handed out
    attachments: dict[str, bytes] = field(default_factory=dict)  # the JSON of each cell's pictures, by its place
    outputs: dict[str, bytes] = field(default_factory=dict)  # the JSON of those under a question, by their places
    photos: dict[str, bytes] = field(default_factory=dict)  # that its text links and the upload holds, by their paths

    @cached_property
    def statements(self) -> list[Statement]:
        return statements_in(self.cells)

    @property
    def is_script(self) -> bool:
        return bool(self.script)

    def count_answers(self, questions: Iterable[str]) -> int:
        return len(answered_in(self.statements, questions))

    def code_of(self, questions: Iterable[str]) -> list[str]:
        """Equal for two files that hold the same answers."""
        return [each.meaning for each in reached_from(questions, self.statements) if not each.is_stub]

    @property
    def is_checkpoint(self) -> bool:
        return ".ipynb_checkpoints/" in self.name or self.name.lower().endswith("-checkpoint.ipynb")


def read_notebook(file: File) -> Notebook:
    """A notebook is known by its content, because names get changed."""
    with file.open() as stream:
        encoding = json.detect_encoding(stream.read(4))
        stream.seek(0)
        reader = io.TextIOWrapper(stream, encoding, errors="replace", newline="")
        pieces = [reader.read(MEGABYTE).lstrip("\ufeff")]
        is_json = re.match(r"\s*\{", pieces[0])
        while pieces[-1]:
            # With JSON's escapes, because one emoji makes Python store a whole text at four bytes a character.
            if is_json and not pieces[-1].isascii():
                pieces[-1] = re.sub(r"[^\0-\x7f]+", lambda run: json.dumps(run[0])[1:-1], pieces[-1])
            pieces.append(reader.read(MEGABYTE if is_json or len(pieces) * MEGABYTE < 2 * MAX_CODE_CHARACTERS else 0))
    text, suffix = "".join(pieces), PurePosixPath(file.name).suffix.lower()
    del pieces
    if not is_json:
        require_little_code(text)
    if "\n>>>>>>> " in text and "<<<<<<< " in text:
        raise Unreadable("holds git's conflict markers (<<<<<<<). Resolve the conflict, and save it again")
    if is_json:
        return from_document(file.name, parse_json(text))
    if suffix in TEXT_NOTEBOOKS:
        import jupytext

        try:
            document = jupytext.reads(text, fmt={"extension": ".md"} if suffix == ".md" else "Rmd")
        except Exception as error:  # it promises nothing for text that is not a notebook
            raise Unreadable(f"cannot be read as a notebook ({' '.join(str(error).split())[:200]})") from None
        return from_document(file.name, as_document(document))
    script = with_timed_cells_restored("\n".join(lines_of(text)))
    return Notebook(file.name, cells_in(script), script=script)


class Cell(msgspec.Struct):
    cell_type: str
    source: msgspec.Raw = msgspec.Raw(b"null")  # JSON, whose lines are counted before they are built
    attachments: msgspec.Raw = msgspec.Raw(b"null")
    outputs: msgspec.Raw = msgspec.Raw(b"null")


class Details(msgspec.Struct):
    version: str | float | None = None
    course: str = ""
    prompts: dict[str, str] = {}


class Metadata(msgspec.Struct):
    language_info: Details | None = None
    gdlab: Details | None = None


class Document(msgspec.Struct):
    """All that is read. Outputs stay JSON, and other metadata is passed over, so they cost little memory."""

    cells: list[Cell]
    metadata: Metadata | None = None


def parse_json(text: str) -> Document:
    if text.count('"cell_type"') > MAX_CELLS:
        raise Unreadable(f"has over {MAX_CELLS:,} cells")
    with contextlib.suppress(msgspec.MsgspecError):
        return msgspec.json.decode(text, type=Document)
    # Python's own reader also takes the NaN and broken characters of some outputs, but it builds every value.
    if sum(map(text.count, ",[{")) > MAX_VALUES:
        raise Unreadable("is damaged, or too large for its unusual form. Clear its outputs and save it")
    document = json.loads(text, strict=False)
    if "worksheets" in document:
        import nbformat

        document = nbformat.convert(nbformat.reader.reads(text), 4)
    if "cells" not in document:
        raise Unreadable("is not a notebook: it has no cells")
    return as_document(document)


def as_document(document: dict[str, Any]) -> Document:
    cells = [
        Cell(
            each["cell_type"], *(msgspec.Raw(json.dumps(each.get(key))) for key in ("source", "attachments", "outputs"))
        )
        for each in document["cells"]
    ]
    return Document(cells, msgspec.convert(document.get("metadata"), Metadata | None))


def from_document(name: str, document: Document) -> Notebook:
    notebook = Notebook(name, [])
    if sum(bytes(cell.source).count(sign) for cell in document.cells for sign in b",[{") > MAX_VALUES:
        raise Unreadable(f"has over {MAX_VALUES:,} lines, commas and brackets in its cells")
    is_under_a_question = False
    for number, cell in enumerate(document.cells, 1):
        source = "".join(json.loads(bytes(cell.source)) or "").encode(errors="replace").decode()
        (notebook.cells if cell.cell_type == "code" else notebook.text_cells).append((f"cell {number}", source))
        if "attachment:" in source:
            notebook.attachments[f"cell {number}"] = bytes(cell.attachments)
        has_ended = END in source or OUR_CODE.search(source)
        begins_one = ANY_MARKER.search(source) or HEADING.search(source)
        is_under_a_question = bool(begins_one) or (is_under_a_question and not has_ended)
        if is_under_a_question and len(cell.outputs) <= MAX_OUTPUTS_MB * MEGABYTE:
            notebook.outputs[f"cell {number}"] = bytes(cell.outputs)
    require_little_code("\n".join(source for _, source in notebook.cells))
    metadata = document.metadata or Metadata()
    ours = metadata.gdlab or Details()
    notebook.course, notebook.prompts = ours.course, ours.prompts
    if version := re.match(r"(\d)\.(\d+)", str((metadata.language_info or Details()).version)):
        notebook.python = int(version[1]), int(version[2])
    return notebook


def require_little_code(code: str) -> None:
    """Reading code takes about a thousand bytes for each word, and running it a little time for each line."""
    words = islice(re.finditer(r"\w+|\S", code), MAX_CODE_WORDS + 1 if len(code) > MAX_CODE_WORDS else 0)
    for count, most, unit in (
        (len(code), MAX_CODE_CHARACTERS, "characters"),
        (code.count("\n") + code.count(";"), MAX_CODE_LINES, "lines"),
        (sum(1 for _ in words), MAX_CODE_WORDS, "words and signs"),
    ):
        if count > most:
            raise Unreadable(f"has over {most:,} {unit} of code. Take out any pasted data or output")
