"""Sums up a class as its reports arrive, without keeping them."""

import statistics
from collections import Counter
from dataclasses import dataclass

from autograder.classroom.downloads import Downloads
from autograder.classroom.job import Result
from autograder.classroom.submissions import Submission
from autograder.classroom.tables import Row
from autograder.grading.report import QuestionResult, Report
from autograder.settings import Settings
from autograder.templating import render
from gdkit.questions import NAMES

# A person might give more than the grader could, since the answer never ran to its end.
ACCIDENTS = {
    "syntax_error": "has a syntax error",
    "not_code": "is answered in a text cell, which does not run",
    "not_defined": "could not be defined",
    "never_ends": "did not finish",
    "exits": "stopped Python",
    "out_of_memory": "ran out of memory",
    "unavailable_library": "imports a library that is not available",
}
MISTAKES_SHOWN = 15


@dataclass
class Example:
    stem: str
    question: QuestionResult


class Overview:
    def __init__(self, settings: Settings, downloads: Downloads) -> None:
        self.left_out, self.kept, self.failures = downloads.left_out, 0, 0
        self.notes = [f"Not graded, because it is a link: {name}" for name in downloads.missed_work]
        self.possible = settings.possible
        self.rows: list[Row] = []
        self.attention: list[tuple[Row, list[str]]] = []
        self.answered: Counter[str] = Counter()
        self.passes: dict[str, Counter[tuple[str, bool]]] = {name: Counter() for name in NAMES}
        self.mistakes: Counter[tuple[str, str]] = Counter()
        self.examples: dict[tuple[str, str], Example] = {}
        self.unnamed = 0

    def add(self, submission: Submission, result: Result) -> None:
        report = result.report
        self.rows.append(row := Row.of(submission, report))
        self.kept += result.is_kept
        self.failures += report.status in ("fault", "withheld")
        if reasons := reasons_to_look(submission, report):
            self.attention.append((row, reasons))
        for upload in submission.uploads:
            for file in upload.files:
                if report.graded_file and not f"{report.graded_file}/".startswith(f"{file.name}/"):
                    self.left_out.append((file.name, f"{report.graded_file} was graded in its place"))
        for question in report.questions:
            if question.answered:
                self.add_answer(submission.stem, question)

    def add_answer(self, stem: str, question: QuestionResult) -> None:
        self.answered[question.name] += 1
        for check in question.checks:
            self.passes[question.name][check.title, check.hidden] += check.passed
        if not question.label:
            self.unnamed += question.score < question.possible
            return
        key = question.name, question.label
        self.mistakes[key] += 1
        if key not in self.examples or stem < self.examples[key].stem:  # the same whatever finishes first
            self.examples[key] = Example(stem, question)

    @property
    def totals(self) -> list[float]:
        return [row.total for row in self.rows if row.total is not None]

    def commonest(self) -> list[tuple[int, Example]]:
        ranked = sorted(self.mistakes, key=lambda key: (-self.mistakes[key], key))
        return [(self.mistakes[key], self.examples[key]) for key in ranked[:MISTAKES_SHOWN]]

    def averages(self) -> str:
        if not self.totals:
            return "No scores."
        mean, median = statistics.mean(self.totals), statistics.median(self.totals)
        return f"Mean {mean:.1f}, median {median:g}, out of {self.possible:g}."

    def summary(self) -> list[str]:
        earlier = f" ({self.kept} kept from an earlier run)" if self.kept else ""
        lines = [f"Graded {len(self.totals)} of {len(self.rows)} submissions{earlier}. {self.averages()}"]
        if self.failures:
            lines.append(f"The grader could not score {self.failures}. Running again retries them.")
            lines += [f"{row.file}: {row.status}" for row in self.rows if row.total is None][:3]
        lines += [f"Commonest mistake: {e.question.label} in {e.question.name} ({n})." for n, e in self.commonest()[:1]]
        lines += sorted({row.submission.doubt for row in self.rows} - {""})[:5]
        if self.attention:
            lines.append(f"Need a person's attention: {len(self.attention)}.")
        return lines + self.notes

    def page(self) -> str:
        tenths = Counter(min(9, int(10 * total / self.possible + 1e-9)) for total in self.totals)
        return render("report.html", overview=self, bins=[tenths[k] for k in range(10)])


def reasons_to_look(submission: Submission, report: Report) -> list[str]:
    reasons = [submission.doubt, report.message]
    reasons += [f"{q.name} {ACCIDENTS[q.label]}." for q in report.questions if q.label in ACCIDENTS]
    if report.status == "graded" and not report.has_answers:
        reasons.append("No question is answered. It may be the blank notebook, or the wrong file.")
    reasons += [note for note in report.notes if not note.startswith("Skipped")]
    return list(filter(None, reasons))
