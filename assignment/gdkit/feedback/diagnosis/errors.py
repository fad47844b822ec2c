"""Finds clues in the error that an answer raised."""

import re

from gdkit.feedback.hints import Clue
from gdkit.judging.questions import Trial
from gdkit.running.outcomes import Error
from gdkit.running.usage import Usage

# The label of a hint, and the pattern to search for in "Kind: message". The first that is found counts.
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


def commonest_error(raised: list[Trial], usage: Usage, given: tuple[str, ...]) -> Clue:
    """Return the clue to the error that ended the calls, or else to the commonest one.

    `given` holds the names that the handout defines.
    """
    clues: dict[tuple[str, str], Clue] = {}
    for trial in raised:
        clue = clue_from_error(trial, usage, given)
        if trial.outcome.is_fatal:
            return clue
        wording = (clue.label, str(clue.details))
        if wording in clues:
            clues[wording].trials.append(trial)
        else:
            clues[wording] = clue

    commonest = max(clues.values(), key=lambda clue: len(clue.trials))
    may_be_a_symptom = not commonest.label or commonest.label in OF_THE_LINE
    if may_be_a_symptom and usage.named_like_arguments:
        return Clue("reads_global", commonest.trials, dict(name=usage.named_like_arguments[0]))
    return commonest


def clue_from_error(trial: Trial, usage: Usage, given: tuple[str, ...]) -> Clue:
    """Return the clue to the error that one trial raised. Its label is empty if nothing is known."""
    error = trial.outcome.error
    assert error
    if name := missing_name(error):
        return Clue(label_for_missing_name(name, error, usage), [trial], dict(name=name))
    if is_from_the_signature(error):
        return Clue("wrong_signature", [trial])
    if label := label_by_pattern(error, given):
        return Clue(label, [trial])
    for function in (error.function, error.callee):
        if function in given:
            return Clue("given_function", [trial], dict(name=function))
    return Clue("", [trial])


def missing_name(error: Error) -> str:
    """Return the name that had no value, if that is what the error says."""
    if error.kind not in ("NameError", "UnboundLocalError"):
        return ""
    quoted = re.search(r"'(\w{1,80})'", error.message)
    return quoted[1] if quoted else ""


def label_for_missing_name(name: str, error: Error, usage: Usage) -> str:
    """Return the label that says why the name had no value."""
    why_skipped = usage.unset.get(name)
    if error.kind != "NameError" or not why_skipped:
        return "undefined_name"
    if why_skipped.kind == "ModuleNotFoundError":
        return "unavailable_library"
    return "skipped_statement"


def is_from_the_signature(error: Error) -> bool:
    """Say whether the answer refused its arguments, before any line of it ran."""
    return error.kind == "TypeError" and not error.line and "argument" in error.message


def label_by_pattern(error: Error, given: tuple[str, ...]) -> str:
    """Return the label of the first pattern that the error fits, if there is one."""
    is_from_own_line = error.is_from_the_line and error.function not in given
    patterns = CERTAIN | OF_THE_LINE if is_from_own_line else CERTAIN
    text = f"{error.kind}: {error.message}"
    # "wrong_call" is only for a lambda that the answer was given.
    text = text.replace(f"{error.function}.<locals>.<lambda>", "the student's own lambda")
    for label, pattern in patterns.items():
        if re.search(pattern, text):
            return label
    return ""
