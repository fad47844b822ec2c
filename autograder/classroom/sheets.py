"""Reads tables that may have been through a spreadsheet, and writes them so that no text becomes a formula."""

import csv
import io
import json
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from autograder.problems import Problem

SAVE_AGAIN = 'Save it again as "CSV UTF-8".'
MAX_MB, MAX_FAULTS_SHOWN = 50, 50
FORMULA = re.compile(r"\s*[=+\-@]")


@dataclass
class Sheet:
    path: Path
    header: list[str]
    rows: list[tuple[int, list[str]]] = field(default_factory=list)  # each with its number, as a spreadsheet shows it
    faults: dict[int, str] = field(default_factory=dict)  # by the number of a row, which is left out of `rows`

    def column(self, wanted: str) -> int | None:
        return next((position for position, name in enumerate(self.header) if folded(name) == folded(wanted)), None)

    def cells(self, row: list[str], *names: str) -> list[str]:
        return ["" if (position := self.column(name)) is None else row[position] for name in names]

    def number(self, row: int, text: str, what: str) -> float:
        if (value := as_number(text)) is None:
            raise Problem(f"{self.path}, row {row}: cannot read `{text}` as {what}. Write it like 12.5.")
        return value

    def described_faults(self) -> list[str]:
        return [f"{self.path}, row {number}: {fault}" for number, fault in sorted(self.faults.items())]


def require_no_faults(faults: list[str]) -> None:
    if faults:
        more = [f"And {len(faults) - MAX_FAULTS_SHOWN} more."] * (len(faults) > MAX_FAULTS_SHOWN)
        raise Problem("\n".join(faults[:MAX_FAULTS_SHOWN] + more))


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
    if zipfile.is_zipfile(path):
        raise Problem(f"{path} is a workbook, not a CSV file. {SAVE_AGAIN}")
    lines = io.StringIO(text_of(path).lstrip("\ufeff"), newline=None).readlines()
    csv.field_size_limit(MAX_MB * 2**20)
    readings = []
    for delimiter in ",;\t":
        rows = list(rows_in(lines, delimiter))
        readings += [(top, rows) for top, row in enumerate(rows) if row and is_header(list(map(folded, row)))][:1]
    if not readings:
        raise Problem(f"{path} has no row of headings with {expected}.")
    top, rows = min(readings, key=lambda reading: reading[0])
    sheet = Sheet(path, rows[top] or [])
    for number, row in enumerate(rows[top + 1 :], top + 2):
        if row is None:
            sheet.faults[number] = 'a quote (") is not closed, so the rows below would become part of this one.'
        elif len(row) > len(sheet.header):
            advice = 'Put quotes (") around text that holds a comma, and write a score like 12.5.'
            sheet.faults[number] = f"`{row[-1][:60]}` stands under no heading. {advice}"
        elif row and row != sheet.header:
            sheet.rows.append((number, row + [""] * (len(sheet.header) - len(row))))
    return sheet


def text_of(path: Path) -> str:
    data = path.read_bytes()
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        raise Problem(f"{path} is in a code page, not Unicode, so its letters are not certain. {SAVE_AGAIN}") from None


def rows_in(lines: list[str], delimiter: str) -> Iterator[list[str] | None]:
    """Each without its empty cells at the end. None stands for a line whose quote is not closed."""
    start = 0
    while start < len(lines):
        reader = csv.reader(
            map(lines.__getitem__, range(start, len(lines))), delimiter=delimiter, skipinitialspace=True
        )
        row = list(map(unquoted, next(reader)))
        while row and not row[-1]:
            row.pop()
        try:
            if reader.line_num > 1:
                next(csv.reader(lines[start : start + reader.line_num], reader.dialect, strict=True))
        except csv.Error:
            start += 1
            yield None
        else:
            start += reader.line_num
            yield row


def unquoted(cell: str) -> str:
    cell = cell.strip()
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell[1:]) else cell


class Verbatim(str):
    """Text that is not a student's, and must not change."""


def with_two_decimals(grade: float) -> Verbatim:
    return Verbatim(f"{grade:.2f}")


def as_text(cell: object) -> object:
    return f"'{cell}" if type(cell) is str and cell not in ("-", "--") and FORMULA.match(cell) else cell


def csv_bytes(rows: Iterable[Iterable[object]], for_excel: bool = False) -> bytes:
    """Without a byte-order mark, Excel garbles accents."""
    text = io.StringIO()
    csv.writer(text).writerows(map(as_text, row) for row in rows)
    return text.getvalue().encode("utf-8-sig" if for_excel else "utf-8", "replace")
