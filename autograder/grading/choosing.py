"""Chooses, for each answer, the run of the notebook in which it earns most.

One worker runs the whole notebook and tries every answer. That settles those that pass. Each of the others gets
workers of its own, where no other answer has been tried, until it passes or no plan for a run is left.
"""

import itertools
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from autograder.course import Course
from autograder.grading.attempt import Attempt
from autograder.grading.budget import Budget
from autograder.grading.loading import Loaded, Loader, Plan
from autograder.grading.sandbox.client import Allowance, Sandbox
from autograder.grading.upload.notebooks import Notebook

MAX_RUNS = 60  # for one question


class Chooser:
    def __init__(self, notebook: Notebook, names: Sequence[str], course: Course, sandbox: Sandbox) -> None:
        self.course = course
        self.loader = Loader(notebook, names, sandbox)
        self.whole = Plan(len(self.loader.statements))
        seconds = sandbox.limits.seconds_per_submission
        self.loading_time = Allowance(0.1 * seconds)
        self.waiting_time = Budget(0.1 * seconds, names)
        # Kept apart, so that nothing hidden can sway what a student sees before publication.
        self.calling_time = Budget(0.3 * seconds, names), Budget(0.5 * seconds, names)
        self.alone: dict[tuple[str, Plan], Attempt] = {}
        with self.loaded(self.whole) as loaded:
            self.together = {name: self.new_attempt(name, loaded) for name in names}
            for budget in self.calling_time:
                for name, attempt in self.together.items():
                    with budget.spend(name) as allowance:
                        stage = attempt.run_next_stage(allowance)
                    if loaded.put_aside:
                        attempt.inspect(stage)

    def new_attempt(self, name: str, loaded: Loaded) -> Attempt:
        return Attempt(self.course.questions[name], self.course.points[name], loaded)

    @contextmanager
    def loaded(self, plan: Plan, name: str = "") -> Iterator[Loaded]:
        if plan.awaited:
            with self.waiting_time.spend(name) as allowance:
                loaded = self.loader.load(plan, allowance)
        else:
            loaded = self.loader.load(plan, self.loading_time)
        try:
            yield loaded
        finally:
            if loaded.worker:
                loaded.worker.end()

    def best(self, name: str, stage_index: int) -> Attempt:
        """Settle every PUBLIC stage before any FINAL one, whose runs are chosen by hidden results."""
        together = self.together[name]
        is_sound = not together.slow_needs(stage_index)
        if is_sound and together.stages[stage_index].passed:
            return together
        attempts = []
        for attempt in itertools.islice(self.attempts_in_order(name, stage_index), MAX_RUNS):
            if attempt.stages[stage_index].passed:
                return attempt
            attempts.append(attempt)
        return max(
            [*attempts, together] if is_sound else attempts, key=lambda attempt: self.merit(attempt, stage_index)
        )

    def merit(self, attempt: Attempt, stage_index: int) -> tuple[float, bool, int, int]:
        """The points, and then how much there is to tell the student."""
        earned = sum(verdict.points for verdict in attempt.stages[stage_index].verdicts if verdict.passed)
        returned = sum(not trial.outcome.error for trial in attempt.stages[stage_index].trials)
        return earned, bool(attempt.definitions), returned, len(attempt.missed(attempt.stages[stage_index]))

    def attempts_in_order(self, name: str, stage_index: int) -> Iterator[Attempt]:
        """The likeliest first."""
        together = self.together[name]
        if not together.definitions and not together.slow_needs(stage_index):
            return
        stops = list(dict.fromkeys([*self.loader.stops(name), self.whole.stop]))
        tried: list[Attempt] = []
        for stop in stops:
            is_known = not together.slow_needs(stage_index) and any(
                behave_alike(each, together, stage_index) for each in tried
            )
            if stop != self.whole.stop or not is_known:
                tried.append(self.attempt_with_slow_needs(name, Plan(stop), stage_index))
                yield tried[-1]
        runs = [self.loader.whole_steps, *(attempt.loaded.steps for attempt in tried)]
        below_failures = [each for steps in runs for each, step in steps.items() if step.is_below_failure]
        may_be_strict = below_failures and not all(
            each.is_independent_of(below_failures, stage_index) for each in tried
        )
        may_be_tidy = any(attempt.stages[stage_index].is_untidy for attempt in tried)
        for strict, tidy in [(False, True), (True, False), (True, True)]:
            if (may_be_strict or not strict) and (may_be_tidy or not tidy):
                for stop in stops:
                    yield self.attempt_with_slow_needs(name, Plan(stop, strict=strict, tidy=tidy), stage_index)

    def attempt_with_slow_needs(self, name: str, plan: Plan, stage_index: int) -> Attempt:
        """Waits for the slow statements that the answer may need, as long as there is time."""
        attempt = self.attempt_alone(name, plan)
        while needs := attempt.slow_needs(stage_index) - plan.awaited:
            plan = replace(plan, awaited=plan.awaited | needs)
            fuller = self.attempt_alone(name, plan)
            if not fuller.loaded.worker:
                break
            attempt = fuller
        return attempt

    def attempt_alone(self, name: str, plan: Plan) -> Attempt:
        if (name, plan) not in self.alone:
            with self.loaded(plan, name) as loaded:
                attempt = self.alone[name, plan] = self.new_attempt(name, loaded)
                for budget in self.calling_time:
                    with budget.spend(name) as allowance:
                        stage = attempt.run_next_stage(allowance, like=self.together[name])
                    if loaded.put_aside or not stage.passed:
                        attempt.inspect(stage)
        return self.alone[name, plan]


def behave_alike(one: Attempt, other: Attempt, stage_index: int) -> bool:
    """The same definition, and the same result for every case."""
    outcomes = [[trial.outcome for trial in attempt.stages[stage_index].trials] for attempt in (one, other)]
    return one.definitions == other.definitions and outcomes[0] == outcomes[1]
