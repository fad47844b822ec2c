"""Describes what a command and its output folder were given, which counts until a person takes it away."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autograder.classroom.given_list import OWN_LESSON, GivenList
from autograder.classroom.marks.markers import kept_sheet_of, markers_in
from autograder.classroom.marks.rows import require_no_sheet_among
from autograder.classroom.marks.to_mark import is_a_sheet_to_type_in
from autograder.problems import Problem

INDIVIDUALLY = "graded individually"


@dataclass
class Options:
    """This holds what one command says."""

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
    """This holds all that counts in a run: what the list holds, with what the command adds."""

    text: str  # of the list, which is saved once the run has begun
    uploads: list[Path]
    sheets: list[Path]  # a marker's is kept in the folder, and is not there yet if this is their first
    saves: list[Path] = field(default_factory=list)  # from the marking page, to take into the markers' sheets
    canvas: Path | None = None
    assignment: str | None = None
    individually: bool = False
    moodle: Path | None = None
    left_out: list[str] = field(default_factory=list)


def course_given_to(out: Path) -> Path | None:
    """Return the settings or the zip that a folder was given, or else the working folder's settings."""
    listed = GivenList(out)
    if not listed.values("course"):
        local = Path("otter_config.json")
        return local if local.exists() else None
    path = listed.first_path("course")
    if path and not path.exists():
        raise Problem(f"{path} is missing, which {listed.file} has as the course. Give it with -a or --config.")
    return path


def given_so_far(options: Options) -> Given:
    """Add what the command gives to what the folder was given. Raise Problem if any of it is missing."""
    require_no_sheet_among(options.paths, options.adjust)
    listed = GivenList(options.out)
    add_options(listed, options)

    sheets = []
    saves = []
    markers_sheets = []
    for path in dict.fromkeys(options.adjust):
        if is_a_sheet_to_type_in(path, options.out):
            continue  # it counts without being given
        if markers := markers_in(path):
            saves.append(path)
            markers_sheets += [kept_sheet_of(marker, options.out) for marker in markers]
        else:
            sheets.append(path)
    listed.add("sheet", sheets + markers_sheets)

    listed.require_all_there(but=markers_sheets)
    if not listed.values("uploads"):
        raise Problem(f"{options.out} has no list of uploads yet. Give the files, folders or downloads to grade.")
    return Given(
        listed.text,
        uploads=listed.paths("uploads"),
        sheets=listed.paths("sheet"),
        saves=saves,
        canvas=listed.first_path("canvas"),
        assignment=listed.first_value("assignment"),
        individually=INDIVIDUALLY in listed.values("groups"),
        moodle=listed.first_path("moodle"),
        left_out=listed.values("leave out"),
    )


def add_options(listed: GivenList, options: Options) -> None:
    """Add to the list all that the command gives, apart from its sheets."""
    course = listed.value_for(options.course) if options.course else OWN_LESSON
    listed.set("course", course)
    listed.add("uploads", options.paths)
    if options.canvas:
        listed.set("canvas", listed.value_for(options.canvas))
    if options.moodle:
        listed.set("moodle", listed.value_for(options.moodle))
    if options.assignment:
        listed.set("assignment", options.assignment)
    if options.individually:
        listed.set("groups", INDIVIDUALLY)
