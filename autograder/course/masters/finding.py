"""Finds the master notebook that the settings name, and the question files that it places."""

import re
import shlex
from pathlib import Path, PurePosixPath

from autograder.course.masters import Config, Master
from autograder.course.masters.configuring import config_from
from autograder.course.outline import OUR_NAMES
from autograder.course.sources import SourceFile, SourceFolder
from autograder.course.storing import CourseData
from autograder.problems import Problem

MASTERS_SUFFIXES = (".ipynb", ".md")
QUESTION_IN_A_FILE = re.compile(rb'(?im)(^|"|\\n)#? *BEGIN QUESTION')  # at the start of a line, in JSON too


def master_of(data: CourseData, sources: SourceFolder) -> Master | None:
    """Return the settings' `lesson` if that is a notebook, or Markdown that holds Otter's blocks."""
    path = data.settings.lesson
    if not path:
        return None
    file = sources.file(path)
    if not path.lower().endswith(".ipynb") and not re.search(r"(?im)^#\s*BEGIN QUESTION|^```otter", file.text):
        return None
    if len(PurePosixPath(path).parts) > 1:
        raise Problem(f"{path} should lie in the settings' own folder, from which the paths of its files start.")
    config = config_from(data.remembered(lambda: config_cells(file), "config", file.text), sources)
    if data.has_an_old_handout and config.students_seed and config.students_seed[1] is None:
        config.students_seed = None
    scores_manual_tests = not data.has_an_old_handout
    return data.remembered(
        lambda: read(file, config, scores_manual_tests), path, file.text, config, scores_manual_tests
    )


def require_no_master_in(folder: Path) -> None:
    """Whoever works beside a master, and names no course, is unlikely to mean gdlab's own lesson."""
    files = sorted(path for path in folder.iterdir() if path.suffix.lower() in MASTERS_SUFFIXES and path.is_file())
    if names := [shlex.quote(path.name) for path in files if QUESTION_IN_A_FILE.search(path.read_bytes())]:
        raise Problem(
            f"This folder holds a master: {', '.join(names)}. Name it, as in `gdlab build {names[0]}` or "
            f"`gdlab audit --config {names[0]}`. For gdlab's own lesson, give settings with --config."
        )


def config_cells(file: SourceFile) -> dict[int, str]:
    from autograder.course.masters.opening import config_cells_in  # Otter is slow to import

    return config_cells_in(file)


def read(file: SourceFile, config: Config, scores_manual_tests: bool) -> Master:
    from autograder.course.masters.reading import read_master

    return read_master(file, config, scores_manual_tests)


def with_placed_questions(listed: list[str], master: Master) -> list[str]:
    """Return the settings' `questions`, and an entry like theirs for each other file that the master places."""
    names = {Path(entry).stem for entry in listed}
    entries = list(listed)
    for block in master.blocks:
        entry = block.question_file
        if not entry or block.name in names:
            continue
        is_whole = entry in OUR_NAMES or Path(entry).suffix
        entries.append(entry if is_whole else f"{entry}.py")
    return entries
