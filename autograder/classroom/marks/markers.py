"""Holds each marker's one sheet, which the output folder keeps, and into which their saves from the marking page go."""

import re
from pathlib import Path

from autograder.classroom.folder import OutputFolder
from autograder.classroom.marks.reading import Marks
from autograder.classroom.marks.rows import MARKERS_COLUMNS, is_from_the_page, read_marks
from autograder.classroom.sheets import csv_bytes
from autograder.output import write_whole

MARKS = "marks"
LONGEST_SHEET_NAME = 60


def markers_in(path: Path) -> list[str]:
    """Return the id of whoever saved a sheet from the marking page, and none for any other sheet."""
    sheet = read_marks(path)
    if not is_from_the_page(sheet):
        return []
    markers = [sheet.cell(row, "marker") for _, row in sheet.rows]
    return list(dict.fromkeys(markers))


def kept_sheet_of(marker: str, out: Path) -> Path:
    """Return where the output folder keeps this marker's sheet."""
    name = re.sub(r"\W+", "_", marker, flags=re.ASCII)
    return out / MARKS / f"{name[:LONGEST_SHEET_NAME]}.csv"


def keep_markers_sheets(marks: Marks, folder: OutputFolder) -> None:
    """Write each marker's latest marks as their sheet. What it held before moves to earlier/."""
    tables: dict[Path, list[list[str]]] = {}
    for row in marks.page_rows.latest.values():
        path = kept_sheet_of(row["marker"], folder.root)
        tables.setdefault(path, []).append([row[heading] for heading in MARKERS_COLUMNS])
    for path, rows in tables.items():
        data = csv_bytes([MARKERS_COLUMNS, *sorted(rows)], for_excel=True)
        if path.exists() and path.read_bytes() != data:
            folder.archive(path)
        write_whole(path, data)
