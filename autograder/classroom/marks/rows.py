"""Describes the form of a sheet of marks: its columns, and how the points in a row are written."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from autograder.classroom.cells import as_number, folded
from autograder.classroom.sheets import Sheet, read_sheet
from autograder.problems import Problem

COLUMNS = ("student", "question", "score", "reason")
# A row with a `comment` defines it, by its `reason` and its points `off`. A mark lists the ids of its `comments`.
FOR_COMMENTS = ("comments", "continues", "comment", "off")
MARKERS_COLUMNS = (*COLUMNS, "out_of", "version", "marker_name", "marker", "marked", "replaces", *FOR_COMMENTS)
TEXT_SUFFIXES = (".csv", ".tsv", ".txt")
SIGN = re.compile(r"'?[+\-\u2212]")
HALF_A_HUNDREDTH = 0.005  # points are rounded for display
LARGEST_CHANGE = 1e6


class BadRow(Exception):
    """A row cannot be followed. The message comes after its number."""


def read_marks(path: Path) -> Sheet:
    """Read a sheet of marks as a table. Raise Problem if the file is not one."""
    return read_sheet(path, is_header, "student, question, and score or change")


def is_header(cells: list[str]) -> bool:
    gives_points = "score" in cells or "change" in cells
    return "student" in cells and "question" in cells and gives_points


def is_from_the_page(sheet: Sheet) -> bool:
    """Say whether the marking page saved this sheet, in which case each row says who marked what, and when."""
    for _, row in sheet.rows:
        marker, marked, version, comment = sheet.cells(row, "marker", "marked", "version", "comment")
        if not (marker and marked and (version or comment)):
            return False
    return True


def require_no_sheet_among(paths: Iterable[Path], sheets: Sequence[Path]) -> None:
    """Raise Problem if a sheet was given as a submission, as the second is in `--adjust a.csv b.csv`."""
    for path in paths:
        is_a_workbook = bool(sheets) and path.suffix.lower() == ".xlsx"
        if not is_a_workbook and not holds_marks(path):
            continue
        is_also_given_as_a_sheet = any(path.samefile(sheet) for sheet in sheets)
        if not is_also_given_as_a_sheet:
            raise Problem(f"{path} is a sheet, not a submission. Put --adjust before each sheet.")


def holds_marks(path: Path) -> bool:
    if path.suffix.lower() not in TEXT_SUFFIXES or not path.is_file():
        return False
    try:
        read_marks(path)
    except Problem:
        return False
    return True


def points_in(score: str, change: str, most: float) -> float:
    """Return the points in a row's `score` or `change`. Raise BadRow if they are unclear or impossible."""
    if score and change:
        raise BadRow(f"it has both a score, {score}, and a change, {change}. Give one, written like 12.5.")
    text = score or change
    points = as_number(text)
    if points is None:
        raise BadRow(f"cannot read `{text}` as points. Write them like 12.5.")

    if change:
        if abs(points) > LARGEST_CHANGE:
            raise BadRow(f"a change of {change} is impossible.")
        return points
    if SIGN.match(folded(score)):
        raise BadRow(f"a score has no sign. To add or take away points, put {score} in a column named `change`.")
    if points > most + HALF_A_HUNDREDTH:
        raise BadRow(f"{score} is impossible, as the most is {most:g}. For extra credit, use a column named `change`.")
    return min(points, most)
