"""Tries answers wherever a run pauses, and keeps the attempt that earns most."""

from dataclasses import replace

from autograder.course import Course
from autograder.grading.attempt import Attempt, Place, hidden_trials, trials_of
from autograder.grading.explaining import explain_failure, name_limits
from gdkit.feedback.diagnosis import is_a_known_slip
from gdkit.feedback.mending.patches import editable_code
from gdkit.feedback.record import Verdict
from gdkit.judging.questions import Trial
from gdkit.judging.verdicts import explain, verdicts_of
from gdkit.running.caller import Caller
from gdkit.running.calls import Usage
from gdkit.running.requests import Select
from gdkit.running.run import Program, Run

MAX_CHECKS = 100  # of one answer, in one run


class Round:
    """The public round has the public checks alone. The final one follows it, and has all."""

    def __init__(self, program: Program, course: Course, before: "Round | None" = None) -> None:
        self.program, self.course = program, course
        self.before = before  # the public round, if this is the final one
        self.attempts: dict[str, dict[Place, Attempt]] = {name: {} for name in program.questions}
        self.best: dict[str, Attempt] = {}

    @property
    def score(self) -> float:
        return sum(attempt.score for attempt in self.best.values())

    def has_passed(self, name: str) -> bool:
        return name in self.best and self.best[name].passed

    def is_still_to_try(self, name: str, strict: bool, position: int) -> bool:
        if self.has_passed(name) or Place(strict, position, False) in self.attempts[name]:
            return False
        is_the_end = position == len(self.program.statements)
        return is_the_end or sum(each.strict == strict and not each.tidy for each in self.attempts[name]) < MAX_CHECKS

    def try_here(self, run: Run, names: list[str]) -> list[Attempt]:
        """Gives the attempts that failed."""
        failed = []
        for name in names:
            if name not in run.definitions or not self.is_still_to_try(name, run.strict, run.position):
                continue
            for tidy in (False, True):
                attempt = self.attempt(run, name, tidy)
                self.attempts[name][attempt.place] = attempt
                if attempt.passed:
                    attempt.feedback = explain(attempt.question, attempt.verdicts, attempt.trials, Usage())
                    self.best[name] = attempt
                    break
                attempt.moment = run.keep()
                failed.append(attempt)
                if not run.kept[attempt.moment].is_untidy:
                    break
        return failed

    def attempt(self, run: Run, name: str, tidy: bool) -> Attempt:
        question, place = self.course.questions[name], Place(run.strict, run.position, tidy)
        caller = Caller(run, Select(name, question.convention, tidy))
        code = editable_code(name, run.setters | {name: [run.definitions[name]]}, question.facts.given)
        if tried := self.before and self.before.attempts[name].get(place):  # on the public cases, at this place
            trials, caller.finished_seconds = tried.trials, tried.finished_seconds
        else:
            trials = trials_of(question, caller, hidden=False)
        if self.before and not trials[-1].outcome.is_fatal:
            same = (each for each in self.attempts[name].values() if (each.code, each.place.tidy) == (code, tidy))
            trials = trials + hidden_trials(question, caller, trials, next(same, None))
        asked = question if self.before else question.public
        return Attempt(asked, place, trials, self.verdicts(name, trials), code, caller.finished_seconds)

    def verdicts(self, name: str, trials: list[Trial]) -> list[Verdict]:
        checks = [check for check in self.course.questions[name].checks if self.before or not check.hidden]
        return [replace(each, points=self.course.points[name][each.name]) for each in verdicts_of(checks, trials)]

    def explain(self, run: Run, failed: list[Attempt]) -> None:
        """Looks for the line of each attempt that could be the best. Edits may leave traces, so this comes last."""
        share = self.course.settings.one_edit_credit if self.before else 0
        for attempt in sorted(failed, key=self.promise, reverse=True):
            best = self.best.get(attempt.name)
            if best and (best.passed or attempt.earned + share * attempt.lost <= best.score or attempt.is_like(best)):
                continue
            explain_failure(attempt, run, self.before.best[attempt.name] if self.before else None)
            if share and (attempt.mend or is_a_known_slip(attempt.question, attempt.trials)):
                attempt.credit = share * attempt.lost
            if not best or attempt.score > best.score:
                self.best[attempt.name] = attempt

    def promise(self, attempt: Attempt) -> tuple[float, ...]:
        """Its points, and then how much it can tell the student: most results and helpers, at their latest check."""
        returned, place = sum(not trial.outcome.error for trial in attempt.trials), attempt.place
        is_at_a_check = place.position < len(self.program.statements)
        return attempt.earned, returned, len(attempt.code), not place.tidy, is_at_a_check, place.position

    def settle(self) -> dict[str, Attempt]:
        for name, earlier in self.before.best.items() if self.before else []:
            if name not in self.best:  # no time was left to reach it again, so it keeps the checks that it passed
                verdicts = self.verdicts(name, earlier.trials)
                feedback = explain(earlier.question, verdicts, earlier.trials, Usage(), earlier.feedback.failures)
                self.best[name] = Attempt(earlier.question, earlier.place, earlier.trials, verdicts, earlier.code, 0)
                self.best[name].feedback = feedback
        for name, best in self.best.items():
            if not best.passed:
                name_limits(best, self.attempts[name].values(), self.program)
        return self.best
