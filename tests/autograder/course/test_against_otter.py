"""Otter's own classes are the oracle: for what a test means, and for which keys there are."""

import ast
import contextlib
import inspect
import io
import re

import fica
import hypothesis
import nbformat
import pytest
from hypothesis import strategies as st
from otter.assign.assignment import Assignment
from otter.assign.question_config import QuestionConfig
from otter.assign.tests_manager import AssignmentTestsManager
from otter.test_files import ExceptionTestFile, OKTestFile

from autograder.course.masters import Block, Config, Master, keys
from autograder.course.masters.answer_keys import case_from
from autograder.course.masters.questions import tested_question as question_for
from autograder.course.masters.test_cells import read_test
from gdkit.judging.cases import Case
from gdkit.running.calls import Observer

GIVEN = """
import collections, decimal, fractions, numpy as np, pandas as pd
class Table:
    def __init__(self, rows): self.rows = rows
    def __repr__(self): return f"rows: {self.rows}"
"""
# No two of these may stand for each other. Each has the other ways to write it that the manual allows.
VALUES = {
    "None": [],
    "-1": ["-1.0", "np.int32(-1)"],
    "0": ["0.0", "1e-15", "-0.0"],
    "1": ["fractions.Fraction(1)"],
    "True": ["np.True_"],
    "False": ["np.False_"],
    "12345678.25": ["12345678.250001", "decimal.Decimal('12345678.25')"],
    "12345670.0": [],
    "10**12": [],
    "10**12 + 1": [],
    "1e-10": ["np.float64(1e-10)"],
    "1.001e-10": [],
    "float('nan')": ["np.float64('nan')"],
    "'a'": ["np.str_('a')"],
    "' a'": [],
    "''": [],
    "'range(0, 3)'": [],
    "range(3)": [],
    "[]": ["()"],
    "[0, 1, 2]": ["(0, 1, 2)", "np.arange(3.0)"],
    "[2, 1, 0]": [],
    "[[0, 1, 2]]": ["np.array([[0, 1, 2]])"],
    "[1, None]": ["(1, None)"],
    "[1, float('nan')]": [],
    "['a', 2.5]": ["('a', 2.5 + 1e-12)"],
    "[True, False]": ["np.array([True, False])"],
    "[1, 0]": [],
    "{0, 1, 2}": ["frozenset([2, 1, 0])"],
    "dict(a=1, b=2)": ["dict(a=1.0, b=2)"],
    "dict(b=2, a=1)": [],
    "collections.Counter('abb')": [],
    "b'ab'": [],
    "int": [],
    "Table([1])": [],
    "Table([2])": [],
    "pd.Series([5, 6])": ["pd.Series([5.0, 6.0], name='x')"],
    "pd.Series([5, 6], index=[1, 0])": [],
    "pd.DataFrame(dict(a=[7], b=[8]))": ["pd.DataFrame(dict(a=[7.0], b=[8.0]))"],
    "pd.DataFrame(dict(a=[7], c=[8]))": [],
    "1 / 0": [],
}
PRINTS = ["", "", "print('Hi')", "print('Hi', end='')", "print(' Hi')", "print('Hi ')", "print('Hi\\nthere')"]
# With whether it sees the value only as its last line's, and whether an assert decides.
TESTS = {
    "f()": (True, False),
    "x = f()\nx": (True, False),
    "f = f()\nf": (True, False),
    "[f(), 3]": (True, False),
    "f()\n7": (False, False),
    "for k in range(2):\n    f()": (False, False),
    "print(f())": (False, False),
    "f() is None": (False, False),
    "type(f())": (False, False),
    "assert f() is not None": (False, True),
    "if f() is None:\n    print('wrong')": (False, False),
    "def test_it(g):\n    return g()\ntest_it(f)": (True, False),
    "def test_it(g):\n    assert isinstance(g(), list)\ntest_it(f)": (False, True),
}
FUNCTIONS = [
    "def check(f):\n    assert f() is not None",
    "def test_it(f, absent):\n    assert absent is None\n    return f()\ntest_it(f, None)",
    "def f(f, env):\n    print(f())\n    assert isinstance(env['f'](), int)",
]


def names_after(prints, value):
    names = {}
    exec(f"{GIVEN}\ndef f():\n    {prints}\n    return {value}", names)
    return names


