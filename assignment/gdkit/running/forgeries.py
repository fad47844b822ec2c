"""Keeps a master's test from passing on a replaced library function, or on an object that agrees with anything.

The test runs beside the student's code, so this stops only the easy forgeries. docs/safety.md says what remains.
"""

import ast
import contextlib
import sys
from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice
from types import ModuleType
from typing import Any
from unittest.mock import patch

import numpy as np

PRISTINE: dict[str, dict[str, Any]] = {}  # what each module held before any notebook ran
NOBODYS_ANSWERS = (1.2345e67, -7.6543e89)
MOST_LOOKED_AT = 20  # entries of a collection
MOST_DEPTH = 3


class Forgery(Exception):
    pass


def remember_the_libraries() -> None:
    for name, module in list(sys.modules.items()):
        if isinstance(module, ModuleType) and name != "__main__":
            PRISTINE[name] = dict(vars(module))


def origin_of(name: str, value: Any) -> str:
    """Return "math" for that module, "math:isclose" for that function, and nothing for what no library holds."""
    if isinstance(value, ModuleType):
        return value.__name__ if value.__name__ in PRISTINE else ""
    module, member = str(getattr(value, "__module__", "")), str(getattr(value, "__name__", name))
    is_a_librarys = callable(value) and PRISTINE.get(module, {}).get(member) is value
    return f"{module}:{member}" if is_a_librarys else ""


@contextlib.contextmanager
def real_libraries(code: str, origins: dict[str, str], names: dict[str, Any]) -> Iterator[None]:
    """Give a test the library functions that it had on the solution, among its `names` and in their modules."""
    modules = ["builtins"]
    for name, origin in origins.items():
        module, _, member = origin.partition(":")
        if module in PRISTINE and name in names and (callable(names[name]) or not member):
            names[name] = PRISTINE[module][member] if member else sys.modules[module]
        modules.append(module)
    words = words_in(code)
    modules += words
    with contextlib.ExitStack() as stack:
        for module in modules:  # which grows
            for word in words & PRISTINE.get(module, {}).keys():
                real, now = PRISTINE[module][word], vars(sys.modules[module]).get(word)
                if isinstance(real, ModuleType) and real.__name__ not in modules:
                    modules.append(real.__name__)
                is_still_a_function = callable(real) and callable(now)
                if now is not real and (isinstance(real, ModuleType) or is_still_a_function):
                    stack.enter_context(patch.object(sys.modules[module], word, real, create=True))
        yield


@cache
def words_in(code: str) -> frozenset[str]:
    """Return the names, the attributes and the modules that some code mentions."""
    words = set()
    for node in ast.walk(ast.parse(code)):
        match node:
            case ast.Name(word) | ast.Attribute(attr=word) | ast.alias(word) | ast.ImportFrom(str(word)):
                words.add(word)
    return frozenset(words - {"print", "input", "display"})  # which the worker itself may replace


def require_honest(value: Any, test_file: str, depth: int = 0) -> None:
    """Raise Forgery if the value, or one of its first entries, agrees with numbers that are no question's answer."""
    kind = type(value)
    if kind in (int, float, str, bool):
        return
    if isinstance(value, np.ndarray) and value.dtype.hasobject:
        value = value.flat[:MOST_LOOKED_AT].tolist()
    if isinstance(value, list | tuple | set | dict) and depth < MOST_DEPTH:
        for entry in islice(value.values() if isinstance(value, dict) else value, MOST_LOOKED_AT):
            require_honest(entry, test_file, depth + 1)
    if kind.__module__.startswith(("builtins", "numpy", "pandas")):
        return
    for method, agrees in WAYS_TO_AGREE.items():
        code = getattr(getattr(kind, method, None), "__code__", None)
        if code and code.co_filename != test_file and always(agrees, value):
            raise Forgery(f"this {kind.__name__} agrees with any value, so no test can be passed with it")


WAYS_TO_AGREE: dict[str, Callable[[Any, float], Any]] = dict(
    __eq__=lambda value, number: value == number,
    __ne__=lambda value, number: not value != number,  # noqa: SIM202
    __lt__=lambda value, number: value < number and value > number,
    __le__=lambda value, number: value <= number and value >= number,
    __sub__=lambda value, number: abs(value - number) < 1e-3,
)


def always(agrees: Callable[[Any, float], Any], value: Any) -> bool:
    try:
        return all(agrees(value, number) in (True,) for number in NOBODYS_ANSWERS)
    except Exception:  # as an honest object may well
        return False
