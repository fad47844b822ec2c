"""How often a notebook is run, and what happens at a limit."""

import json
import os
import shutil

import pytest

from autograder.classroom.going_back.overview import reasons_to_look
from autograder.classroom.handed_in.submissions import Submission
from autograder.course import load_course
from autograder.course.settings import PLUGIN, Limits
from autograder.grading.formats import to_gradescope
from autograder.grading.sandbox.client import ConfinedWorker, Sandbox
from autograder.grading.scoring import grade as grade_files
from autograder.grading.upload.files import file_holding
from gdkit.running.patching import TryPatches
from gdkit.running.requests import Call
from support import (
    COURSE,
    HALVED_GRADIENT,
    RIGHT,
    as_text,
    cells,
    course_with,
    lost,
    needs_linux,
    notebook,
    result_of,
    with_first_line,
    write,
)

WRONG = {name: with_first_line(name, "return 0") for name in list(RIGHT)[:4]} | dict(gradient=HALVED_GRADIENT)
WRONG_IF_HIDDEN = dict(gradient=with_first_line("gradient", "x, y = x[:2000], y[:2000]"))
HANGS = dict(gradient=with_first_line("gradient", "while True: pass"))
CRASHES = dict(gradient=with_first_line("gradient", "if len(x) > 2000: __import__('os')._exit(0)"))
FAILS_HALF_WAY = "print(typo)\nprint(1)"
USES_K = RIGHT["gradient"].replace("-2 *", "-K *")


def with_checks(first, answers):
    pairs = [(source, f"grader.check('{name}')") for name, source in (RIGHT | answers).items()]
    return cells(first, *(cell for pair in pairs for cell in pair), "print('done')")


@pytest.fixture
def requests(monkeypatch):
    """Each that is sent, with its worker."""
    sent, ask = [], ConfinedWorker.replies
    monkeypatch.setattr(ConfinedWorker, "replies", lambda *given: sent.append(given[:2]) or ask(*given))
    return sent


@pytest.mark.parametrize(
    ("first", "answers", "runs"),
    [
        ("", {}, 2),
        ("", WRONG, 2),
        ("", WRONG_IF_HIDDEN, 2),
        (FAILS_HALF_WAY, WRONG, 2),
        ("while True: pass", {}, 2 + 1),
        ("", HANGS, 2),
        ("", CRASHES, 2 + 4),  # at its check, at the end, and twice in the search
    ],
    ids=range(7),
)
def test_wrong_answers_do_not_multiply_the_runs(first, answers, runs, grade, requests):
    assert lost(grade(with_checks(first, answers))) == answers.keys()
    assert len({worker for worker, _ in requests}) == runs


def test_public_feedback_is_written_before_any_hidden_input_is_sent(grade, requests, monkeypatch):
    monkeypatch.setattr("autograder.grading.version.newer_feature", lambda *_: requests.append((None, "settled")))
    grade(with_checks(FAILS_HALF_WAY, WRONG))
    public, every = (
        {case.call for each in COURSE.questions.values() for hidden in kinds for _, case in each.queue(hidden)}
        for kinds in ([False], [False, True])
    )
    settled = requests.index((None, "settled"))
    before, after = (
        {case for _, request in part if isinstance(request, Call | TryPatches) for case in request.cases}
        for part in (requests[:settled], requests[settled:])
    )
    assert before == public and every - public <= after


def test_a_spoiler_below_a_failure_is_forgiven_though_only_hidden_inputs_show_it(grade):
    spoiled = f"{RIGHT['gradient']}\n1 / 0\n{WRONG_IF_HIDDEN['gradient']}"
    for others in ({}, WRONG):
        assert "gradient" not in lost(grade(with_checks("", others | dict(gradient=spoiled))))


