"""Draws a question's graded inputs, once, so that a score never depends on luck."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from hypothesis import strategies as st

from autograder.course.drawn import Drawn
from autograder.course.literals import as_module
from autograder.course.question_files.edges import numbers_in_the_reference
from autograder.course.question_files.facts import facts_from
from autograder.course.question_files.inputs import distinct, from_inputs, numbers_given, simplest, solved
from autograder.course.question_files.questions import REFERENCE, RIGHT_VALUE, CodeQuestion, ValueQuestion
from autograder.course.question_files.searching import search
from autograder.course.question_files.soundness import laws_that_a_constant_passes, require_soundness
from autograder.course.question_files.values import without_the_value
from gdkit.judging.cases import Case
from gdkit.judging.checks import Check
from gdkit.judging.strategies import strategies_of

CASES_PER_SEED = 4  # of a law
ROUNDS_PER_SEARCH = 10
HIDDEN_PER_SEED = 50  # from `inputs`
DRAWS_PER_EDGE = 25
MOST_DRAWS_FOR_EDGES = 200
PUBLIC_DIGITS = 2  # of a float
HIDDEN_DIGITS = 6


def draw(question: CodeQuestion, seed: int) -> Drawn:
    """Draw the cases of every check, with the reference's results. Raises Problem if the checks are unsound."""
    question.facts = replace(question.facts, has_labels=True)  # until the results are known
    seeds = [0, 1 + abs(seed)]  # the seed only adds to a fixed set, so a mistake is never missed for want of luck
    with question.file.naming_the_line("inputs"), np.errstate(all="ignore"):
        examples = examples_of(question)
        question.set_examples(examples)
        public, needing_the_reference = public_cases(question, examples)
        hidden = hidden_cases(question, examples, seeds)
    results = [case.expected for cases in (*public.values(), *hidden.values()) for case in cases]
    facts = facts_from(question, results)
    facts["laws_needing_the_reference"] = needing_the_reference
    question.facts = replace(question.facts, **facts)
    if isinstance(question, ValueQuestion):
        # Its mistakes' results and its size would give the value away too.
        module = as_module(without_the_value(question, public), {}, question.with_tolerance)
        drawn = Drawn(module, hidden, facts, public_facts=dict(typical_size=0))
    else:
        module = as_module(public, predictions(question, examples), question.with_tolerance)
        drawn = Drawn(module, hidden, facts)
    drawn.give_to(question)
    trials = require_soundness(question)
    drawn.facts["laws_a_constant_passes"] = laws_that_a_constant_passes(question, trials)
    return drawn


def examples_of(question: CodeQuestion) -> list[Case]:
    if question.options.examples:
        given = question.options.examples
    elif question.inputs is not None:
        given = simplest(question, PUBLIC_DIGITS)
    else:
        given = [Case({})]  # a value needs no inputs
    return [solved(question, case, is_public=True) for case in given]


def public_cases(question: CodeQuestion, examples: list[Case]) -> tuple[dict[str, list[Case]], tuple[str, ...]]:
    """Return the cases of each public check, and the names of the laws that cannot judge without the reference."""
    cases = {"examples": examples}
    needing_the_reference = []
    for law in question.laws:
        if law.hidden:
            continue
        given = cases_of(question, law, [0])
        cases[law.name] = [solved(question, case, is_public=True) for case in given]
        if not all(can_be_judged_alone(question, law, *pair) for pair in zip(given, cases[law.name])):
            needing_the_reference.append(law.name)
    return cases, tuple(needing_the_reference)


def hidden_cases(question: CodeQuestion, examples: list[Case], seeds: list[int]) -> dict[str, list[Case]]:
    cases = {}
    for check in question.own_checks:
        if check in (REFERENCE, RIGHT_VALUE):
            cases[check.name] = distinct(many_inputs(question, seeds) or examples)
        elif check.hidden:
            cases[check.name] = [solved(question, case) for case in cases_of(question, check, seeds)]
    return cases


def many_inputs(question: CodeQuestion, seeds: list[int]) -> list[Case]:
    """Return cases from `inputs`. Some hold each number in the reference's code, where the inputs allow it."""
    cases = []
    for seed in seeds:
        cases += from_inputs(question, seed, HIDDEN_PER_SEED, HIDDEN_DIGITS)
    tried = {number for case in cases for number in numbers_given(case.arguments)}
    edges = numbers_in_the_reference(question) - tried
    if not edges:
        return cases
    count = min(DRAWS_PER_EDGE * len(edges), MOST_DRAWS_FOR_EDGES)
    more = from_inputs(question, 0, count, HIDDEN_DIGITS, favourites=sorted(edges))
    return cases + [case for case in more if not edges.isdisjoint(numbers_given(case.arguments))]


def cases_of(question: CodeQuestion, law: Check, seeds: list[int]) -> list[Case]:
    """Return a law's listed cases, or draw some, with every variant equally often."""
    cases = list(law.listed())
    if strategies := strategies_of(law):
        digits = HIDDEN_DIGITS if law.hidden else PUBLIC_DIGITS
        searches = [search(st.tuples(*strategies), seed, ROUNDS_PER_SEARCH, digits) for seed in seeds]
        # A search's first round is the easiest to read, and its last are the most varied.
        cases += searches[0][0]
        kept = math.ceil(CASES_PER_SEED / len(strategies))
        for rounds in searches:
            for one_of_each_variant in rounds[-kept:]:
                cases += one_of_each_variant
    if not cases or not all(isinstance(case, Case) for case in cases):
        raise question.file.problem(law.name, f"`{law.name}` should give a Case.")
    return distinct(cases)


def can_be_judged_alone(question: CodeQuestion, law: Check, given: Case, full: Case) -> bool:
    """Say whether the law works in the notebook, where there is no reference to fill in a result."""
    if given.is_solved and not isinstance(question, ValueQuestion):  # whose public cases hold no results
        return True
    outcome = question.observer_of(question.reference).call(*full.call)
    return not question.trial(law, Case(full.arguments, repeat=full.repeat), outcome).wrong


def predictions(question: CodeQuestion, examples: list[Case]) -> dict[str, tuple[str, list[Any]]]:
    """Return each mistake's hint, and its results on the examples."""
    found = {}
    for wrong in question.wrong_answers:
        with question.file.naming_the_line(wrong.__name__):
            results = [question.result_of_mistake(wrong, case) for case in examples]
        found[wrong.__name__] = wrong.gdkit_text, results
    return found
