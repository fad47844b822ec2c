"""This is the one scoring path: uploaded files and a course in, a report out."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath

import numpy as np

from autograder.course import Course
from autograder.grading.choosing import best_attempts
from autograder.grading.hidden_pass import HiddenPass
from autograder.grading.known_outcomes import quick_trial
from autograder.grading.newer_python import PlacedError, newer_feature
from autograder.grading.report import QuestionResult, Report, fault_report, out_of_time, withheld
from autograder.grading.results import result_of_attempts, result_without_an_attempt, unscored_result
from autograder.grading.sandbox.client import Sandbox
from autograder.grading.stamps import course_stamp_of
from autograder.grading.upload import read_upload
from autograder.grading.upload.files import File
from autograder.grading.upload.notebooks import Notebook
from autograder.grading.written import written_results
from autograder.problems import Refusal
from gdkit.feedback.record import Feedback
from gdkit.passes import PublicPass
from gdkit.passes.lines import add_lines, failing_among
from gdkit.passes.misses import errors_in, missed_by, skipped_in
from gdkit.passes.scored import Scored
from gdkit.running.clock import Clock, OutOfTime
from gdkit.running.run import Program
from gdkit.running.scratch import DiskFull
from gdkit.running.statements import names_set_in
from gdkit.running.usage import Usage

ANOTHER_COURSE = (
    "This notebook was handed out for another course, or another edition of it, than the one that graded it. "
    "Its questions may differ, so the score may be too low."
)
MAX_ERRORS_EXAMINED = 10  # of each kind, for a sign of a newer Python


def grade(files: Sequence[File], course: Course, sandbox: Sandbox) -> Report:
    """Grade one upload. This raises only when the grader itself is at fault."""
    try:
        notebooks, notes = read_upload(files, course.answer_names, course.limits.file_mb)
    except Refusal as refusal:
        return refused(refusal, course)
    notebooks.sort(key=lambda notebook: likeness_to(course.outline.notebook, notebook.name), reverse=True)
    report = grade_versions(with_different_answers(notebooks, course), list(course.questions), course, sandbox)
    report.is_from_another_course = not course.recognises_stamp(course_stamp_of(notebooks[0]))
    report.notes = notes + report.notes
    if report.is_from_another_course:
        report.notes.insert(0, ANOTHER_COURSE)
    if report.is_scored:
        report.questions += written_results(notebooks, course)
        report.threshold = course.settings.otter.score_threshold
    return report


def refused(refusal: Refusal, course: Course) -> Report:
    """Return the report for an upload that cannot be graded, in which each question scores 0."""
    results = [unscored_result(name, course, f"not graded. {refusal}") for name in course.questions]
    results += written_results([], course)
    return Report("refused", results, message=str(refusal))


def likeness_to(handed_out: str, name: str) -> tuple[bool, bool]:
    """Rank a file's name, for a tie. A platform may have put its own words before the handout's name."""
    return PurePosixPath(name).name == handed_out, name.endswith(f"_{handed_out}")


def with_different_answers(notebooks: list[Notebook], course: Course) -> list[Notebook]:
    """Return the notebooks, less any whose answers are those of an earlier one."""
    if len(notebooks) == 1:  # the usual case, in which no code needs comparing
        return notebooks
    by_code: dict[tuple[str, ...], Notebook] = {}
    for notebook in notebooks:
        # Any statement may be a part of a master's answer, as one that changes a table is.
        code = (
            [each.meaning for each in notebook.statements] if course.master else notebook.code_of(course.answer_names)
        )
        by_code.setdefault(tuple(code), notebook)
    return list(by_code.values())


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
        return fault_report(str(problem))
    return report_on(versions)


class Version:
    """A version is one notebook of an upload, on its way through the two passes. Most uploads have only one."""

    def __init__(
        self, notebook: Notebook, names: Sequence[str], course: Course, sandbox: Sandbox, clock: Clock
    ) -> None:
        self.notebook = notebook
        self.names = names  # of the questions to grade
        self.course = course
        start_worker = partial(sandbox.start_worker, course)
        program = Program(
            notebook.statements, dict(notebook.cells), start_worker, clock, course.seeding(is_hidden=False)
        )
        self.with_secrets = replace(
            program, start_worker=partial(start_worker, is_hidden=True), seeding=course.seeding(is_hidden=True)
        )
        public_questions = {name: course.questions[name].public for name in names}
        self.public_pass = PublicPass(program, public_questions, quick_trial)
        self.public: dict[str, Scored] = {}  # each answer's best attempt on the public checks
        self.final: dict[str, Scored] = {}  # and on all the checks

    def run_public_pass(self) -> None:
        with closing(self.public_pass):
            self.public_pass.go()
            self.public = best_attempts(self.public_pass, self.course, slip_share=0, public={})
        add_lines(failing_among(self.public.values(), self.public_pass.program), self.public_pass.program)

    def run_hidden_pass(self) -> None:
        self.hidden_pass = HiddenPass(self.with_secrets, self.public_pass, self.course)
        with closing(self.hidden_pass):
            self.hidden_pass.go()
            slip_share = self.course.settings.one_edit_credit
            with_hidden_checks = best_attempts(self.hidden_pass, self.course, slip_share, self.public)
        add_lines(failing_among(with_hidden_checks.values(), self.with_secrets), self.with_secrets)
        self.final = self.public | with_hidden_checks

    def withheld_for_a_newer_python(self) -> Report | None:
        """Return a report with no score if an answer failed for something that the student's Python has."""
        for name in self.names:
            feature = newer_feature(self.notebook.python, self.errors_of(name), self.notebook.statements)
            if feature:
                return withheld(self.notebook.name, name, feature)
        return None

    def errors_of(self, name: str) -> list[PlacedError]:
        """Return the first few errors that may have cost this answer its public checks."""
        if best := self.public.get(name):
            missed = best.missed
            call_errors = best.attempt.errors
        else:
            missed = missed_by(name, Usage(), self.public_pass.run)
            call_errors = []
        in_statements: list[PlacedError] = [(miss.cause, miss.error) for miss in missed.values()]
        in_calls: list[PlacedError] = [(None, error) for error in call_errors]
        return in_statements[:MAX_ERRORS_EXAMINED] + in_calls[:MAX_ERRORS_EXAMINED]

    def is_untouched(self, name: str) -> bool:
        """Say whether a question that is tested by cells has no answer.

        Test cells run even on a blank notebook, so only its text can say that.
        """
        question = self.course.questions[name]
        return question.convention.sees_the_notebook and not question.is_answered_in(self.notebook.statements)

    def is_left_blank(self, name: str) -> bool:
        """Say whether the question is untouched and earns nothing, so that its failures would teach nothing.

        Its text may be misread, so there must also be a stub, or a test that raised.
        """
        best = self.final[name]
        if best.score or not self.is_untouched(name):
            return False
        stubs = [statement for statement in self.notebook.statements if statement.is_stub]
        has_a_stub = not names_set_in(stubs).isdisjoint(self.course.questions[name].answer_names)
        return has_a_stub or bool(best.attempt.errors)

    def results(self) -> list[QuestionResult]:
        """Return each question's result, once both passes are over."""
        skipped = skipped_in(self.public_pass.run) + skipped_in(self.hidden_pass.run)
        skipped = list(dict.fromkeys(skipped))
        results: list[QuestionResult] = []
        for name in self.names:
            result = self.result_of(name, earlier_results=results)
            # Nothing says which answers a skipped statement would have changed, so each that lost points notes it.
            if not result.final.passed:
                result.limits += skipped
            results.append(result)
        return results

    def result_of(self, name: str, earlier_results: list[QuestionResult]) -> QuestionResult:
        if name not in self.final or self.is_left_blank(name):
            return result_without_an_attempt(name, self.course, self.notebook, self.public_pass)
        result = result_of_attempts(self.public[name], self.final[name], self.course, self.public_pass.program.sources)
        result.answered = result.final.passed or not self.is_untouched(name)
        if not result.answered:
            result.wrong_results = ""
        builds_on = self.course.questions[name].facts.builds_on
        foundations = [earlier for earlier in earlier_results if earlier.name in builds_on]
        # Before publication, only what the public tests show is told.
        note_earlier_failures(result.public, [earlier.name for earlier in foundations if not earlier.public.passed])
        note_earlier_failures(result.final, [earlier.name for earlier in foundations if not earlier.final.passed])
        return result


def note_earlier_failures(feedback: Feedback, failing: list[str]) -> None:
    """If this answer fails, send the student first to the `failing` ones that it builds on."""
    if failing and not feedback.passed:
        names = " and ".join(failing)
        feedback.notes.append(f"This builds on {names}, where something is wrong too. Look there first.")


def total_of_functions(best: dict[str, Scored]) -> float:
    """Add up all but the values, or a student could hand in a file for each option of a choice."""
    return sum(scored.score for scored in best.values() if not scored.attempt.question.facts.is_a_value)


def report_on(versions: list[Version]) -> Report:
    """Return the report on the version that does best.

    What is shown before publication comes from the one that does best on the public checks, which also wins a tie.
    """
    shown = max(versions, key=lambda version: total_of_functions(version.public))
    counted = max([shown, *versions], key=lambda version: total_of_functions(version.final))
    results = counted.results()
    if shown is not counted:
        for result, shown_result in zip(results, shown.results()):
            result.public = shown_result.public
    report = Report("graded", results, graded_file=counted.notebook.name)
    report.not_run = skipped_in(shown.public_pass.run) + errors_in(shown.public_pass.run)
    if len(versions) > 1:
        report.versions = [version.notebook.name for version in versions]
    return report