def test_the_credit_for_one_edit_counts_in_choosing_the_version(grade):
    """The last version passes as many checks, but no one edit mends it."""
    hopeless = (
        "def gradient(w, x, y):\n    return [np.mean(np.cos(w[0] * x + w[1]) * (model(w, x) - y) * k) for k in (x, 1)]"
    )
    for versions in ([HALVED_GRADIENT, hopeless], [hopeless, HALVED_GRADIENT]):
        report = grade(cells(versions[0], "grader.check('gradient')", versions[1], "grader.check('gradient')"))
        assert result_of(report, "gradient").score == 11.5


def reasons(report):
    return " ".join(reasons_to_look(Submission([]), report))


def test_a_limit_is_named_and_listed_only_if_it_may_have_cost_points(grade):
    assert reasons(grade(notebook("while True: pass"))) == ""
    report = grade(notebook("while True: pass", gradient=HALVED_GRADIENT))
    assert "may have cost points in gradient. Skipped `while True:` in cell 11" in reasons(report)
    assert "Skipped `while True:` in cell 11: it was still running after 0.6 seconds." in report.preface


def test_a_limit_that_a_hidden_input_met_is_not_told_before_publication(grade):
    report = grade(notebook(gradient=with_first_line("gradient", "while len(x) > 2000: pass")))
    assert "A call was stopped" in reasons(report)
    assert "running" not in report.preface + as_text(result_of(report, "gradient").public)


def test_a_submission_that_uses_up_its_time_has_no_score_and_is_told_why(course):
    slow = ["print('quick')", "while True: pass", "while 1: pass"]
    with Sandbox(Limits(seconds_per_statement=1, seconds_per_submission=1.5), allow_unconfined=True) as sandbox:
        report = grade_files([file_holding("hw.ipynb", notebook(*slow).encode())], course, sandbox)
    assert not report.has_score
    assert "`while True:` in cell 12, 1 s; `while 1:` in cell 13" in report.message and "quick" not in report.message
    assert "placeholder" in to_gradescope(report, show_hidden=True, needs_score=True)["output"]


@pytest.mark.parametrize("above", [0, 30])
def test_an_endless_answer_costs_only_itself_however_many_experiments_use_it(above, course):
    experiments = ["def slope(k): return gradient([k, 1], x, y)", *(f"slope({k})" for k in range(30))]
    experiments.insert(above, "grader.check('gradient')")
    upload = cells(HANGS["gradient"], *experiments, RIGHT["avg_sq_loss"])
    with Sandbox(Limits(0.5, 0.5, seconds_per_submission=10), allow_unconfined=True) as sandbox:
        report = grade_files([file_holding("hw.ipynb", upload.encode())], course, sandbox)
    assert result_of(report, "avg_sq_loss").final.passed
    assert result_of(report, "gradient").label == "never_ends"
    assert "it needs `gradient`, which does not finish" in report.preface


def test_an_answer_that_hangs_at_its_check_may_be_mended_below_it(grade):
    assert grade(cells(HANGS["gradient"], "grader.check('gradient')", RIGHT["gradient"])).score == 18


def test_settings_from_before_keep_a_generous_limit():
    assert [Limits(seconds_per_call=each).for_a_run.seconds_per_answer for each in (1, 5, 30)] == [20, 20, 120]


def test_a_full_disk_is_the_graders_fault(grade, monkeypatch):
    real = shutil.disk_usage
    monkeypatch.setattr(shutil, "disk_usage", lambda path: real(path)._replace(free=2**20))
    report = grade(notebook())
    assert report.status == "fault" and "MB free" in report.message


@pytest.fixture(scope="module")
def with_a_choice(tmp_path_factory):
    files = {"choice.py": '"""Choose a, b or c."""\nchoice = "b"'}
    return course_with(tmp_path_factory.mktemp("choice"), files, questions=["choice.py"])


