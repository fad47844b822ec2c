"""Puts people's marks on the reports, and stops a row that has been outdated since it was first applied."""

from collections import defaultdict

from autograder.classroom.folder import digest
from autograder.classroom.handed_in.submissions import Submission
from autograder.classroom.ledger import FirstApplied, Ledger
from autograder.classroom.marks.reading import Marks
from autograder.classroom.marks.settling import Mark, scores_that_count, standing
from autograder.classroom.sheets import require_no_faults
from autograder.grading.report import Adjustment, Remark, Report

WHAT_TO_DO = (
    "Change or delete each such row, or edit its reason if it still holds, and run again. The grading is kept, and the "
    "tables, pages and imports are still those of the last run."
)


class Adjustments:
    def __init__(self, marks: Marks, ledger: Ledger) -> None:
        self.marks = marks
        self.ledger = ledger
        self.applied: dict[str, FirstApplied] = {}  # in this run
        self.lowered: dict[Mark, list[str]] = defaultdict(list)  # the scores that each mark lowers, in words
        self.outdated: list[str] = []
        self.concerns: list[str] = []

    def apply(self, submission: Submission, report: Report) -> None:
        """Give the report the adjustments that hold now, in place of any from an earlier run."""
        own = self.marks.own(submission)
        marks = list(own)
        if report.is_scored:
            marks += self.marks.for_everyone

        for question in report.questions:
            of_question = standing([mark for mark in marks if mark.is_for(question)])
            automatic = None if question.is_written else round(question.automatic, 5)
            question.adjustment = self.combine(of_question, submission, automatic, automatic, question.possible)

        of_total = [mark for mark in marks if not mark.question]
        automatic = report.automatic if report.is_scored else None
        start = report.total_of_questions if report.is_scored else None
        report.adjustment = self.combine(of_total, submission, automatic, start, report.possible)

        if not report.has_score:
            for mark in [mark for mark in own if mark.gives_points]:
                self.concerns.append(f"Not followed: {mark}. {submission.who} has no automatic score, so give a total.")

    def combine(
        self, marks: list[Mark], submission: Submission, automatic: float | None, start: float | None, most: float
    ) -> Adjustment | None:
        """Return what the marks for one question, or for the total, make of the score `start`.

        A student's own score beats one for everyone, and every change is then added.
        """
        scores = scores_that_count(marks)
        changes = [mark for mark in marks if mark.is_change]
        if scores:
            steps = [scores[0], *changes]  # the scores agreed when they were given
        elif changes and start is not None:
            steps = changes
        else:
            return None

        given = [mark for mark in marks if mark.version and not mark.is_change]  # to a written answer, as it is
        marked = next((mark.points for mark in given if mark.gives_points), None)
        points = start or marked or 0.0
        for mark in steps:
            points = self.follow(mark, submission, automatic, points, most)

        counted = scores + changes
        reasons = dict.fromkeys(mark.reason for mark in counted if mark.reason and mark not in given)
        return Adjustment(
            max(0.0, points),
            " ".join(reasons),
            is_relative=not scores,
            is_for_everyone=all(mark.is_for_everyone for mark in counted),
            marked=marked,
            remarks=remarks_in(given),
        )

    def follow(self, mark: Mark, submission: Submission, automatic: float | None, before: float, most: float) -> float:
        """Return the points after one mark. An outdated mark is noted, and changes nothing."""
        after = before + mark.points if mark.is_change else mark.points
        after = round(after, 5)
        effect = f"{submission.who}'s {mark.subject} from {before:g} to {max(0, after):g}"
        lowers = after < before
        is_risky = lowers or after > most

        first = self.as_first_applied(mark, submission, automatic)
        if reason := reason_it_is_outdated(mark, first, automatic, effect, is_risky):
            self.outdated.append(reason)
            return before
        if lowers:
            self.lowered[mark].append(effect)
        return after

    def as_first_applied(self, mark: Mark, submission: Submission, automatic: float | None) -> FirstApplied:
        """Return what the mark found when it was first applied to this submission, which may be now."""
        kind = repr((mark.question, mark.is_change, mark.is_for_everyone))
        key = digest(ascii((submission.identity, kind, mark.points, mark.reason)).encode())
        first = self.ledger.followed.setdefault(key, FirstApplied(automatic, mark.out_of))
        self.applied[key] = first
        return first

    def finish(self) -> None:
        """Raise Problem if a row is outdated. Otherwise, let the ledger forget the rows that are gone."""
        require_no_faults(sorted(set(self.outdated)), WHAT_TO_DO)
        self.ledger.followed = self.applied

    @property
    def notes(self) -> list[str]:
        """This is a line for each row that lowers a score."""
        notes = []
        for mark in sorted(self.lowered, key=lambda mark: (mark.sheet, mark.row)):
            effects = self.lowered[mark]
            if len(effects) == 1:
                notes.append(f"{mark} lowers {effects[0]}.")
            else:
                notes.append(f"{mark} lowers {len(effects)} scores.")
        return notes


def remarks_in(marks: list[Mark]) -> list[Remark]:
    """Return the comments of the first mark that gives points, and only the words of the others."""
    if not marks:
        return []
    first, *others = sorted(marks, key=lambda mark: not mark.gives_points)
    remarks = first.remarks
    for mark in others:
        said = {remark.text for remark in remarks}
        remarks += [Remark(remark.text) for remark in mark.remarks if remark.text and remark.text not in said]
    return remarks


def reason_it_is_outdated(mark: Mark, first: FirstApplied, automatic: float | None, effect: str, is_risky: bool) -> str:
    """Say why the row can no longer be trusted, if it cannot. It is risky if it lowers a score or passes the most."""
    if first.out_of and mark.out_of and first.out_of != mark.out_of:
        return f"{mark} gave {mark.points:g} out of {first.out_of:g}, but the most is now {mark.out_of:g}."
    is_a_policy = mark.is_for_everyone and mark.is_change  # which holds whatever the score
    if first.automatic == automatic or is_a_policy or not is_risky:
        return ""
    if first.automatic is None:
        back_then = "there was no automatic score"
    else:
        back_then = f"the automatic score was {first.automatic:g}"
    return f"{mark} would now take {effect}. When it was first applied, {back_then}."
