"""Parses a notebook's JSON or Markdown into the few parts that are read, in little memory."""

import contextlib
import json
from typing import Any

import msgspec

from autograder.grading.upload.files import Unreadable

MAX_CELLS = 20_000
MAX_VALUES = 2_000_000
VALUE_SIGNS = ",[{"  # one stands before each value in a list or an object, so they count values without building any
MAX_ERROR_CHARACTERS = 200


class CellDetails(msgspec.Struct):
    """This is the part of a cell's metadata that may tell Otter not to run it."""

    tags: Any = None
    otter: Any = None


class RawCell(msgspec.Struct):
    """This is one cell, whose parts are still JSON."""

    cell_type: str
    source: msgspec.Raw = msgspec.Raw(b"null")  # whose lines are counted before they are built
    attachments: msgspec.Raw = msgspec.Raw(b"null")
    outputs: msgspec.Raw = msgspec.Raw(b"null")
    metadata: CellDetails | None = None


class Details(msgspec.Struct):
    version: str | float | None = None
    course: str = ""
    prompts: dict[str, str] = {}


class Metadata(msgspec.Struct):
    language_info: Details | None = None
    gdlab: Details | None = None


class Document(msgspec.Struct):
    """This holds all that is read. Outputs stay JSON, and other metadata is passed over, so they cost little memory."""

    cells: list[RawCell]
    metadata: Metadata | None = None


def parse_json(text: str) -> Document:
    """Parse an .ipynb file, of the present format or an older one."""
    if text.count('"cell_type"') > MAX_CELLS:
        raise Unreadable(f"has over {MAX_CELLS:,} cells")
    with contextlib.suppress(msgspec.MsgspecError):
        return msgspec.json.decode(text, type=Document)

    # Python's own reader also takes the NaN and broken characters of some outputs, but it builds every value.
    if sum(text.count(sign) for sign in VALUE_SIGNS) > MAX_VALUES:
        raise Unreadable("is damaged, or too large for its unusual form. Clear its outputs and save it")
    parsed = json.loads(text, strict=False)
    if "worksheets" in parsed:  # as format 3 and those before it have
        import nbformat

        try:
            parsed = nbformat.convert(nbformat.reader.reads(text), to_version=4)
        except nbformat.ValidationError:
            raise Unreadable("is a damaged notebook of an old format") from None
    if "cells" not in parsed:
        raise Unreadable("is not a notebook: it has no cells")
    return as_document(parsed)


def parse_markdown(text: str, suffix: str) -> Document:
    """Parse a notebook that is written in Markdown, R Markdown or Quarto."""
    import jupytext

    text_format = {"extension": ".md"} if suffix == ".md" else "Rmd"
    try:
        parsed = jupytext.reads(text, fmt=text_format)
    except Exception as error:  # it promises nothing for text that is not a notebook
        reason = " ".join(str(error).split())
        raise Unreadable(f"cannot be read as a notebook ({reason[:MAX_ERROR_CHARACTERS]})") from None
    return as_document(parsed)


def as_document(parsed: dict[str, Any]) -> Document:
    """Convert a notebook that another reader has built in full."""
    cells = [as_cell(cell) for cell in parsed["cells"]]
    metadata = msgspec.convert(parsed.get("metadata"), Metadata | None)
    return Document(cells, metadata)


def as_cell(parsed: dict[str, Any]) -> RawCell:
    return RawCell(
        cell_type=parsed["cell_type"],
        source=as_json(parsed.get("source")),
        attachments=as_json(parsed.get("attachments")),
        outputs=as_json(parsed.get("outputs")),
        metadata=msgspec.convert(parsed.get("metadata"), CellDetails | None),
    )


def as_json(value: object) -> msgspec.Raw:
    return msgspec.Raw(json.dumps(value))


def require_few_values(cells: list[RawCell]) -> None:
    """Raise Unreadable if the cells' sources hold too many values to build."""
    values = 0
    for cell in cells:
        source = bytes(cell.source)
        values += sum(source.count(sign) for sign in VALUE_SIGNS.encode())
    if values > MAX_VALUES:
        raise Unreadable(f"has over {MAX_VALUES:,} lines, commas and brackets in its cells")


def source_of(cell: RawCell) -> str:
    """Return the cell's source as one text, with `?` for any broken character."""
    lines = json.loads(bytes(cell.source)) or ""
    return "".join(lines).encode(errors="replace").decode()
