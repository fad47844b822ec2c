"""Puts people's marks on the reports, and holds each row against what earlier runs did with it."""

import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from autograder.classroom.folder import Followed, OutputFolder, digest
from autograder.classroom.marks import Mark, Marks, version_of
from autograder.classroom.sheets import require_no_faults
from autograder.classroom.submissions import Submission
from autograder.classroom.tables import Row
from autograder.grading.report import Adjustment, Report
from autograder.grading.upload.files import readable_name

WHAT_TO_DO = (
    "Delete each such row, or edit its reason if it still holds, and run again. The grading is kept, and no table or "
    "import was written."
)


class Adjustments:
    def __init__(self, marks: Marks, sheets: Sequence[Path], folder: OutputFolder) -> None:
        self.marks, self.folder = marks, folder
        self.sheets = {each: readable_name(os.path.relpath(each.resolve(), folder.root.resolve())) for each in sheets}
        self.followed: set[str] = set()  # the ledger's keys, in this run
        self.scored: set[tuple[str, str]] = set()  # identities and kinds; a score replaces another, but changes add up
        self.lowered: dict[Mark, list[str]] = defaultdict(list)
        self.outdated: list[str] = []
        self.concerns: list[str] = []

    def apply(self, submission: Submission, report: Report) -> None:
        """Also takes away those of an earlier run."""
        own = self.marks.given.get(submission, [])
        marks = own + self.marks.given[None] if report.is_scored else own
        for question in report.questions:
            versions = ("", version_of(question.text))
            theirs = [mark for mark in marks if mark.question == question.name and mark.version in versions]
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
        scores, changes = [mark for mark in marks if not mark.is_change][:1], [mark for mark in marks if mark.is_change]
        if not scores and (beneath is None or not changes):
            return None
        points = beneath or 0.0
        for mark in scores + changes:
            before, points = points, round(points + mark.points if mark.is_change else mark.points, 5)
            what = f"{submission.who}'s {mark.question or 'total'} from {before:g} to {max(0, points):g}"
            first = self.first_automatic(mark, submission, automatic)
            is_a_policy = mark.is_for_everyone and mark.is_change  # which holds whatever the score
            is_now_extra = mark.is_change and (first or 0) + mark.points <= most < points
            if first != automatic and not is_a_policy and (points < before or is_now_extra):
                was = "there was no automatic score" if first is None else f"the automatic score was {first:g}"
                self.outdated.append(f"{mark} would now take {what}. When it was first applied, {was}.")
                points = before
            elif points < before:
                self.lowered[mark].append(what)
        return Adjustment(
            max(0.0, points), " ".join(filter(None, (mark.reason for mark in scores + changes))), not scores
        )

    def first_automatic(self, mark: Mark, submission: Submission, automatic: float | None) -> float | None:
        """The automatic score that was under this row when it was first applied."""
        kind = repr((mark.question, mark.is_change, mark.is_for_everyone))
        key = digest(ascii((submission.identity, kind, mark.points, mark.reason)).encode())
        entry = self.folder.ledger.followed.setdefault(key, Followed("", submission.identity, kind, automatic))
        entry.sheet = self.sheets[mark.sheet]
        self.followed.add(key)
        if not mark.is_change:
            self.scored.add((submission.identity, kind))
        return entry.automatic

    def finish(self, rows: Sequence[Row]) -> list[str]:
        """Says which rows lower a score. Raises Problem if a row is outdated."""
        require_no_faults([*sorted(self.outdated), WHAT_TO_DO] if self.outdated else [])
        for name in sorted(self.forgotten_sheets(rows)):
            self.concerns.append(
                f"An earlier run followed {name}, and this one does not. Pass it with --adjust. "
                "To drop its rows, delete them and pass it once more."
            )
        lowered = sorted(self.lowered.items(), key=lambda pair: (pair[0].sheet, pair[0].row))
        return [f"{mark} lowers {f'{len(what)} scores' if what[1:] else what[0]}." for mark, what in lowered]

    def forgotten_sheets(self, rows: Sequence[Row]) -> set[str]:
        """Those with a row that this run lacks. Its student's row is marked, and the ledger keeps it."""
        ledger, given = self.folder.ledger, set(self.sheets.values())
        by_identity = {row.submission.identity: row for row in rows}
        for key, entry in list(ledger.followed.items()):
            if key in self.followed:
                continue
            if entry.sheet in given or (entry.identity, entry.kind) in self.scored:
                del ledger.followed[key]
            elif entry.identity in by_identity:
                by_identity[entry.identity].lacks_sheet = Path(entry.sheet).name
        ledger.adjusted_by = [name for name in ledger.adjusted_by if name not in [each.name for each in self.sheets]]
        return {*ledger.adjusted_by, *(row.lacks_sheet for row in rows)} - {""}
