"""The one scoring path: uploaded files and a course in, a report out."""

from collections.abc import Sequence
from contextlib import closing
from functools import partial

import numpy as np

from autograder.course import Course
from autograder.grading.choosing import best_attempts
from autograder.grading.explaining import Scored
from autograder.grading.hidden_pass import HiddenPass, judge
from autograder.grading.newer_python import newer_feature
from autograder.grading.report import QuestionResult, Report, fault, out_of_time, withheld
from autograder.grading.results import not_run, scored, unscored
from autograder.grading.sandbox.client import Sandbox
from autograder.grading.upload import read_upload
from autograder.grading.upload.files import File
from autograder.grading.upload.notebooks import Notebook
from autograder.grading.written import course_of, written_results
from autograder.problems import Refusal
from gdkit.passes import PublicPass
from gdkit.passes.misses import errors_in, missed_by, skipped_in
from gdkit.running.clock import Clock, OutOfTime
from gdkit.running.outcomes import Error
from gdkit.running.run import Program
from gdkit.running.scratch import DiskFull
from gdkit.running.statements import Statement
from gdkit.running.usage import Usage

ANOTHER_COURSE = (
    "This notebook was handed out for another course, or another edition of it, than the one that graded it. "
    "Its questions may differ, so the score may be too low."
)


def grade(files: Sequence[File], course: Course, sandbox: Sandbox) -> Report:
    """Raises only when the grader itself is at fault."""
    names = list(course.questions)
    try:
        notebooks, notes = read_upload(files, course.answer_names, course.limits.file_mb)
    except Refusal as refusal:
        results = [unscored(name, course, f"not graded. {refusal}") for name in names]
        return Report("refused", results + written_results([], course), str(refusal))
    by_code: dict[tuple[str, ...], Notebook] = {}
    for notebook in notebooks:
        by_code.setdefault(tuple(notebook.code_of(course.answer_names)) if notebooks[1:] else (), notebook)
    report = grade_versions(list(by_code.values()), names, course, sandbox)
    report.is_from_another_course = not course.recognises_mark(course_of(notebooks[0]))
    report.notes[:0] = [ANOTHER_COURSE, *notes] if report.is_from_another_course else notes
    if report.is_scored:
        report.questions += written_results(notebooks, course)
        report.threshold = course.settings.otter.score_threshold
    return report


def grade_versions(notebooks: list[Notebook], names: Sequence[str], course: Course, sandbox: Sandbox) -> Report:
    """Grade the differing files of one upload. All their public passes come before any hidden one."""
    clock = Clock(sandbox.limits.for_a_run)
    versions = [Version(notebook, names, course, sandbox, clock) for notebook in notebooks]
    slowest: list[str] = []
    try:
        with np.errstate(all="ignore"), course.in_its_folder():  # answers may return inf and nan
            for version in versions:
                version.run_public_pass()
                if report := version.withheld_for_a_newer_python():
                    return report
            slowest = clock.slowest()  # which students see at once, so no hidden input may have a part in it
            for version in versions:
                version.run_hidden_pass()
    except OutOfTime:
        return out_of_time(notebooks[0].name, clock.limits.seconds_per_submission, slowest or clock.slowest())
    except DiskFull as problem:
        return fault(str(problem))
    return report_on(versions)


class Version:
    """One notebook, on its way through the two passes."""

    def __init__(
        self, notebook: Notebook, names: Sequence[str], course: Course, sandbox: Sandbox, clock: Clock
    ) -> None:
        self.notebook, self.names, self.course = notebook, names, course
        start_worker, seeding = partial(sandbox.start_worker, course), course.environment.before_each_cell
        program = Program(notebook.statements, dict(notebook.cells), start_worker, clock, seeding)
        self.public_pass = PublicPass(program, {name: course.questions[name].public for name in names}, judge)
        self.public: dict[str, Scored] = {}
        self.final: dict[str, Scored] = {}

    def run_public_pass(self) -> None:
        with closing(self.public_pass):
            self.public_pass.go()
            self.public = best_attempts(self.public_pass, self.course)

    def run_hidden_pass(self) -> None:
        with closing(HiddenPass(self.public_pass, self.course)) as self.hidden_pass:
            self.hidden_pass.go()
            self.final = best_attempts(self.hidden_pass, self.course, self.public)

    def withheld_for_a_newer_python(self) -> Report | None:
        for name in self.names:
            if feature := newer_feature(self.notebook.python, self.failures_of(name), self.notebook.statements):
                return withheld(self.notebook.name, name, feature)
        return None

    def failures_of(self, name: str) -> list[tuple[Statement | None, Error]]:
        """Return the first few errors that may have cost this answer its public checks."""
        best = self.public.get(name)
        missed = best.missed if best else missed_by(name, Usage(), self.public_pass.run)
        failures: list[tuple[Statement | None, Error]] = [(miss.cause, miss.error) for miss in missed.values()]
        return failures[:10] + [(None, error) for error in (best.attempt.errors[:10] if best else [])]

    def is_untouched(self, name: str) -> bool:
        """Test cells run even on a blank notebook, so only its text can say whether there is an answer."""
        question = self.course.questions[name]
        return question.convention.is_tested_by_cells and not question.is_answered_in(self.notebook.statements)

    def is_left_blank(self, name: str) -> bool:
        """Say whether the question is untouched, and a `...` in it stopped its tests."""
        return self.is_untouched(name) and not self.final[name].score and bool(self.final[name].attempt.errors)

    def results(self) -> list[QuestionResult]:
        """Nothing says which answers a skipped statement would have changed, so each that lost points notes it."""
        skipped = list(dict.fromkeys(skipped_in(self.public_pass.run) + skipped_in(self.hidden_pass.run)))
        results: list[QuestionResult] = []
        for name in self.names:
            question = self.course.questions[name]
            if name in self.final and not self.is_left_blank(name):
                result = scored(self.public[name], self.final[name], self.course, self.public_pass.program.sources)
                result.answered = result.final.passed or not self.is_untouched(name)
                result.wrong_results = result.wrong_results if result.answered else ""
                note_earlier_failures(result, [each for each in results if each.name in question.facts.builds_on])
            else:
                result = not_run(name, self.course, self.notebook, self.public_pass)
            if not result.final.passed:
                result.limits += skipped
            results.append(result)
        return results


def note_earlier_failures(result: QuestionResult, earlier: list[QuestionResult]) -> None:
    """Before publication, only what the public tests show is told."""
    for stage in ("public", "final"):
        feedback, failing = getattr(result, stage), [each.name for each in earlier if not getattr(each, stage).passed]
        if failing and not feedback.passed:
            feedback.notes.append(
                f"This builds on {' and '.join(failing)}, where something is wrong too. Look there first."
            )


def total_of(best: dict[str, Scored]) -> float:
    """Add up all but the values, or a student could hand in a file for each option of a choice."""
    return sum(each.score for each in best.values() if not each.attempt.question.convention.is_tested_by_cells)


def report_on(versions: list[Version]) -> Report:
    """The best counts. What is shown before publication comes from the one that does best on the public checks."""
    shown = max(versions, key=lambda version: total_of(version.public))
    counted = max([shown, *versions], key=lambda version: total_of(version.final))
    results = counted.results()
    if shown is not counted:
        for result, shown_result in zip(results, shown.results()):
            result.public = shown_result.public
    report = Report("graded", results, "", counted.notebook.name)
    report.not_run = skipped_in(shown.public_pass.run) + errors_in(shown.public_pass.run)
    report.versions = [version.notebook.name for version in versions] if versions[1:] else []
    return report
