"""Every right answer earns full marks, no wrong one does, and the mistake is named."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from autograder.audit import Answer, Graded, grade_answer, read_answers
from autograder.course import Course, CourseData
from gdkit.feedback.failures import explain
from gdkit.judging.verdicts import verdicts_of
from gdkit.running.outcomes import Outcome
from gdkit.running.usage import Usage
from support import COURSE, HALVED_GRADIENT, NAMES, RIGHT, SOME_NAMES, as_text, course_with, gdlab, write

CORPUS = list(read_answers([], COURSE))


@pytest.fixture
def score(course, sandbox):
    return lambda name, source: grade_answer(Answer(name, False, "", None, source), course, sandbox).score


@pytest.mark.parametrize("answer", CORPUS, ids=str)
@pytest.mark.usefixtures("no_search")
def test_labelled_answer(answer, course, sandbox):
    finding = Graded(answer, grade_answer(answer, course, sandbox))
    assert finding.is_graded_rightly, as_text(finding.result.final)
    assert not answer.label or finding.has_its_hint, as_text(finding.result.final)
    early, late = (
        {each.label for each in feedback.failures} for feedback in (finding.result.public, finding.result.final)
    )
    assert early - {""} <= late


@pytest.mark.parametrize("name", SOME_NAMES)
def test_a_blank_or_constant_answer_earns_nothing(name, score):
    constants = ["None", "0", "0.5", "1", "2", "4.0", "[]", "[0, 0]", "[1, 1]", "[[0, 0]]", "[[1.0], [0.5], [0.1]]"]
    constants += ["pd.DataFrame(columns=['w0', 'w1', 'loss'])", "np.random.randn(2)", "float('nan')"]
    assert {c: points for c in constants if (points := score(name, f"{name} = lambda *a, **k: {c}"))} == {}


def test_partial_credit_follows_what_is_right(score):
    off_for_integers = RIGHT["gradient"].replace("np.mean(by_angle)])", "np.mean(by_angle)], np.array(w).dtype)")
    lost_cosine = RIGHT["gradient"].replace(" * np.cos(w[0] * x + w[1])", "")
    points = [
        score("gradient", source) for source in (RIGHT["gradient"], off_for_integers, HALVED_GRADIENT, lost_cosine)
    ]
    assert points == sorted(set(points), reverse=True)
    assert points[-1] > 0


@pytest.mark.parametrize(
    "name", ["avg_sq_loss", "gradient", "partial_derivative", "linear_gradient", "gradient_descent"]
)
def test_where_rounding_ends_and_error_begins(name, score):
    def off_by(error):
        return score(name, f"{RIGHT[name]}\nexact = {name}\n{name} = lambda *a: np.multiply(exact(*a), 1 + {error})")

    assert off_by(1e-7) < off_by(1e-10) == score(name, RIGHT[name])


plain_values = st.recursive(
    st.none() | st.floats() | st.integers(-(2**63), 2**63 - 1) | st.just("a value of type set"),
    lambda inner: (
        st.lists(inner, max_size=3) | st.fixed_dictionaries(dict(columns=st.just(["w0", "w1", "loss"]), rows=inner))
    ),
    max_leaves=6,
)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("name", NAMES)
@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(values=st.lists(plain_values, min_size=1, max_size=3))
@example(values=[[], [0.0]])
def test_any_result_at_all_can_be_judged_and_explained(name, course, values):
    asked = course.questions[name]
    queue = asked.queue(hidden=False) + asked.queue(hidden=True)
    trials = [asked.trial(*pair, Outcome(values[k % len(values)])) for k, pair in enumerate(queue)]
    assert not explain(asked, verdicts_of(asked.checks, trials), trials, Usage()).passed


def inputs_of(course):
    return [repr(case.arguments) for question in course.questions.values() for _, case in question.queue(hidden=True)]


@pytest.mark.thorough
def test_a_seed_fixes_the_inputs(course, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert inputs_of(Course(CourseData(course.settings))) == inputs_of(course)


@pytest.mark.thorough
@pytest.mark.parametrize("seed", range(1, 6))
def test_scores_do_not_depend_on_the_seed(seed, course, sandbox, scores_at_seed_zero, tmp_path):
    other = course_with(tmp_path, seed=seed)
    assert inputs_of(other) != inputs_of(course)
    assert {str(answer): grade_answer(answer, other, sandbox).score for answer in CORPUS} == scores_at_seed_zero


def test_every_named_mistake_has_a_labelled_answer():
    labelled = {(answer.question, answer.label) for answer in CORPUS}
    named = {(name, mistake.label) for name, question in COURSE.questions.items() for mistake in question.mistakes}
    assert named - labelled == set()


@pytest.fixture(scope="module")
def scores_at_seed_zero(course, sandbox):
    return {str(answer): grade_answer(answer, course, sandbox).score for answer in CORPUS}


@pytest.mark.thorough
def test_audit_takes_an_instructors_answers(tmp_path):
    answers = {"right: ours": RIGHT["gradient"], "wrong: half": HALVED_GRADIENT, "wrong: not really": RIGHT["gradient"]}
    text = "".join(f"# %% {header}\n{source}\n" for header, source in answers.items())
    done = gdlab("audit", write(tmp_path, {"gradient.txt": text}), "--allow-unconfined")
    assert done.returncode == 1
    assert "MISSED gradient: not really" in done.stdout
    assert done.stdout.splitlines()[-4:] == [
        "right accepted  1 of 1 (100.0%)",
        "wrong caught    1 of 2 (50.0%)",
        "line found      1 of 2 (50.0%)",
        "given a hint    1 of 2 (50.0%)",
    ]
