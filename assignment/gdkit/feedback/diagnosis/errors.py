"""Hints from the error that an answer raised."""

import re

from gdkit.feedback.hints import Clue
from gdkit.judging.questions import Trial
from gdkit.running.libraries import COMPUTING

IMPORTABLE = {*COMPUTING, "sin", "cos", "sqrt", "ceil", "floor", "mean"}
IMPORTABLE |= {"array", "product", "islice", "deepcopy", "DataFrame", "reduce", "permutation", "default_rng"}

# Each pattern is searched for in "Kind: message".
CERTAIN = {
    "not_answered": r"^NotImplementedError",
    "never_ends": r"^(Timeout|Endless):",
    "endless_recursion": r"^RecursionError",
    "out_of_memory": r"^\w*MemoryError",
    "exits": r"^(SystemExit|Crash):",
    "asks_for_input": r"^(EOFError|StdinNotImplementedError)",
    "unavailable_library": r"^ModuleNotFoundError",
    "caret_for_power": r"bitwise_xor|for \^",
    "function_as_value": r"operand.*'function'|'function' object is not (iterable|subscriptable)|'function' has no",
    "used_none": r"'NoneType'",
    "value_as_function": r"object is not callable",
    "scalar_function": r"(length-1|size-1|0-dimensional) arrays can be converted",
    "float_as_count": r"float\d*' object cannot be interpreted as an integer|slice indices must be",
    "truncated": r"Cannot cast ufunc .* to dtype\('int",
}
# These say less than a pattern in the results would.
LOOSE = {
    "wrong_call": r"<lambda>\(\) (takes|missing|got an)",
    "list_arithmetic": r"can't multiply sequence|operand type.*'(list|tuple)'|can only concatenate",
    "bad_index": r"^IndexError.*out of",
    "shape_mismatch": r"could not be broadcast|could not broadcast|not aligned|inhomogeneous|mismatch in its core",
}


def explain(failed: list[Trial], patterns: dict[str, str]) -> Clue | None:
    raised = [(trial, error) for trial in failed if (error := trial.outcome.error)]
    for trial, error in raised:
        name = re.search(r"'(\w{1,80})'", error.message)
        if error.kind in ("NameError", "UnboundLocalError") and name:
            is_importable = error.kind == "NameError" and name[1] in IMPORTABLE
            return Clue("missing_import" if is_importable else "undefined_name", [trial], dict(name=name[1]))
        if error.kind == "TypeError" and not error.line and "argument" in error.message:
            return Clue("wrong_signature", [trial])
    for label, pattern in patterns.items():
        if shown := [trial for trial, error in raised if re.search(pattern, f"{error.kind}: {error.message}")]:
            return Clue(label, shown)
    return None
