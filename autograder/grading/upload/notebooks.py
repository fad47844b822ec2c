"""Reads one notebook or script."""

import io
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import PurePosixPath

import msgspec

from autograder.grading.upload.documents import (
    Document,
    Metadata,
    parse_json,
    parse_markdown,
    require_few_values,
    source_of,
)
from autograder.grading.upload.files import MEGABYTE, File, Unreadable
from autograder.grading.upload.scripts import cells_in, with_timed_cells_restored
from gdkit.running.cells import is_ignored, lines_of, statements_in
from gdkit.running.dependencies import reached_from
from gdkit.running.statements import Statement, answered_in
from gdkit.written import ANY_MARKER, END, HEADING, OUR_CODE

MAX_OUTPUTS_MB = 20  # of one cell, for its figures to be shown
MAX_CODE_CHARACTERS = 5_000_000
MAX_CODE_LINES = 50_000
MAX_CODE_WORDS = 400_000
MAX_SCRIPT_READ = 2 * MAX_CODE_CHARACTERS  # which is plenty to show that a script is too long

TEXT_NOTEBOOKS = (".md", ".rmd", ".qmd")
BYTE_ORDER_MARK = "\ufeff"
NOT_ASCII = re.compile(r"[^\0-\x7f]+")
WORD_OR_SIGN = re.compile(r"\w+|\S")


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
    ignored: set[str] = field(default_factory=set)  # the places of the cells that are not to be run

    @cached_property
    def statements(self) -> list[Statement]:
        return statements_in(cell for cell in self.cells if cell[0] not in self.ignored)

    @property
    def is_script(self) -> bool:
        return bool(self.script)

    def count_answers(self, questions: Iterable[str]) -> int:
        """Return how many of these questions it holds an answer to."""
        return len(answered_in(self.statements, questions))

    def code_of(self, questions: Iterable[str]) -> list[str]:
        """Return the code of its answers and their helpers, which is equal for two files with the same answers."""
        needed = reached_from(questions, self.statements)
        return [statement.meaning for statement in needed if not statement.is_stub]

    @property
    def is_checkpoint(self) -> bool:
        """It is a copy that Jupyter saved by itself."""
        return ".ipynb_checkpoints/" in self.name or self.name.lower().endswith("-checkpoint.ipynb")


def read_notebook(file: File) -> Notebook:
    """Read a notebook or a script. A notebook is known by its content, because names get changed."""
    text, is_json = read_text(file)
    if not is_json:
        require_little_code(text)
    if "\n>>>>>>> " in text and "<<<<<<< " in text:
        raise Unreadable("holds git's conflict markers (<<<<<<<). Resolve the conflict, and save it again")
    if is_json:
        return from_document(file.name, parse_json(text))
    suffix = PurePosixPath(file.name).suffix.lower()
    if suffix in TEXT_NOTEBOOKS:
        return from_document(file.name, parse_markdown(text, suffix))
    script = with_timed_cells_restored("\n".join(lines_of(text)))
    return Notebook(file.name, cells_in(script), script=script)


def read_text(file: File) -> tuple[str, bool]:
    """Return the file's text, and whether it is JSON. Any other text is read only until it is surely too long."""
    with file.open() as stream:
        encoding = json.detect_encoding(stream.read(4))
        stream.seek(0)
        reader = io.TextIOWrapper(stream, encoding, errors="replace", newline="")
        piece = reader.read(MEGABYTE).lstrip(BYTE_ORDER_MARK)
        is_json = bool(re.match(r"\s*\{", piece))
        pieces = []
        while piece:
            pieces.append(with_json_escapes(piece) if is_json else piece)
            if not is_json and len(pieces) * MEGABYTE >= MAX_SCRIPT_READ:
                break
            piece = reader.read(MEGABYTE)
    return "".join(pieces), is_json


def with_json_escapes(text: str) -> str:
    """Escape all that is not ASCII, because one emoji makes Python store a whole text at four bytes a character."""
    if text.isascii():
        return text
    return NOT_ASCII.sub(lambda run: json.dumps(run[0]).strip('"'), text)


def from_document(name: str, document: Document) -> Notebook:
    """Sort a document's cells into code and text, and keep the pictures that a written answer may show."""
    require_few_values(document.cells)
    notebook = Notebook(name, cells=[])
    is_under_a_question = False
    for number, cell in enumerate(document.cells, 1):
        place = f"cell {number}"
        source = source_of(cell)
        if cell.cell_type == "code":
            notebook.cells.append((place, source))
        else:
            notebook.text_cells.append((place, source))
        if cell.metadata and is_ignored(msgspec.structs.asdict(cell.metadata)):
            notebook.ignored.add(place)
        if "attachment:" in source:
            notebook.attachments[place] = bytes(cell.attachments)
        if begins_a_question(source):
            is_under_a_question = True
        elif ends_a_question(source):
            is_under_a_question = False
        if is_under_a_question and len(cell.outputs) <= MAX_OUTPUTS_MB * MEGABYTE:
            notebook.outputs[place] = bytes(cell.outputs)
    require_little_code("\n".join(source for _, source in notebook.cells))
    if document.metadata:
        add_metadata(notebook, document.metadata)
    return notebook


def begins_a_question(source: str) -> bool:
    return bool(ANY_MARKER.search(source) or HEADING.search(source))


def ends_a_question(source: str) -> bool:
    return END in source or bool(OUR_CODE.search(source))


def add_metadata(notebook: Notebook, metadata: Metadata) -> None:
    """Give the notebook what the build recorded in it, and the version of Python that it last ran on."""
    if metadata.gdlab:
        notebook.course = metadata.gdlab.course
        notebook.prompts = metadata.gdlab.prompts
    if metadata.language_info:
        version = re.match(r"(\d)\.(\d+)", str(metadata.language_info.version))
        if version:
            notebook.python = (int(version[1]), int(version[2]))


def require_little_code(code: str) -> None:
    """Raise Unreadable if there is too much code.

    Reading code takes about a thousand bytes for each word, and running it a little time for each line.
    """
    if len(code) > MAX_CODE_CHARACTERS:
        raise too_much_code(MAX_CODE_CHARACTERS, "characters")
    if code.count("\n") + code.count(";") > MAX_CODE_LINES:
        raise too_much_code(MAX_CODE_LINES, "lines")
    if has_too_many_words(code):
        raise too_much_code(MAX_CODE_WORDS, "words and signs")


def has_too_many_words(code: str) -> bool:
    if len(code) <= MAX_CODE_WORDS:  # the usual case, which needs no counting
        return False
    words = islice(WORD_OR_SIGN.finditer(code), MAX_CODE_WORDS + 1)
    return sum(1 for _ in words) > MAX_CODE_WORDS


def too_much_code(most: int, unit: str) -> Unreadable:
    return Unreadable(f"has over {most:,} {unit} of code. Take out any pasted data or output")
