"""Reads the sheets that the marking page saves, in which a later row replaces an earlier one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.classroom.cells import folded
from autograder.classroom.handed_in.submissions import Submission
from autograder.classroom.marks.row_reader import RowReader
from autograder.classroom.marks.rows import BadRow
from autograder.classroom.marks.settling import Comment, Mark, short_digest
from autograder.classroom.sheets import Sheet


@dataclass
class MarkersRow:
    """This is what a marker last said of one answer, or of one comment."""

    sheet: Sheet
    number: int
    cells: list[str]
    is_in_the_folder: bool  # already

    def __getitem__(self, heading: str) -> str:
        return self.sheet.cell(self.cells, heading)


class PageRows:
    def __init__(self, reader: RowReader, saves: Sequence[Path]) -> None:
        self.reader = reader
        self.saves = saves  # which the folder has not kept yet
        self.latest: dict[object, MarkersRow] = {}
        self.comments: dict[str, dict[str, Comment]] = defaultdict(dict)  # by question and id

    def add_row(self, sheet: Sheet, number: int, cells: list[str]) -> None:
        """Keep a row from the marking page, if it is the latest that its marker has saved for its subject."""
        row = MarkersRow(sheet, number, cells, is_in_the_folder=sheet.path not in self.saves)
        theirs = self.reader.students.uploaders_named(row["student"])
        whose = theirs[0] if theirs else row["student"]
        key = row["marker"], whose, row["question"], row["version"], row["comment"]
        earlier = self.latest.get(key)
        if earlier and earlier["marked"] == row["marked"]:
            row.is_in_the_folder = earlier.is_in_the_folder
        if not earlier or earlier["marked"] <= row["marked"]:
            self.latest[key] = row

    def marks(self) -> Iterator[tuple[Submission, Mark]]:
        """Take each comment as it was last edited, by anyone, and then give the marks to whom they name."""
        for row in sorted(self.latest.values(), key=lambda row: (not row["comment"], row["marked"])):
            try:
                if row["comment"]:
                    self.add_a_comment(row)
                else:
                    mark = self.mark_in(row)
                    for submission in self.reader.students.uploaders_named(row["student"]):
                        yield submission, mark
            except BadRow as fault:
                row.sheet.faults[row.number] = str(fault)

    def add_a_comment(self, row: MarkersRow) -> None:
        if row["question"] not in self.reader.course.written:  # any more
            return
        off = self.reader.points_now(row["question"], row["off"], "", row["out_of"]) if row["off"] else None
        self.comments[row["question"]][row["comment"]] = Comment(row["comment"], row["reason"], off, row["marked"])

    def mark_in(self, row: MarkersRow) -> Mark:
        """Return a mark whose score is the typed one, or else full marks, less its comments' points."""
        typed = self.reader.mark_in(row.sheet, row.number, row.cells)
        question = typed.question if typed else self.reader.question_named(row["question"])
        ids = sorted(row["comments"].split())
        if unknown := [id for id in ids if id not in self.comments[question]]:
            raise BadRow(f"no row defines its comment {unknown[0]}. Save the sheet again.")
        comments = [self.comments[question][id] for id in ids if self.comments[question][id].off is not None]
        start = typed.points if typed else self.reader.most_for(question)

        # Other marks name it by its id, so that must not depend on its comments' points.
        parts = [row["marker"], typed.id if typed else "", row["replaces"], *ids, *row["continues"].split()]
        return Mark(
            question=question,
            points=max(0, round(start - sum(comment.off or 0 for comment in comments), 5)),
            is_change=False,
            reason=row["reason"],
            version=folded(row["version"]),
            is_for_everyone=False,
            sheet=row.sheet.path,
            row=row.number,
            out_of=None,
            id="m" + short_digest(repr(tuple(parts))),
            marker=row["marker"],
            marker_name=row["marker_name"] or row["marker"],
            marked=row["marked"],
            start=typed.points if typed else None,
            comments=tuple(comments),
            continues=row["continues"],
            replaces=row["replaces"],
            is_in_the_folder=row.is_in_the_folder,
        )
