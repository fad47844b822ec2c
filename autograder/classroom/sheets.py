"""Reads tables that may have been through a spreadsheet, and writes them so that no text becomes a formula."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import charset_normalizer

from autograder.problems import Problem

# What spreadsheets save in. With more to choose from, a short list of names is often misread.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
MAX_MB = 50
FORMULA = re.compile(r"\s*[=+\-@]")


@dataclass
class Sheet:
    path: Path
    header: list[str]
    rows: list[tuple[int, list[str]]]  # each with its number, as a spreadsheet shows it

    def column(self, wanted: str) -> int | None:
        return next((position for position, name in enumerate(self.header) if folded(name) == folded(wanted)), None)

    def number(self, row: int, text: str, what: str) -> float:
        if (value := as_number(text)) is None:
            raise Problem(f"{self.path}, row {row}: cannot read `{text}` as {what}. Write it like 12.5.")
        return value


def folded(text: str) -> str:
    """Without the differences that a person does not see or mean."""
    return " ".join(unicodedata.normalize("NFKC", text).replace("\u200b", "").split()).casefold()


def as_number(text: str) -> float | None:
    """With a point or a comma. 1,000 could be one or a thousand, so it is neither."""
    text = folded(text).lstrip("'").replace("\u2212", "-")
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text) or not re.fullmatch(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d\d?)?", text):
        return None
    return float(text.replace(",", "."))


def as_id(text: str) -> str:
    """A whole number, without the separators, decimals and zeros that spreadsheets add or drop. Else empty."""
    number = re.fullmatch(r"'?(\d+|\d{1,3}(?:[,. ']\d{3})+)(?:[.,]0{1,2})?", folded(text))
    return str(int(re.sub(r"\D", "", number[1]))) if number else ""


def read_sheet(path: Path, is_header: Callable[[list[str]], bool], expected: str) -> Sheet:
    """The header is found wherever it is, and whatever separates it. `is_header` is given folded cells."""
    if path.stat().st_size > MAX_MB * 2**20:
        raise Problem(f"{path} is over the limit of {MAX_MB} MB.")
    text = str(charset_normalizer.from_path(path, cp_isolation=ENCODINGS, threshold=1).best() or "")
    csv.field_size_limit(MAX_MB * 2**20)
    readings = []
    for delimiter in ",;\t":
        lines = io.StringIO(text.lstrip("\ufeff"), newline=None)
        rows = [list(map(unquoted, row)) for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True)]
        if (top := next((k for k, row in enumerate(rows) if is_header(list(map(folded, row)))), None)) is not None:
            readings.append((top, rows))
    if not readings:
        raise Problem(f"{path} has no row of headings with {expected}, as CSV.")
    top, rows = min(readings)
    header, below = rows[top], enumerate(rows[top + 1 :], top + 2)
    filled = [(number, row + [""] * (len(header) - len(row))) for number, row in below if any(row) and row != header]
    return Sheet(path, header, filled)


def unquoted(cell: str) -> str:
    cell = cell.strip()
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell[1:]) else cell


class Verbatim(str):
    """Text that is not a student's, and must not change."""


def as_text(cell: object) -> object:
    return f"'{cell}" if type(cell) is str and cell not in ("-", "--") and FORMULA.match(cell) else cell


def csv_bytes(rows: Iterable[Iterable[object]], for_excel: bool = False) -> bytes:
    """Without a byte-order mark, Excel garbles accents."""
    text = io.StringIO()
    csv.writer(text).writerows(map(as_text, row) for row in rows)
    return text.getvalue().encode("utf-8-sig" if for_excel else "utf-8", "replace")
