"""Sums up a class as its reports arrive, without keeping them."""

import statistics
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from autograder.classroom.downloads import Entry
from autograder.classroom.gradebook import Row
from autograder.grading.report import QuestionResult, Report
from autograder.output import write_whole
from autograder.settings import Settings
from autograder.templating import render
from gdkit.questions import NAMES

# A person might give more than the grader could, since the answer never ran to its end.
ACCIDENTS = {
    "syntax_error": "has a syntax error",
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
    def __init__(self, settings: Settings) -> None:
        self.possible = settings.possible
        self.rows: list[Row] = []
        self.attention: list[tuple[Row, list[str]]] = []
        self.answered: Counter[str] = Counter()
        self.passes: dict[str, Counter[tuple[str, bool]]] = {name: Counter() for name in NAMES}
        self.mistakes: Counter[tuple[str, str]] = Counter()
        self.examples: dict[tuple[str, str], Example] = {}
        self.unnamed = 0

    def add(self, entry: Entry, report: Report) -> None:
        counted = next((upload for upload in entry.uploads if upload.name == report.upload), entry.uploads[0])
        file = entry.name if counted is entry.uploads[0] else counted.name
        scores = {question.name: question.score for question in report.questions}
        total = report.score if report.has_score else None
        row = Row(file, entry.stem, entry.students, counted.is_late, scores, total, report.message or "Completed")
        self.rows.append(row)
        if reasons := reasons_to_look(entry, report):
            self.attention.append((row, reasons))
        for question in report.questions:
            if question.answered:
                self.add_answer(entry.stem, question)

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

    def summary(self, kept: int) -> list[str]:
        earlier = f" ({kept} kept from an earlier run)" if kept else ""
        lines = [f"Graded {len(self.totals)} of {len(self.rows)} submissions{earlier}. {self.averages()}"]
        if faults := len(self.rows) - len(self.totals):
            lines.append(f"The grader failed on {faults}, which have no score. Running again retries them.")
        lines += [f"Commonest mistake: {e.question.label} in {e.question.name} ({n})." for n, e in self.commonest()[:1]]
        return lines + [f"Need a person's attention: {len(self.attention)}."] * bool(self.attention)

    def write(self, path: Path, canvas_notes: list[str]) -> None:
        tenths = Counter(min(9, int(10 * total / self.possible + 1e-9)) for total in self.totals)
        page = render("report.html", overview=self, bins=[tenths[k] for k in range(10)], canvas_notes=canvas_notes)
        write_whole(path, page.encode())


def reasons_to_look(entry: Entry, report: Report) -> list[str]:
    if report.status != "graded":
        return [report.message]
    reasons = [f"{q.name} {ACCIDENTS[q.label]}." for q in report.questions if q.label in ACCIDENTS]
    if not report.has_answers:
        reasons.append("No question is answered. It may be the blank notebook, or the wrong file.")
    return reasons + report.notes[:1] * (len(entry.uploads) > 1)
