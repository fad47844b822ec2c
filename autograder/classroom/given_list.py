"""Reads and edits given.txt, the list of what an output folder was given."""

import codecs
import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from autograder.classroom.ledger import read_ledger
from autograder.classroom.marks.to_mark import is_a_sheet_to_type_in
from autograder.classroom.paths import from_working_folder, resolved_but_for_a_link
from autograder.problems import Problem

GIVEN_FILE = "given.txt"
HEADING = """# What this folder was given. Paths start from this folder. Every line counts until you delete it,
# even if its file has gone. For one upload in a folder or a download, add a line such as: leave out: NAME"""
KINDS = ("course", "uploads", "sheet", "canvas", "moodle", "assignment", "groups", "leave out")
OWN_LESSON = "gdlab's own lesson"


class Entry(NamedTuple):
    """This is one line of the list. A comment or an empty line has its text as its kind, and no value."""

    kind: str
    value: str = ""

    def __str__(self) -> str:
        return f"{self.kind}: {self.value}" if self.value else self.kind


class GivenList:
    def __init__(self, out: Path) -> None:
        self.out = out
        self.file = out / GIVEN_FILE
        if self.file.exists():
            data = self.file.read_bytes().removeprefix(codecs.BOM_UTF8)
            self.entries = self.parse(os.fsdecode(data))
        else:
            self.entries = self.parse(HEADING)
            self.entries += [Entry("sheet", sheet) for sheet in sheets_of_an_older_folder(out)]

    def parse(self, text: str) -> list[Entry]:
        lines = text.rstrip().split("\n")
        return [self.parse_line(line.strip(), number) for number, line in enumerate(lines, 1)]

    def parse_line(self, line: str, number: int) -> Entry:
        if not line or line.startswith("#"):
            return Entry(line)
        kind, _, value = line.partition(":")
        entry = Entry(kind.strip().lower(), value.strip())
        if entry.kind not in KINDS or not entry.value:
            kinds = ", ".join(KINDS)
            raise Problem(f"{self.file}, line {number}: write it like `sheet: ../late.csv`. The kinds are {kinds}.")
        return entry

    @property
    def text(self) -> str:
        return "".join(f"{entry}\n" for entry in self.entries)

    def values(self, kind: str) -> list[str]:
        return [entry.value for entry in self.entries if entry.kind == kind]

    def path_of(self, value: str) -> Path:
        """Return a listed path as a person would type it in the working folder."""
        whole = self.out.resolve() / value.replace("\\", "/")
        return from_working_folder(Path(os.path.normpath(whole)))

    def value_for(self, path: Path) -> str:
        """Return a path as the list holds it, which starts from the output folder."""
        whole = resolved_but_for_a_link(path)
        if "\n" in str(whole) or "\r" in str(whole):
            raise Problem(f"{str(path)!r} has a line break in its name. Rename it, or pass its folder.")
        is_on_another_drive = whole.anchor != self.out.resolve().anchor
        if is_on_another_drive:
            return whole.as_posix()
        return Path(os.path.relpath(whole, self.out.resolve())).as_posix()

    def set(self, kind: str, value: str) -> None:
        """Replace the one line of this kind."""
        if self.values(kind) != [value]:
            self.entries = [entry for entry in self.entries if entry.kind != kind]
            self.entries.append(Entry(kind, value))

    def add(self, kind: str, paths: Sequence[Path]) -> None:
        listed = set(self.values(kind))
        values = dict.fromkeys(self.value_for(path) for path in paths)
        self.entries += [Entry(kind, value) for value in values if value not in listed]

    def remove(self, kind: str, value: str) -> None:
        self.entries = [entry for entry in self.entries if entry != (kind, value)]


def sheets_of_an_older_folder(out: Path) -> list[str]:
    """Return the sheets that a version before 0.5.0 followed. 0.3.0 kept only their names."""
    ledger = read_ledger(out)
    sheets = [first.sheet for first in ledger.followed.values() if first.sheet]
    sheets += ledger.adjusted_by
    return [sheet for sheet in dict.fromkeys(sheets) if not is_a_sheet_to_type_in(out / sheet, out)]
