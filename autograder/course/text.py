"""Reads the master or the outline, and finds which question files are asked."""

from dataclasses import dataclass

from autograder.course.complaints import Complaints
from autograder.course.masters import Master
from autograder.course.masters.configuring import with_its_keys
from autograder.course.masters.finding import master_of, with_placed_questions
from autograder.course.outline import LESSON_DETAILS, OUR_NAMES, Outline, outline_for
from autograder.course.settings import Settings
from autograder.course.sources import SourceFile, SourceFolder
from autograder.course.storing import CourseData


@dataclass
class CourseText:
    settings: Settings  # with a master's own keys
    master: Master | None
    outline: Outline
    preamble: SourceFile | None
    entries: list[str]  # the question files, as the settings' `questions` would list them
    has_our_questions: bool


def read_text(data: CourseData, sources: SourceFolder) -> tuple[CourseText, Complaints]:
    settings = data.settings
    master = master_of(data, sources)
    complaints = Complaints(master)
    if master:
        settings, conflicts = with_its_keys(settings, master.config)
        complaints.faults += master.faults + conflicts
        complaints.notices += master.notices
        entries = with_placed_questions(settings.questions or [], master)
    else:
        entries = settings.questions or LESSON_DETAILS["questions"]
    has_our_questions = any(entry in OUR_NAMES for entry in entries)
    outline = outline_for(settings, sources, has_our_questions, master)
    preamble = sources.file(settings.preamble) if settings.preamble else None
    return CourseText(settings, master, outline, preamble, entries, has_our_questions), complaints
