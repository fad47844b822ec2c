"""Follows what the student runs in this kernel."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from gdkit.feedback.mending.slices import touched_by
from gdkit.running.cells import CellReader
from gdkit.running.dependencies import dependencies_of, note_setters, setters_in
from gdkit.running.outcomes import Error, describe
from gdkit.running.statements import Statement, names_set_in


class CannotCheck(Exception):
    """The message says why the checks cannot speak for the grader."""


@dataclass(eq=False)
class CellRun:
    place: str
    source: str
    statements: list[Statement]
    cell: str | None = None  # its id, where the editor sends one


class History:
    """The history holds every run of a cell, and which statements gave each name its value."""

    def __init__(self) -> None:
        self.runs: list[CellRun] = []
        self.failed_edits: dict[str, tuple[Any, str]] = {}  # by name: the function that it left in place, and the error
        self.setters: dict[str, list[Statement]] = {}  # by name, oldest first: what gave it its value
        self.unset: dict[str, Error] = {}  # by name: the error that ended the cell which was to set it
        self.notebook: dict[str, Any] = {}
        self.before: dict[str, Any] = {}
        self.flags = CellReader().flags

    def follow(self, shell: Any) -> None:
        """Take in the cells that have run, and listen for those to come."""
        self.notebook = shell.user_ns
        for source in shell.history_manager.input_hist_raw:
            self.add(source)
        shell.events.register("pre_run_cell", self.before_cell)
        shell.events.register("post_run_cell", self.after_cell)

    def add(self, source: str) -> None:
        place = f"cell [{len(self.runs)}]"
        reader = CellReader(self.flags)
        self.runs.append(CellRun(place, source, reader.read(place, source)))
        self.flags = reader.flags

    def before_cell(self, info: Any) -> None:
        self.add(info.raw_cell)
        self.runs[-1].cell = getattr(info, "cell_id", None)
        self.before = dict(self.notebook)

    def after_cell(self, result: Any) -> None:
        if not self.before or result is None:  # the cell that imported this module
            return
        run = self.runs[-1]
        error = result.error_before_exec or result.error_in_exec
        rebound = [name for name in self.notebook if not self.is_unchanged(name)]
        note_setters(self.setters, run.statements, rebound, not error)
        for name in names_set_in(run.statements):
            self.unset.pop(name, None)
            if result.error_in_exec and name not in self.notebook:
                self.unset[name] = describe(result.error_in_exec)
        if error:
            for statement in run.statements:
                if statement.syntax_error or isinstance(statement.node, ast.FunctionDef):
                    self.note_failed_edit(statement.sets, error)
        if result.error_in_exec and (names := self.blanks_needed_by(run)):
            print(f"This cell needs your answer for {', '.join(names)}. Go on without it, or answer that first.")
        self.before = {}

    def blanks_needed_by(self, run: CellRun) -> list[str]:
        """Return the names that a cell uses, directly or through other cells, and that only a stub has set."""
        earlier = [each for other in self.runs if other is not run for each in other.statements]
        latest = {name: statements[-1:] for name, statements in setters_in(earlier).items()}
        read = {name for statement in run.statements for name in statement.reads} - names_set_in(run.statements)
        stubs = [each for each in dependencies_of(read, latest) if each.is_stub]
        read |= {name for statement in dependencies_of(read, latest) for name in statement.reads}
        return sorted(names_set_in(stubs) & read)

    def is_unchanged(self, name: str) -> bool:
        """Say whether a name holds what it did before the latest cell."""
        return name in self.before and self.notebook.get(name) is self.before[name]

    def runs_that_count(self) -> list[CellRun]:
        """Return the runs in order. A cell that was run many times counts at its first place and at its last."""
        first = {run.source: run for run in reversed(self.runs)}
        last = {run.source: run for run in self.runs}
        return [run for run in self.runs if run in (first[run.source], last[run.source])]

    def statements(self) -> list[Statement]:
        return [statement for run in self.runs_that_count() for statement in run.statements]

    def statements_in_order(self) -> list[Statement]:
        return [statement for run in self.runs for statement in run.statements]

    def without_drafts_of(self, names: Iterable[str]) -> list[Statement]:
        """Return the statements in order, less the earlier runs of any cell that sets these names."""
        latest = {run.cell: run for run in self.runs if run.cell}
        drafts = [run for run in self.runs if run.cell and latest[run.cell] is not run]
        stale = [run for run in drafts if any(touched_by(each).intersection(names) for each in run.statements)]
        return [statement for run in self.runs if run not in stale for statement in run.statements]

    def note_failed_edit(self, names: Iterable[str], error: BaseException) -> None:
        for name in names:
            if callable(self.before.get(name)) and self.is_unchanged(name):
                message = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
                self.failed_edits[name] = self.before[name], message

    def require_latest_edit(self, names: Iterable[str], notebook: dict[str, Any]) -> None:
        """Raise CannotCheck if Python still has the version of a function from before an edit that failed."""
        for name in names:
            if name not in self.failed_edits:
                continue
            old_function, error = self.failed_edits[name]
            if notebook.get(name) is old_function:
                raise CannotCheck(
                    f"your last edit of `{name}` did not run ({error}), so Python still has "
                    "the version before it. Run the cell that defines it until it gives no error, and check again."
                )


HISTORY = History()
