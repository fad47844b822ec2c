"""Writes the rows that any failure's example may have."""

from typing import Any

from gdkit.feedback.record import Row
from gdkit.judging.cases import Case
from gdkit.judging.judges import Wrong
from gdkit.running.outcomes import Error
from gdkit.values.packing import Labelled
from gdkit.values.showing import ALL_DIGITS, show

USUAL_DIGITS = 10
LONGEST_CALL = 2000  # characters
LONGEST_ROW = 1000
MOST_LINES = 14


def digits_for(value: Any, wrong: Wrong | None) -> tuple[int, bool]:
    """Return how many digits to show, and whether the usual ones would make the value look right."""
    looks_right = wrong is not None and show(value) == show(wrong.expected)
    return ALL_DIGITS if looks_right else USUAL_DIGITS, looks_right


def error_rows(error: Error) -> list[Row]:
    """Return the rows that show an error, and the student's line that it came from."""
    if error.is_fatal:
        rows = [("stopped", error.message or error.kind)]
    else:
        rows = [("raised", f"{error.kind}: {error.message}".removesuffix(": "))]
    if error.line:
        where = f"{error.line}    (in {error.function})" if error.function else error.line
        rows.append(("at", where))
    return rows


def difference_rows(case: Case, wrong: Wrong, value: Any, looks_right: bool) -> list[Row]:
    """Return the row that says where the result differs, if the rows above it leave that hard to see."""
    has_parts = isinstance(case.expected, list | dict | set | Labelled)  # or `where` would repeat the rows above
    if has_parts and wrong.where:
        return [("so", wrong.where)]
    if looks_right and case.is_numeric:
        where = case.difference(value, case.expected)
        if where:
            return [("so", where)]
    return []


def shortened(row: Row) -> Row:
    """Return the row, cut to a length that can be read. Only the call's row has no word."""
    word, text = row
    longest = LONGEST_ROW if word else LONGEST_CALL
    lines = text[:longest].split("\n")
    if word and len(lines) > MOST_LINES:
        lines[MOST_LINES:] = ["..."]
    return word, "\n".join(lines)
