"""Calls an answer and records what happened, as plain data."""

import dis
import functools
import linecache
import pickle
import traceback
from dataclasses import dataclass, field
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
import pandas as pd

from gdkit.running.cell_tests import run_test
from gdkit.running.lacks import comes_from_a_lack
from gdkit.running.quiet import close_figures, open_figures
from gdkit.running.statements import does_nothing, names_in
from gdkit.running.tracing import Timeout, is_students, tracing
from gdkit.values.formulas import built, names_from
from gdkit.values.packing import MAX_DEPTH, Packer, collect
from gdkit.values.showing import show_argument

CACHE = type(functools.cache(len))


@dataclass
class Error:
    kind: str
    message: str
    line: str = ""  # the last of the notebook's that it passed through
    number: int = 0
    function: str = ""  # that holds the line
    callee: str = ""  # the function outside the notebook that the line called
    is_from_the_line: bool = False  # and not from inside a library
    is_a_lack: bool = False  # of a library, a file, the shell or a keyboard, which the student may have had

    @property
    def is_fatal(self) -> bool:
        """Further calls would only waste time."""
        return self.is_a_limit or self.kind in ("Endless", "Crash")

    @property
    def is_a_limit(self) -> bool:
        """With more time or room, it might have finished."""
        return self.kind in ("Timeout", "Limit") or self.is_out_of_memory

    @property
    def is_out_of_memory(self) -> bool:
        return self.kind.endswith("MemoryError")


@dataclass
class Outcome:
    value: Any = None
    error: Error | None = None
    changed: str = ""  # the argument that the call altered, and what it became
    overwrote: bool = False  # the call altered what the call before it returned
    is_tagged: bool = False  # the value holds more than numbers, text and lists

    @property
    def is_fatal(self) -> bool:
        return bool(self.error and self.error.is_fatal)


@dataclass
class Usage:
    """What of the notebook an answer was seen to use."""

    names: list[str] = field(default_factory=list)
    variables: list[str] = field(default_factory=list)  # those names that hold data
    data: list[str] = field(default_factory=list)  # variables that are named like an argument
    unused: list[str] = field(default_factory=list)  # parameters
    unset: dict[str, Error] = field(default_factory=dict)  # names, each with why the statement that sets it was skipped


@dataclass(frozen=True)
class Convention:
    """How a result is got from an answer."""

    iterable: bool = False
    by_name: tuple[str, ...] = ()
    is_tested_by_cells: bool = False  # the answer is the whole notebook, and each case is a test to run in it
    use: str = ""  # the instructor's code that defines `use(answer, **inputs)`
    shown: str = ""  # what that does, for a student to read


