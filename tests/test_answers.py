"""Every right answer earns full marks, no wrong one does, and the mistake is named."""

import msgspec
import pytest
from autograder.exam import draw_exam, read_exam
from autograder.hidden import hidden
from autograder.mistakes import mistakes
from gdkit.bytecode import Habits
from gdkit.questions import NAMES, question
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.audit import ANSWERS, Answer, Finding, grade_answer, read_answers
from gdkit.calls import Outcome
from gdkit.diagnosis import diagnose
from gdkit.feedback import verdicts
from support import HALVED_GRADIENT, RIGHT, gdlab, write

CORPUS = list(read_answers([ANSWERS]))


@pytest.fixture
def score(exam, sandbox):
    return lambda name, source: grade_answer(Answer(name, False, "", None, source), exam, sandbox).score


@pytest.mark.parametrize("answer", CORPUS, ids=str)
def test_labelled_answer(answer, exam, sandbox):
    finding = Finding(answer, grade_answer(answer, exam, sandbox))
    assert finding.is_graded_rightly, finding.result.feedback
    assert answer.label in (None, finding.result.label), finding.result.feedback


@pytest.mark.parametrize("name", NAMES)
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
def test_any_result_at_all_can_be_judged_and_explained(name, exam, values):
    asked = question(name)
    runs = [
        (
            check,
            [
                asked.trial(check, case, Outcome(values[k % len(values)]))
                for k, case in enumerate(exam.cases[name, check.name])
            ],
        )
        for check in [*asked.checks, *hidden(name).checks]
    ]
    diagnose(asked, [trial for _, trials in runs for trial in trials], mistakes(name), Habits())
    assert not all(verdict.passed for verdict in verdicts(asked, runs))


def test_a_seed_fixes_the_inputs(exam, built):
    def inputs(drawn):
        return {key: [repr(case.arguments) for case in cases] for key, cases in drawn.cases.items()}

    assert inputs(read_exam(built / "dist/autograder.zip")) == inputs(exam)


@pytest.mark.thorough
@pytest.mark.parametrize("seed", range(1, 20))
def test_scores_do_not_depend_on_the_seed(seed, exam, sandbox, scores_at_seed_zero):
    reseeded = msgspec.json.decode(msgspec.json.encode(exam.settings), type=type(exam.settings))
    reseeded.plugins[0].gdlab.seed = seed
    other = draw_exam(reseeded)
    key = "gradient", "reference"
    assert [case.packed for case in other.cases[key]] != [case.packed for case in exam.cases[key]]
    assert {str(answer): grade_answer(answer, other, sandbox).score for answer in CORPUS} == scores_at_seed_zero


@pytest.fixture(scope="module")
def scores_at_seed_zero(exam, sandbox):
    return {str(answer): grade_answer(answer, exam, sandbox).score for answer in CORPUS}


def test_audit_takes_an_instructors_answers(tmp_path):
    answers = {"right: ours": RIGHT["gradient"], "wrong: half": HALVED_GRADIENT, "wrong: not really": RIGHT["gradient"]}
    text = "".join(f"# %% {header}\n{source}\n" for header, source in answers.items())
    done = gdlab("audit", write(tmp_path, {"gradient.txt": text}), "--allow-unconfined")
    assert done.returncode == 1
    assert "MISSED gradient: not really" in done.stdout
    assert done.stdout.splitlines()[-3:] == [
        "right accepted  1 of 1 (100.0%)",
        "wrong caught    1 of 2 (50.0%)",
        "mistakes named  1 of 2 (50.0%)",
    ]
