"""Sums up a class as its reports arrive, without keeping them."""

import statistics
from collections import Counter
from functools import lru_cache

from autograder.classroom.folder import OutputFolder, result_name
from autograder.classroom.going_back.by_question import QuestionSummary
from autograder.classroom.going_back.shared_code import MOST_SHARERS, SharedCode
from autograder.classroom.going_back.tables import StudentRow
from autograder.classroom.handed_in.downloads import Downloads
from autograder.classroom.handed_in.submissions import Submission
from autograder.classroom.job import Result
from autograder.classroom.ledger import Ledger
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
MISTAKES_WITH_CODE = 10  # of one question in the report
GROUPS_WITH_CODE = 30  # in the report; the rest are only named
HISTOGRAM_BARS = 10
# How many of each the summary lists.
CHANGES_SHOWN = 20
DOUBTS_SHOWN = 5
FAILURES_SHOWN = 3


class Overview:
    def __init__(self, course: Course, downloads: Downloads, folder: OutputFolder) -> None:
        self.course = course
        self.left_out = downloads.left_out
        self.notes: list[str] = []
        self.changes: list[str] = []  # of totals, since the last run
        self.rows: dict[str, StudentRow] = {}  # by stem
        # What needs a person, and belongs to no one row.
        self.concerns = [f"Not graded, because it is a link: {name}" for name in downloads.missed_work]
        self.kept = 0  # from an earlier run
        self.failed = 0  # for the grader's own reasons
        self.from_another_course = 0
        self.questions: dict[str, QuestionSummary] = {}
        for name in course.all_questions:
            title = question_title(course.label_of(name), name)
            self.questions[name] = QuestionSummary(name, title, course.worth(name))
        self.shared_code = SharedCode()
        self.read_result = lru_cache(MOST_SHARERS)(folder.read_result)

    def add(self, submission: Submission, result: Result) -> StudentRow:
        """Count one submission, and return its row."""
        report = result.report
        row = StudentRow.of(submission, report)
        row.reasons = reasons_to_look(submission, report)
        row.with_syntax_error = [answer.name for answer in still_open(report) if answer.accident == "syntax_error"]
        self.rows[submission.stem] = row

        if result.is_kept:
            self.kept += 1
        if report.status in ("fault", "withheld") and not report.has_score:
            self.failed += 1
        if report.is_from_another_course:
            self.from_another_course += 1
        if report.graded_file:
            self.note_files_not_graded(submission, report.graded_file)
        if report.status == "graded":
            for answer in report.questions:
                self.questions[answer.name].add(row, answer, consequences_of(answer, report))
        self.shared_code.add(submission.stem, result.shapes, submission.students)
        return row

    def note_files_not_graded(self, submission: Submission, graded_file: str) -> None:
        """List each of a submission's files that neither is the graded file nor, as a zip, holds it."""
        for upload in submission.uploads:
            for file in upload.files:
                is_graded = graded_file == file.name or graded_file.startswith(f"{file.name}/")
                if not is_graded:
                    self.left_out.append((file.name, f"{graded_file} was graded in its place"))

    def note_changes(self, rows: list[StudentRow], ledger: Ledger) -> None:
        """Note each total that has changed since the last run, and remember this run's."""
        before = ledger.totals
        still_counting = set()
        for row in rows:
            submission = row.submission
            identities = [submission.identity, *(upload.counted_as for upload in submission.uploads)]
            still_counting.update(identities)
            total = next((before[identity] for identity in identities if identity in before), row.total)
            if total != row.total:
                self.changes.append(f"{submission.who}: from {describe_total(total)} to {describe_total(row.total)}")
        for identity, who in ledger.who.items():
            if identity not in still_counting:
                self.changes.append(f"{who}: from {describe_total(before[identity])} to not counted")
        ledger.totals = {row.submission.identity: row.total for row in rows}
        ledger.who = {row.submission.identity: row.submission.who for row in rows}

    @property
    def totals(self) -> list[float]:
        return [row.total for row in self.rows.values() if row.total is not None]

    @property
    def unmarked(self) -> int:
        """This is the number of written answers without a mark."""
        return sum(len(row.unmarked) for row in self.rows.values())

    @property
    def need_a_person(self) -> list[StudentRow]:
        rows = [row for row in self.rows.values() if row.reasons]
        return sorted(rows, key=lambda row: row.file)

    @property
    def questions_in_doubt(self) -> list[QuestionSummary]:
        return [question for question in self.questions.values() if question.in_agreement]

    @property
    def count_for_a_person(self) -> int:
        """This is the length of the report's list of what needs a person. All unmarked answers are one item there."""
        count = len(self.need_a_person) + len(self.concerns) + len(self.questions_in_doubt)
        if self.unmarked:
            count += 1
        return count

    def costliest_first(self) -> list[QuestionSummary]:
        """Return the questions, with the one on which most points were lost first."""
        return sorted(self.questions.values(), key=lambda question: -round(question.lost, 5))

    def averages(self) -> str:
        """Return a sentence with the mean and the median."""
        if not self.totals:
            return "No scores."
        mean = as_points(statistics.mean(self.totals))
        median = as_points(statistics.median(self.totals))
        so_far = " so far" if self.unmarked else ""
        return f"Mean {mean}, median {median}{so_far}, out of {as_points(self.course.possible)}."

    def summary(self) -> list[str]:
        """Return the lines to print at the end of a run."""
        kept = f" ({self.kept} kept from an earlier run)" if self.kept else ""
        lines = [f"Graded {len(self.totals)} of {len(self.rows)} submissions{kept}. {self.averages()}"]
        if self.failed:
            lines.append(f"The grader could not score {self.failed}. Running again retries them.")
            unscored = [row for row in self.rows.values() if row.total is None]
            lines += [f"{row.file}: {row.status}" for row in unscored[:FAILURES_SHOWN]]
        if count := self.from_another_course:
            lines.append(f"From another course or edition than these settings describe: {count}. Check --config or -a.")

        costliest = self.costliest_first()[0]
        if costliest.lost:
            lines.append(f"Most points were lost on {costliest.title}: {as_points(costliest.lost)}.")
        lines += [question.doubt for question in self.questions_in_doubt]
        doubts = {row.submission.doubt for row in self.rows.values() if row.submission.doubt}
        lines += sorted(doubts)[:DOUBTS_SHOWN]

        lines += [f"Changed since the last run, {change}" for change in self.changes[:CHANGES_SHOWN]]
        if len(self.changes) > CHANGES_SHOWN:
            lines.append(f"The report lists {len(self.changes) - CHANGES_SHOWN} more totals that changed.")
        lines += self.notes + self.concerns
        if count := self.count_for_a_person:
            lines.append(f"The report lists what needs a person: {count}.")
        return lines

    def answer_of(self, stem: str, name: str) -> QuestionResult | None:
        """Read one submission's answer to a question back from its stored result."""
        if stored := self.read_result(result_name(stem)):
            for answer in stored.report.questions:
                if answer.name == name:
                    return answer
        return None

    def histogram(self) -> list[int]:
        """Return how many totals lie in each tenth of the points. Full marks or more count in the last."""
        heights: Counter[int] = Counter()
        for total in self.totals:
            bar = int(HISTOGRAM_BARS * total / self.course.possible + 1e-9)  # so that one on an edge counts above it
            heights[min(bar, HISTOGRAM_BARS - 1)] += 1
        return [heights[bar] for bar in range(HISTOGRAM_BARS)]

    def page(self) -> str:
        """Render the class report."""
        bins = self.histogram()
        groups = self.shared_code.groups()
        return render(
            "report.html",
            overview=self,
            course=self.course,
            bins=bins,
            groups=groups,
            with_code=GROUPS_WITH_CODE,
            most_mistakes=MISTAKES_WITH_CODE,
        )