class Observer:
    def __init__(self, answer: Any, convention: Convention) -> None:
        self.answer = answer
        self.convention = convention
        self.earlier: Any = None

    def usage(self, cases: list[bytes], notebook: dict[str, Any]) -> Usage:
        ran: set[CodeType] = set()
        with tracing(lambda frame, event, argument: ran.add(frame.f_code) if is_students(frame) else None):
            for packed_arguments in cases:
                self.call(packed_arguments)
        names = sorted({name for code in ran for name in (code.co_name, *names_in(code))})
        read = {step.argval for code in ran for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"}
        found = Usage(names, sorted(name for name in read if name in notebook and not is_fixed(notebook[name])))
        parameters = pickle.loads(cases[0]) if cases else {}
        found.data = [name for name in found.variables if name in parameters]
        if (code := getattr(self.answer, "__code__", None)) in ran and not self.convention.use:
            by_position = code.co_varnames[: len(parameters.keys() - set(self.convention.by_name))]
            given = {*by_position, *self.convention.by_name}  # and not those that the student added
            found.unused = [name for name in unused_parameters(code) if name in given]
        return found

    def call(self, packed_arguments: bytes, repeat: int = 1) -> Outcome:
        """Call with a fresh copy of the arguments. A repeated call's value is the list of its results."""
        arguments = pickle.loads(packed_arguments)
        before = {name: fingerprint(value) for name, value in arguments.items()}
        earlier_before, figures = fingerprint(self.earlier), open_figures()
        try:
            values, packer = [], Packer()
            for _ in range(repeat):
                result = self.invoke(arguments)
                values.append(packer.pack(result))
        except (Exception, SystemExit, Timeout) as error:
            return Outcome(error=describe(error))
        finally:
            close_figures(but=figures)
        outcome = Outcome(values if repeat > 1 else values[0], is_tagged=packer.has_tagged)
        for name, value in arguments.items():
            if fingerprint(value) != before[name]:
                outcome.changed = f"{name} became {show_argument(value)}"
        outcome.overwrote = fingerprint(self.earlier) != earlier_before
        self.earlier = result
        return outcome

    def result(self, packed_arguments: bytes) -> Outcome:
        """For code that is trusted, whose errors are raised."""
        packer = Packer()
        return Outcome(packer.pack(self.invoke(pickle.loads(packed_arguments))), is_tagged=packer.has_tagged)

    def invoke(self, arguments: dict[str, Any]) -> Any:
        use = names_from(self.convention.use).get("use")
        if self.convention.is_tested_by_cells:
            return run_test(self.answer | dict(use=use) if use else self.answer, **arguments)
        given = built(arguments)
        if use:
            return use(self.answer, **given)
        by_name = {name: given.pop(name) for name in self.convention.by_name if name in given}
        result = self.answer(*given.values(), **by_name)
        return collect(result) if self.convention.iterable else result


def is_stub(answer: Any) -> bool:
    """`...`, a function that does nothing, or a class whose methods all do nothing."""
    if isinstance(answer, type) and answer.__module__ == "__main__":
        methods = [getattr(each, "fget", getattr(each, "__func__", each)) for each in vars(answer).values()]
        own = [each for each in methods if isinstance(each, FunctionType) and each.__code__.co_filename != "<string>"]
        return bool(own) and all(does_nothing(each.__code__) for each in own if not hasattr(each, "__wrapped__"))
    function = answer.__wrapped__ if isinstance(answer, CACHE) else answer
    return answer is ... or isinstance(function, FunctionType) and does_nothing(function.__code__)


def unused_parameters(code: Any) -> list[str]:
    """Never read, or surely set before they are."""
    first_use, has_branched = dict.fromkeys(code.co_cellvars, "LOAD"), False
    for step in dis.get_instructions(code):
        has_branched |= step.opcode in dis.hasjrel + dis.hasjabs
        if "FAST" in step.opname:  # newer Pythons fuse two uses into one step, such as STORE_FAST_LOAD_FAST
            uses = [word for word in step.opname.split("_") if word in ("LOAD", "STORE")]
            for name, use in zip(step.argval if len(uses) == 2 else [step.argval], uses):
                if use == "LOAD" or not has_branched:
                    first_use.setdefault(name, use)
    return [name for name in code.co_varnames[: code.co_argcount] if first_use.get(name) != "LOAD"]


def is_fixed(value: Any) -> bool:
    """A module, or a function that stores nothing."""
    if isinstance(value, FunctionType) and value.__module__ == "__main__":
        return not vars(value) and not value.__closure__
    return isinstance(value, ModuleType) or (callable(value) and getattr(value, "__module__", "") != "__main__")


def fingerprint(value: Any, depth: int = MAX_DEPTH) -> Any:
    """Differs whenever data changes, however deep inside, even in its last bit or its type."""
    if isinstance(value, np.ndarray):
        return (
            value.shape,
            value.dtype,
            fingerprint(value.tolist(), depth) if value.dtype.hasobject else value.tobytes(),
        )
    if isinstance(value, float):
        return value.hex()
    if isinstance(value, int | str):
        return type(value), value
    if isinstance(value, list | tuple | dict) and depth:
        return [fingerprint(item, depth - 1) for item in (value.items() if isinstance(value, dict) else value)]
    if isinstance(value, pd.Series | pd.DataFrame):
        is_a_table = isinstance(value, pd.DataFrame)
        names, kinds = (value.columns.tolist(), value.dtypes.tolist()) if is_a_table else (value.name, value.dtype)
        return repr([value.index.tolist(), names, value.to_numpy(object).tolist()]), kinds
    return value.copy() if isinstance(value, set) else type(value)


def describe(error: BaseException) -> Error:
    """The error, and the last line of the student's own code that it passed through."""
    found = Error(type(error).__name__, str(error)[:300].encode(errors="replace").decode())
    for frame, number in traceback.walk_tb(error.__traceback__):
        if found.is_from_the_line:
            found.callee = frame.f_code.co_name
        found.is_from_the_line = is_students(frame)
        if is_students(frame) and number:
            found.callee = ""
            found.number, found.line = number, linecache.getline(frame.f_code.co_filename, number).strip()[:200]
            if frame.f_code.co_name.isidentifier():  # a lambda or a comprehension goes by the function around it
                found.function = frame.f_code.co_name
    found.is_a_lack = comes_from_a_lack(error, is_from_a_library=not found.is_from_the_line)
    return found
