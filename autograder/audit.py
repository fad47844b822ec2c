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

DIVIDER = re.compile(r"(?m)^(# ?%%.*)$")  # any line that was meant as a header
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
    """Yield the answers in files that are named after their question. With no paths, yield the course's own."""
    if not paths:
        yield from answers_beside_the_questions(course)
    for path in paths:
        for file in answer_files_at(path):
            if file.stem not in course.from_files:
                names = ", ".join(course.from_files)
                raise Problem(f"{file} should be named after a question that the settings ask: {names}.")
            yield from answers_in(file, file.stem)


def answers_beside_the_questions(course: Course) -> Iterator[Answer]:
    """Yield the answers in the .txt file beside each question's own."""
    for name, question in course.from_files.items():
        folder = question.file.sources.folder or ""
        file = Path(folder, question.file.path).with_suffix(".txt")
        if file.exists():
            yield from answers_in(file, name)


def answer_files_at(path: Path) -> list[Path]:
    """Return a folder's .txt and .py files, or else the file itself."""
    if path.is_dir():
        return sorted([*path.glob("*.txt"), *path.glob("*.py")])
    return [path]


def answers_in(file: Path, question: str) -> Iterator[Answer]:
    """Yield the answers in one file, where each stands under a header."""
    text = file.read_text(encoding="utf-8-sig", errors="replace")
    _, *parts = DIVIDER.split(text)
    if not parts:
        raise bad_header(file, "")
    for line, source in zip(parts[::2], parts[1::2]):
        header = HEADER.fullmatch(line)
        if not header:
            raise bad_header(file, line)
        verdict, name, label = header.groups()
        yield Answer(question, verdict == "right", name, label, source.strip("\n"))


def bad_header(file: Path, line: str) -> Problem:
    return Problem(f"{file}: start each answer with `# %% right: NAME` or `# %% wrong: NAME`, not `{line}`.")


def grade_answer(answer: Answer, course: Course, sandbox: Sandbox) -> QuestionResult:
    """Grade an answer as a notebook, in which it follows the code that the outline and its question's text give."""
    question = course.from_files[answer.question]
    given_code = [*course.outline.code, *code_blocks(question.text)]
    cells = [(f"given cell {number}", code) for number, code in enumerate(given_code, 1)]
    cells.append(("cell 1", answer.source))
    notebook = Notebook(str(answer), cells, python=sys.version_info[:2])
    report = grade_versions([notebook], [answer.question], course, sandbox)
    return report.questions[0]


@dataclass
class Graded:
    answer: Answer
    result: QuestionResult

    @property
    def is_graded_rightly(self) -> bool:
        return self.result.final.passed == self.answer.is_right

    @property
    def has_its_hint(self) -> bool:
        """It got a hint, and the very one that it should get if that is stated."""
        labels = [self.result.label, *(failure.label for failure in self.result.final.failures)]
        if not any(labels):
            return False
        return self.answer.label is None or self.answer.label in labels

    @property
    def is_misnamed(self) -> bool:
        """It should have got a stated hint, and did not."""
        return bool(self.answer.label) and not self.has_its_hint

    @property
    def is_as_labelled(self) -> bool:
        """The grader agrees with all that the answer's header says."""
        return self.is_graded_rightly and not self.is_misnamed


def summary(graded: list[Graded]) -> str:
    """List the answers on which the grader fell short, and then the rates of its success."""
    lines = []
    for each in graded:
        lines += shortfall(each)
    right = [each for each in graded if each.answer.is_right]
    wrong = [each for each in graded if not each.answer.is_right]
    lines.append(rate("right accepted", [each.is_graded_rightly for each in right]))
    lines.append(rate("wrong caught", [each.is_graded_rightly for each in wrong]))
    lines.append(rate("line found", [bool(each.result.final.lines) for each in wrong]))
    lines.append(rate("given a hint", [each.has_its_hint for each in wrong]))
    return "\n".join(lines)


def shortfall(graded: Graded) -> list[str]:
    """Return the lines that say how the grader fell short on this answer, if it did."""
    answer = graded.answer
    if not graded.is_graded_rightly:
        verdict = "REJECTED" if answer.is_right else "MISSED"
        return [f"{verdict} {answer}", as_text(graded.result.final)]
    if graded.is_misnamed:
        return [f"MISNAMED {answer} got {graded.result.label or 'no hint'}, not {answer.label}"]
    if not answer.is_right and not graded.has_its_hint:
        return [f"no hint  {answer}"]
    return []


def rate(title: str, successes: list[bool]) -> str:
    """Return a line such as `wrong caught    3 of 4 (75.0%)`."""
    line = f"{title:15} {sum(successes)} of {len(successes)}"
    if successes:
        line += f" ({sum(successes) / len(successes):.1%})"
    return line
