"""Keeps the right value out of the public cases of a question file that asks for one."""

from autograder.course.question_files.questions import ValueQuestion
from gdkit.judging.cases import Case
from gdkit.judging.checks import KIND
from gdkit.values.comparing import kind_of


def without_the_value(question: ValueQuestion, public: dict[str, list[Case]]) -> dict[str, list[Case]]:
    """Return the cases with no results, and in place of the examples one case that holds only the value's kind."""
    if question.facts.laws_needing_the_reference:
        law = question.facts.laws_needing_the_reference[0]
        raise question.file.problem(law, f"`{law}` needs the right value, which would give it away. Make it hidden.")
    cases = {}
    for check, its_cases in public.items():
        cases[check] = [Case(case.arguments, repeat=case.repeat) for case in its_cases]
    first = public[KIND.name][0]
    cases[KIND.name] = [Case(first.arguments, kind_of(first.expected))]
    return cases
