"""Describes what a mark is, and which ones stand when several sheets speak of the same thing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from autograder.classroom.cells import folded
from autograder.classroom.folder import digest
from autograder.grading.report import QuestionResult, Remark
from gdkit.feedback.record import as_points


@dataclass(frozen=True)
class Comment:
    """Words and points that markers apply to any answer to one question. The marking page reads these fields."""

    id: str
    text: str
    off: float | None  # None if it was deleted
    edited: str  # when, in ISO 8601


@dataclass(frozen=True)
class Mark:
    """This is a score, or a change to one, that a row of a sheet gives."""

    question: str  # or empty, for the total
    points: float
    is_change: bool
    reason: str
    version: str  # of the written answer, or empty for any
    is_for_everyone: bool
    sheet: Path
    row: int
    out_of: float | None  # what it is worth now, for a score whose row does not say
    id: str = ""  # by which another mark takes its place
    # The rest is for a mark from the marking page.
    marker: str = ""  # the id of the browser
    marker_name: str = ""
    marked: str = ""  # when, in ISO 8601
    start: float | None = None  # the score that was typed, from which the comments' points are taken
    comments: tuple[Comment, ...] = ()
    continues: str = ""  # the ids of the marks that the page showed, and that this one goes on from
    replaces: str = ""  # the same before 0.6.0, when a mark did not take over their words
    is_in_the_folder: bool = False  # already, and so it was found to agree with the others there

    def __str__(self) -> str:
        return f"{self.sheet}, row {self.row}"

    @property
    def subject(self) -> str:
        """This is the name of its question, or "total"."""
        return self.question or "total"

    @property
    def gives_points(self) -> bool:
        """A mark that was taken back gives none, and nor does a note alone."""
        return not self.marker or self.start is not None or bool(self.comments)

    @property
    def remarks(self) -> list[Remark]:
        remarks = [Remark(comment.text, comment.off or 0) for comment in self.comments]
        return [remark for remark in [*remarks, Remark(self.reason)] if remark.text or remark.off]

    def is_for(self, answer: QuestionResult) -> bool:
        """Say whether the mark is for this question, and for its answer as that is now."""
        if self.question != answer.name:
            return False
        if not self.version or self.version == version_of(answer.as_marked):
            return True
        # Before 0.5.0, a version stood for the words alone, without the figures.
        return not self.marker and self.version == version_of(answer.text)

    def takes_the_place_of(self, other: "Mark") -> bool:
        if other.id in self.continues.split():
            return True
        if other.id not in self.replaces.split():
            return False
        is_a_colleagues = bool(other.marker) and other.marker_name != self.marker_name
        return not is_a_colleagues or self.clashes_with(other)

    def clashes_with(self, other: "Mark") -> bool:
        """Say whether they are two scores for one thing, or one change given twice. A regrade just beats a mark."""
        if (self.question, self.version, self.is_change) != (other.question, other.version, other.is_change):
            return False
        if not (self.gives_points and other.gives_points):
            return False
        if self.is_change:
            return self.points == other.points and self.reason == other.reason
        return as_points(self.points) != as_points(other.points)


def short_digest(text: str) -> str:
    """Return a digest that is short enough for a cell of a sheet."""
    return digest(text.encode())[:8]


def version_of(answer: str) -> str:
    """Return what ties a mark to the text that was marked, whatever a spreadsheet does to that text."""
    return "v" + short_digest(folded(answer))


def standing(marks: Sequence[Mark]) -> list[Mark]:
    """Return one student's marks, without those that were replaced on the marking page."""
    replacements = [mark for mark in marks if mark.replaces or mark.continues]
    kept = []
    for mark in marks:
        is_replaced = any(replacement.takes_the_place_of(mark) for replacement in replacements)
        if not is_replaced:
            kept.append(mark)
    return kept


def scores_that_count(marks: Sequence[Mark]) -> list[Mark]:
    """Of the standing marks for one thing, return the student's regrades, or else their marks, or else everyone's."""
    scores = [mark for mark in marks if mark.gives_points and not mark.is_change]
    own = [mark for mark in scores if not mark.is_for_everyone]
    regrades = [mark for mark in own if not mark.version]
    return regrades or own or scores


def conflicts_among(marks: Sequence[Mark], who: str) -> Iterator[tuple[Mark, str]]:
    """Yield each of a student's marks that conflicts with an earlier one, and what to say of it."""
    for old, new in combinations(standing(marks), 2):
        if new.clashes_with(old) and not (old.is_in_the_folder and new.is_in_the_folder):
            yield new, describe_conflict(old, new, who)


def describe_conflict(old: Mark, new: Mark, who: str) -> str:
    subject = f"{who}'s {new.subject}"
    if new.is_change:
        return f"it conflicts with {old}: the same change twice for {subject}."
    message = f"it conflicts with {old}: {subject} has two scores, {describe_score(old)} and {describe_score(new)}."
    if new.version:
        message += " To settle it, mark it again on the marking page, with one sheet given."
    return message


def describe_score(mark: Mark) -> str:
    if mark.marker:
        return f"{as_points(mark.points)} from {mark.marker_name}"
    return as_points(mark.points)
