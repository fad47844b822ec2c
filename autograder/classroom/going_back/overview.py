"""Sums up a class as its reports arrive, without keeping them."""

import statistics
from collections import Counter
from functools import lru_cache

from autograder.classroom.folder import OutputFolder, result_name
from autograder.classroom.going_back.by_question import QuestionSummary
from autograder.classroom.going_back.shared_code import MOST_SHARERS, SharedCode
from autograder.classroom.going_back.tables import Row
from autograder.classroom.handed_in.downloads import Downloads
from autograder.classroom.handed_in.submissions import Submission
from autograder.classroom.job import Result
from autograder.course import Course
from autograder.grading.report import QuestionResult, Report
from autograder.templating import render
from gdkit.feedback.record import as_points, question_title

# A person might give more than the grader could, since the answer never ran to its end.
ACCIDENTS = {
    "syntax_error": "has a syntax error",
    "not_code": "is in a cell that does not run it",
    "not_defined": "could not be defined",
    "not_in_place": "is set, but not where it counts",
    "never_ends": "did not finish",
    "exits": "stopped Python",
    "out_of_memory": "ran out of memory",
    "unavailable_library": "imports a library that is not available",
}
GROUPS_WITH_CODE, CHANGES_SHOWN = 30, 20


class Overview:
    def __init__(self, course: Course, downloads: Downloads, folder: OutputFolder) -> None:
        self.course, self.left_out = course, downloads.left_out
        self.notes: list[str] = []
        self.changes: list[str] = []  # of totals, since the last run
        self.rows: dict[str, Row] = {}  # by stem
        # What needs a person, and belongs to no one row.
        self.concerns = [f"Not graded, because it is a link: {name}" for name in downloads.missed_work]
        self.counts: Counter[str] = Counter()
        self.questions = {
            name: QuestionSummary(name, question_title(course.number_of(name), name), course.worth(name))
            for name in course.all_questions
        }
        self.shared_code = SharedCode()
        self.stored = lru_cache(MOST_SHARERS)(folder.stored)

    def add(self, submission: Submission, result: Result) -> Row:
        report = result.report
        row = self.rows[submission.stem] = Row.of(submission, report)
        self.counts["kept"] += result.is_kept
        self.counts["failed"] += report.status in ("fault", "withheld") and not report.has_score
        self.counts["from another course"] += report.is_from_another_course
        self.shared_code.add(submission.stem, result.shapes, submission.students)
        row.reasons = reasons_to_look(submission, report)
        row.with_syntax_error = [each.name for each in still_open(report) if each.accident == "syntax_error"]
        for upload in submission.uploads:
            for file in upload.files:
                if report.graded_file and not f"{report.graded_file}/".startswith(f"{file.name}/"):
                    self.left_out.append((file.name, f"{report.graded_file} was graded in its place"))
        for question in report.questions if report.status == "graded" else []:
            self.questions[question.name].add(row, question)
        return row

    @property
    def totals(self) -> list[float]:
        return [row.total for row in self.rows.values() if row.total is not None]

    @property
    def unmarked(self) -> int:
        return sum(len(row.unmarked) for row in self.rows.values())

    @property
    def need_a_person(self) -> list[Row]:
        return sorted((row for row in self.rows.values() if row.reasons), key=lambda row: row.file)

    @property
    def count_for_a_person(self) -> int:
        doubted = [each for each in self.questions.values() if each.in_agreement]
        return len(self.need_a_person) + len(self.concerns) + len(doubted) + bool(self.unmarked)

    def costliest_first(self) -> list[QuestionSummary]:
        return sorted(self.questions.values(), key=lambda each: -round(each.lost, 5))

    def averages(self) -> str:
        if not self.totals:
            return "No scores."
        mean, median = as_points(statistics.mean(self.totals)), as_points(statistics.median(self.totals))
        return (
            f"Mean {mean}, median {median}{' so far' * bool(self.unmarked)}, out of {as_points(self.course.possible)}."
        )

    def summary(self) -> list[str]:
        earlier = f" ({self.counts['kept']} kept from an earlier run)" if self.counts["kept"] else ""
        lines = [f"Graded {len(self.totals)} of {len(self.rows)} submissions{earlier}. {self.averages()}"]
        if self.counts["failed"]:
            lines.append(f"The grader could not score {self.counts['failed']}. Running again retries them.")
            lines += [f"{row.file}: {row.status}" for row in self.rows.values() if row.total is None][:3]
        if count := self.counts["from another course"]:
            lines.append(f"From another course or edition than these settings describe: {count}. Check --config or -a.")
        if (worst := self.costliest_first()[0]).lost:
            lines.append(f"Most points were lost on {worst.title}: {as_points(worst.lost)}.")
        lines += [each.doubt for each in self.questions.values() if each.in_agreement]
        lines += sorted({row.submission.doubt for row in self.rows.values()} - {""})[:5]
        lines += [f"Changed since the last run, {change}" for change in self.changes[:CHANGES_SHOWN]]
        if self.changes[CHANGES_SHOWN:]:
            lines.append(f"The report lists {len(self.changes) - CHANGES_SHOWN} more totals that changed.")
        lines += self.notes + self.concerns
        return lines + [f"The report lists what needs a person: {self.count_for_a_person}."] * bool(
            self.count_for_a_person
        )

    def note_changes(self, rows: list[Row], totals: dict[str, float | None]) -> None:
        """`totals` are those of the run before, and become this one's."""
        for row in rows:
            before = totals.get(row.submission.identity, row.total)
            if before != row.total:
                old, new = ("no score" if total is None else as_points(total) for total in (before, row.total))
                self.changes.append(f"{row.submission.who}: from {old} to {new}")
        totals.update((row.submission.identity, row.total) for row in rows)

    def answer_of(self, stem: str, name: str) -> QuestionResult | None:
        stored = self.stored(result_name(stem))
        return next((each for each in stored.report.questions if each.name == name), None) if stored else None

    def page(self) -> str:
        tenths = Counter(min(9, int(10 * total / self.course.possible + 1e-9)) for total in self.totals)
        bins, groups = [tenths[k] for k in range(10)], self.shared_code.groups()
        return render(
            "report.html", overview=self, course=self.course, bins=bins, groups=groups, with_code=GROUPS_WITH_CODE
        )


def still_open(report: Report) -> list[QuestionResult]:
    """Return the questions that no person has settled, by a row for that student or by a score for the total."""
    total = report.adjustment
    if total and not total.is_relative and not total.is_for_everyone:
        return []
    return [each for each in report.questions if not each.is_settled]


def reasons_to_look(submission: Submission, report: Report) -> list[str]:
    reasons = [submission.doubt, "" if report.adjustment else report.message, report.choice]
    reasons += [f"{q.name} {ACCIDENTS[q.label]}." for q in still_open(report) if q.label in ACCIDENTS]
    if limited := [question for question in still_open(report) if question.limits]:
        names = ", ".join(question.name for question in limited)
        reasons.append(f"What the grader lacks may have cost points in {names}. {limited[0].limits[0]}")
    if report.status == "graded" and not report.has_answers and not report.adjustment:
        reasons.append("No question is answered. It may be the blank notebook, or the wrong file.")
    return list(filter(None, reasons + report.notes))