def consequences_of(cause: QuestionResult, report: Report) -> list[QuestionResult]:
    """Return the answers that failed because of this one. Each is counted under its first cause alone."""
    causes = {answer.name: answer.caused_by for answer in report.questions}

    def first_cause_of(name: str) -> str:
        return first_cause_of(causes[name][0]) if causes.get(name) else name

    return [answer for answer in report.questions if answer.caused_by and first_cause_of(answer.name) == cause.name]


def describe_total(total: float | None) -> str:
    return "no score" if total is None else as_points(total)


def still_open(report: Report) -> list[QuestionResult]:
    """Return the questions that no person has settled, by a row for that student or by a score for the total."""
    total = report.adjustment
    has_own_total = total and not total.is_relative and not total.is_for_everyone
    if has_own_total:
        return []
    return [answer for answer in report.questions if not answer.is_settled]


def reasons_to_look(submission: Submission, report: Report) -> list[str]:
    """Return a sentence for each reason that a person should look at this submission."""
    reasons = [submission.doubt]
    if not report.adjustment:
        reasons.append(report.message)
    reasons.append(report.choice)

    answers = still_open(report)
    for answer in answers:
        if answer.label in ACCIDENTS:
            reasons.append(f"{answer.name} {ACCIDENTS[answer.label]}.")
    limited = [answer for answer in answers if answer.limits]
    if limited:
        names = ", ".join(answer.name for answer in limited)
        reasons.append(f"What the grader lacks may have cost points in {names}. {limited[0].limits[0]}")
    if report.status == "graded" and not report.has_answers and not report.adjustment:
        reasons.append("No question is answered. It may be the blank notebook, or the wrong file.")
    reasons += report.notes
    return [reason for reason in reasons if reason]
