"""Finds the statements that an answer needed and that did not run, and words them for a student."""

from collections.abc import Iterable

from gdkit.running.dependencies import reached_from
from gdkit.running.outcomes import Error
from gdkit.running.run import Miss, Run
from gdkit.running.statements import Statement
from gdkit.running.usage import Usage

MOST_NOTES = 8  # of each kind


def missed_by(name: str, usage: Usage, run: Run) -> dict[Statement, Miss]:
    """Return the statements that this answer may have needed, and that did not run."""
    needed = reached_from([name, *usage.names], list(run.misses), usage.variables)
    return {statement: run.misses[statement] for statement in needed}


def reason(error: Error) -> str:
    """Say why a statement or a call did not finish."""
    if error.kind == "ModuleNotFoundError" and error.is_a_lack:
        return error.message.replace("No module named", "the grader has no module named")
    if error.kind == "PermissionError" and error.message.startswith("[Errno"):
        return f"the grader does not allow it ({error.message})"
    is_worded = error.is_fatal or error.message.startswith("the grader")
    return error.message if is_worded else f"{error.kind}: {error.message}"


def note_on(miss: Miss) -> str:
    """Say in a sentence why a statement did not run."""
    if miss.cause.source:
        return f"Nothing in {miss.cause.place} runs, because {miss.error.message}."
    if miss.cause.syntax_error:
        return f"In {miss.cause.place}, {miss.error.message}, which ends the cell."
    if miss.needed and not miss.error.is_a_lack:
        return f"Skipped {miss.cause}: it needs `{miss.needed}`, whose code was skipped."
    if miss.is_skipped:
        may_have_begun = miss.error.is_a_lack and hasattr(miss.cause.node, "body")
        part = "part of " if may_have_begun else ""
        return f"Skipped {part}{miss.cause}: {reason(miss.error).rstrip('.')}."
    return f"{miss.cause} ends its cell, with {reason(miss.error).rstrip('.')}."


def notes_on(misses: Iterable[Miss]) -> list[str]:
    """Describe each line that was a cause once."""
    by_line: dict[tuple[str, int], Miss] = {}
    for miss in misses:
        by_line.setdefault((miss.cause.place, miss.cause.line), miss)
    causes = list(by_line.values())
    notes = [note_on(miss) for miss in causes[:MOST_NOTES]]
    if more := causes[MOST_NOTES:]:
        notes.append(f"The same goes for {len(more)} more, from {more[0].cause.place} on.")
    return notes


def skipped_in(run: Run) -> list[str]:
    """Describe the statements that were skipped for something that the grader lacks."""
    return notes_on(miss for miss in run.misses.values() if miss.is_skipped)


def errors_in(run: Run) -> list[str]:
    """Describe the errors that kept other code in their cells from running."""
    kept_from_running = []
    for statement, miss in run.misses.items():
        is_a_whole_cell = bool(statement.source)
        if statement is not miss.cause or is_a_whole_cell:
            kept_from_running.append(miss)
    return notes_on(kept_from_running)
