"""A mistake costs once, and nothing else gains by it."""

import json

import hypothesis
import msgspec
import pytest
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell

from autograder.classroom import GradeOptions, grade_class
from autograder.course import load_master
from autograder.grading.following_through import FollowThrough
from autograder.grading.formats import to_gradescope
from gdkit.running.clock import OutOfTime
from support import as_text, cells, result_of, table, write
from support.masters import question, worked, write_master

GIVEN = "sizes = [3.5, None, 8.25, 12.0]"
# Each question's solution, its tests, and answers that are wrong, blank, copied or typed in.
QUESTIONS = dict(
    clean=("sizes.remove(None)", ["len(sizes)", "# HIDDEN\nsizes"], ["sizes[:] = [3.5, 8.25]", "...", "sizes.pop()"]),
    scale=(
        "def half(x):\n    return x / 2\ndef scale(x):\n    return half(x) + len(sizes)",
        ["scale(3)", "# HIDDEN\nscale(4.5)"],
        ["def scale(x):\n    return x / 3 + len(sizes)", "...", "scale = lambda x: 4.5"],
    ),
    total=(
        "total = sum(map(scale, sizes))",
        ["len(sizes) == 3", "total > 0", "# HIDDEN\ntotal"],
        ["total = max(map(scale, sizes))", "total = ...", "total = sizes", "total = 20.0"],
    ),
    again=("note = 'done'", ["total"], ["note = 1", "...", "total = total"]),
    mean=(
        "mean = total / len(sizes)",
        ["# HIDDEN\nmean"],
        ["mean = total / 4", "mean = total", "...", "mean = half(total)"],
    ),
)
RIGHT = {name: parts[0] for name, parts in QUESTIONS.items()} | dict(
    scale="def scale(x):\n    return x / 2 + len(sizes)"
)


def chain(folder, **settings):
    blocks = [new_code_cell(GIVEN)]
    for number, (name, (solution, tests, _)) in enumerate(QUESTIONS.items(), 1):
        begin, *rest = question(name, f"# BEGIN SOLUTION\n{solution}\n# END SOLUTION", *tests)
        blocks += [begin, new_markdown_cell(f"Question {number}"), *rest]
    write(folder, {"otter_config.json": json.dumps({"plugins": [{"autograder.plugin.Gdlab": settings}]})})
    return load_master(write_master(folder, *blocks))


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    return chain(tmp_path_factory.mktemp("on"))


@pytest.fixture(scope="module")
def strict_lab(tmp_path_factory):
    return chain(tmp_path_factory.mktemp("off"), follow_through=False)


def notebook(order=None, **answers):
    parts = [part for name, code in (RIGHT | answers).items() for part in (code, f'grader.check("{name}")')]
    return cells(GIVEN, *(parts[position] for position in order or range(len(parts))))


def scores(report):
    return {result.name: result.score for result in report.questions}


@pytest.mark.parametrize("mistake", QUESTIONS["clean"][2])
def test_right_later_code_keeps_its_points(mistake, lab, strict_lab, grade):
    report = grade(notebook(clean=mistake), lab, patiently=True)
    assert [name for name, score in scores(report).items() if score < 1] == ["clean", "again"]
    mean = result_of(report, "mean")
    for show_hidden in (True, False):
        said = as_text(mean.as_returned(show_hidden))
        assert "Your code here is right. It failed only because of question 1, so it keeps its points." in said
    assert grade(notebook(clean=mistake), strict_lab, patiently=True).score < 2


@pytest.mark.parametrize("mistake", QUESTIONS["scale"][2])
def test_a_function_is_replaced_at_its_check_and_not_at_the_end(mistake, lab, grade):
    found = scores(grade(notebook(scale=mistake), lab, patiently=True))
    assert found["scale"] < 1 and found["total"] == found["mean"] == 1


@pytest.mark.parametrize("statements_above", range(4))
def test_two_mistakes_cost_only_their_own_questions(statements_above, lab, grade):
    upload = notebook(clean="sizes.pop()" + "\nprint()" * statements_above, scale="scale = lambda x: 4.5")
    found = scores(grade(upload, lab, patiently=True))
    assert found["total"] == found["mean"] == 1


def test_the_solution_of_a_later_question_is_no_help_wherever_its_check_stands(lab, grade):
    mean_before_total = [0, 1, 2, 3, 8, 9, 4, 5]
    report = grade(notebook(mean_before_total, mean="mean = 0", total="total = mean * len(sizes)"), lab)
    assert scores(report)["total"] < 0.5


