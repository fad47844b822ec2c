"""Reads one notebook or script."""

import io
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

from autograder.grading.upload.files import MEGABYTE, File
from gdkit.cells import SCRIPT, statements_in
from gdkit.statements import Statement, answered_in, reached_from

MAX_CELLS = 20_000
MAX_CODE_CHARACTERS = 5_000_000

TEXT_NOTEBOOKS = (".md", ".rmd", ".qmd")
# How Colab's download as .py spells a cell that starts with %%time.
COMMENTED_OUT = re.compile(r"^# %%(?:time|capture)\b(?!it).*\n((?:#.*\n)+)", re.MULTILINE)


class Unreadable(Exception):
    """The message follows the file's name."""


@dataclass
class Notebook:
    name: str
    cells: list[tuple[str, str]]  # each code cell's place, such as "cell 7", and its source
    text_cells: list[tuple[str, str]] = field(default_factory=list)
    python: tuple[int, int] | None = None  # the version that it last ran on
    is_script: bool = False
    course: str = ""  # the mark in its metadata

    @cached_property
    def statements(self) -> list[Statement]:
        return statements_in(self.cells)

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
    if not is_json and len(text) > MAX_CODE_CHARACTERS:
        raise Unreadable(f"has over {MAX_CODE_CHARACTERS:,} characters of code")
    if "\n>>>>>>> " in text and "<<<<<<< " in text:
        raise Unreadable("holds git's conflict markers (<<<<<<<). Resolve the conflict, and save it again")
    if is_json:
        return from_document(file.name, parse_json(text))
    if suffix in TEXT_NOTEBOOKS:
        import jupytext

        return from_document(file.name, jupytext.reads(text, fmt={"extension": ".md"} if suffix == ".md" else "Rmd"))
    restored = COMMENTED_OUT.sub(lambda cell: "\n" + re.sub(r"(?m)^# ?", "", cell[1]), text.replace("\r\n", "\n"))
    return Notebook(file.name, [(SCRIPT, restored)], is_script=True)


def parse_json(text: str) -> dict[str, Any]:
    if text.count('"cell_type"') > MAX_CELLS:
        raise Unreadable(f"has over {MAX_CELLS:,} cells")
    document = json.loads(text, strict=False, object_hook=without_outputs)
    if "worksheets" in document:
        import nbformat

        return nbformat.convert(nbformat.reader.reads(json.dumps(document)), 4)
    if "cells" not in document:
        raise Unreadable("is not a notebook: it has no cells")
    return document


def without_outputs(part: dict[str, Any]) -> dict[str, Any]:
    """Each cell's are dropped as it is read, so that pictures cost no memory."""
    return part | {"outputs": []} if "outputs" in part else part


def from_document(name: str, document: dict[str, Any]) -> Notebook:
    notebook = Notebook(name, [])
    for number, cell in enumerate(document["cells"], 1):
        source = "".join(cell.get("source") or "").encode(errors="replace").decode()
        (notebook.cells if cell["cell_type"] == "code" else notebook.text_cells).append((f"cell {number}", source))
    if sum(len(source) for _, source in notebook.cells) > MAX_CODE_CHARACTERS:
        raise Unreadable(f"has over {MAX_CODE_CHARACTERS:,} characters of code")
    metadata = document.get("metadata") or {}
    notebook.course = str((metadata.get("gdlab") or {}).get("course", ""))
    language = metadata.get("language_info") or {}
    if version := re.match(r"(\d)\.(\d+)", str(language.get("version"))):
        notebook.python = int(version[1]), int(version[2])
    return notebook
