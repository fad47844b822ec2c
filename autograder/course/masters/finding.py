"""Finds the master notebook that the settings name, and the question files that it places."""

import re
from pathlib import Path, PurePosixPath

from autograder.course.masters import Master
from autograder.course.outline import OUR_NAMES
from autograder.course.sources import SourceFile, Sources
from autograder.course.storing import CourseData
from autograder.problems import Problem


def master_of(data: CourseData, sources: Sources) -> Master | None:
    """Return the settings' `lesson` if that is a notebook, or Markdown that holds Otter's blocks."""
    path = data.settings.lesson
    if not path:
        return None
    file = sources.file(path)
    if not path.lower().endswith(".ipynb") and not re.search(r"(?m)^# BEGIN QUESTION", file.text):
        return None
    if len(PurePosixPath(path).parts) > 1:
        raise Problem(f"{path} should lie in the settings' own folder, from which the paths of its files start.")
    return data.remembered(lambda: read(file), path, file.text)


def read(file: SourceFile) -> Master:
    from autograder.course.masters.reading import read_master  # Otter is slow to import

    return read_master(file)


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
