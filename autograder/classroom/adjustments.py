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
    "Change or delete each such row, or edit its reason if it still holds, and run again. The grading is kept, and no "
    "table or import was written."
)


class Adjustments:
    def __init__(self, marks: Marks, sheets: Sequence[Path], folder: OutputFolder) -> None:
        self.marks, self.folder = marks, folder
        self.sheets = {each: readable_name(os.path.relpath(each.resolve(), folder.root.resolve())) for each in sheets}
        known = {entry.sheet for entry in folder.ledger.followed.values()}
        self.new_names = {path.name for path, place in self.sheets.items() if place not in known}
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
            first = self.as_first_applied(mark, submission, automatic)
            is_a_policy = mark.is_for_everyone and mark.is_change  # which holds whatever the score
            is_now_extra = mark.is_change and (first.automatic or 0) + mark.points <= most < points
            if first.out_of and mark.out_of and first.out_of != mark.out_of:
                self.outdated.append(
                    f"{mark} gave {mark.points:g} out of {first.out_of:g}, but the most is now {mark.out_of:g}."
                )
            elif first.automatic != automatic and not is_a_policy and (points < before or is_now_extra):
                was = (
                    "there was no automatic score"
                    if first.automatic is None
                    else f"the automatic score was {first.automatic:g}"
                )
                self.outdated.append(f"{mark} would now take {what}. When it was first applied, {was}.")
                points = before
            elif points < before:
                self.lowered[mark].append(what)
        return Adjustment(
            max(0.0, points), " ".join(filter(None, (mark.reason for mark in scores + changes))), not scores
        )

    def as_first_applied(self, mark: Mark, submission: Submission, automatic: float | None) -> Followed:
        kind = repr((mark.question, mark.is_change, mark.is_for_everyone))
        key = digest(ascii((submission.identity, kind, mark.points, mark.reason)).encode())
        new = Followed("", submission.identity, kind, automatic, mark.out_of, mark.is_for_everyone)
        entry = self.folder.ledger.followed.setdefault(key, new)
        entry.sheet = self.sheets[mark.sheet]
        self.followed.add(key)
        if not mark.is_change:
            self.scored.add((submission.identity, kind))
        return entry

    def finish(self, rows: Sequence[Row]) -> list[str]:
        """Says which rows lower a score. Raises Problem if a row is outdated."""
        require_no_faults([*sorted(set(self.outdated)), WHAT_TO_DO] if self.outdated else [])
        for name in sorted(self.forgotten_sheets(rows)):
            self.concerns.append(
                f"An earlier run followed {name}, and this one does not. Pass it with --adjust. "
                "To drop its rows, delete them and pass it once more."
            )
        lowered = sorted(self.lowered.items(), key=lambda pair: (pair[0].sheet, pair[0].row))
        return [f"{mark} lowers {f'{len(what)} scores' if what[1:] else what[0]}." for mark, what in lowered]

    def forgotten_sheets(self, rows: Sequence[Row]) -> set[str]:
        """Those with a row that this run lacks. Its students' rows are marked, and the ledger keeps it."""
        ledger, forgotten = self.folder.ledger, set()
        lacking: dict[str | None, str] = {}  # by identity, where None stands for everyone
        for key, entry in list(ledger.followed.items()):
            if key in self.followed:
                continue
            if self.is_given(entry.sheet) or (entry.identity, entry.kind) in self.scored:
                del ledger.followed[key]
                continue
            forgotten.add(name := Path(entry.sheet).name)
            lacking[None if entry.is_for_everyone else entry.identity] = name
        for row in rows:
            row.lacks_sheet = lacking.get(row.submission.identity) or lacking.get(None, "")
        ledger.adjusted_by = [name for name in ledger.adjusted_by if name not in [each.name for each in self.sheets]]
        return forgotten.union(ledger.adjusted_by)

    def is_given(self, sheet: str) -> bool:
        """From where it was, or under the same name if it has moved."""
        has_moved = not self.folder.path(sheet).exists() and Path(sheet).name in self.new_names
        return has_moved or sheet in self.sheets.values()