RATES = "rate = 4 # SOLUTION\nextra = 1 # SOLUTION\nunit = 2 # SOLUTION\ndozen = 12 # SOLUTION"


@pytest.fixture(scope="module")
def links(tmp_path_factory):
    """Each later question depends on `rate` in a way of its own."""
    blocks = [
        new_code_cell("seen = []\ndef charge(hours):\n    return rate * hours + extra"),
        *question("rate", RATES, "[rate, extra, unit, dozen]"),
        *question("first", "first = 1 # SOLUTION", "seen.append(first)\nfirst"),
        *question("second", "second = 2 # SOLUTION", "seen.append(second)\nsecond"),
        *question("bill", "bill = charge(3) # SOLUTION", "bill > 10", "# HIDDEN\n[bill, seen]", config="points: 2"),
        *question("size", "size = 5 # SOLUTION", "size * unit"),
        *question("left", "left = dozen // rate # SOLUTION", "left"),
    ]
    return load_master(write_master(tmp_path_factory.mktemp("links"), *blocks))


COUNTING_DOWN = "left, rest = 0, 12\nwhile rest:\n    left, rest = left + 1, rest - rate"
LINKS = {
    "hidden tests find what public ones left": ([], {}),
    "read by a function from above": ([("extra = 1", "extra = 7")], dict(rate=0)),
    "read by a later test alone": ([("unit = 2", "unit = 3")], dict(rate=0)),
    "read by the last answer alone": ([("dozen = 12", "dozen = 20")], dict(rate=0)),
    "hung only on the wrong answer": (
        [("rate = 4", "rate = 5"), ("left = dozen // rate", COUNTING_DOWN)],
        dict(rate=0),
    ),
    "worse with the right answer": ([("rate = 4", "rate = 9"), ("charge(3)", "charge(2)")], dict(rate=0, bill=1)),
    "better, though still wrong": ([("rate = 4", "rate = 1"), ("charge(3)", "charge(4)")], dict(rate=0, bill=1)),
    "right only with the wrong answer": ([("rate = 4", "rate = 6"), ("charge(3)", "charge(2)")], dict(rate=0)),
}


@pytest.mark.parametrize(("changes", "short"), LINKS.values(), ids=LINKS)
def test_each_later_answer_keeps_the_better_of_its_two_scores(changes, short, links, grade):
    report = grade(worked(links, *changes), links)
    assert {each.name: each.score for each in report.questions if not each.has_full_marks} == short


def test_the_worker_gets_only_the_solutions_that_later_questions_read(links, grade, monkeypatch):
    given = []
    put_in = FollowThrough.put_in
    monkeypatch.setattr(FollowThrough, "put_in", lambda self, names: (given.extend(names), put_in(self, names)))
    grade(worked(links, ("rate = 4", "rate = 5"), ("size = 5", "size = 6")), links)
    assert sorted(given) == ["dozen", "extra", "rate", "unit"]


def test_a_mistake_of_its_own_gets_its_line_only_after_publication(lab, grade):
    own = "total = sum(map(scale, sizes)) * 2"
    total = result_of(grade(notebook(clean="sizes[:] = [3.5]", total=own), lab, patiently=True), "total")
    assert [line.text for line in total.final.lines] == [own] and not total.caused_by
    assert total.public.lead.startswith("This builds on question 1")
    assert not total.public.lines and not any(failure.hint for failure in total.public.failures)


ANSWERS = st.fixed_dictionaries({name: st.sampled_from([RIGHT[name], *QUESTIONS[name][2]]) for name in QUESTIONS})
SETTINGS = hypothesis.settings(deadline=None, database=None, suppress_health_check=list(hypothesis.HealthCheck))


@hypothesis.seed(0)
@hypothesis.settings(SETTINGS, max_examples=12, phases=[hypothesis.Phase.generate])
@hypothesis.given(answers=ANSWERS)
def test_nothing_earns_more_than_after_right_answers_and_the_public_results_stay(answers, lab, strict_lab, grade):
    report = grade(notebook(**answers), lab, patiently=True)
    strict = grade(notebook(**answers), strict_lab, patiently=True)
    for result, without in zip(report.questions, strict.questions):
        assert result.score >= without.score and msgspec.json.encode(result.public) == msgspec.json.encode(
            without.public
        )
        if result.score > without.score:
            alone = grade(notebook(**{result.name: answers[result.name]}), lab, patiently=True)
            assert result.score <= scores(alone)[result.name] and result.name != "again"


