"""Reads tables that may have been through a spreadsheet, and writes them so that no text becomes a formula."""

import csv
import io
import json
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from autograder.classroom.cells import as_number, folded
from autograder.problems import Problem

SAVE_AGAIN = 'Save it again as "CSV UTF-8".'
MAX_MB = 50
MAX_BYTES = MAX_MB * 2**20
MAX_FAULTS_SHOWN = 50
MAX_CHARACTERS_SHOWN = 60  # of a cell
DELIMITERS = ",;\t"
BYTE_ORDER_MARK = "\ufeff"
FORMULA = re.compile(r"\s*[=+\-@]")

Rows = list[list[str] | None]  # None stands for a line whose quote is not closed
HeaderTest = Callable[[list[str]], bool]  # is given a row's folded cells


@dataclass
class Sheet:
    path: Path
    header: list[str]
    rows: list[tuple[int, list[str]]] = field(default_factory=list)  # each with its number, as a spreadsheet shows it
    faults: dict[int, str] = field(default_factory=dict)  # by the number of a row, which is left out of `rows`

    def add_row(self, number: int, row: list[str] | None) -> None:
        """Keep a row, or else note what is wrong with it. An empty row or a repeated header is skipped."""
        if row is None:
            self.faults[number] = 'a quote (") is not closed, so the rows below would become part of this one.'
        elif len(row) > len(self.header):
            advice = 'Put quotes (") around text that holds a comma, and write a score like 12.5.'
            self.faults[number] = f"`{row[-1][:MAX_CHARACTERS_SHOWN]}` stands under no heading. {advice}"
        elif row and row != self.header:
            padding = [""] * (len(self.header) - len(row))
            self.rows.append((number, row + padding))

    def column(self, heading: str) -> int | None:
        """Return the position of the first column with this heading."""
        wanted = folded(heading)
        for position, name in enumerate(self.header):
            if folded(name) == wanted:
                return position
        return None

    def has_column(self, heading: str) -> bool:
        return self.column(heading) is not None

    def cell(self, row: list[str], heading: str) -> str:
        """Return the row's cell under a heading, which is empty if there is no such column."""
        position = self.column(heading)
        if position is None:
            return ""
        return row[position]

    def cells(self, row: list[str], *headings: str) -> list[str]:
        return [self.cell(row, heading) for heading in headings]

    def require_number(self, row_number: int, text: str, what: str) -> float:
        """Return the number in a cell. Raise Problem if it holds none."""
        value = as_number(text)
        if value is None:
            raise Problem(f"{self.path}, row {row_number}: cannot read `{text}` as {what}. Write it like 12.5.")
        return value

    def described_faults(self) -> list[str]:
        return [f"{self.path}, row {number}: {fault}" for number, fault in sorted(self.faults.items())]


def require_no_faults(faults: list[str], advice: str = "") -> None:
    """Raise one Problem for all the faults, if there are any, with the advice below them."""
    if not faults:
        return
    shown = faults[:MAX_FAULTS_SHOWN]
    if len(faults) > MAX_FAULTS_SHOWN:
        shown.append(f"And {len(faults) - MAX_FAULTS_SHOWN} more.")
    if advice:
        shown.append(advice)
    raise Problem("\n".join(shown))


def read_sheet(path: Path, is_header: HeaderTest, expected: str) -> Sheet:
    """Read a CSV file, wherever its header is and whatever separates its cells."""
    lines = lines_of(path)
    csv.field_size_limit(MAX_BYTES)
    readings = []
    for delimiter in DELIMITERS:
        rows = list(rows_in(lines, delimiter))
        top = position_of_header(rows, is_header)
        if top is not None:
            readings.append((top, rows))
    if not readings:
        raise Problem(f"{path} has no row of headings with {expected}.")

    top, rows = min(readings, key=lambda reading: reading[0])  # the one whose header comes first
    sheet = Sheet(path, rows[top] or [])
    for position in range(top + 1, len(rows)):
        sheet.add_row(position + 1, rows[position])
    return sheet


def position_of_header(rows: Rows, is_header: HeaderTest) -> int | None:
    for position, row in enumerate(rows):
        if row and is_header([folded(cell) for cell in row]):
            return position
    return None


def lines_of(path: Path) -> list[str]:
    """Return the lines of a text file. Raise Problem if it is too large, a workbook, or not in Unicode."""
    if path.stat().st_size > MAX_BYTES:
        raise Problem(f"{path} is over the limit of {MAX_MB} MB.")
    if zipfile.is_zipfile(path):
        raise Problem(f"{path} is a workbook, not a CSV file. {SAVE_AGAIN}")
    data = path.read_bytes()
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        raise Problem(f"{path} is in a code page, not Unicode, so its letters are not certain. {SAVE_AGAIN}") from None
    return io.StringIO(text.lstrip(BYTE_ORDER_MARK), newline=None).readlines()


def rows_in(lines: list[str], delimiter: str) -> Iterator[list[str] | None]:
    """Yield each row without its empty cells at the end, and None for a line whose quote is not closed."""
    start = 0
    while start < len(lines):
        rest = (lines[position] for position in range(start, len(lines)))  # a slice would copy them for each row
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True)
        row = [without_formula_guard(cell.strip()) for cell in next(reader)]
        while row and not row[-1]:
            row.pop()

        end = start + reader.line_num
        if reader.line_num == 1 or is_well_quoted(lines[start:end], delimiter):
            yield row
            start = end
        else:
            yield None
            start += 1


def is_well_quoted(lines: list[str], delimiter: str) -> bool:
    """Say whether a row that runs over these lines closes each of its quotes properly."""
    try:
        next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return True


class Verbatim(str):
    """This is text that is not a student's, and must not change."""


def with_two_decimals(grade: float) -> Verbatim:
    return Verbatim(f"{grade:.2f}")


def with_formula_guard(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    if type(cell) is not str:  # a number, or Verbatim
        return cell
    if cell not in ("-", "--") and FORMULA.match(cell):
        return f"'{cell}"
    return cell


def without_formula_guard(cell: str) -> str:
    """Take away the apostrophe that `with_formula_guard` adds."""
    if cell.startswith("'") and FORMULA.match(cell[1:]):
        return cell[1:]
    return cell


def csv_bytes(rows: Iterable[Iterable[object]], for_excel: bool = False) -> bytes:
    """Return a table as a CSV file. One for Excel has a byte-order mark, without which Excel garbles accents."""
    text = io.StringIO()
    writer = csv.writer(text)
    for row in rows:
        writer.writerow(map(with_formula_guard, row))
    encoding = "utf-8-sig" if for_excel else "utf-8"
    return text.getvalue().encode(encoding, "replace")
