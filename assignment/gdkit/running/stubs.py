"""Tells a stub that is still as it was handed out from an answer."""

import dis
import functools
from types import CodeType, FunctionType
from typing import Any

CACHED_FUNCTION = type(functools.cache(len))


def operations(code: CodeType) -> list[str]:
    return [step.opname for step in dis.get_instructions(code) if step.opname != "NOP"]


STUB_BODIES = ("pass", "raise NotImplementedError", "raise NotImplementedError()", "raise NotImplementedError('')")
STUB_OPERATIONS = [operations(compile(f"def f(): {body}", "", "exec").co_consts[0]) for body in STUB_BODIES]


@functools.lru_cache(maxsize=200)
def does_nothing(code: CodeType) -> bool:
    """Say whether a function's body is empty, or only raises NotImplementedError."""
    if set(code.co_names) - {"NotImplementedError"}:
        return False
    holds_only_text = all(isinstance(constant, str | None) for constant in code.co_consts)
    return holds_only_text and operations(code) in STUB_OPERATIONS


def is_stub(answer: Any) -> bool:
    """Say whether it is `...`, a function that does nothing, or a class whose methods all do nothing."""
    if isinstance(answer, type) and answer.__module__ == "__main__":
        methods = written_methods_of(answer)
        unwrapped = [method for method in methods if not hasattr(method, "__wrapped__")]
        return bool(methods) and all(does_nothing(method.__code__) for method in unwrapped)
    function = answer.__wrapped__ if isinstance(answer, CACHED_FUNCTION) else answer
    if isinstance(function, FunctionType):
        return does_nothing(function.__code__)
    return answer is ...


def written_methods_of(kind: type) -> list[FunctionType]:
    """Return a class's methods and properties, without those that `dataclass` made."""
    methods = []
    for member in vars(kind).values():
        function = getattr(member, "__func__", member)  # of a static method or a class method
        function = getattr(member, "fget", function)  # of a property
        if isinstance(function, FunctionType) and function.__code__.co_filename != "<string>":
            methods.append(function)
    return methods
