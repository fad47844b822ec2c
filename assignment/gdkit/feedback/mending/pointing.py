"""Shows a student the lines that a mend changes, but never the change."""

import ast
import hashlib
from collections.abc import Mapping
from dataclasses import replace

from gdkit.feedback.diagnosis.errors import OF_THE_LINE
from gdkit.feedback.mending.edits import NEW_LINE, Edit
from gdkit.feedback.mending.search import PassingEdit
from gdkit.feedback.record import Failure, Feedback, Line
from gdkit.running.cells import lines_of

OWNERS = ast.FunctionDef | ast.ClassDef | ast.Assign
LONGEST_LINE = 300
ENOUGH_TO_TELL_A_LINE = 200


def point_at(mend: PassingEdit | None, feedback: Feedback, sources: Mapping[str, str]) -> None:
    """Give the feedback the edit's lines, and take out what it says of any other place."""
    if not mend or not mend.is_clear or NEW_LINE in mend.edit.lines:
        return
    feedback.lines = edited_lines(mend.edit, sources)
    feedback.edit = digest_of(mend.edit)
    feedback.failures = [without_another_place(failure, feedback.lines) for failure in feedback.failures]


def digest_of(edit: Edit) -> str:
    """Return a digest of the code that an edit replaces and of its replacement, which tells a student nothing."""
    texts = []
    for _ in ("before", "after"):
        parts = [change.holder[change.key] for change in edit.changes]
        texts += [ast.dump(node) for part in parts for node in (part if isinstance(part, list) else [part])]
        edit.swap()
    return hashlib.sha256(repr(texts).encode()).hexdigest()[:16]


def edited_lines(edit: Edit, sources: Mapping[str, str]) -> list[Line]:
    """Return the lines that an edit changes, as the student wrote them."""
    place = edit.statement.place
    owner = min(edit.statement.sets, default="") if isinstance(edit.statement.node, OWNERS) else ""
    texts = lines_of(sources[place])
    return [Line(place, number, texts[number - 1][:LONGEST_LINE], owner) for number in sorted(edit.lines)]


def without_another_place(failure: Failure, lines: list[Line]) -> Failure:
    """Return the failure without the line that raised, or a hint that blames it, unless that is one of these lines."""
    where = dict(failure.example).get("at")
    if not where:
        return failure
    beginnings = tuple(line.text.strip()[:ENOUGH_TO_TELL_A_LINE] for line in lines)
    if where.startswith(beginnings):
        return failure
    example = [(word, text) for word, text in failure.example if word != "at"]
    if failure.label in OF_THE_LINE:
        return replace(failure, example=example, label="", hint="")
    return replace(failure, example=example)
