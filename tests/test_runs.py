"""How often a notebook is run, and what happens at a limit."""

import pytest

from autograder.classroom.overview import reasons_to_look
from autograder.classroom.submissions import Submission
from autograder.course.settings import Limits
from autograder.grading.sandbox.client import ConfinedWorker, Sandbox
from autograder.grading.scoring import grade as grade_files
from autograder.grading.upload.files import file_holding
from gdkit.running.requests import Call, TryPatches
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
    sent, ask = [], ConfinedWorker.ask
    monkeypatch.setattr(ConfinedWorker, "ask", lambda *given: sent.append(given[:2]) or ask(*given))
    return sent


@pytest.mark.parametrize(
    ("first", "answers", "runs"),
    [
        ("", {}, 1),
        (FAILS_HALF_WAY, {}, 1),
        ("", WRONG, 2),
        ("sum = 0", WRONG, 2),
        ("", WRONG_IF_HIDDEN, 2),
        (FAILS_HALF_WAY, WRONG, 3),
        (FAILS_HALF_WAY, WRONG_IF_HIDDEN, 3),
        ("path = typo\nprint(path)\npath[-1]", WRONG, 2),
        ("path = typo\nprint(np.seterr(), path)", WRONG, 3),
        ("while True: pass", {}, 1 + 1),
        ("", HANGS, 2),
        ("", CRASHES, 2 + 4),  # at its check, at the end, and twice in the search
    ],
    ids=range(12),
)
def test_wrong_answers_do_not_multiply_the_runs(first, answers, runs, grade, requests):
    assert lost(grade(with_checks(first, answers))) == answers.keys()
    assert len({worker for worker, _ in requests}) == runs


def test_public_feedback_is_written_before_any_hidden_input_is_sent(grade, requests, monkeypatch):
    monkeypatch.setattr("autograder.grading.scoring.newer_feature", lambda *_: requests.append((None, "settled")))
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
    assert "A limit may have cost points in gradient. Skipped `while True:`" in reasons(report)
    for feedback in (result_of(report, "gradient").public, result_of(report, "gradient").final):
        assert "still running after 0.6 seconds. That limit may have cost points here." in as_text(feedback)


def test_a_limit_that_a_hidden_input_met_is_not_told_before_publication(grade):
    report = grade(notebook(gradient=with_first_line("gradient", "while len(x) > 2000: pass")))
    assert "A call was stopped" in reasons(report)
    assert "running" not in report.preface + as_text(result_of(report, "gradient").public)


@pytest.fixture(scope="module")
def in_ten_seconds(tmp_path_factory):
    course = course_with(tmp_path_factory.mktemp("short"), questions=["avg_sq_loss", "gradient"])
    with Sandbox(Limits(seconds_per_submission=10), allow_unconfined=True) as sandbox:
        yield lambda text: grade_files([file_holding("hw.ipynb", text.encode())], course, sandbox)


@pytest.mark.thorough
def test_quick_statements_still_run_after_slow_ones_have_had_their_time(in_ten_seconds):
    slow = ["import time; time.sleep(1)"] * 9
    assert lost(in_ten_seconds(cells(*slow, "K = np.sqrt(4)", *(RIGHT | dict(gradient=USES_K)).values()))) == set()


@pytest.mark.thorough
def test_definitions_still_run_when_no_other_time_is_left(in_ten_seconds):
    report = in_ten_seconds(
        cells(*["while True: pass"] * 300, "K = np.sqrt(4)", *(RIGHT | dict(gradient=USES_K)).values())
    )
    assert lost(report) == {"gradient"}
    assert "Skipped `while True:`: it used up all the time" in as_text(result_of(report, "gradient").final)
    assert "A limit may have cost points in gradient" in reasons(report)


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
    monkeypatch.setattr("autograder.grading.rounds.is_a_known_slip", lambda *_: False)
    head, last_line = HALVED_GRADIENT.rsplit("\n", 1)
    hungry = f"{head}\n" + f"    np.empty({megabytes} * 2**20, bool)\n" * 5 + last_line
    assert result_of(grade(cells(hungry)), "gradient").score == score


def test_wrong_answers_do_not_fill_the_memory_of_a_notebook_that_holds_much(grade):
    report = grade(with_checks("paths = [np.ones((3001, 2)) for _ in range(2000)]", WRONG))
    assert lost(report) == WRONG.keys() and result_of(report, "gradient").score == 11.5


def test_a_statement_that_fills_the_folder_is_the_one_that_is_skipped(grade):
    assert lost(grade(with_checks("for k in range(2001): open(f'r{k}', 'w').close()", {}))) == set()


def test_an_answer_counts_nowhere_else_when_a_strict_run_ends_early(grade):
    bad, check = WRONG_IF_HIDDEN["gradient"], "grader.check('{}')".format
    spoiled = [RIGHT["avg_sq_loss"], f"1 / 0\n{WRONG['avg_sq_loss']}", check("avg_sq_loss")]
    report = grade(cells(bad, check("gradient"), RIGHT["gradient"], *spoiled, bad))
    assert result_of(report, "avg_sq_loss").final.passed and not result_of(report, "gradient").final.passed


def test_a_hidden_builtin_does_not_cost_the_credit_for_one_edit(grade):
    typo = "def avg_sq_loss(w, x, y):\n    errors = y - model(w, xs)\n    return sum(errors**2) / len(x)"
    assert grade(cells("sum = 0", typo)).score == grade(cells(typo)).score == 6