@hypothesis.seed(0)
@hypothesis.settings(SETTINGS, max_examples=25, phases=[hypothesis.Phase.generate])
@hypothesis.given(order=st.permutations(range(2 * len(QUESTIONS))), filler=st.sampled_from(["...", "pass"]))
def test_no_blank_gains_however_the_cells_are_moved(order, filler, lab, grade):
    assert grade(notebook(order, **dict.fromkeys(QUESTIONS, filler)), lab, patiently=True).score == 0


def test_nothing_from_the_worker_that_holds_answers_reaches_a_student(lab, grade):
    prying = dict(
        total="total = 0", mean="raise ValueError(total)", again="print(total)\nimport os\nos.symlink(str(total), 'a')"
    )
    report = grade(notebook(**prying), lab, patiently=True)
    assert "20.875" not in msgspec.json.encode(report).decode().replace('["expected","20.875"]', "")
    assert "20.875" not in str(to_gradescope(report, show_hidden=False)).replace("expected  20.875", "")


def test_a_solutions_helper_is_not_put_in_the_notebook(lab, grade):
    report = grade(notebook(scale="...", total="total = sum(half(x) + 3 for x in sizes)"), lab, patiently=True)
    assert scores(report)["total"] < 1 and set(lab.solved.stand_ins["scale"]) == {"scale"}


def test_a_pass_that_runs_out_of_time_keeps_the_score_and_asks_for_a_person(lab, strict_lab, grade, monkeypatch):
    def run_out(self):
        raise OutOfTime

    monkeypatch.setattr(FollowThrough, "go", run_out)
    report = grade(notebook(scale="..."), lab, patiently=True)
    assert scores(report) == scores(grade(notebook(scale="..."), strict_lab, patiently=True))
    assert "time ran out" in result_of(report, "total").limits[0]


def test_the_build_names_a_value_that_cannot_be_carried(master):
    course = master(
        *question("a", "a = (k for k in [1]) # SOLUTION", "a.__name__"), *question("b", "b = list(a) # SOLUTION", "b")
    )
    assert "A mistake in a can still cost points" in course.notices[0]


def test_a_question_file_in_a_master_is_followed_through_both_ways(master, grade, tmp_path):
    twice = "from hypothesis import strategies as st\ndef twice(x):\n    'Twice.'\n    return 2 * x\n"
    write(tmp_path, {"twice.py": twice + "inputs = st.fixed_dictionaries(dict(x=st.integers(1, 9)))"})
    placed = new_markdown_cell('<< question("twice.py") >>')
    course = master(*question("k", "k = 2 # SOLUTION", "k"), placed, *question("b", "b = twice(4) # SOLUTION", "b"))
    for k, body, lost in (("3", "k * x", "k"), ("2", "x ** 3 + 7", "twice")):
        parts = f"k = {k}", 'grader.check("k")', f"def twice(x):\n    return {body}", 'grader.check("twice")'
        report = grade(cells(*parts, "b = twice(4)", 'grader.check("b")'), course, patiently=True)
        assert [result.name for result in report.questions if not result.has_full_marks] == [lost]


def test_the_report_groups_what_is_the_same_and_counts_a_consequence_under_its_cause(lab, tmp_path):
    wrong = dict(a="sizes[:] = [3.5, 8.25]", b="sizes = sizes[::2]", c="sizes[:] = [1.5, 2.5, 3.5]")
    write(tmp_path / "in", {f"{name}.ipynb": notebook(clean=code) for name, code in wrong.items()})
    sheet = (
        write(tmp_path, {"regrades.csv": 'student,question,score\nc.ipynb,"Question 4, again",1\n'}) / "regrades.csv"
    )
    grade_class(lab, GradeOptions([tmp_path / "in"], tmp_path / "out", 1, True, adjust=[sheet], course=tmp_path))
    page = " ".join((tmp_path / "out/report.html").read_text().split())
    assert 'but should have 3. <span class="quiet">2 students, 2 points. It also broke 6 later answers' in page
    assert [float(row["again"]) for row in table(tmp_path / "out/final_grades.csv")[1:]] == [0, 0, 1]
    assert "a.ipynb,clean,1,Your reason" in (tmp_path / "out/feedback/a.html").read_text()
