"""Holds the hints that serve every question, by their stable labels. `docs/changing.md` says how to add one."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from gdkit.judging.questions import Question, Trial


@dataclass
class Clue:
    label: str
    trials: list[Trial]
    details: dict[str, object] = field(default_factory=dict)
    is_a_slip: bool = False  # one known mistake gives these very results

    def text(self, hints: Mapping[str, str]) -> str:
        """Return the hint with its details filled in. It is empty if the label has none."""
        text = hints.get(self.label, "")
        for name, detail in self.details.items():  # and no other braces, which may be LaTeX's
            text = text.replace(f"{{{name}}}", str(detail))
        return text


HINTS = {
    # The call did not finish.
    "not_answered": "It still reaches `raise NotImplementedError`. Replace that line with your answer.",
    "never_ends": "It did not finish. Does every loop move towards its end, and do no more work than it must?",
    "endless_recursion": "It calls itself without end. Check the case that should stop it.",
    "out_of_memory": "It ran out of memory. Look for something that keeps growing, or a huge array.",
    "exits": "It stopped Python itself. A function should end by returning its result.",
    "asks_for_input": "It waits for typed input. Everything that it needs is in its arguments.",
    "unavailable_library": "It needs a library that the grader does not have. Use only those that the rules list.",
    "skipped_statement": "`{name}` has no value, because the code that sets it could not be run.",
    "undefined_name": "`{name}` has no value at that point. Check its spelling, and that it is set or imported first.",
    "wrong_signature": "It cannot be called as the stub says. Keep the stub's parameters and defaults.",
    "caret_for_power": "In Python, `^` is not a power. Powers are written `**`.",
    "list_arithmetic": "A list does not do arithmetic entry by entry as an array does. Make it an array first.",
    "tuple_arithmetic": "A tuple, such as a `.shape`, is used as a number. Take one entry of it, or make it an array.",
    "scalar_function": "Functions from `math`, and `float`, take one number. NumPy's take whole arrays.",
    "function_as_value": "A function is being used as if it were a value. Call it first.",
    "value_as_function": "A value is being called like a function. Is a `*` missing, or a name reused?",
    "used_none": "Something is None where a value is needed. A function without `return` gives None, and so "
    "do `shuffle`, `sort` and `append`, which work in place.",
    "integer_array": "An array made from integers holds only integers, so it cannot take fractions in place.",
    "given_function": "The error arose inside `{name}`, which you were given. Check the order and the kinds of the "
    "arguments that you pass to it.",
    "wrong_call": "A function that you were given is called with the wrong arguments. The stub shows how.",
    "bad_index": "An index on that line falls outside its list or array. Positions run from 0 to the length less 1.",
    "float_as_count": "A count, a size or an index must be an integer. Did it come from `/`, which gives a float, "
    "or is it an array where its length is due?",
    "shape_mismatch": "Two arrays of different shapes meet on that line. Print the shape of each.",
    # It has side effects, or does not depend on its arguments alone.
    "returns_nothing": "It returns None. Printing a result, or only computing it, does not return it.",
    "is_none": "Its value is None. That is what `print` gives, and any method that works in place.",
    "sometimes_nothing": "For some inputs it returns None. Is there a way through it that never sets the result?",
    "changes_argument": "It changes the data that it was given. `b = a` copies nothing, and `+=`, `-=`, "
    "item assignment, sorting and shuffling can all work in place.",
    "shared_result": "A later call changed what an earlier one returned. Build a new result on each call.",
    "remembers_calls": "The same call gave two different results. Look for randomness, an entry of `np.empty` that is "
    "never set, or something that is kept between calls: a global, a cache or a list as a default.",
    "reads_global": "It reads the notebook's variable `{name}`. Use only the arguments that it is given.",
    "ignores_argument": "It never uses the value of `{name}`, but the right result depends on it.",
    # The numbers are wrong in a regular way.
    "wrong_shape": "The result should be {expected}, but it is {yours}.",
    "wrong_type": "The result should be {expected}, and nothing else.",
    "stops_early": "The rows are right as far as they go, but they stop early.",
    "transposed": "The right numbers are there, but rows and columns are the wrong way round.",
    "wrong_sign": "The size is right, but the sign is not. Look for a minus that is lost, extra or misplaced.",
    "constant_factor": "The result is always {factor} times what it should be. Look for a stray or missing constant.",
    "constant_offset": "The result is always off by {offset}. Look for a stray term.",
    "sum_not_mean": "The result grows in step with the number of points. Is it a sum, where it should be an average?",
    "extra_division": "The result is too small by a factor of n, the number of points. Is it averaged twice?",
    "wrong_count": "It divides by {count}, not by the number of points that it was given.",
    "swapped_entries": "The right numbers are there, but in the wrong order.",
    "wrong_order": "The right rows or entries are there, and only their order or their index differs.",
    "swapped_and_scaled": "The entries are in the wrong order, and a sign or a factor of 2 is lost as well.",
    "one_entry_wrong": "Entry {right} is right, but entry {wrong} is not. Compare how you work out the two.",
    "absolute_value": "The size is right, but the result is never negative. Keep the sign.",
    "truncated": "Each number is the right one without its fraction.",
    "rounded": "The result is rounded to {digits} decimals. Return it as it is.",
    "clipped": "Large results are cut off at {limit}. Return them as they are.",
    "imprecise": "Each number is within a thousandth of the right one, which is not close enough.",
    "not_finite": "The result holds nan or inf. Look for a division by zero, or an average of nothing.",
    "wrong_form": "The numbers are right, but the result should be {expected}, and it is {yours}.",
}


def hints_of(question: Question) -> dict[str, str]:
    """Return the text for every label that the question can give. Its own take the place of the general ones."""
    of_mistakes = {mistake.label: mistake.text for mistake in question.mistakes}
    return {**HINTS, **question.options.hints, **question.options.hidden_hints, **of_mistakes}