def as_saved(code, names):
    """The cell with the output that a kernel would give it."""
    *others, last = ast.parse(code).body
    shown = None
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(compile(ast.Module(others if isinstance(last, ast.Expr) else [*others, last], []), "", "exec"), names)
        if isinstance(last, ast.Expr):
            shown = eval(compile(ast.Expression(last.value), "", "eval"), names)
    text = printed.getvalue() + ("" if shown is None else repr(shown))
    return nbformat.v4.new_code_cell(code, outputs=[nbformat.v4.new_output("stream", text=text)])


def otters_judge(cell, ok_format):
    manager = AssignmentTestsManager(Assignment(dict(tests=dict(ok_format=ok_format))))
    manager.read_test(cell, QuestionConfig(dict(name="q")))
    test = manager._format_test(**manager._create_test_file_info("q"))
    file = OKTestFile.from_spec(test) if ok_format else ExceptionTestFile.from_string(test)
    return lambda names: file.run(names) or file.passed_all


def our_judge(cell, ok_format, solution):
    config = Config(tests_are_functions=not ok_format)
    test, _, faults = read_test(1, cell, config)
    assert not faults
    block = Block("q", tests=[test])
    question = question_for(block, Master("", config, blocks=[block]))
    solved = Observer(solution, question.convention).call(*Case(dict(test=test.to_run)).call)
    case = question.with_tolerance(case_from(test, solved, {}))

    def passes(names):
        outcome = Observer(names, question.convention).call(*case.call)
        return not question.trial(question.checks[0], case, outcome).is_flawed

    return passes, case


@st.composite
def situations(draw):
    code = draw(st.sampled_from([*TESTS, *FUNCTIONS]))
    solution = draw(st.sampled_from(PRINTS)), draw(st.sampled_from([*VALUES][:-1]))
    prints = draw(st.just(solution[0]) | st.sampled_from(PRINTS))
    return code, solution, prints


@hypothesis.seed(0)
@hypothesis.settings(max_examples=250, deadline=None, database=None, suppress_health_check=list(hypothesis.HealthCheck))
@hypothesis.given(situations())
def test_we_differ_from_otter_only_as_the_manual_lists(situation):
    code, (due_prints, due_value), prints = situation
    ok_format = code in TESTS
    try:
        cell = as_saved(code, names_after(due_prints, due_value)) if ok_format else nbformat.v4.new_code_cell(code)
    except AssertionError:
        hypothesis.reject()
    otter = otters_judge(cell, ok_format)
    hypothesis.assume(otter(names_after(due_prints, due_value)))  # or `otter assign` refuses the master
    ours, case = our_judge(cell, ok_format, names_after(due_prints, due_value))
    shows_the_value, asserts = TESTS.get(code, (False, False))
    prints_are_stray = ok_format and not case.printed and (case.expected is not None or asserts)
    for value, other_ways in VALUES.items():
        due = otter(names_after("" if prints_are_stray else prints, value))
        assert ours(names_after(prints, value)) == due, value
        for way in other_ways if shows_the_value and value == due_value else []:
            assert ours(names_after(prints, way)) == due, way


def test_printing_a_value_is_not_returning_it_though_otter_cannot_tell():
    cell = as_saved("f()", names_after("", "4"))
    ours, _ = our_judge(cell, True, names_after("", "4"))
    assert otters_judge(cell, True)(names_after("print(4)", "None")) and not ours(names_after("print(4)", "None"))


def keys_of(config, prefix=""):
    for name, key in vars(config).items():
        if isinstance(key, fica.Key) and key.subkey_container:
            assert prefix + name in keys.SECTIONS
            yield from keys_of(key.subkey_container, f"{prefix}{name}.")
        elif isinstance(key, fica.Key):
            yield prefix + name


@pytest.mark.parametrize(
    ("otters", "ours"),
    [
        (keys_of(Assignment), keys.OF_THE_ASSIGNMENT),
        (keys_of(QuestionConfig), keys.OF_A_QUESTION),
        (["name", *re.findall(r'config\.get\("(\w+)"', inspect.getsource(AssignmentTestsManager))], keys.OF_A_TEST),
    ],
    ids=["assignment", "question", "test"],
)
def test_each_of_otters_keys_is_honoured_harmless_or_refused(otters, ours):
    assert sorted(otters) == sorted([*ours.honoured, *ours.harmless.split(), *ours.refused])
