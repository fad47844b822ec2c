"""Hints from the error that an answer raised."""

import re
from dataclasses import replace

from gdkit.feedback.hints import Clue
from gdkit.judging.questions import Trial
from gdkit.running.outcomes import Error
from gdkit.running.usage import Usage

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
    "integer_array": r"Cannot cast ufunc .* to dtype\('int",
    "wrong_call": r"<lambda>\(\) (takes|missing|got an)",
}
# These blame the line, so they hold only if it is the student's own, and raised the error itself.
OF_THE_LINE = {
    "list_arithmetic": r"can't multiply sequence|operand type.*'list'|can only concatenate list",
    "tuple_arithmetic": r"operand type.*'tuple'|can only concatenate tuple",
    "bad_index": r"^IndexError.*out of",
    "shape_mismatch": r"could not be broadcast|could not broadcast|not aligned|inhomogeneous|mismatch in its core",
}


def commonest(raised: list[Trial], usage: Usage, given: tuple[str, ...]) -> Clue:
    """The error that ended the calls, or else the commonest."""
    kinds: dict[tuple[str, str], Clue] = {}
    for trial in raised:
        assert trial.outcome.error
        clue = clue_from(trial, trial.outcome.error, usage, given)
        if trial.outcome.is_fatal:
            return clue
        kinds.setdefault((clue.label, str(clue.details)), replace(clue, trials=[])).trials.append(trial)
    clue = max(kinds.values(), key=lambda clue: len(clue.trials))
    if usage.data and clue.label in ("", *OF_THE_LINE):
        return Clue("reads_global", clue.trials, dict(name=usage.data[0]))
    return clue


def clue_from(trial: Trial, error: Error, usage: Usage, given: tuple[str, ...]) -> Clue:
    name = re.search(r"'(\w{1,80})'", error.message)
    if error.kind in ("NameError", "UnboundLocalError") and name:
        if error.kind == "NameError" and (cause := usage.unset.get(name[1])):
            label = "unavailable_library" if cause.kind == "ModuleNotFoundError" else "skipped_statement"
            return Clue(label, [trial], dict(name=name[1]))
        return Clue("undefined_name", [trial], dict(name=name[1]))
    if error.kind == "TypeError" and not error.line and "argument" in error.message:
        return Clue("wrong_signature", [trial])
    patterns = CERTAIN | OF_THE_LINE if error.is_from_the_line and error.function not in given else CERTAIN
    text = f"{error.kind}: {error.message}".replace(f"{error.function}.<locals>.<lambda>", "the student's own lambda")
    label = next((label for label, pattern in patterns.items() if re.search(pattern, text)), "")
    if not label and (inside := [name for name in (error.function, error.callee) if name in given]):
        return Clue("given_function", [trial], dict(name=inside[0]))
    return Clue(label, [trial])
