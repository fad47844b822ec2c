"""What a function's compiled code shows without running it."""

import dis
from collections.abc import Iterator
from dataclasses import dataclass, field
from types import CodeType, FunctionType
from typing import Any

import numpy as np


@dataclass
class Habits:
    unused: list[str] = field(default_factory=list)  # parameters whose value is never looked at
    outside: list[str] = field(default_factory=list)  # notebook variables that stand in for one
    hoards: bool = False  # a container that outlives the call has grown


def stored_sizes(function: Any) -> list[int]:
    """The lengths of the containers in which the function could keep something between calls."""
    if not isinstance(function, FunctionType):
        return []
    reachable = [*map(function.__globals__.get, function.__code__.co_names), *(function.__defaults__ or ())]
    return [len(each) for each in [*reachable, *vars(function).values()] if isinstance(each, list | dict | set)]


def habits(function: Any, sizes_at_first: list[int]) -> Habits:
    if not isinstance(function, FunctionType):
        return Habits()
    code = function.__code__
    parameters = code.co_varnames[: code.co_argcount]
    first_use: dict[str, str] = {}
    for step in dis.get_instructions(code):
        if "FAST" in step.opname or step.opname in ("LOAD_DEREF", "STORE_DEREF", "LOAD_CLOSURE"):
            # Newer Pythons fuse two uses into one step, such as STORE_FAST_LOAD_FAST.
            uses = [word for word in step.opname.split("_") if word in ("LOAD", "STORE")]
            for name, use in zip(step.argval if len(uses) == 2 else [step.argval], uses):
                first_use.setdefault(name, use)
    notebook = function.__globals__
    read = dict.fromkeys(names_used(code, notebook, "LOAD_GLOBAL", {code}))
    outside = [name for name in read if (name in parameters and name in notebook) or is_data(notebook.get(name))]
    unused = [name for name in parameters if first_use.get(name) != "LOAD"]
    return Habits(unused, outside, stored_sizes(function) != sizes_at_first)


def is_data(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.size > 10


def names_used(code: CodeType, notebook: dict[str, Any], operation: str, seen: set[CodeType]) -> Iterator[str]:
    """The names that this code applies an operation to, itself or through the student's helpers."""
    steps = list(dis.get_instructions(code))
    yield from (step.argval for step in steps if step.opname == operation)
    found = [notebook.get(step.argval) for step in steps if step.opname == "LOAD_GLOBAL"]
    helpers = [f.__code__ for f in found if isinstance(f, FunctionType) and f.__globals__ is notebook]
    for inner in [*code.co_consts, *helpers]:
        if isinstance(inner, CodeType) and inner not in seen:
            seen.add(inner)
            yield from names_used(inner, notebook, operation, seen)
