"""Tries edits on the smallest failure, simplest first, and those that mend it on every other case."""

import ast
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from gdkit.feedback.diagnosis.mistakes import named_slip
from gdkit.feedback.mending.edits import Edit
from gdkit.feedback.mending.patches import Draft
from gdkit.feedback.mending.testing import PatchTester, is_costly
from gdkit.feedback.mending.trees import SHAPE, SIDE_EFFECT, is_beside_the_point
from gdkit.judging.questions import Question, Trial
from gdkit.running.caller import Caller
from gdkit.running.patching import Patch
from gdkit.running.statements import Statement

TRIES = 500  # a count, and not seconds, so that every machine finds the same line
COSTLY_TRIES = TRIES // 3  # where even the smallest failure is costly
BATCH = 16  # how many patches a worker is sent at once
SIMPLE_RANK = 3  # up to a lost sign or factor

# What is added to an edit's rank, once the symptom is known.
FITS_A_SIDE_EFFECT = -5
ON_THE_LINE_THAT_RAISED = -4
FITS_A_WRONG_SHAPE = -2
BELOW_THE_LINE_THAT_RAISED = 2


@dataclass
class PassingEdit:
    edit: Edit
    patch: Patch
    is_clear: bool = True  # no edit of other lines is as likely to be the right one


def find_a_mend(
    question: Question, trials: Sequence[Trial], code: list[Statement], caller: Caller
) -> PassingEdit | None:
    """Return the likeliest small edit of the code that passes every case, public and hidden, if there is one."""
    if does_no_work(code):
        return None  # an edit would be the whole answer
    cases = question.queue(hidden=False) + question.queue(hidden=True)
    mend = search(partial(Draft, code), PatchTester(question, cases, trials, caller))
    if mend and mend.edit.adds_code and named_slip(question, trials):  # so it may only cancel that slip
        mend.is_clear = False
    return mend


def does_no_work(code: list[Statement]) -> bool:
    """Say whether the code is one function, which only returns a name or a constant."""
    if len(code) != 1 or not isinstance(code[0].node, ast.FunctionDef):
        return False
    body = [node for node in code[0].node.body if not is_beside_the_point(node)]
    match body:
        case [ast.Return(ast.Name() | ast.Constant())]:
            return True
    return False


def search(make_draft: Callable[[], Draft], tester: PatchTester) -> PassingEdit | None:
    """Return the likeliest mend, unless the code cannot be experimented on."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # the compiler's, about senseless edits
            draft = make_draft()
            # If the answer passes in this worker as it is, no experiment here proves anything.
            if not tester.failed or tester.passes(draft.as_it_stands()):
                return None
            return likeliest_mend(draft, tester)
    except RecursionError:  # an expression of hundreds of terms
        return None


def likeliest_mend(draft: Draft, tester: PatchTester) -> PassingEdit | None:
    """Return the simplest mend. It is not clear if an edit of other lines, about as simple, passes too."""
    tester.fit_the_limits_to(draft.as_it_stands())
    edits = edits_to_try(draft, tester.probe)
    first = first_mend_among(edits, draft, tester)
    if not first:
        return None
    later_edits = edits[edits.index(first.edit) + 1 :]
    rival = first_mend_among(rivals_of(first.edit, later_edits), draft, tester)
    if not rival:
        # Where no credit hangs on it, a line is not shown unless all its rivals were tried.
        first.is_clear = not (draft.is_whole and tester.caller.has_had_enough and rivals_of(first.edit, later_edits))
        return first
    # A formula that is written twice is likelier to hold the mistake than a line that cancels it for both.
    if rival.edit.rank == first.edit.rank and rival.edit.spans_lines and not first.edit.spans_lines:
        return rival
    first.is_clear = False
    return first


def edits_to_try(draft: Draft, probe: Trial) -> list[Edit]:
    """Return as many edits as may be tried, the likeliest first."""
    edits = draft.edits()
    for edit in edits:
        edit.rank += delay_for(edit, probe)
    edits.sort(key=lambda edit: (edit.rank, len(edit.changes)))
    tries = COSTLY_TRIES if is_costly(probe.case) else TRIES
    return edits[:tries]


def delay_for(edit: Edit, probe: Trial) -> int:
    """Return what to add to an edit's rank, so that it comes sooner if it fits the symptom or the line that raised."""
    error = probe.outcome.error
    if error:
        if error.number in edit.lines:
            return ON_THE_LINE_THAT_RAISED
        is_below = 0 < error.number < min(edit.lines)
        return BELOW_THE_LINE_THAT_RAISED if is_below else 0
    if probe.has_side_effect:
        return FITS_A_SIDE_EFFECT if edit.kind == SIDE_EFFECT else 0
    if edit.kind == SHAPE and is_misshapen(probe):
        return FITS_A_WRONG_SHAPE
    return 0


def is_misshapen(trial: Trial) -> bool:
    if trial.wrong_form:
        return True
    return trial.case.is_numeric and not trial.has_shape


def rivals_of(found: Edit, later: list[Edit]) -> list[Edit]:
    """Return the edits of other lines that are about as likely. Those of several lines come first."""
    of_several_lines = []
    of_one_line = []
    for edit in later:
        if edit.statement.place == found.statement.place and not edit.lines.isdisjoint(found.lines):
            continue
        if edit.spans_lines:
            if edit.rank <= max(found.rank, SIMPLE_RANK):
                of_several_lines.append(edit)
        elif edit.rank == found.rank and not found.spans_lines:
            of_one_line.append(edit)
    return of_several_lines + of_one_line


def first_mend_among(edits: list[Edit], draft: Draft, tester: PatchTester) -> PassingEdit | None:
    """Return the first of the edits that mends the smallest failure, and then passes every case."""
    for start in range(0, len(edits), BATCH):
        if tester.caller.has_had_enough:
            break
        candidates = []
        for edit in edits[start : start + BATCH]:
            if patch := draft.with_edit(edit):
                candidates.append(PassingEdit(edit, patch))
        patches = [candidate.patch for candidate in candidates]
        for candidate, is_promising in zip(candidates, tester.try_on_probe(patches)):
            if is_promising and tester.passes(candidate.patch):
                return candidate
    return None
