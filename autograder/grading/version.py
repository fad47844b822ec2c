"""Takes one notebook of an upload through its passes. Most uploads have only one."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial

from autograder.course import Course
from autograder.grading.choosing import best_attempts, with_points
from autograder.grading.following_through import FollowThrough
from autograder.grading.hidden_pass import HiddenPass
from autograder.grading.known_outcomes import quick_trial
from autograder.grading.newer_python import PlacedError, newer_feature
from autograder.grading.report import QuestionResult, Report, withheld
from autograder.grading.results import result_of_attempts, result_without_an_attempt
from autograder.grading.sandbox.client import Sandbox
from autograder.grading.upload.notebooks import Notebook
from gdkit.feedback.failures import feedback_on
from gdkit.feedback.foundations import foundations_among, in_words, sent_there_first, without_blame
from gdkit.judging.questions import Question
from gdkit.passes import PublicPass
from gdkit.passes.attempt import had_outcomes
from gdkit.passes.lines import add_lines, failing_among
from gdkit.passes.misses import missed_by, skipped_in
from gdkit.passes.scored import ScoredAttempt
from gdkit.running.clock import Clock, OutOfTime
from gdkit.running.run import Program
from gdkit.running.statements import names_set_in
from gdkit.running.usage import Usage

MAX_ERRORS_EXAMINED = 10  # of each kind, for a sign of a newer Python
ONLY_FOLLOWS = "Your code here is right. It failed only because of {}, so it keeps its points."
FAILS_BY_ITSELF = (
    "This was also tried with the right answer to {0} in its place, and the ticks are from the better try. "
    "Any values and errors below are from your notebook as it stands, so they may come from {0}."
)
NOT_FOLLOWED_THROUGH = "The time ran out before it could be tried with the right earlier answers."


class NotebookGrading:
    def __init__(
        self, notebook: Notebook, names: Sequence[str], course: Course, sandbox: Sandbox, clock: Clock
    ) -> None:
        self.notebook = notebook
        self.names = names  # of the questions to grade
        self.course = course
        start_worker = partial(sandbox.start_worker, course)
        seeding = course.seeding(is_hidden=False)
        self.program = Program(notebook.statements, dict(notebook.cells), start_worker, clock, seeding)
        self.with_secrets = replace(
            self.program, start_worker=partial(start_worker, is_hidden=True), seeding=course.seeding(is_hidden=True)
        )
        public_questions = {name: course.questions[name].public for name in names}
        self.public_pass = PublicPass(self.program, public_questions, quick_trial)
        self.public: dict[str, ScoredAttempt] = {}  # each answer's best attempt on the public checks
        self.final: dict[str, ScoredAttempt] = {}  # and on all the checks
        self.causes: dict[str, list[Question]] = {}  # the earlier answers that a failure comes, or may come, from
        self.unfinished: set[str] = set()  # the questions that the last pass did not reach

    def run_public_pass(self) -> None:
        with closing(self.public_pass):
            self.public_pass.go()
            self.public = best_attempts(self.public_pass, self.course, slip_share=0, public={})
        by_itself = [each for name, each in self.public.items() if not self.foundations_of(name, self.public)]
        add_lines(failing_among(by_itself, self.program), self.program)

    def run_hidden_pass(self) -> None:
        self.hidden_pass = HiddenPass(self.with_secrets, self.public_pass, self.course)
        with closing(self.hidden_pass):
            self.hidden_pass.go()
            slip_share = self.course.settings.one_edit_credit
            with_hidden_checks = best_attempts(self.hidden_pass, self.course, slip_share, self.public)
        copies = {name: replace(each, feedback=replace(each.feedback)) for name, each in self.public.items()}
        self.final = copies | with_hidden_checks

    def run_last_pass(self) -> None:
        """Follow earlier mistakes through, and find the lines that are still to be found. Time costs no score here."""
        last = FollowThrough(self.with_secrets, self.public_pass, self.final, self.course)
        foundations = {name: self.foundations_of(name, self.final) for name in self.final}
        if self.course.settings.follow_through and last.is_needed:
            try:
                with closing(last):
                    last.go()
            except OutOfTime:
                self.unfinished = {name for name in foundations if foundations[name]} - last.tries.keys()

        search_as_written: list[ScoredAttempt] = []  # for a line
        search_with_solutions: list[ScoredAttempt] = []
        for name, scored in list(self.final.items()):
            second = last.tries.get(name)
            if second and not had_outcomes(scored.attempt.trials, [each.outcome for each in second.attempt.trials]):
                # The right earlier answers made a difference to it.
                causes = [each for each in second.replaced if each in foundations[name]] or second.replaced
                again = with_points(second.attempt, self.course)
                self.final[name] = self.better_of(scored, again, causes)
                search_with_solutions.append(again)
            elif foundations[name] and not second:
                # It was not tried again, so its code may be right.
                self.causes[name] = foundations[name]
                scored.feedback = sent_there_first(scored.feedback, foundations[name])
            elif name in self.hidden_pass.questions or self.foundations_of(name, self.public):
                # Any mistake is its own, and the public pass did not look for it with all the tests.
                search_as_written.append(scored)
        add_lines(failing_among(search_as_written, self.with_secrets), self.with_secrets)
        add_lines(failing_among(search_with_solutions, last.program), last.program)

    def better_of(self, first: ScoredAttempt, again: ScoredAttempt, causes: list[Question]) -> ScoredAttempt:
        """Return the first try, with the second's verdicts if those earn as much. The two then share their feedback."""
        better = ScoredAttempt(first.attempt, again.verdicts) if again.earned >= first.score else first
        feedback = feedback_on(again.attempt.question, better.verdicts)
        if again.attempt.passed:
            self.causes[first.attempt.name] = causes
            feedback.lead = ONLY_FOLLOWS.format(in_words(causes))
        else:
            still_failing = {verdict.name for verdict in better.verdicts if not verdict.passed}
            shown = without_blame(first.feedback).failures
            feedback.failures = [failure for failure in shown if not failure.check or failure.check in still_failing]
            feedback.lead = FAILS_BY_ITSELF.format(in_words(causes))
        better.feedback = again.feedback = feedback
        return better

    def foundations_of(self, name: str, best: dict[str, ScoredAttempt]) -> list[Question]:
        """Return the failing or blank answers that a failing one builds on."""
        if best[name].attempt.passed:
            return []
        failing = [
            self.course.questions[each] for each in self.names if each not in best or not best[each].attempt.passed
        ]
        above = self.notebook.statements[: best[name].attempt.position]
        return foundations_among(failing, self.course.questions[name], above)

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
        """Tests and values are tried even on a blank notebook, so only its text can say that one has no answer."""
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
        skipped = list(dict.fromkeys(skipped_in(self.public_pass.run) + skipped_in(self.hidden_pass.run)))
        results = [self.result_of(name) for name in self.names]
        for result in results:
            # Nothing says which answers a skipped statement would have changed, so each that lost points notes it.
            if not result.final.passed:
                result.limits += skipped
            if result.name in self.unfinished:
                result.limits.insert(0, NOT_FOLLOWED_THROUGH)
        return results

    def result_of(self, name: str) -> QuestionResult:
        if name not in self.final or self.is_left_blank(name):
            return result_without_an_attempt(name, self.course, self.notebook, self.public_pass)
        result = result_of_attempts(self.public[name], self.final[name], self.course, self.program.sources)
        result.answered = result.final.passed or not self.is_untouched(name)
        result.caused_by = [cause.name for cause in self.causes.get(name, [])]
        if not result.answered or result.final.lead:
            result.wrong_results = ""
        if foundations := self.foundations_of(name, self.public):  # by what the public tests alone show
            result.public = sent_there_first(result.public, foundations)
        return result
