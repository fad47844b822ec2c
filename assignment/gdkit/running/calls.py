"""Calls an answer and records what happened, as plain data."""

import pickle
from dataclasses import dataclass
from types import CodeType, FrameType
from typing import Any

import numpy as np
import pandas as pd

from gdkit.running.cell_tests import CellTest
from gdkit.running.outcomes import Outcome, describe
from gdkit.running.quiet import close_figures, open_figures
from gdkit.running.tracing import Timeout, is_students, tracing
from gdkit.running.usage import Usage, unused_parameters, usage_by
from gdkit.running.watching import Watcher
from gdkit.values.by_text import PackerOfTests
from gdkit.values.formulas import built, names_from
from gdkit.values.glances import Glance
from gdkit.values.packing import MAX_DEPTH, Packer, collect
from gdkit.values.showing import show_argument


@dataclass(frozen=True)
class Convention:
    """A convention says how a result is got from an answer."""

    iterable: bool = False  # the result is run to its end
    by_name: tuple[str, ...] = ()  # the arguments that are not passed by position
    runs_tests: bool = False  # each case holds a test to run among the notebook's names, as a master's do
    value: str = ""  # the name of an answer that is taken as it is, and not called
    use: str = ""  # the instructor's code that defines `use(answer, **inputs)`
    shown: str = ""  # what `use` does, or else the value's name, for a student to read

    @property
    def sees_the_notebook(self) -> bool:
        """Its observer is given all the notebook's names, and not one function."""
        return self.runs_tests or bool(self.value)


class Observer:
    """An observer calls one answer, and watches what it does to its arguments and to its earlier result."""

    def __init__(self, answer: Any, convention: Convention, reports_values: bool = True) -> None:
        self.answer = answer
        self.convention = convention
        self.earlier: Any = None
        self.reports_values = reports_values  # that a failing test saw
        self.watcher = Watcher()
        self.printed = ""  # by the latest test

    def usage(self, cases: list[bytes], notebook: dict[str, Any]) -> Usage:
        """Call the answer on these cases, and return what of the notebook it used."""
        ran = self.code_run_by(cases)
        parameters = pickle.loads(cases[0]) if cases else {}
        usage = usage_by(ran, notebook)
        usage.named_like_arguments = [name for name in usage.variables if name in parameters]
        code = getattr(self.answer, "__code__", None)
        if code in ran and not self.convention.use:
            by_name = set(self.convention.by_name)
            by_position = code.co_varnames[: len(parameters.keys() - by_name)]
            given = by_name.union(by_position)  # and not those that the student added
            usage.unused = [name for name in unused_parameters(code) if name in given]
        return usage

    def code_run_by(self, cases: list[bytes]) -> set[CodeType]:
        """Return the student's own functions that these calls enter."""
        ran = set()

        def on_call(frame: FrameType, event: str, argument: Any) -> None:
            if is_students(frame):
                ran.add(frame.f_code)

        with tracing(on_call):
            for packed_arguments in cases:
                self.call(packed_arguments)
        return ran

    def call(self, packed_arguments: bytes, repeat: int = 1) -> Outcome:
        """Call with a fresh copy of the arguments. A repeated call's value is the list of its results."""
        arguments = pickle.loads(packed_arguments)
        before = {name: fingerprint(value) for name, value in arguments.items()}
        earlier_before = fingerprint(self.earlier)
        figures = open_figures()
        packer = PackerOfTests() if self.convention.runs_tests else Packer()
        values = []
        try:
            for _ in range(repeat):
                result = self.invoke(arguments)
                values.append(packer.pack(result))
        except (Exception, SystemExit, Timeout) as error:
            return Outcome(error=describe(error), seen=self.values_seen())
        finally:
            close_figures(but=figures)
        outcome = Outcome(values if repeat > 1 else values[0], is_tagged=packer.has_tagged, printed=self.printed)
        if outcome.value is False:
            outcome.seen = self.values_seen()
        for name, value in arguments.items():
            if fingerprint(value) != before[name]:
                outcome.changed = f"{name} became {show_argument(value)}"
        outcome.overwrote = fingerprint(self.earlier) != earlier_before
        self.earlier = result
        return outcome

    def values_seen(self) -> list[Glance]:
        return self.watcher.glances() if self.reports_values else []

    def result(self, packed_arguments: bytes) -> Outcome:
        """Call code that is trusted. Its errors are raised, and not described."""
        packer = Packer()
        return Outcome(packer.pack(self.invoke(pickle.loads(packed_arguments))), is_tagged=packer.has_tagged)

    def invoke(self, arguments: dict[str, Any]) -> Any:
        convention = self.convention
        if convention.runs_tests:
            test: CellTest = arguments["test"]
            value, self.printed = test.run(self.answer, self.watcher)
            return value
        answer = value_named(convention.value, self.answer) if convention.value else self.answer
        given = built(arguments)
        if convention.use:
            return names_from(convention.use)["use"](answer, **given)
        if convention.value:
            return answer
        by_name = {name: given.pop(name) for name in convention.by_name if name in given}
        result = answer(*given.values(), **by_name)
        return collect(result) if convention.iterable else result


def value_named(name: str, notebook: dict[str, Any]) -> Any:
    value = eval(name, dict(notebook))
    if value is ...:
        raise ValueError("at this check, a `...` is still in the place of an answer")
    return value


def fingerprint(value: Any, depth: int = MAX_DEPTH) -> Any:
    """Return something that differs whenever the data changes, however deep inside, even in a last bit or a type."""
    if isinstance(value, np.ndarray):
        entries = fingerprint(value.tolist(), depth) if value.dtype.hasobject else value.tobytes()
        return value.shape, value.dtype, entries
    if isinstance(value, float):
        return value.hex()
    if isinstance(value, int | str):
        return type(value), value
    if isinstance(value, list | tuple | dict) and depth:
        items = value.items() if isinstance(value, dict) else value
        return [fingerprint(item, depth - 1) for item in items]
    if isinstance(value, pd.Series):
        return repr([value.index.tolist(), value.name, value.to_numpy(object).tolist()]), value.dtype
    if isinstance(value, pd.DataFrame):
        entries = [value.index.tolist(), value.columns.tolist(), value.to_numpy(object).tolist()]
        return repr(entries), value.dtypes.tolist()
    return value.copy() if isinstance(value, set) else type(value)
