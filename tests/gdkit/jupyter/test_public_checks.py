"""The checks as a student meets them, in their own Python."""

import html
from collections import defaultdict

import numpy as np
import otter
import pandas as pd
import pytest

import gdkit
from autograder.audit import read_answers
from gdkit.jupyter import live
from gdkit.notebook import checked
from gdkit.running.tracing import TimeLimit
from support import COURSE, HALVED_GRADIENT, NAMES, RIGHT, ROOT, SOME_NAMES, stub, with_first_line

CORPUS = {str(answer): answer for answer in read_answers([], COURSE)}


def as_text(results):
    return repr(checked(results))


def as_html(results):
    return checked(results)._repr_html_()


@pytest.fixture
def check(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(name, source):
        x, y = gdkit.load_data()
        notebook = dict(__name__="__main__", np=np, pd=pd, model=gdkit.model, x=x, y=y)
        (tmp_path / "cell.py").write_text("from __future__ import annotations\n" + source)
        exec(compile((tmp_path / "cell.py").read_text(), str(tmp_path / "cell.py"), "exec"), notebook)
        return otter.Notebook(tests_dir=str(ROOT / "assignment/tests")).check(name, global_env=notebook)

    return run


@pytest.mark.parametrize("name", SOME_NAMES)
def test_a_right_answer_passes_and_hears_of_the_hidden_checks(name, check):
    for source in [RIGHT[name], *[a.source for a in CORPUS.values() if a.question == name and a.is_right][::6]]:
        results = check(name, source)
        assert results.passed_all, as_text(results)
        assert "Hidden checks" in as_text(results)
        assert "Hidden checks" in results.summary()


@pytest.mark.parametrize("name", NAMES)
def test_a_stub_is_not_answered_yet(name, check):
    assert as_text(check(name, stub(name))).startswith(f"Question {NAMES.index(name) + 1}, {name}: not answered yet")


def test_a_failure_shows_a_small_input_both_results_and_the_mistake(check):
    assert as_text(check("gradient", HALVED_GRADIENT)).splitlines()[:5] == [
        "Question 5, gradient: 2 of 4 public checks passed",
        "    gradient(w=[0, 0], x=np.array([3.0]), y=np.array([1.0]))",
        "    yours     [-3.0, -1.0]",
        "    expected  [-6.0, -2.0]",
        "    Hint: The result is half of what it should be. What does differentiating a square bring down?",
    ]


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.usefixtures("no_search")
@pytest.mark.thorough
def test_the_notebook_gives_no_false_hint(name, check):
    """It knows the classic mistakes only by their results on the examples."""
    classic = {mistake.label for mistake in COURSE.questions[name].mistakes}
    for answer in CORPUS.values():
        if answer.question == name and answer.label in classic:
            [feedback] = checked(check(name, answer.source)).records
            assert {each.label for each in feedback.failures} & classic <= {answer.label}, str(answer)


@pytest.mark.parametrize("name", NAMES)
def test_the_examples_tell_the_classic_mistakes_apart(name):
    question, labels = COURSE.questions[name].public, defaultdict(list)
    for mistake in question.mistakes:
        results = [(mistake.predict(case), case) for case in question.cases["examples"]]
        if any(wrong is not None and not case.matches(np.array(wrong)) for wrong, case in results):
            labels[str([wrong for wrong, _ in results])].append(mistake.label)
    assert [alike for alike in labels.values() if len(alike) > 1] == []


def test_an_error_shows_the_students_line_as_text(check):
    results = check("gradient", with_first_line("gradient", "raise ValueError('<script>')"))
    assert "at        raise ValueError('<script>')" in as_text(results)
    assert html.escape("<script>") in as_html(results)
    assert "<script>" not in as_html(results)


def test_an_endless_loop_is_stopped(check, monkeypatch):
    monkeypatch.setattr(live, "TimeLimit", lambda seconds: TimeLimit(0.2))
    assert "did not finish" in as_text(check("gradient", with_first_line("gradient", "while True:\n    w = w")))


def test_checking_leaves_no_litter_and_prints_nothing(check, tmp_path, capsys):
    check("gradient", with_first_line("gradient", "print('chatter')"))
    assert {path.name for path in tmp_path.iterdir()} == {"cell.py", ".OTTER_LOG"}
    assert capsys.readouterr().out == ""
