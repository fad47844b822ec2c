"""Describes what a command and its output folder were given, which counts until a person takes it away."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autograder.classroom.folder import KEPT
from autograder.classroom.given_list import OWN_LESSON, GivenList
from autograder.classroom.kept_sheets import copy_of, is_the_same_sheet, rescue_rows_saved_over
from autograder.classroom.ledger import read_ledger
from autograder.classroom.marks.markers import MARKS, kept_sheet_of, markers_in
from autograder.classroom.marks.rows import require_no_sheet_among
from autograder.classroom.marks.to_mark import is_a_sheet_to_type_in
from autograder.classroom.sheets import require_no_faults
from autograder.grading.upload.files import readable_name
from autograder.problems import Problem

INDIVIDUALLY = "graded individually"


@dataclass
class GradeOptions:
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

    text: str = ""  # of the list, which is saved once the run has begun
    uploads: list[Path] = field(default_factory=list)  # those that are still there
    listed: list[str] = field(default_factory=list)  # all the uploads, as the list has them
    unlisted: list[str] = field(default_factory=list)  # those whose lines were deleted since the last run
    left_out: list[str] = field(default_factory=list)
    sheets: list[Path] = field(default_factory=list)  # the folder's copy stands for one that has gone
    saves: list[Path] = field(default_factory=list)  # from the marking page, to take into the markers' sheets
    canvas: Path | None = None
    assignment: str | None = None
    individually: bool = False
    moodle: Path | None = None
    to_keep: list[tuple[Path, Path]] = field(default_factory=list)  # each sheet and gradebook, with its copy
    notes: list[str] = field(default_factory=list)


def course_given_to(out: Path) -> Path | None:
    """Return the settings or the zip that a folder was given, or else the working folder's settings."""
    listed = GivenList(out)
    courses = listed.values("course")
    if not courses:
        local = Path("otter_config.json")
        return local if local.exists() else None
    if courses[0] == OWN_LESSON:
        return None
    path = listed.path_of(courses[0])
    if not path.exists():
        raise Problem(f"{path} is missing, which {listed.file} has as the course. Give it with -a or --config.")
    return path


def given_so_far(options: GradeOptions) -> Given:
    """Add what the command gives to what the folder was given. Raise Problem for what is missing and has no copy."""
    require_no_sheet_among(options.paths, options.adjust)
    listed = GivenList(options.out)
    copied = read_ledger(options.out).listed
    given = Given(unlisted=sorted(set(copied) - set(map(readable_name, listed.values("uploads")))))

    rescue_sheets_saved_over(listed, given)
    add_options(listed, options)
    markers_sheets = add_sheets(listed, options, given)
    if not listed.values("uploads"):
        raise Problem(f"{options.out} has no list of uploads yet. Give the files, folders or downloads to grade.")

    missing = []
    for value in listed.values("uploads"):
        if listed.path_of(value).exists():
            given.uploads.append(listed.path_of(value))
        elif readable_name(value) not in copied:
            missing.append(listed.path_of(value))
    given.sheets = [file_to_read(listed, value, given) for value in listed.values("sheet")]
    given.canvas = next((file_to_read(listed, value, given) for value in listed.values("canvas")), None)
    given.moodle = next((file_to_read(listed, value, given) for value in listed.values("moodle")), None)
    for path in [*given.sheets, given.canvas, given.moodle]:
        if path and not path.exists() and listed.value_for(path) not in markers_sheets:
            missing.append(path)
    require_none_missing(missing, listed)

    given.text = listed.text
    given.listed = listed.values("uploads")
    given.left_out = listed.values("leave out")
    given.assignment = next(iter(listed.values("assignment")), None)
    given.individually = INDIVIDUALLY in listed.values("groups")
    return given


def rescue_sheets_saved_over(listed: GivenList, given: Given) -> None:
    for value in listed.values("sheet"):
        path, copy = listed.path_of(value), copy_of(value, listed.out)
        if path.exists() and copy.exists() and (rescued := rescue_rows_saved_over(path, copy)):
            listed.add("sheet", [rescued])
            given.notes.append(
                f"{path} holds none of the rows that it held, so those count on from {rescued}. "
                f"If they should not, delete its line in {listed.file}."
            )


def add_sheets(listed: GivenList, options: GradeOptions, given: Given) -> list[str]:
    """List the command's sheets. Return the lines of the markers' sheets, which this run will write."""
    markers_sheets = []
    for path in dict.fromkeys(options.adjust):
        if is_a_sheet_to_type_in(path, options.out):
            continue  # it counts without being given
        if markers := markers_in(path):
            given.saves.append(path)
            markers_sheets += [kept_sheet_of(marker, options.out) for marker in markers]
        else:
            unlist_if_it_moved_to(path, listed)
            listed.add("sheet", [path])
    listed.add("sheet", markers_sheets)
    return [listed.value_for(path) for path in markers_sheets]


def unlist_if_it_moved_to(path: Path, listed: GivenList) -> None:
    if listed.value_for(path) in listed.values("sheet"):
        return
    for value in listed.values("sheet"):
        copy = copy_of(value, listed.out)
        if listed.path_of(value).exists():
            continue
        is_known_by_name_alone = not listed.file.exists() and Path(value).name == path.name  # before 0.5.0
        if is_known_by_name_alone or (copy.exists() and is_the_same_sheet(path, copy)):
            listed.remove("sheet", value)


def file_to_read(listed: GivenList, value: str, given: Given) -> Path:
    """Return a listed sheet or gradebook, or the folder's copy if it has gone."""
    path, copy = listed.path_of(value), copy_of(value, listed.out)
    if value.startswith((f"{MARKS}/", f"{KEPT}/")):  # which are the folder's own already
        return path
    if path.exists():
        given.to_keep.append((path, copy))
    elif copy.exists():
        given.notes.append(f"{path} has gone, so its copy counts: {copy}")
        return copy
    return path


def require_none_missing(missing: list[Path], listed: GivenList) -> None:
    if listed.file.exists():
        advice = f"The folder has no copy. Put each back, or delete its line in {listed.file}."
    else:
        advice = "An earlier run followed each. Give it with --adjust. To drop its rows, give it without them."
    require_no_faults([f"{path} is missing." for path in missing], advice)


def add_options(listed: GivenList, options: GradeOptions) -> None:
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
