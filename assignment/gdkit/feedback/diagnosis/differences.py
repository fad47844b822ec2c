"""Says what is sure of how one value differs from the one that is due: its kind, its size, its sign or a factor."""

from dataclasses import dataclass

import numpy as np

from gdkit.feedback.diagnosis.shapes import counted
from gdkit.values.glances import FUNCTION, NOTHING, NUMBER, OTHER, TABLE, Glance

LONGEST_NAME = 50  # characters of an expression, beyond which it is not quoted again
THREE_DIGITS = 2e-3  # a test may give the number that is due to three digits
SMALL_COUNT = 20  # below which one whole number is often a multiple of another by chance
MOST_NAMED = 3
FOR_A_FACTOR = "Look for a factor that is missing or extra, such as a unit, a percentage, or the count in a mean."


@dataclass
class Difference:
    label: str
    hint: str
    without_values: str  # for where what is due must stay hidden
    lone_ratio: str = ""  # if the hint rests on the ratio of just two numbers


def difference_between(yours: Glance, due: Glance) -> Difference | None:
    it = f"`{yours.of}`" if len(yours.of) <= LONGEST_NAME else "Your result"
    if OTHER in (yours.kind, due.kind):
        return None
    if yours.kind == NOTHING and due.kind != NOTHING:
        hint = f"{it} is None. So is the result of `print`, of a function without `return`, and of a change in place."
        return Difference("is_none", hint, hint)
    if yours.kind != due.kind:
        hint = f"{it} should be {due.kind}, but it is {yours.kind}."
        if yours.kind == FUNCTION:
            hint += " To call a function, put brackets after its name."
        return Difference("wrong_type", hint, hint)
    return in_columns(it, yours, due) or in_size(it, yours, due) or in_numbers(it, yours, due)


def in_columns(it: str, yours: Glance, due: Glance) -> Difference | None:
    missing = [repr(label) for label in due.columns if label not in yours.columns]
    extra = [repr(label) for label in yours.columns if label not in due.columns]
    if missing:
        hint = f"{it} lacks the column{'s' * (len(missing) > 1)} {', '.join(missing[:MOST_NAMED])}."
        return Difference("missing_column", hint, f"{it} lacks a column, or has one under another name.")
    if extra:
        hint = f"{it} should not have the column{'s' * (len(extra) > 1)} {', '.join(extra[:MOST_NAMED])}."
        return Difference("extra_column", hint, f"{it} has a column too many.")
    return None


def in_size(it: str, yours: Glance, due: Glance) -> Difference | None:
    if not yours.shape or not due.shape or yours.shape == due.shape:
        return None
    if yours.shape[0] != due.shape[0] and (yours.shape[1:] == due.shape[1:] or not (yours.numbers and due.numbers)):
        noun = "row" if yours.kind == TABLE or len(yours.shape) > 1 else "item"
        how = "many" if yours.shape[0] > due.shape[0] else "few"
        hint = f"{it} has {counted(yours.shape[0], noun)}, but should have {due.shape[0]}."
        return Difference(f"too_{how}", hint, f"{it} has too {how} {noun}s.")
    if yours.numbers and due.numbers:
        hint = f"{it} has the shape {tuple(yours.shape)}, but should have {tuple(due.shape)}."
        return Difference("wrong_shape", hint, f"{it} has the wrong shape.")
    return None


def in_numbers(it: str, yours: Glance, due: Glance) -> Difference | None:
    if not due.numbers or len(yours.numbers) != len(due.numbers):
        return None
    mine, theirs = np.array(yours.numbers), np.array(due.numbers)
    if not np.isfinite([mine, theirs]).all():
        return None
    largest = abs(theirs[:-1]).argmax() if len(theirs) > 1 else 0
    with np.errstate(all="ignore"):
        ratio = mine[largest] / theirs[largest]
    if not np.isfinite(ratio) or abs(theirs[largest]) < 1e-12 or not ratio or abs(ratio - 1) < 2 * THREE_DIGITS:
        return None
    if not np.allclose(mine, ratio * theirs, rtol=1e-6, atol=1e-9 * abs(mine).max()):
        return None
    if abs(ratio + 1) < THREE_DIGITS:
        hint = f"{it} has the right size, but the wrong sign."
        return Difference("wrong_sign", hint, f"{it} has the wrong sign.")
    has_a_pattern = due.kind != NUMBER and len({*theirs[:-1]} - {0}) > 2
    are_small_counts = all(number.is_integer() and abs(number) < SMALL_COUNT for number in (*mine[:-1], *theirs[:-1]))
    if not has_a_pattern and (are_small_counts or not is_round(ratio)):
        return None
    times = f"{ratio:.3g} times" if abs(ratio) > 1 or not is_round(ratio) else f"1/{1 / ratio:.0f} of"
    hint = f"{it} is {times} what it should be. {FOR_A_FACTOR}"
    without_values = f"{it} is off by a constant factor. {FOR_A_FACTOR}"
    return Difference("constant_factor", hint, without_values, lone_ratio="" if has_a_pattern else times)


def is_round(ratio: float) -> bool:
    """Say whether it or its inverse is a whole number so nearly that chance is unlikely."""
    size = ratio if ratio > 1 else 1 / ratio
    if not 1.5 < size < 1e7:
        return False
    is_a_power_of_ten = abs(size / 10 ** round(np.log10(size)) - 1) < THREE_DIGITS
    return bool(is_a_power_of_ten or abs(size - round(size)) < THREE_DIGITS)
