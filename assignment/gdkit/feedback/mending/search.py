"""Tries edits on the smallest failure, simplest first, and those that mend it on every other case."""

import ast
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from gdkit.feedback.diagnosis import named_slip
from gdkit.feedback.diagnosis.errors import OF_THE_LINE
from gdkit.feedback.mending.edits import NEW_LINE, Edit
from gdkit.feedback.mending.patches import Draft
from gdkit.feedback.mending.testing import PatchTester, is_costly
from gdkit.feedback.mending.trees import SHAPE, SIDE_EFFECT, is_beside_the_point
from gdkit.feedback.record import Failure, Feedback, Line
from gdkit.judging.questions import Question, Trial
from gdkit.running.caller import Caller
from gdkit.running.cells import lines_of
from gdkit.running.requests import Patch
from gdkit.running.statements import Statement

TRIES = 500  # a count, and not seconds, so that every machine finds the same line
SIMPLE_RANK = 3  # up to a lost sign or factor
BATCH = 16


@dataclass
class Mend:
    """One edit passes every case."""

    edit: Edit
    patch: Patch
    is_clear: bool = True  # no edit of other lines is as likely to be the right one


def find_a_mend(question: Question, trials: Sequence[Trial], code: list[Statement], caller: Caller) -> Mend | None:
    if question.convention.is_tested_by_cells or (len(code) == 1 and does_no_work(code[0].node)):
        return None  # an edit would be the whole answer
    tester = PatchTester(question, question.queue(hidden=False) + question.queue(hidden=True), trials, caller)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # the compiler's, about senseless edits
            draft = Draft(code)
            # If the answer passes in this worker as it is, no experiment here proves anything.
            mend = likeliest_mend(draft, tester) if tester.failed and not tester.passes(draft.as_it_stands()) else None
    except RecursionError:  # an expression of hundreds of terms
        return None
    if mend and (NEW_LINE in mend.edit.lines or mend.edit.adds_code and named_slip(question, trials)):
        mend.is_clear = False
    return mend


def does_no_work(definition: ast.stmt | None) -> bool:
    """It only returns a name or a constant."""
    match [each for each in getattr(definition, "body", []) if not is_beside_the_point(each)]:
        case [ast.Return(ast.Name() | ast.Constant())]:
            return True
    return False


def likeliest_mend(draft: Draft, tester: PatchTester) -> Mend | None:
    tester.spare_memory(draft.as_it_stands())
    probe, edits = tester.failed[0], draft.edits()
    for edit in edits:
        edit.rank += delay_for(edit, probe)
    edits.sort(key=lambda edit: (edit.rank, len(edit.changes)))
    del edits[TRIES // 3 if is_costly(probe.case) else TRIES :]
    if not (first := next(mends_among(edits, draft, tester), None)):
        return None
    rivals = rivals_of(first.edit, edits[edits.index(first.edit) + 1 :])
    if not (rival := next(mends_among(rivals, draft, tester), None)):
        return first
    # A formula that is written twice is likelier to hold the mistake than a line that cancels it for both.
    if rival.edit.rank == first.edit.rank and rival.edit.spans_lines and not first.edit.spans_lines:
        return rival
    first.is_clear = False
    return first


def rivals_of(found: Edit, later: list[Edit]) -> list[Edit]:
    """The edits of other lines that are about as likely."""
    elsewhere = [edit for edit in later if edit.lines.isdisjoint(found.lines)]
    of_several = [edit for edit in elsewhere if edit.spans_lines and edit.rank <= max(found.rank, SIMPLE_RANK)]
    of_one = [edit for edit in elsewhere if not edit.spans_lines and edit.rank == found.rank]
    return of_several if found.spans_lines else of_several + of_one


def mends_among(edits: list[Edit], draft: Draft, tester: PatchTester) -> Iterator[Mend]:
    for start in range(0, len(edits), BATCH):
        mends = [Mend(edit, patch) for edit in edits[start : start + BATCH] if (patch := draft.with_edit(edit))]
        for mend, is_promising in zip(mends, tester.probe([mend.patch for mend in mends])):
            if is_promising and tester.passes(mend.patch):
                yield mend


def delay_for(edit: Edit, probe: Trial) -> int:
    """Added to its rank, so that edits which fit the symptom, or are on the line that raised, come sooner."""
    if error := probe.outcome.error:
        if error.number in edit.lines:
            return -4
        return 2 if min(edit.lines) > error.number > 0 else 0
    if probe.has_side_effect:
        return -5 if edit.kind == SIDE_EFFECT else 0
    is_misshapen = probe.wrong_form or (probe.case.is_numeric and not probe.has_shape)
    return -2 if is_misshapen and edit.kind == SHAPE else 0


def point_at(mend: Mend | None, feedback: Feedback, sources: Mapping[str, str]) -> None:
    """Give the feedback the edit's lines, and take out what it says of any other place."""
    if not mend or not mend.is_clear:
        return
    place, owner = mend.edit.statement.place, min(mend.edit.statement.sets, default="")
    texts = lines_of(sources[place])
    feedback.lines = [Line(place, number, texts[number - 1][:300], owner) for number in sorted(mend.edit.lines)]
    feedback.failures = [without_another_place(failure, feedback.lines) for failure in feedback.failures]


def without_another_place(failure: Failure, lines: list[Line]) -> Failure:
    where = dict(failure.example).get("at")
    if not where or any(where.startswith(line.text.strip()[:200]) for line in lines):
        return failure
    failure = replace(failure, example=[row for row in failure.example if row[0] != "at"])
    return replace(failure, label="", hint="") if failure.label in OF_THE_LINE else failure
