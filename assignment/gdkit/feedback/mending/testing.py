"""Puts patches through a question's cases, in the order that refutes them soonest."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from gdkit.judging.cases import Case
from gdkit.judging.checks import Check
from gdkit.judging.questions import Question, Trial
from gdkit.running.caller import Caller
from gdkit.running.endless_edits import FEW_ROUNDS, MANY_ROUNDS, MOST_ROUNDS
from gdkit.running.outcomes import Outcome
from gdkit.running.patching import Patch

# Work is measured in bytes of packed arguments.
WORK_PER_NUMBER = 10  # in the result
WORK_PER_CALL = 20
LITTLE_WORK = 700
CHUNK_ENDS = (2, 5, 12, 30)  # cases are sent a few at a time, as most patches fail soon


class PatchTester:
    """This is the judge of patches to one answer. What that failed in `trials` is tried before the other `cases`."""

    def __init__(
        self, question: Question, cases: list[tuple[Check, Case]], trials: Sequence[Trial], caller: Caller
    ) -> None:
        self.question = question
        self.caller = caller
        flawed = [trial for trial in trials if trial.is_flawed]
        self.failed = sorted(flawed, key=lambda trial: work_of(trial.case))
        failed_cases = [(trial.check, trial.case) for trial in self.failed]
        failed_first = dict.fromkeys(failed_cases + cases)
        self.queue = sorted(failed_first, key=lambda pair: is_costly(pair[1]))
        self.wrong_outcomes: list[Outcome] = []  # of the probe, which need no second verdict
        if self.failed:
            self.wrong_outcomes.append(self.probe.outcome)
        self.is_frugal = False
        self.is_whole = question.convention.sees_the_notebook  # so each patch is all of the answer's statements
        self.needs_many_rounds = False
        if self.is_whole:
            self.queue = list(cases)  # since one test may leave something for the next

    @property
    def probe(self) -> Trial:
        """This is the smallest failure, on which every patch is tried first."""
        return self.failed[0]

    def fit_the_limits_to(self, unedited: Patch) -> None:
        """Give patches little memory on a small probe, if that does for the answer. Many edits grow for ever."""
        case = self.probe.case
        if is_costly(case) and not self.is_whole:
            return
        [outcomes] = self.caller.try_patches([unedited], [case.call], [FEW_ROUNDS], is_frugal=True)
        self.is_frugal = not any(outcome.is_out_of_memory for outcome in outcomes)
        if self.is_whole and outcomes:  # a test's size says nothing of its work, and its error may be only an effect
            self.needs_many_rounds = outcomes[0].is_fatal and not self.probe.outcome.is_fatal
            if outcomes[0].error and not outcomes[0].is_fatal:
                self.failed[0] = replace(self.probe, outcome=outcomes[0])

    def try_on_probe(self, patches: list[Patch]) -> Iterator[bool]:
        """Yield whether each patch mends the smallest failure. Many edits loop for ever, so they are stopped soon."""
        case = self.probe.case
        times = 2 if self.probe.outcome.overwrote else 1  # a fault in what one call does to the one before it
        is_little = not self.needs_many_rounds if self.is_whole else work_of(case) <= LITTLE_WORK
        loop_limit = FEW_ROUNDS * case.repeat if is_little else MANY_ROUNDS
        for outcomes in self.caller.try_patches(patches, [case.call] * times, [loop_limit] * times, self.is_frugal):
            has_finished = len(outcomes) >= times
            yield has_finished and self.is_right_on_probe(outcomes[-1])

    def is_right_on_probe(self, outcome: Outcome) -> bool:
        """Say whether this outcome of the probe's case is right, and remember it if it is judged wrong."""
        if outcome.error or outcome in self.wrong_outcomes:
            return False
        if self.question.trial(self.probe.check, self.probe.case, outcome).is_flawed:
            self.wrong_outcomes.append(outcome)
            return False
        return True

    def passes(self, patch: Patch) -> bool:
        """Say whether the patch passes every case. One that it fails is tried sooner from then on."""
        for start, end in pairwise((0, *(() if self.is_whole else CHUNK_ENDS), len(self.queue))):
            chunk = self.queue[start:end]
            if not chunk:
                break
            calls = [case.call for _, case in chunk]
            loop_limits = [loop_limit_for(case) for _, case in chunk]
            [outcomes] = self.caller.try_patches([patch], calls, loop_limits)
            for position, outcome in enumerate(outcomes, start):
                check, case = self.queue[position]
                if self.question.trial(check, case, outcome).is_flawed:
                    self.try_sooner(position)
                    return False
            if len(outcomes) < len(chunk):
                return False
        return True

    def try_sooner(self, position: int) -> None:
        """Move the case at this position in the queue up to the second place."""
        if position > 1 and not self.is_whole:
            self.queue.insert(1, self.queue.pop(position))


def work_of(case: Case) -> int:
    """Return roughly how much work a case is."""
    numbers = np.size(case.expected) if case.is_numeric else 1
    return len(case.packed) + WORK_PER_NUMBER * numbers + WORK_PER_CALL * case.repeat


def is_costly(case: Case) -> bool:
    return case.repeat > 1 or work_of(case) > LITTLE_WORK


def loop_limit_for(case: Case) -> int:
    """Return how often a patch's loops may go round on this case.

    Costly cases come last, and a right answer may take quadratic time on them.
    """
    return MOST_ROUNDS if is_costly(case) else MANY_ROUNDS
