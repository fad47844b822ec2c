"""The hints that serve every question, by their stable labels. A question may add its own."""

from dataclasses import dataclass, field

from gdkit.judging.questions import Trial


@dataclass
class Clue:
    """The label of a hint, the failures that show it, and what to fill into its text."""

    label: str
    trials: list[Trial]
    details: dict[str, object] = field(default_factory=dict)


HINTS = {
    # The call did not finish.
    "not_answered": "It still reaches `raise NotImplementedError`. Replace that line with your answer.",
    "never_ends": "It did not finish. Check that every loop moves towards its stopping condition.",
    "endless_recursion": "It calls itself without end. Check the case that should stop it.",
    "out_of_memory": "It ran out of memory. Look for something that keeps growing, or a huge array.",
    "exits": "It stopped Python itself. A function should end by returning its result.",
    "asks_for_input": "It waits for typed input. Everything that it needs is in its arguments.",
    "missing_import": "`{name}` is used but never imported.",
    "unavailable_library": "Answers may compute only with NumPy, pandas and Python's standard library.",
    "undefined_name": "`{name}` has no value at that point. Check its spelling, and where you set it.",
    "wrong_signature": "It cannot be called as the stub says. Keep the stub's parameters and defaults.",
    "caret_for_power": "In Python, `^` is not a power. Powers are written `**`.",
    "list_arithmetic": "A list does not do arithmetic entry by entry as an array does. Make it an array first.",
    "scalar_function": "Functions from `math`, and `float`, take one number. NumPy's take whole arrays.",
    "function_as_value": "A function is being used as if it were a value. Call it first.",
    "value_as_function": "A value is being called like a function. Is a `*` missing, or a name reused?",
    "used_none": "Something on that line is None. A function without `return` gives None, and so do `shuffle`, "
    "`sort` and `append`, which work in place.",
    "wrong_call": "A function that you were given is called with the wrong arguments. The stub shows how.",
    "bad_index": "An index falls outside the list or array. Count from 0, and check the last pass of the loop.",
    "float_as_count": "A count or an index must be an integer, and `/` always gives a float.",
    "shape_mismatch": "Two arrays of different shapes meet on that line. Print the shape of each.",
    # It has side effects, or does not depend on its arguments alone.
    "returns_nothing": "It returns None. Printing a result, or only computing it, does not return it.",
    "sometimes_nothing": "For some inputs it returns None. Is there a way through it that never sets the result?",
    "changes_argument": "It changes the caller's data. `b = a` copies nothing, and `+=`, `-=`, "
    "item assignment, sorting and shuffling can all work in place.",
    "shared_result": "A later call changed what an earlier one returned. Build a new result on each call.",
    "remembers_calls": "The same call gave two different results. Look for randomness, or for something that "
    "is kept between calls: a global, a cache or a list as a default.",
    "reads_global": "It reads the notebook's variable `{name}`. Use only the arguments that it is given.",
    "ignores_argument": "It never uses the value of `{name}`, but the right result depends on it.",
    # The numbers are wrong in a regular way.
    "wrong_shape": "The result has shape {yours}, where {expected} is due.",
    "wrong_type": "The result should be {expected}, but it is not made of numbers in that form.",
    "stops_early": "The path is right as far as it goes, but it stops early. Take every step that is asked for.",
    "transposed": "Rows and columns are the wrong way round. Each row should be one set of weights.",
    "wrong_sign": "The size is right, but the sign is not. Look for a minus that is lost, extra or misplaced.",
    "constant_factor": "The result is always {factor} times what it should be. Look for a stray or missing constant.",
    "constant_offset": "The result is always off by {offset}. Look for a stray term.",
    "sum_not_mean": "The result grows in step with n, the number of points. Is it a sum, where an average is due?",
    "extra_division": "The result is too small by a factor of n, the number of points. Is it averaged twice?",
    "wrong_count": "It divides by {count}, not by the number of points that it was given.",
    "swapped_entries": "The right numbers are there, but in the wrong order.",
    "swapped_and_scaled": "The entries are in the wrong order, and a sign or a factor of 2 is lost as well.",
    "one_entry_wrong": "Entry {right} is right, but entry {wrong} is not. Compare how you work out the two.",
    "absolute_value": "The size is right, but the result is never negative. Keep the sign.",
    "truncated": "Fractions are being dropped. An array made from integers holds only integers, and `//` rounds down.",
    "rounded": "The result is rounded to {digits} decimals. Return it as it is.",
    "clipped": "Large results are cut off at {limit}. Return them as they are.",
    "imprecise": "The result is close, but not exact. Look for rounding, float32, a small added constant "
    "or an approximation.",
    "not_finite": "The result holds nan or inf. Look for a division by zero, or an average of nothing.",
    "wrong_form": "The numbers are right, but the result has shape {yours}, where {expected} is due.",
    # The same numbers in another type passed, when that was tried.
    "integer_input": "It is right when `{name}` holds the same numbers as floats. "
    "An array made from integers cannot hold fractions.",
    "container_type": "It is right when `{name}` holds the same numbers in {kind}. "
    "Lists and arrays copy, add and multiply differently.",
}
