"""How a class did on one question."""

from collections import Counter
from dataclasses import dataclass, field

from autograder.classroom.going_back.tables import Row
from autograder.grading.report import QuestionResult

# So many answers that agree with each other, and not with the reference, put the question in doubt.
FEWEST_IN_AGREEMENT, LEAST_SHARE_IN_AGREEMENT = 3, 0.25


@dataclass
class Alike:
    """Answers that went wrong in the same way, with the clearest of them."""

    row: Row
    example: QuestionResult
    students: int = 0
    points: float = 0

    def add(self, row: Row, answer: QuestionResult) -> None:
        self.students += 1
        self.points += answer.possible - answer.score
        pairs = (self.row, self.example), (row, answer)  # the same choice, whichever is graded first
        self.row, self.example = min(pairs, key=lambda pair: (not pair[1].final.lines, len(pair[1].code), pair[0].file))


@dataclass
class QuestionSummary:
    name: str
    title: str
    possible: float
    lost: float = 0
    counts: Counter[str] = field(default_factory=Counter)  # right, wrong, blank and unmarked
    ran: int = 0
    passes: Counter[tuple[str, bool]] = field(default_factory=Counter)  # by a check's title, and whether it is hidden
    by_label: dict[str, Alike] = field(default_factory=dict)
    by_results: dict[str, list[Row]] = field(default_factory=dict)

    def add(self, row: Row, answer: QuestionResult) -> None:
        if answer.is_unmarked:
            self.counts["unmarked"] += 1
            return
        self.lost += max(0, self.possible - answer.score)
        is_right = answer.has_full_marks if answer.is_written or answer.adjustment else answer.final.passed
        self.counts["right" if is_right else "wrong" if answer.answered else "blank"] += 1
        if not answer.final.ran:
            return
        self.ran += 1
        for check in answer.checks:
            self.passes[check.title, check.hidden] += check.passed
        if is_right or answer.final.passed:  # a person may have taken points from an answer with no mistake
            return
        self.by_label.setdefault(answer.label, Alike(row, answer)).add(row, answer)
        if answer.wrong_results:
            self.by_results.setdefault(answer.wrong_results, []).append(row)

    @property
    def mistakes(self) -> list[Alike]:
        """The commonest first."""
        return sorted(
            self.by_label.values(), key=lambda each: (-each.students, -round(each.points, 5), each.example.label)
        )

    @property
    def in_agreement(self) -> list[Row]:
        """The largest group with the same wrong results, if it is large."""
        groups = [sorted(rows, key=lambda row: row.file) for rows in self.by_results.values()]
        largest = max(groups, key=lambda rows: (len(rows), rows[0].file), default=[])
        return largest if len(largest) >= max(FEWEST_IN_AGREEMENT, LEAST_SHARE_IN_AGREEMENT * self.ran) else []

    @property
    def doubt(self) -> str:
        count = len(self.in_agreement)
        return (
            f"Check {self.title}: {count} of {self.ran} answers agree with each other and not with the reference, "
            f"and {self.counts['right']} agree with the reference."
        )