@pytest.mark.parametrize(
    ("steps", "is_right"),
    [("a?b?c?", False), ("a?b?", True), ("b?c", True), ("c?b", False), ("ab", True), ("bc", False), ("?b", False)],
)
def test_a_value_counts_at_its_last_check_or_else_at_the_end(steps, is_right, with_a_choice, grade):
    sources = ["grader.check('choice')" if step == "?" else f"choice = {step!r}" for step in steps]
    assert grade(cells(*sources), with_a_choice).score == 10 * is_right


def test_a_file_for_each_option_does_no_better_than_the_first(with_a_choice, grade):
    assert grade({f"{each}.ipynb": cells(f"choice = {each!r}") for each in "abc"}, with_a_choice).score == 0


def test_each_worker_has_its_own_copy_of_the_data(tmp_path, grade):
    write(tmp_path, {"choice.py": '"""Choose."""\nchoice = "given"', "data.txt": "given"})
    settings = {"plugins": [{PLUGIN: dict(questions=["choice.py"], files=["data.txt"])}]}
    write(tmp_path, {"otter_config.json": json.dumps(settings)})
    spoil = "import os\nassert os.stat('data.txt').st_nlink == 1 and not os.path.islink('data.txt')\n"
    spoil += "choice = open('data.txt').read()\nopen('data.txt', 'w').write('spoilt')"
    assert grade(cells(spoil), load_course(tmp_path / "otter_config.json")).score == 10


@pytest.mark.thorough
def test_many_short_statements_cost_no_point(grade):
    assert lost(grade(notebook("".join(f"k{n} = {n}\n" for n in range(10_000)), gradient=HALVED_GRADIENT))) == {
        "gradient"
    }


@pytest.mark.parametrize("accident", ["np.ones(10**12)", "__import__('os')._exit(0)"])
def test_the_search_ends_after_a_count_of_costly_edits(accident, grade, requests):
    """It stands at more places than one edit can mend."""
    report = grade(cells(with_first_line("gradient", f"{accident}\n" * 5)))
    assert result_of(report, "gradient").score == 0
    assert 0 < sum(len(request.patches) for _, request in requests if isinstance(request, TryPatches)) < 60


@needs_linux
@pytest.mark.parametrize(
    ("megabytes", "score"), [("40", 11.5), ("100", 11.5), ("(40 if by_angle[0] == -1 else 100)", 5)], ids=range(3)
)
@pytest.mark.thorough
def test_an_edit_has_little_memory_unless_the_answer_needs_more(megabytes, score, grade, monkeypatch):
    """The last needs more only once it is mended."""
    monkeypatch.setattr("autograder.grading.choosing.is_a_known_slip", lambda *_: False)
    head, last_line = HALVED_GRADIENT.rsplit("\n", 1)
    hungry = f"{head}\n" + f"    np.empty({megabytes} * 2**20, bool)\n" * 5 + last_line
    assert result_of(grade(cells(hungry), patiently=True), "gradient").score == score


def test_wrong_answers_do_not_fill_the_memory_of_a_notebook_that_holds_much(grade):
    report = grade(with_checks("paths = [np.ones((3001, 2)) for _ in range(2000)]", WRONG))
    assert lost(report) == WRONG.keys() and result_of(report, "gradient").score == 11.5


def test_a_statement_that_fills_the_folder_is_the_one_that_is_skipped(grade):
    assert lost(grade(with_checks("for k in range(99): open(f'r{k}', 'w').truncate(2**20)", {}))) == set()


def test_folders_of_any_depth_are_cleared_away(grade, impatient_sandbox):
    report = grade(notebook("import os\nfor _ in range(3000): os.mkdir('a'); os.chdir('a')"))
    assert lost(report) == set() and os.listdir(impatient_sandbox.server.scratch.name) == []


def test_a_slip_below_the_check_does_not_cost_the_credit_for_one_edit(grade):
    typo = "def avg_sq_loss(w, x, y):\n    errors = y - model(w, xs)\n    return sum(errors**2) / len(x)"
    assert grade(cells(typo, "grader.check('avg_sq_loss')", "sum = 0")).score == grade(cells(typo)).score == 6
