"""Puts people's marks on the reports, and stops a row that has been outdated since it was first applied."""

from collections import defaultdict

from autograder.classroom.folder import FirstApplied, Ledger, digest
from autograder.classroom.handed_in.submissions import Submission
from autograder.classroom.marks.reading import Marks
from autograder.classroom.marks.settling import Mark, standing
from autograder.classroom.sheets import require_no_faults
from autograder.grading.report import Adjustment, Report

WHAT_TO_DO = (
    "Change or delete each such row, or edit its reason if it still holds, and run again. The grading is kept, and the "
    "tables, pages and imports are still those of the last run."
)


class Adjustments:
    def __init__(self, marks: Marks, ledger: Ledger) -> None:
        self.marks, self.ledger = marks, ledger
        self.followed: dict[str, FirstApplied] = {}  # in this run
        self.lowered: dict[Mark, list[str]] = defaultdict(list)
        self.outdated: list[str] = []
        self.concerns: list[str] = []

    def apply(self, submission: Submission, report: Report) -> None:
        """Give the report the adjustments that hold now, in place of any from an earlier run."""
        own = self.marks.given.get(submission, [])
        marks = own + self.marks.given[None] if report.is_scored else own
        for question in report.questions:
            theirs = standing([mark for mark in marks if mark.is_for(question)])
            automatic = None if question.is_written else round(question.automatic, 5)
            question.adjustment = self.combined(theirs, submission, automatic, automatic, question.possible)
        automatic, beneath = (report.automatic, report.of_questions) if report.is_scored else (None, None)
        of_total = [mark for mark in marks if not mark.question]
        report.adjustment = self.combined(of_total, submission, automatic, beneath, report.possible)
        for mark in own if not report.has_score else []:
            self.concerns.append(f"Not followed: {mark}. {submission.who} has no automatic score, so give a total.")

    def combined(
        self, marks: list[Mark], submission: Submission, automatic: float | None, beneath: float | None, most: float
    ) -> Adjustment | None:
        """A student's own score beats one for everyone, and every change is then added."""
        scores = [mark for mark in marks if not mark.is_change]
        scores = [mark for mark in scores if not mark.is_for_everyone] or scores  # which all agree
        changes = [mark for mark in marks if mark.is_change]
        if not scores and (beneath is None or not changes):
            return None
        points = beneath or 0.0
        for mark in scores[:1] + changes:
            after = round(points + mark.points if mark.is_change else mark.points, 5)
            what = f"{submission.who}'s {mark.question or 'total'} from {points:g} to {max(0, after):g}"
            first = self.as_first_applied(mark, submission, automatic)
            if problem := outdated(mark, first, automatic, what, lowers=after < points, is_extra=after > most):
                self.outdated.append(problem)
                continue
            if after < points:
                self.lowered[mark].append(what)
            points = after
        reasons = dict.fromkeys(mark.reason for mark in scores + changes if mark.reason)
        is_for_everyone = all(mark.is_for_everyone for mark in scores + changes)
        return Adjustment(max(0.0, points), " ".join(reasons), not scores, is_for_everyone)

    def as_first_applied(self, mark: Mark, submission: Submission, automatic: float | None) -> FirstApplied:
        kind = repr((mark.question, mark.is_change, mark.is_for_everyone))
        key = digest(ascii((submission.identity, kind, mark.points, mark.reason)).encode())
        self.followed[key] = self.ledger.followed.setdefault(key, FirstApplied(automatic, mark.out_of))
        return self.followed[key]

    def finish(self) -> list[str]:
        """Say which rows lower a score. Raises Problem if a row is outdated."""
        require_no_faults([*sorted(set(self.outdated)), WHAT_TO_DO] if self.outdated else [])
        self.ledger.followed = self.followed
        lowered = sorted(self.lowered.items(), key=lambda pair: (pair[0].sheet, pair[0].row))
        return [f"{mark} lowers {f'{len(what)} scores' if what[1:] else what[0]}." for mark, what in lowered]


def outdated(mark: Mark, first: FirstApplied, automatic: float | None, what: str, lowers: bool, is_extra: bool) -> str:
    """Say why the row can no longer be trusted, if it cannot."""
    if first.out_of and mark.out_of and first.out_of != mark.out_of:
        return f"{mark} gave {mark.points:g} out of {first.out_of:g}, but the most is now {mark.out_of:g}."
    is_a_policy = mark.is_for_everyone and mark.is_change  # which holds whatever the score
    if first.automatic == automatic or is_a_policy or not (lowers or is_extra):
        return ""
    was = "there was no automatic score" if first.automatic is None else f"the automatic score was {first.automatic:g}"
    return f"{mark} would now take {what}. When it was first applied, {was}."
