"""The list of what an output folder was given, which counts until a person takes it away."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autograder.classroom.folder import read_ledger
from autograder.classroom.marks.markers import kept_sheet_of, markers_in
from autograder.classroom.marks.reading import require_no_sheet_among
from autograder.classroom.marks.to_mark import is_a_sheet_to_type_in
from autograder.classroom.sheets import require_no_faults
from autograder.problems import Problem

LIST = "given.txt"
HEADING = """# What this folder was given. Every line counts until you delete it. Paths start from this folder.
# To keep one upload from counting, add a line such as: leave out: NAME"""
PATH_KINDS = ("course", "uploads", "sheet", "canvas", "moodle")
TEXT_KINDS = ("assignment", "groups", "leave out")
OWN_LESSON = "gdlab's own lesson"
INDIVIDUALLY = "graded individually"


@dataclass
class Options:
    """What one command says."""

    paths: Sequence[Path]
    out: Path
    jobs: int | None = None
    allow_unconfined: bool = False
    canvas: Path | None = None
    assignment: str | None = None
    moodle: Path | None = None
    overwrite: bool = False
    adjust: Sequence[Path] = ()
    individually: bool = False  # Canvas grades each member of a group by themselves
    course: Path | None = None  # the settings or the autograder.zip, unless it is gdlab's own lesson
    image: str | None = None  # to grade in a container
    is_in_container: bool = False
    command: str = "gdlab grade"  # that brings the folder up to date


@dataclass
class Given:
    """All that counts in a run: what the list holds, with what the command adds."""

    text: str  # of the list, which is saved once the run has begun
    uploads: list[Path]
    sheets: list[Path]  # a marker's is kept in the folder, and is not there yet if this is their first
    saves: list[Path] = field(default_factory=list)  # from the marking page, to take into the markers' sheets
    canvas: Path | None = None
    assignment: str | None = None
    individually: bool = False
    moodle: Path | None = None
    left_out: list[str] = field(default_factory=list)


class GivenList:
    """The lines of the file. Each is a kind and its value, or a comment and nothing."""

    def __init__(self, out: Path) -> None:
        self.out, self.file = out, out / LIST
        text = os.fsdecode(self.file.read_bytes().removeprefix(b"\xef\xbb\xbf")) if self.file.exists() else HEADING
        self.lines = [self.read(line.strip(), number) for number, line in enumerate(text.rstrip().split("\n"), 1)]
        if not self.file.exists():
            self.lines += [("sheet", sheet) for sheet in sheets_of_an_older_folder(out)]

    def read(self, line: str, number: int) -> tuple[str, str]:
        if not line or line.startswith("#"):
            return line, ""
        kind, _, value = line.partition(":")
        kind, value = kind.strip().lower(), value.strip()
        if kind not in PATH_KINDS + TEXT_KINDS or not value:
            kinds = ", ".join(PATH_KINDS + TEXT_KINDS)
            raise Problem(f"{self.file}, line {number}: write it like `sheet: ../late.csv`. The kinds are {kinds}.")
        return kind, value

    @property
    def text(self) -> str:
        return "".join(f"{kind}: {value}\n" if value else f"{kind}\n" for kind, value in self.lines)

    def values(self, kind: str) -> list[str]:
        return [value for each, value in self.lines if each == kind]

    def paths(self, kind: str) -> list[Path]:
        return [self.path_of(value) for value in self.values(kind) if value != OWN_LESSON]

    def path_of(self, value: str) -> Path:
        """Return the path as a person would type it in the working folder."""
        path = Path(os.path.normpath(self.out.resolve() / value.replace("\\", "/")))
        return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path

    def value_for(self, path: Path) -> str:
        whole = path.resolve() if path.is_dir() else path.parent.resolve() / path.name  # a link keeps its own name
        if "\n" in str(whole) or "\r" in str(whole):
            raise Problem(f"{str(path)!r} has a line break in its name. Rename it, or pass its folder.")
        if whole.anchor != self.out.resolve().anchor:  # another drive
            return whole.as_posix()
        return Path(os.path.relpath(whole, self.out.resolve())).as_posix()

    def set(self, kind: str, value: str) -> None:
        """Replace the one line of this kind."""
        if self.values(kind) != [value]:
            self.lines = [line for line in self.lines if line[0] != kind] + [(kind, value)]

    def add(self, kind: str, paths: Sequence[Path]) -> None:
        """Add paths. One takes the place of any of its name that is missing, as a file that has moved is."""
        listed = set(self.values(kind))
        new = [value for value in dict.fromkeys(map(self.value_for, paths)) if value not in listed]
        names = {Path(value).name for value in new}
        moved = {(kind, value) for value in listed if Path(value).name in names and not self.path_of(value).exists()}
        self.lines = [line for line in self.lines if line not in moved] + [(kind, value) for value in new]

    def require_all_there(self, but: Sequence[Path]) -> None:
        to_come = set(map(self.value_for, but))
        missing = [
            f"{self.path_of(value)} is missing."
            for kind, value in self.lines
            if kind in PATH_KINDS and value != OWN_LESSON and value not in to_come and not self.path_of(value).exists()
        ]
        advice = f"Put each back, give it again from its new place, or delete its line in {self.file}."
        if missing and not self.file.exists():
            advice = "An earlier run followed each. Give it with --adjust. To drop its rows, give it without them."
        require_no_faults([*missing, advice] if missing else [])


