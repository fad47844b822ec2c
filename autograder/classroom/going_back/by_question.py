"""Describes how a class did on one question."""

from collections import Counter
from dataclasses import dataclass, field

from autograder.classroom.going_back.tables import Row
from autograder.grading.report import QuestionResult

# So many answers that agree with each other, and not with the reference, put the question in doubt.
FEWEST_IN_AGREEMENT = 3
LEAST_SHARE_IN_AGREEMENT = 0.25


@dataclass
class SharedMistake:
    """These are answers that went wrong in the same way, with the clearest of them as an example."""

    row: Row  # of the example
    example: QuestionResult
    students: int = 0
    points: float = 0  # that they lost in all

    def add(self, row: Row, answer: QuestionResult) -> None:
        self.students += 1
        self.points += answer.possible - answer.score
        if clearest_first(row, answer) < clearest_first(self.row, self.example):
            self.row = row
            self.example = answer


def clearest_first(row: Row, answer: QuestionResult) -> tuple[bool, int, str]:
    """Return a key that puts first a short answer whose faulty line is known.

    The file breaks ties, so that the choice is the same whichever is graded first.
    """
    return not answer.final.lines, len(answer.code), row.file


def commonest_first(mistake: SharedMistake) -> tuple[int, float, str]:
    return -mistake.students, -round(mistake.points, 5), mistake.example.label


@dataclass
class QuestionSummary:
    """This holds the points that a class lost on one question, and its mistakes."""

    name: str
    title: str
    possible: float
    lost: float = 0
    counts: Counter[str] = field(default_factory=Counter)  # right, wrong, blank and unmarked
    ran: int = 0
    passes: Counter[tuple[str, bool]] = field(default_factory=Counter)  # by a check's title, and whether it is hidden
    by_label: dict[str, SharedMistake] = field(default_factory=dict)
    by_results: dict[str, list[Row]] = field(default_factory=dict)

    def add(self, row: Row, answer: QuestionResult) -> None:
        """Count one submission's answer."""
        state = state_of(answer)
        self.counts[state] += 1
        if state == "unmarked":
            return
        self.lost += max(0, self.possible - answer.score)
        if not answer.final.ran:
            return

        self.ran += 1
        for check in answer.checks:
            self.passes[check.title, check.hidden] += int(check.passed)
        if state == "right" or answer.final.passed:  # a person may have taken points from an answer with no mistake
            return

        mistake = self.by_label.setdefault(answer.label, SharedMistake(row, answer))
        mistake.add(row, answer)
        if answer.wrong_results:
            self.by_results.setdefault(answer.wrong_results, []).append(row)

    @property
    def mistakes(self) -> list[SharedMistake]:
        """These are the class's mistakes, the commonest first."""
        return sorted(self.by_label.values(), key=commonest_first)

    @property
    def in_agreement(self) -> list[Row]:
        """This is the largest group with the same wrong results, if it is large."""
        groups = [sorted(rows, key=lambda row: row.file) for rows in self.by_results.values()]
        largest = max(groups, key=lambda rows: (len(rows), rows[0].file), default=[])
        fewest = max(FEWEST_IN_AGREEMENT, LEAST_SHARE_IN_AGREEMENT * self.ran)
        return largest if len(largest) >= fewest else []

    @property
    def doubt(self) -> str:
        """This is the warning for a question on which many wrong answers agree."""
        count = len(self.in_agreement)
        return (
            f"Check {self.title}: {count} of {self.ran} answers agree with each other and not with the reference, "
            f"and {self.counts['right']} agree with the reference."
        )


def state_of(answer: QuestionResult) -> str:
    """Return "right", "wrong", "blank" or "unmarked"."""
    if answer.is_unmarked:
        return "unmarked"
    is_scored_by_hand = answer.is_written or answer.adjustment
    is_right = answer.has_full_marks if is_scored_by_hand else answer.final.passed
    if is_right:
        return "right"
    if answer.answered:
        return "wrong"
    return "blank"
