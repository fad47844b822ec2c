"""What a mark is, and which ones stand when several sheets speak of the same thing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from autograder.classroom.folder import digest
from autograder.classroom.sheets import folded
from autograder.grading.report import QuestionResult
from gdkit.feedback.record import as_points


@dataclass(frozen=True)
class Mark:
    question: str  # or empty, for the total
    points: float
    is_change: bool
    reason: str
    version: str  # of the written answer, or empty for any
    is_for_everyone: bool
    sheet: Path
    row: int
    out_of: float | None  # what it is worth now, for a score whose row does not say
    id: str = ""  # by which another mark replaces it
    replaces: str = ""  # the ids of the marks that the page showed when this one was given
    marker: str = ""  # the id of the browser, if it is from the marking page
    marker_name: str = ""
    marked: str = ""  # when, in ISO 8601

    def __str__(self) -> str:
        return f"{self.sheet}, row {self.row}"

    def is_for(self, answer: QuestionResult) -> bool:
        """Before 0.5.0, a version stood for the words alone, without the figures."""
        versions = ["", version_of(answer.as_marked), *([] if self.marker else [version_of(answer.text)])]
        return self.question == answer.name and self.version in versions

    def takes_the_place_of(self, other: "Mark") -> bool:
        """Two markers who agree both keep their words."""
        is_a_colleagues = bool(other.marker) and other.marker_name != self.marker_name
        return other.id in self.replaces.split() and not (is_a_colleagues and not self.clashes_with(other))

    def clashes_with(self, other: "Mark") -> bool:
        """Say whether they are two scores for one thing, or one change given twice."""
        is_same_answer = self.version == other.version or not self.version or not other.version
        if (self.question, self.is_change) != (other.question, other.is_change) or not is_same_answer:
            return False
        if self.is_change:
            return (self.points, self.reason) == (other.points, other.reason)
        return as_points(self.points) != as_points(other.points)


def version_of(answer: str) -> str:
    """Return what ties a mark to the text that was marked, whatever a spreadsheet does to that text."""
    return f"v{digest(folded(answer).encode())[:8]}"


def standing(marks: Sequence[Mark]) -> list[Mark]:
    """Return one student's marks, without those that were replaced on the marking page."""
    replacing = [mark for mark in marks if mark.replaces]
    return [mark for mark in marks if not any(each.takes_the_place_of(mark) for each in replacing)]


def conflicts_among(marks: Sequence[Mark], who: str) -> Iterator[tuple[Mark, str]]:
    """Yield each of a student's marks that conflicts with an earlier one, and what to say of it."""
    for old, new in combinations(standing(marks), 2):
        if not new.clashes_with(old):
            continue
        what = f"{who}'s {new.question or 'total'}"
        if new.is_change:
            yield new, f"it conflicts with {old}: the same change twice for {what}."
            continue
        scores = [f"{as_points(each.points)}{each.marker and f' from {each.marker_name}'}" for each in (old, new)]
        advice = " To settle it, mark it again on the marking page, with one sheet given." if new.version else ""
        yield new, f"it conflicts with {old}: {what} has two scores, {scores[0]} and {scores[1]}.{advice}"