def sheets_of_an_older_folder(out: Path) -> list[str]:
    """Return the sheets that a version before 0.5.0 followed. 0.3.0 kept only their names."""
    ledger = read_ledger(out)
    sheets = dict.fromkeys([*(entry.sheet for entry in ledger.followed.values() if entry.sheet), *ledger.adjusted_by])
    return [sheet for sheet in sheets if not is_a_sheet_to_type_in(out / sheet, out)]


def course_given_to(out: Path) -> Path | None:
    """Return the settings or the zip that a folder was given, or else the working folder's settings."""
    listed, local = GivenList(out), Path("otter_config.json")
    if not listed.values("course"):
        return local if local.exists() else None
    path = next(iter(listed.paths("course")), None)
    if path and not path.exists():
        raise Problem(f"{path} is missing, which {listed.file} has as the course. Give it with -a or --config.")
    return path


def given_so_far(options: Options) -> Given:
    """Add what the command gives to what the folder was given. Raises Problem if any of it is missing."""
    require_no_sheet_among(options.paths, options.adjust)
    listed = GivenList(options.out)
    listed.set("course", listed.value_for(options.course) if options.course else OWN_LESSON)
    listed.add("uploads", options.paths)
    for kind, path in (("canvas", options.canvas), ("moodle", options.moodle)):
        if path:
            listed.set(kind, listed.value_for(path))
    if options.assignment:
        listed.set("assignment", options.assignment)
    if options.individually:
        listed.set("groups", INDIVIDUALLY)
    markers = {path: markers_in(path) for path in options.adjust if not is_a_sheet_to_type_in(path, options.out)}
    kept = [kept_sheet_of(marker, options.out) for names in markers.values() for marker in names]
    listed.add("sheet", [path for path in markers if not markers[path]] + kept)
    listed.require_all_there(but=kept)
    if not listed.values("uploads"):
        raise Problem(f"{options.out} has no list of uploads yet. Give the files, folders or downloads to grade.")
    return Given(
        listed.text,
        uploads=listed.paths("uploads"),
        sheets=listed.paths("sheet"),
        saves=[path for path in markers if markers[path]],
        canvas=next(iter(listed.paths("canvas")), None),
        assignment=next(iter(listed.values("assignment")), None),
        individually=INDIVIDUALLY in listed.values("groups"),
        moodle=next(iter(listed.paths("moodle")), None),
        left_out=listed.values("leave out"),
    )
