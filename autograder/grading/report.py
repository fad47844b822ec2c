"""Describes the result of grading one submission, which every route renders."""

from dataclasses import replace
from platform import python_version
from typing import Literal

from msgspec import Struct

from gdkit.feedback.record import HIDDEN_REMAIN, Failure, Feedback, Line, as_points
from gdkit.judging.verdicts import Verdict

DECIMALS = 5  # of a score


class Remark(Struct, frozen=True):
    """A marker's comment or note, as the student reads it."""

    text: str
    off: float = 0

    def __str__(self) -> str:
        return f"{self.text} (−{as_points(self.off)})".strip() if self.off else self.text


class Adjustment(Struct, omit_defaults=True):
    score: float
    reason: str  # of a regrade
    is_relative: bool = False  # they only added or took away points, so later marks still count
    is_for_everyone: bool = False
    marked: float | None = None  # what a written answer's marker gave, before any regrade
    remarks: list[Remark] = []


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
    caused_by: list[str] = []  # the earlier questions whose mistakes made it fail, or may have

    @property
    def score(self) -> float:
        """This is the score that counts: a person's if there is one, and else the grader's."""
        if self.adjustment:
            return self.adjustment.score
        return round(self.automatic, DECIMALS)

    @property
    def has_full_marks(self) -> bool:
        return self.score >= round(self.possible, DECIMALS)

    @property
    def is_settled(self) -> bool:
        """A person has looked at this answer, or has made that needless."""
        if self.adjustment is None:
            return False
        return self.has_full_marks or not self.adjustment.is_for_everyone

    @property
    def as_marked(self) -> str:
        """This is the Markdown of a written answer, as its marker sees it."""
        return self.illustrated or self.text

    @property
    def is_unmarked(self) -> bool:
        """It is a written answer that still waits for a person."""
        return self.is_written and not self.adjustment

    def as_returned(self, show_hidden: bool) -> Feedback:
        """Return the feedback that the student reads beside the final score."""
        if show_hidden:
            return self.final
        if not self.public.ran:
            return self.public
        if self.final.lead:  # so what the public pass said is out of date
            return self.without_the_hidden_checks()
        notes = [note for note in self.public.notes if note != HIDDEN_REMAIN]
        if any(check.hidden and not check.passed for check in self.checks):
            share = "the" if self.public.passed else "some of the"
            notes.append(f"Hidden checks, which try more inputs, took {share} missing points.")
        if self.final.hint_without_values and not any(failure.hint for failure in self.public.failures):
            notes.append(f"Hint: {self.final.hint_without_values}")
        return replace(self.public, notes=notes, lines=self.final.lines or self.public.lines)

    def without_the_hidden_checks(self) -> Feedback:
        verdicts = [verdict for verdict in self.checks if not verdict.hidden]
        failed = [verdict.name for verdict in verdicts if not verdict.passed]
        failures = [replace(each, hint="", advice="") for each in self.public.failures if each.check in failed]
        has_lost_more = any(verdict.hidden and not verdict.passed for verdict in self.checks)
        notes = ["Hidden checks took some of the missing points."] if has_lost_more else []
        headline = f"{as_points(self.automatic)} of {as_points(self.possible)} points"
        return replace(self.final, headline=headline, verdicts=verdicts, failures=failures, notes=notes)

    @property
    def checks(self) -> list[Verdict]:
        return self.final.verdicts

    @property
    def failure(self) -> Failure:
        """This is the first failure, or an empty one if there is none."""
        return self.final.failures[0] if self.final.failures else Failure([])

    @property
    def label(self) -> str:
        """This is the short name of what went wrong, if that is known."""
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
        """This says which of several files counted. It depends on hidden checks, so it is no part of the preface."""
        if not self.versions:
            return ""
        return f"Of {' and '.join(self.versions)}, {self.graded_file} counted."

    @property
    def possible(self) -> float:
        return round(sum(question.possible for question in self.questions), DECIMALS)

    @property
    def automatic(self) -> float:
        """This is the total, before a person changed anything."""
        return self.total_of([question.automatic for question in self.questions])

    @property
    def score(self) -> float:
        if self.adjustment:
            return self.adjustment.score
        return self.total_of_questions

    @property
    def total_of_questions(self) -> float:
        """This is the total of the questions' scores, before a person changed the total itself."""
        scores = []
        for question in self.questions:
            # Not `question.score`, because only the sum is rounded.
            scores.append(question.adjustment.score if question.adjustment else question.automatic)
        return self.total_of(scores)

    def total_of(self, scores: list[float]) -> float:
        """Add up the scores. With a threshold, the total is all the points or none."""
        total = round(float(sum(scores)), DECIMALS)
        if self.threshold is None:
            return total
        needed = round(self.threshold * self.possible, DECIMALS)
        return self.possible if total >= needed else 0.0

    @property
    def is_scored(self) -> bool:
        """The grader itself gave it a score."""
        return self.status in ("graded", "refused")

    @property
    def has_score(self) -> bool:
        """The grader or a person gave it a score."""
        return self.is_scored or self.adjustment is not None

    @property
    def has_answers(self) -> bool:
        return any(question.answered for question in self.questions)

    @property
    def unmarked(self) -> list[str]:
        """These are the written questions that wait for a person. A total that was set by hand leaves none."""
        if self.adjustment and not self.adjustment.is_relative:
            return []
        return [question.name for question in self.questions if question.is_unmarked]

    @property
    def preface(self) -> str:
        lines = [self.message]
        if self.versions:
            files = " and ".join(self.versions)
            lines.append(
                f"{files} hold different answers. The one whose functions do best counts, "
                "and in a tie the one with the handout's name."
            )
        elif self.graded_file:
            lines.append(f"Graded {self.graded_file}.")
        lines += self.notes + self.not_run
        if self.threshold is not None:
            lines.append(f"This is pass or fail: {self.threshold:.0%} of the points earns all of them.")
        return "\n".join(filter(None, lines))


def fault_report(cause: str) -> Report:
    """Return the report for a submission on which the grader failed."""
    message = f"The grader failed, so there is no score yet. This is not your fault: tell your instructor. {cause}"
    return Report("fault", message=message)


def withheld(graded_file: str, question: str, feature: str) -> Report:
    """Return the report for a submission that needs a newer Python than the grader has."""
    message = (
        f"The score is withheld: {question} uses {feature}, which the grader's Python {python_version()} lacks. "
        "This is not the student's fault. Grade it with `gdlab grade --docker` or `otter grade`, which have "
        "Python 3.14, or install gdlab on a newer Python."
    )
    return Report("withheld", message=message, graded_file=graded_file)


def out_of_time(graded_file: str, seconds: float, slowest: list[str]) -> Report:
    """Return the report for a submission that used up its time."""
    message = (
        f"There is no score, because the notebook used up its {seconds:g} seconds. It is run up to twice in that time. "
        f"Take out or shorten what is slow, and hand it in again. The first run spent most on: {'; '.join(slowest)}."
    )
    return Report("withheld", message=message, graded_file=graded_file)
