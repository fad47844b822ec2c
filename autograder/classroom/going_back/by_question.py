"""Describes how a class did on one question."""

from collections import Counter
from dataclasses import dataclass, field

from autograder.classroom.going_back.tables import StudentRow
from autograder.grading.report import QuestionResult
from gdkit.passes.explaining import VAGUE_LABELS

# So many answers that agree with each other, and not with the reference, put the question in doubt.
FEWEST_IN_AGREEMENT = 3
LEAST_SHARE_IN_AGREEMENT = 0.25


@dataclass
class Consequences:
    """These are the later answers that failed because of some mistake."""

    kept: int = 0  # which passed with the right earlier answer, and so kept their points
    unknown: int = 0  # which were not tried so
    points: float = 0  # that those lost

    def add(self, answers: list[QuestionResult]) -> None:
        for answer in answers:
            if answer.final.passed:
                self.kept += 1
            else:
                self.unknown += 1
                self.points += max(0, answer.possible - answer.score)


@dataclass
class SharedMistake:
    """These are answers that were seen to go wrong in the same way, with the clearest of them as an example."""

    likeness: str  # what they have in common, as a title
    row: StudentRow  # of the example
    example: QuestionResult
    rows: list[StudentRow] = field(default_factory=list)
    points: float = 0  # that they lost in all
    consequences: Consequences = field(default_factory=Consequences)

    @property
    def title(self) -> str:
        """A lone answer is like no other, so it goes by what is known of it."""
        if len(self.rows) > 1 or self.example.failure.hint:
            return self.likeness
        return "One small change mends this answer." if self.example.final.lines else "No mistake was named."

    def add(self, row: StudentRow, answer: QuestionResult) -> None:
        self.rows.append(row)
        self.points += answer.possible - answer.score
        if clearest_first(row, answer) < clearest_first(self.row, self.example):
            self.row = row
            self.example = answer


def likeness_of(row: StudentRow, answer: QuestionResult) -> tuple[str, str]:
    """Return a title, and a key that is equal only for answers of which that title is true."""
    if answer.failure.hint and answer.label not in VAGUE_LABELS:
        return answer.failure.hint, answer.failure.hint
    if answer.wrong_results:
        return answer.failure.hint or "These answers give the same wrong results.", answer.wrong_results
    if answer.final.edit:
        return answer.failure.hint or "The same small change mends each of these answers.", answer.final.edit
    return answer.failure.hint, row.submission.stem


def clearest_first(row: StudentRow, answer: QuestionResult) -> tuple[bool, int, str]:
    """Return a key that puts first a short answer whose faulty line is known.

    The file breaks ties, so that the choice is the same whichever is graded first.
    """
    return not answer.final.lines, len(answer.code), row.file


def commonest_first(mistake: SharedMistake) -> tuple[int, float, str]:
    return -len(mistake.rows), -round(mistake.points, 5), mistake.row.file


@dataclass
class QuestionSummary:
    name: str
    title: str
    possible: float
    lost: float = 0
    counts: Counter[str] = field(default_factory=Counter)  # right, wrong, blank and unmarked
    ran: int = 0
    passes: Counter[tuple[str, bool]] = field(default_factory=Counter)  # by a check's title, and whether it is hidden
    by_likeness: dict[str, SharedMistake] = field(default_factory=dict)
    of_unrun: Consequences = field(default_factory=Consequences)  # of the answers that are blank or did not run
    following: int = 0  # answers that failed after an earlier one did, and are counted there
    comments: dict[str, list[StudentRow]] = field(default_factory=dict)  # that markers gave
    by_results: dict[str, list[StudentRow]] = field(default_factory=dict)

    def add(self, row: StudentRow, answer: QuestionResult, consequences: list[QuestionResult]) -> None:
        """Count one submission's answer, with the later ones that it made fail."""
        state = state_of(answer)
        self.counts[state] += 1
        if state == "unmarked":
            return
        self.lost += max(0, self.possible - answer.score)
        if answer.is_written and answer.adjustment:
            comments = [*map(str, answer.adjustment.remarks), answer.adjustment.reason]
            for comment in filter(None, comments):
                self.comments.setdefault(comment, []).append(row)
        if not answer.final.ran:
            self.of_unrun.add(consequences)
            return

        self.ran += 1
        for check in answer.checks:
            self.passes[check.title, check.hidden] += int(check.passed)
        if state == "right" or answer.final.passed:  # a person may have taken points from an answer with no mistake
            return
        if answer.caused_by:
            self.following += 1
            return

        likeness, key = likeness_of(row, answer)
        mistake = self.by_likeness.setdefault(key, SharedMistake(likeness, row, answer))
        mistake.add(row, answer)
        mistake.consequences.add(consequences)
        if answer.wrong_results:
            self.by_results.setdefault(answer.wrong_results, []).append(row)

    @property
    def mistakes(self) -> list[SharedMistake]:
        """These are the class's mistakes, the commonest first."""
        return sorted(self.by_likeness.values(), key=commonest_first)

    @property
    def commonest_comments(self) -> list[tuple[str, list[StudentRow]]]:
        return sorted(self.comments.items(), key=lambda pair: (-len(pair[1]), pair[0]))

    @property
    def in_agreement(self) -> list[StudentRow]:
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
    has_earned_all = answer.has_full_marks and answer.possible > 0
    is_right = answer.has_full_marks if is_scored_by_hand else answer.final.passed or has_earned_all
    if is_right:
        return "right"
    if answer.answered:
        return "wrong"
    return "blank"
