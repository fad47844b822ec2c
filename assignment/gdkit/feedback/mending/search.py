"""Tries edits on the smallest failure, simplest first, and those that mend it on every other case."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from gdkit.feedback.mending.edits import Edit
from gdkit.feedback.mending.loops import FEW_PASSES, MANY_PASSES, MOST_PASSES
from gdkit.feedback.mending.patches import Draft
from gdkit.feedback.mending.trees import SHAPE, SIDE_EFFECT
from gdkit.judging.checks import Case
from gdkit.judging.questions import Question, Trial
from gdkit.running.caller import Caller
from gdkit.running.calls import Outcome
from gdkit.running.requests import Patch
from gdkit.running.statements import Statement

# Counts, and not seconds, so that every machine finds the same line.
TRIES = 500
SIMPLE_RANK = 3  # up to a lost sign or factor
SMALL_CASE = 700
BATCH = 16
CHUNK_ENDS = (2, 5, 12, 30)  # cases are sent a few at a time, as most patches fail soon


@dataclass
class Mend:
    """One edit passes every case."""

    edit: Edit
    patch: Patch
    is_clear: bool = True  # no edit of other lines is as likely to be the right one


class Search:
    def __init__(self, question: Question, trials: Sequence[Trial], code: list[Statement], caller: Caller) -> None:
        self.question, self.draft, self.caller = question, Draft(code), caller
        self.failed = sorted((trial for trial in trials if trial.is_flawed), key=lambda trial: size(trial.case))
        queue = [(trial.check, trial.case) for trial in self.failed] + question.queue(hidden=False)
        if any(trial.check.hidden for trial in trials):
            queue += question.queue(hidden=True)
        self.queue = sorted(dict.fromkeys(queue), key=lambda pair: is_costly(pair[1]))

    def shows_the_fault(self) -> bool:
        """If the answer passes in this worker as it is, no experiment here proves anything."""
        return bool(self.failed) and not self.passes_all(self.draft.as_it_stands())

    def find(self) -> Mend | None:
        """The likeliest edit that passes, and whether one of other lines is nearly as likely."""
        probe = self.failed[0]
        ranks = {edit: rank_for(edit, probe) for edit in self.draft.edits()}
        edits = sorted(ranks, key=lambda edit: (ranks[edit], len(edit.changes)))
        edits = edits[: TRIES // 3 if is_costly(probe.case) else TRIES]
        if not (first := next(self.passing(edits), None)):
            return None
        later = [edit for edit in edits[edits.index(first.edit) + 1 :] if edit.lines.isdisjoint(first.edit.lines)]
        # A formula that is written twice is likelier to hold the mistake than a line that cancels it for both.
        rank, is_twice = ranks[first.edit], len(first.edit.lines) > 1
        twice = [edit for edit in later if len(edit.lines) > 1 and ranks[edit] <= max(rank, SIMPLE_RANK)]
        once = [edit for edit in later if len(edit.lines) == 1 and ranks[edit] == rank and not is_twice]
        rival = next(self.passing(twice + once), None)
        if rival and rival.edit in twice and ranks[rival.edit] == rank and not is_twice:
            return rival
        first.is_clear = not rival
        return first

    def passing(self, edits: list[Edit]) -> Iterator[Mend]:
        probe = self.failed[0]
        # Twice, where the fault is in what one call does to the one before it.
        cases = [probe.case, probe.case] if probe.outcome.overwrote else [probe.case]
        failures = [probe.outcome]
        for start in range(0, len(edits), BATCH):
            patches = {edit: patch for edit in edits[start : start + BATCH] if (patch := self.draft.with_edit(edit))}
            results = self.outcomes(list(patches.values()), cases, passes_to_probe)
            for edit, outcomes in zip(patches, results):
                if len(outcomes) < len(cases) or outcomes[-1].error or outcomes[-1] in failures:
                    continue
                if self.question.trial(probe.check, probe.case, outcomes[-1]).is_flawed:
                    failures.append(outcomes[-1])
                elif self.passes_all(patches[edit]):
                    yield Mend(edit, patches[edit])

    def outcomes(
        self, patches: list[Patch], cases: list[Case], passes_for: Callable[[Case], int]
    ) -> list[list[Outcome]]:
        return self.caller.try_patches(patches, [case.call for case in cases], list(map(passes_for, cases)))

    def passes_all(self, patch: Patch) -> bool:
        """A case that fails is tried sooner from then on."""
        for start, end in pairwise((0, *CHUNK_ENDS, len(self.queue))):
            if not (chunk := self.queue[start:end]):
                break
            [outcomes] = self.outcomes([patch], [case for _, case in chunk], passes_to_confirm)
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


def passes_to_probe(case: Case) -> int:
    """Many edits loop for ever, so they are stopped soon."""
    return FEW_PASSES * case.repeat if size(case) <= SMALL_CASE else MANY_PASSES


def passes_to_confirm(case: Case) -> int:
    """Costly cases come last, and a right answer may take quadratic time on them."""
    return MOST_PASSES if is_costly(case) else MANY_PASSES


def rank_for(edit: Edit, probe: Trial) -> int:
    """Lower is sooner: simple edits, those that fit the symptom, and those on the line that raised."""
    if error := probe.outcome.error:
        if error.number in edit.lines:
            return edit.rank - 4
        return edit.rank + 2 if min(edit.lines) > error.number > 0 else edit.rank
    if probe.has_side_effect:
        return edit.rank - 5 if edit.kind == SIDE_EFFECT else edit.rank
    is_misshapen = probe.wrong_form or (probe.case.is_numeric and not probe.has_shape)
    return edit.rank - 2 if is_misshapen and edit.kind == SHAPE else edit.rank
