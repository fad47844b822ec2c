"""Sums up a class as its reports arrive, without keeping them."""

import statistics
from collections import Counter
from dataclasses import dataclass

from autograder.classroom.downloads import Downloads
from autograder.classroom.folder import OutputFolder, result_name
from autograder.classroom.job import Result
from autograder.classroom.shared_code import SharedCode
from autograder.classroom.submissions import Submission
from autograder.classroom.tables import Row
from autograder.course import Course
from autograder.grading.report import QuestionResult, Report
from autograder.templating import render

# A person might give more than the grader could, since the answer never ran to its end.
ACCIDENTS = {
    "syntax_error": "has a syntax error",
    "not_code": "is in a cell that does not run it",
    "not_defined": "could not be defined",
    "never_ends": "did not finish",
    "exits": "stopped Python",
    "out_of_memory": "ran out of memory",
    "unavailable_library": "imports a library that is not available",
}
MISTAKES_SHOWN, GROUPS_WITH_CODE, CHANGES_SHOWN = 15, 30, 20


@dataclass
class CommonMistake:
    """A mistake that is worth teaching again, with one student's answer that has it."""

    row: Row
    example: QuestionResult
    students: int = 0
    points: float = 0


class Overview:
    def __init__(self, course: Course, downloads: Downloads, folder: OutputFolder) -> None:
        self.course, self.folder, self.left_out = course, folder, downloads.left_out
        self.notes = [f"Not graded, because it is a link: {name}" for name in downloads.missed_work]
        self.changes: list[str] = []  # of totals, since the last run
        self.rows: dict[str, Row] = {}  # by stem
        self.attention: list[tuple[Row, list[str]]] = []
        self.counts: Counter[str] = Counter()
        self.answered: Counter[str] = Counter()
        self.passes: dict[str, Counter[tuple[str, bool]]] = {name: Counter() for name in course.questions}
        self.mistakes: dict[tuple[str, str], CommonMistake] = {}
        self.shared_code = SharedCode()

    def add(self, submission: Submission, result: Result) -> Row:
        report = result.report
        row = self.rows[submission.stem] = Row.of(submission, report)
        self.counts["kept"] += result.is_kept
        self.counts["failed"] += report.status in ("fault", "withheld") and not report.has_score
        self.counts["from another course"] += report.is_from_another_course
        self.shared_code.add(submission.stem, result.shapes)
        if reasons := reasons_to_look(submission, report):
            self.attention.append((row, reasons))
        for upload in submission.uploads:
            for file in upload.files:
                if report.graded_file and not f"{report.graded_file}/".startswith(f"{file.name}/"):
                    self.left_out.append((file.name, f"{report.graded_file} was graded in its place"))
        for question in report.questions:
            if question.answered and not question.is_written:
                self.add_answer(row, question)
        return row

    def add_answer(self, row: Row, question: QuestionResult) -> None:
        self.answered[question.name] += 1
        for check in question.checks:
            self.passes[question.name][check.title, check.hidden] += check.passed
        if not question.failure.label:
            self.counts["unnamed"] += not question.final.passed
            return
        mistake = self.mistakes.setdefault((question.name, question.label), CommonMistake(row, question))
        mistake.students += 1
        mistake.points += question.possible - question.automatic
        # The clearest example, whichever finishes first.
        pairs = (mistake.row, mistake.example), (row, question)
        mistake.row, mistake.example = min(pairs, key=lambda p: (not p[1].final.lines, len(p[1].code), p[0].file))

    @property
    def totals(self) -> list[float]:
        return [row.total for row in self.rows.values() if row.total is not None]

    def costliest(self) -> list[CommonMistake]:
        ranked = sorted(self.mistakes, key=lambda key: (-round(self.mistakes[key].points, 5), key))
        return [self.mistakes[key] for key in ranked[:MISTAKES_SHOWN]]

    def averages(self) -> str:
        if not self.totals:
            return "No scores."
        mean, median = statistics.mean(self.totals), statistics.median(self.totals)
        return f"Mean {mean:.1f}, median {median:g}, out of {self.course.possible:g}."

    def summary(self) -> list[str]:
        earlier = f" ({self.counts['kept']} kept from an earlier run)" if self.counts["kept"] else ""
        lines = [f"Graded {len(self.totals)} of {len(self.rows)} submissions{earlier}. {self.averages()}"]
        if self.counts["failed"]:
            lines.append(f"The grader could not score {self.counts['failed']}. Running again retries them.")
            lines += [f"{row.file}: {row.status}" for row in self.rows.values() if row.total is None][:3]
        if count := self.counts["from another course"]:
            lines.append(f"From another course or edition than these settings describe: {count}. Check --config or -a.")
        if self.mistakes:
            each = self.costliest()[0]
            lines.append(f"Costliest mistake: {each.example.label} in {each.example.name} ({each.students}).")
        lines += sorted({row.submission.doubt for row in self.rows.values()} - {""})[:5]
        if self.attention:
            lines.append(f"Need a person's attention: {len(self.attention)}.")
        lines += [f"Changed since the last run, {change}" for change in self.changes[:CHANGES_SHOWN]]
        if self.changes[CHANGES_SHOWN:]:
            lines.append(f"The report lists {len(self.changes) - CHANGES_SHOWN} more totals that changed.")
        return lines + self.notes

    def note_changes(self, rows: list[Row], totals: dict[str, float | None]) -> None:
        """`totals` are those of the run before, and become this one's."""
        for row in rows:
            before = totals.get(row.submission.identity, row.total)
            if before != row.total:
                old, new = ("no score" if total is None else f"{total:g}" for total in (before, row.total))
                self.changes.append(f"{row.submission.who}: from {old} to {new}")
        totals.update((row.submission.identity, row.total) for row in rows)

    def answer_of(self, stem: str, name: str) -> QuestionResult | None:
        stored = self.folder.stored(result_name(stem))
        return next((each for each in stored.report.questions if each.name == name), None) if stored else None

    def page(self) -> str:
        tenths = Counter(min(9, int(10 * total / self.course.possible + 1e-9)) for total in self.totals)
        bins, groups = [tenths[k] for k in range(10)], self.shared_code.groups()
        return render(
            "report.html", overview=self, course=self.course, bins=bins, groups=groups, with_code=GROUPS_WITH_CODE
        )


def reasons_to_look(submission: Submission, report: Report) -> list[str]:
    reasons = [submission.doubt, "" if report.adjustment else report.message, report.choice]
    reasons += [f"{q.name} {ACCIDENTS[q.label]}." for q in report.questions if q.label in ACCIDENTS]
    if limited := [question for question in report.questions if question.limits]:
        names = ", ".join(question.name for question in limited)
        reasons.append(f"A limit may have cost points in {names}. {limited[0].limits[0]}")
    if report.status == "graded" and not report.has_answers:
        reasons.append("No question is answered. It may be the blank notebook, or the wrong file.")
    reasons += [note for note in report.notes if not note.startswith("Skipped")]
    return list(filter(None, reasons))
