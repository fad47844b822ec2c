"""Grades labelled answers, to measure how often the grader is right."""

import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.course import Course
from autograder.course.markdown import code_blocks
from autograder.grading.report import QuestionResult
from autograder.grading.sandbox.client import Sandbox
from autograder.grading.scoring import grade_versions
from autograder.grading.upload.notebooks import Notebook
from autograder.problems import Problem
from gdkit.feedback.record import as_text

HEADER = re.compile(r"# %% (right|wrong): *(.*?)(?: *-> *(\w+))? *")


@dataclass
class Answer:
    question: str
    is_right: bool
    name: str
    label: str | None  # the hint that it should get, where one is stated
    source: str

    def __str__(self) -> str:
        return f"{self.question}: {self.name}"


def read_answers(paths: Sequence[Path], course: Course) -> Iterator[Answer]:
    """From files named after their question, or else from the .txt file beside each question's own."""
    if not paths:
        for name, question in course.from_files.items():
            if (file := Path(question.file.sources.folder or "", question.file.path).with_suffix(".txt")).exists():
                yield from answers_in(file, name)
    for path in paths:
        for file in sorted([*path.glob("*.txt"), *path.glob("*.py")]) if path.is_dir() else [path]:
            if file.stem not in course.from_files:
                names = ", ".join(course.from_files)
                raise Problem(f"{file} should be named after a question that the settings ask: {names}.")
            yield from answers_in(file, file.stem)


def answers_in(file: Path, question: str) -> Iterator[Answer]:
    _, *parts = re.split(r"(?m)^(# ?%%.*)$", file.read_text(encoding="utf-8-sig", errors="replace"))
    for line, source in zip(parts[::2] or [""], parts[1::2] or [""]):
        if not (header := HEADER.fullmatch(line)):
            raise Problem(f"{file}: start each answer with `# %% right: NAME` or `# %% wrong: NAME`, not `{line}`.")
        yield Answer(question, header[1] == "right", header[2], header[3], source.strip("\n"))


def grade_answer(answer: Answer, course: Course, sandbox: Sandbox) -> QuestionResult:
    """It follows the code that the outline and its question's text give."""
    blocks = [*course.outline.code, *code_blocks(course.from_files[answer.question].text)]
    given = [(f"given cell {number}", code) for number, code in enumerate(blocks, 1)]
    notebook = Notebook(str(answer), [*given, ("cell 1", answer.source)], python=sys.version_info[:2])
    return grade_versions([notebook], [answer.question], course, sandbox).questions[0]


@dataclass
class Graded:
    answer: Answer
    result: QuestionResult

    @property
    def is_graded_rightly(self) -> bool:
        return self.result.final.passed == self.answer.is_right

    @property
    def is_named(self) -> bool:
        labels = [self.result.label, *(failure.label for failure in self.result.final.failures)]
        return any(labels) and self.answer.label in (None, *labels)

    @property
    def is_misnamed(self) -> bool:
        return bool(self.answer.label) and not self.is_named


def summary(graded: list[Graded]) -> str:
    lines = []
    for each in graded:
        if not each.is_graded_rightly:
            lines += [f"{'REJECTED' if each.answer.is_right else 'MISSED'} {each.answer}", as_text(each.result.final)]
        elif each.is_misnamed:
            lines.append(f"MISNAMED {each.answer} got {each.result.label or 'no hint'}, not {each.answer.label}")
        elif not each.answer.is_right and not each.is_named:
            lines.append(f"no hint  {each.answer}")
    right = [each for each in graded if each.answer.is_right]
    wrong = [each for each in graded if not each.answer.is_right]
    for title, outcomes in (
        ("right accepted", [each.is_graded_rightly for each in right]),
        ("wrong caught", [each.is_graded_rightly for each in wrong]),
        ("line found", [bool(each.result.final.lines) for each in wrong]),
        ("given a hint", [each.is_named for each in wrong]),
    ):
        share = f" ({sum(outcomes) / len(outcomes):.1%})" if outcomes else ""
        lines.append(f"{title:15} {sum(outcomes)} of {len(outcomes)}{share}")
    return "\n".join(lines)
