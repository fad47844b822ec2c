"""Makes the test cells of a question file that asks for a value. The test is the value's name."""

from dataclasses import replace

from autograder.course.drawing import Drawn
from autograder.course.facts import facts_from
from autograder.course.inputs import solved_by_the_reference
from autograder.course.literals import as_module
from autograder.course.questions import ValueQuestion
from autograder.course.soundness import require_soundness
from gdkit.judging.cases import Case
from gdkit.judging.checks import KIND, Check
from gdkit.running.cell_tests import VALUE
from gdkit.values.comparing import kind_of


def tests_of(question: ValueQuestion) -> Drawn:
    """Return a case for each check. Only those of the hidden checks hold the right value."""
    question.facts = replace(question.facts, has_labels=True)  # until the value is known
    test = dict(test=question.test, judged_by=VALUE)
    with question.file.naming_the_line(question.name):
        right = solved_by_the_reference(question, Case(test))
    facts = facts_from(question, [right.expected])
    question.facts = replace(question.facts, **facts)
    public = {}
    hidden = {}
    for check in question.checks:
        if check.hidden:
            hidden[check.name] = [with_its_own_result(case, right) for case in check.listed()] or [right]
        elif check is KIND:
            public[check.name] = [Case(test, kind_of(right.expected))]
        else:
            require_that_it_needs_no_value(question, check, Case(test))
            public[check.name] = [Case(test)]
    # The size of the value would give it away.
    drawn = Drawn(as_module(public, {}, question.with_tolerance), hidden, facts, public_facts=dict(typical_size=0))
    drawn.give_to(question)
    require_soundness(question)
    return drawn


def with_its_own_result(case: Case, right: Case) -> Case:
    """Return a law's case as a test, with the reference's value unless the law gives another."""
    if case.is_solved:
        return replace(case, arguments=right.arguments)
    return replace(right, tolerance=case.tolerance)


def require_that_it_needs_no_value(question: ValueQuestion, law: Check, case: Case) -> None:
    outcome = question.observer_of(question.reference).call(*case.call)
    if question.trial(law, case, outcome).wrong:
        message = f"`{law.name}` needs the right value, which would give it away. Make it hidden."
        raise question.file.problem(law.name, message)
