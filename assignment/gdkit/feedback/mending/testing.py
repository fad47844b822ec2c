"""Puts patches through a question's cases, in the order that refutes them soonest."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from gdkit.judging.cases import Case
from gdkit.judging.checks import Check
from gdkit.judging.questions import Question, Trial
from gdkit.running.caller import Caller
from gdkit.running.endless_edits import FEW_PASSES, MANY_PASSES, MOST_PASSES
from gdkit.running.requests import Patch

SMALL_CASE = 700
CHUNK_ENDS = (2, 5, 12, 30)  # cases are sent a few at a time, as most patches fail soon


class PatchTester:
    """What the answer failed in `trials` is tried before the other `cases`."""

    def __init__(
        self, question: Question, cases: list[tuple[Check, Case]], trials: Sequence[Trial], caller: Caller
    ) -> None:
        self.question, self.caller = question, caller
        flawed = [trial for trial in trials if trial.is_flawed]
        self.failed = sorted(flawed, key=lambda trial: size(trial.case))
        failed_first = dict.fromkeys([(trial.check, trial.case) for trial in self.failed] + cases)
        self.queue = sorted(failed_first, key=lambda pair: is_costly(pair[1]))
        self.failures = [trial.outcome for trial in self.failed[:1]]  # of the probe, which need no second verdict
        self.is_frugal = False

    def spare_memory(self, unedited: Patch) -> None:
        """Many edits grow for ever. They are given little memory on a small input, if that does for the answer."""
        if not is_costly(case := self.failed[0].case):
            [outcomes] = self.caller.try_patches([unedited], [case.call], [FEW_PASSES], is_frugal=True)
            self.is_frugal = not any(each.error and each.error.is_out_of_memory for each in outcomes)

    def probe(self, patches: list[Patch]) -> Iterator[bool]:
        """Whether each mends the smallest failure. Many edits loop for ever, so they are stopped soon."""
        check, case = self.failed[0].check, self.failed[0].case
        times = 2 if self.failed[0].outcome.overwrote else 1  # a fault in what one call does to the one before it
        passes = FEW_PASSES * case.repeat if size(case) <= SMALL_CASE else MANY_PASSES
        for outcomes in self.caller.try_patches(patches, [case.call] * times, [passes] * times, self.is_frugal):
            if len(outcomes) < times or outcomes[-1].error or outcomes[-1] in self.failures:
                yield False
            elif self.question.trial(check, case, outcomes[-1]).is_flawed:
                self.failures.append(outcomes[-1])
                yield False
            else:
                yield True

    def passes(self, patch: Patch) -> bool:
        """Every case. One that fails is tried sooner from then on."""
        for start, end in pairwise((0, *CHUNK_ENDS, len(self.queue))):
            if not (chunk := self.queue[start:end]):
                break
            # Costly cases come last, and a right answer may take quadratic time on them.
            passes = [MOST_PASSES if is_costly(case) else MANY_PASSES for _, case in chunk]
            [outcomes] = self.caller.try_patches([patch], [case.call for _, case in chunk], passes)
            for position, (pair, outcome) in enumerate(zip(chunk, outcomes), start):
                if self.question.trial(*pair, outcome).is_flawed:
                    self.queue.insert(min(position, 1), self.queue.pop(position))
                    return False
            if len(outcomes) < len(chunk):
                return False
        return True


def size(case: Case) -> int:
    """Roughly how much work a call is."""
    return len(case.packed) + 10 * np.size(case.expected if case.is_numeric else 0) + 20 * case.repeat


def is_costly(case: Case) -> bool:
    return case.repeat > 1 or size(case) > SMALL_CASE
