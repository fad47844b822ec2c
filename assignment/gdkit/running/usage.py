"""Finds what of the notebook an answer uses, from the code that its calls ran."""

import dis
from collections.abc import Iterable
from dataclasses import dataclass, field
from types import CodeType, FunctionType, ModuleType
from typing import Any

from gdkit.running.outcomes import Error
from gdkit.running.statements import names_in


@dataclass
class Usage:
    names: list[str] = field(default_factory=list)
    variables: list[str] = field(default_factory=list)  # those names that hold data
    named_like_arguments: list[str] = field(default_factory=list)  # those variables
    unused: list[str] = field(default_factory=list)  # parameters
    unset: dict[str, Error] = field(default_factory=dict)  # names, each with why the statement that sets it was skipped


def usage_by(ran: Iterable[CodeType], notebook: dict[str, Any]) -> Usage:
    names, read = set(), set()
    for code in ran:
        names |= {code.co_name, *names_in(code)}
        read |= {step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"}
    variables = [name for name in read & notebook.keys() if not is_fixed(notebook[name])]
    return Usage(sorted(names), sorted(variables))


def is_fixed(value: Any) -> bool:
    """Say whether it is a module, or a function that stores nothing."""
    if isinstance(value, ModuleType):
        return True
    if isinstance(value, FunctionType) and value.__module__ == "__main__":
        return not vars(value) and not value.__closure__
    return callable(value) and getattr(value, "__module__", "") != "__main__"


def unused_parameters(code: CodeType) -> list[str]:
    """Return the parameters that are never read, or are surely set before they are."""
    first_use = dict.fromkeys(code.co_cellvars, "LOAD")
    has_branched = False
    for step in dis.get_instructions(code):
        has_branched |= step.opcode in dis.hasjrel + dis.hasjabs
        for name, use in uses_of_locals_in(step):
            if use == "LOAD" or not has_branched:
                first_use.setdefault(name, use)
    return [name for name in code.co_varnames[: code.co_argcount] if first_use.get(name) != "LOAD"]


def uses_of_locals_in(step: dis.Instruction) -> list[tuple[str, str]]:
    """Return each local name that a step uses, with LOAD or STORE. Newer Pythons fuse two uses into one step."""
    if "FAST" not in step.opname:
        return []
    uses = [word for word in step.opname.split("_") if word in ("LOAD", "STORE")]
    names = step.argval if len(uses) == 2 else [step.argval]
    return list(zip(names, uses))
