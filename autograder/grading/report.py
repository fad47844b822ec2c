"""The result of grading one submission, which every route renders."""

from dataclasses import replace
from platform import python_version
from typing import Literal

from msgspec import Struct

from gdkit.feedback.record import HIDDEN_REMAIN, Failure, Feedback, Line
from gdkit.judging.verdicts import Verdict


class Adjustment(Struct, omit_defaults=True):
    """A score that a person gave."""

    score: float
    reason: str
    is_relative: bool = False  # they only added or took away points, so later marks still count
    is_for_everyone: bool = False


class QuestionResult(Struct):
    name: str
    possible: float
    public: Feedback  # depends on no hidden input
    final: Feedback
    automatic: float = 0
    answered: bool = False
    accident: str = ""  # why it could not be run
    code: list[Line] = []
    is_written: bool = False
    text: str = ""  # of a written answer
    adjustment: Adjustment | None = None
    limits: list[str] = []  # what the grader lacked, which may have cost points here
    pictures: dict[str, bytes] = {}  # in a written answer, by name
    wrong_results: str = ""  # a digest, equal for answers that fail with the same results
    illustrated: str = ""  # the written answer with its figures and photos, if that differs from its text

    @property
    def score(self) -> float:
        return self.adjustment.score if self.adjustment else round(self.automatic, 5)

    @property
    def has_full_marks(self) -> bool:
        return self.score >= round(self.possible, 5)

    @property
    def is_settled(self) -> bool:
        """A person has looked at this answer, or has made that needless."""
        return self.adjustment is not None and (self.has_full_marks or not self.adjustment.is_for_everyone)

    @property
    def as_marked(self) -> str:
        """This is the Markdown of a written answer, as its marker sees it."""
        return self.illustrated or self.text

    @property
    def is_unmarked(self) -> bool:
        return self.is_written and not self.adjustment

    def as_returned(self, show_hidden: bool) -> Feedback:
        """What the student reads beside the final score."""
        if show_hidden or not self.public.ran:
            return self.final if show_hidden else self.public
        notes = [note for note in self.public.notes if note != HIDDEN_REMAIN]
        if any(check.hidden and not check.passed for check in self.checks):
            share = "the" if self.public.passed else "some of the"
            notes.append(f"Hidden checks, which try more inputs, took {share} missing points.")
        return replace(self.public, notes=notes)

    @property
    def checks(self) -> list[Verdict]:
        return self.final.verdicts

    @property
    def failure(self) -> Failure:
        return self.final.failures[0] if self.final.failures else Failure([])

    @property
    def label(self) -> str:
        return self.accident or self.failure.label


class Report(Struct):
    # "refused" is the student's to mend and scores 0. The last three have no automatic score.
    status: Literal["graded", "refused", "fault", "withheld", "by hand"]
    questions: list[QuestionResult] = []
    message: str = ""
    graded_file: str = ""
    notes: list[str] = []
    upload: str = ""  # which of a student's uploads counted
    is_from_another_course: bool = False
    threshold: float | None = None  # Otter's `score_threshold`
    adjustment: Adjustment | None = None  # of the total
    versions: list[str] = []  # files of one upload that differ, and were all graded
    not_run: list[str] = []  # notes on statements that were skipped, or that ended their cells

    @property
    def choice(self) -> str:
        """It depends on hidden checks, so it is no part of the preface."""
        return f"Of {' and '.join(self.versions)}, {self.graded_file} counted." if self.versions else ""

    @property
    def possible(self) -> float:
        return round(sum(question.possible for question in self.questions), 5)

    @property
    def automatic(self) -> float:
        return self.total_of([question.automatic for question in self.questions])

    @property
    def score(self) -> float:
        return self.adjustment.score if self.adjustment else self.of_questions

    @property
    def of_questions(self) -> float:
        """The total, before a person changed that."""
        return self.total_of([each.adjustment.score if each.adjustment else each.automatic for each in self.questions])

    def total_of(self, scores: list[float]) -> float:
        total = round(float(sum(scores)), 5)
        if self.threshold is None:
            return total
        return self.possible if total >= round(self.threshold * self.possible, 5) else 0.0

    @property
    def is_scored(self) -> bool:
        """By the grader itself."""
        return self.status in ("graded", "refused")

    @property
    def has_score(self) -> bool:
        return self.is_scored or self.adjustment is not None

    @property
    def has_answers(self) -> bool:
        return any(question.answered for question in self.questions)

    @property
    def unmarked(self) -> list[str]:
        if self.adjustment and not self.adjustment.is_relative:
            return []
        return [question.name for question in self.questions if question.is_unmarked]

    @property
    def preface(self) -> str:
        graded = self.graded_file and f"Graded {self.graded_file}."
        if self.versions:
            graded = f"{' and '.join(self.versions)} hold different answers. The one whose functions do best counts."
        lines = [self.message, graded, *self.notes, *self.not_run]
        if self.threshold is not None:
            lines.append(f"This is pass or fail: {self.threshold:.0%} of the points earns all of them.")
        return "\n".join(filter(None, lines))


def fault(cause: str) -> Report:
    message = f"The grader failed, so there is no score yet. This is not your fault: tell your instructor. {cause}"
    return Report("fault", message=message)


def withheld(graded_file: str, question: str, feature: str) -> Report:
    message = (
        f"The score is withheld: {question} uses {feature}, which the grader's Python {python_version()} lacks. "
        "This is not the student's fault. Grade it with `gdlab grade --docker` or `otter grade`, which have "
        "Python 3.14, or install gdlab on a newer Python."
    )
    return Report("withheld", message=message, graded_file=graded_file)


def out_of_time(graded_file: str, seconds: float, slowest: list[str]) -> Report:
    message = (
        f"There is no score, because the notebook used up its {seconds:g} seconds. It is run twice in that time. "
        f"Take out or shorten what is slow, and hand it in again. The first run spent most on: {'; '.join(slowest)}."
    )
    return Report("withheld", message=message, graded_file=graded_file)
