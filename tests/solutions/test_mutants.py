"""Every change that Cosmic Ray makes to a reference answer loses points."""

import ast
from itertools import count, takewhile

import pytest
from cosmic_ray import plugins
from cosmic_ray.mutating import mutate_code

from autograder.audit import Answer, grade_answer
from support import NAMES, RIGHT


def bare(source):
    """Without type hints, where a mutation would change nothing that runs."""
    function = ast.parse(source).body[0]
    function.returns, function.body = None, function.body[1:]
    for argument in function.args.args:
        argument.annotation = None
    return ast.unparse(function) + "\n"


def mutants(source):
    for kind in map(plugins.get_operator, plugins.operator_names()):
        if not kind.arguments():
            yield from takewhile(bool, (mutate_code(source, kind(), occurrence) for occurrence in count()))


@pytest.mark.thorough
@pytest.mark.parametrize("name", NAMES)
@pytest.mark.usefixtures("no_search")
def test_mutants_lose_points(name, course, impatient_sandbox):
    source = bare(RIGHT[name])
    made = set(mutants(source))
    results = {each: grade_answer(Answer(name, False, "", None, each), course, impatient_sandbox) for each in made}
    survivors = [each for each, result in results.items() if result.final.passed]
    print(f"\n{name}: {len(made) - len(survivors)} of {len(made)} mutants lose points")
    assert made or name == "grid_search"  # which has no operator or number to change
    assert survivors == []
