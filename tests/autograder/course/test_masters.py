"""An assignment that is one notebook, in the form of Otter's masters."""

import json
import os
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from autograder.building import build, handout
from autograder.course import load_master, read_course
from autograder.problems import Problem
from gdkit.jupyter import live
from support import BIN, IMAGE, RIGHT, ROOT, as_text, gdlab, lost, result_of, run, scores_in, table, write
from support.masters import question, worked

MASTER = ROOT / "examples/bike_hires/bike_hires.ipynb"
BIKES = load_master(MASTER)
SEEDED = "generate:\n  seed: 42"
UNCONFINED = os.environ | dict(GDLAB_ALLOW_UNCONFINED="1")


@pytest.mark.parametrize(
    ("old", "new", "due"),
    [
        ('hires["member"].mean()', 'sum(hires["member"]) / len(hires)', set()),
        ("hires.dropna()", 'hires[hires["minutes"].notna()].reset_index(drop=True)', set()),
        ('hires["km"] / hires["minutes"] * 60', '[60 * a / b for a, b in zip(hires["km"], hires["minutes"])]', set()),
        ('groupby("start")[column].median()', 'groupby("start", sort=False)[column].quantile(0.5)', set()),
        ("choice = 2", "choice = 2\nprint(choice)\nshare = 7\ngrader.check_all()", set()),
        ('hires["member"].mean()', 'hires["member"].mean() * 100', {"share"}),
        ('hires["member"].mean()', "1 / 0", {"share"}),
        ('hires["km"].max()', '[hires["km"].max()]', {"extremes"}),
        ("* 60", "", {"speed"}),
        (".median()", ".mean()", {"by_start"}),
        ("choice = 2", 'choice = 2\ngrader.check("summary")\nchoice = 1', {"summary"}),
    ],
)
def test_a_test_is_compared_with_what_it_gives_in_the_solution(old, new, due, grade):
    report = grade(worked(BIKES, (old, new)), BIKES, patiently=True)
    assert {name for name in lost(report) if name in BIKES.questions} == due
    assert "one slip" not in "".join(as_text(each.final) for each in report.questions)


def test_a_failure_shows_the_test_the_advice_and_an_earlier_cause(grade):
    changes = ('["member"].mean()', '["member"].mean() * 100'), ("hires.dropna()", "hires.fillna(1)")
    report = grade(worked(BIKES, *changes), BIKES, patiently=True)
    share, speed = result_of(report, "share"), result_of(report, "speed")
    [failure] = share.public.failures
    assert failure.example[:3] == [("", "0 <= share <= 1"), ("saw", "share is 61.66666667"), ("yours", "False")]
    assert (failure.hint, failure.advice) == ("", "A share is not a percentage.")
    assert "only because of question 3" in as_text(speed.final) and speed.public.passed and speed.score == 2


def test_students_get_no_solution_hidden_test_or_hidden_value():
    files = handout.handout_files(BIKES)
    text = "".join(data.decode() for name, data in files.items() if not name.startswith("gdkit/"))
    longest = str(BIKES.questions["extremes"].cases["test_2"][0].expected)
    for secret in ("SOLUTION", "groupby", "dropna", "head(20)", "same speed", "choice = 2"):
        assert secret not in text
    assert longest not in files["tests/extremes.py"].decode() and "hires.csv" in files


def test_it_is_built_and_scores_alike_by_its_zip_with_otter_and_in_a_class(tmp_path):
    assert "The solution scores 13 (17 with" in gdlab("build", MASTER, "--out", tmp_path / "dist").stdout
    assert gdlab("build", MASTER, "--out", tmp_path / "dist").returncode == 0
    half = worked(BIKES, (".median()", ".mean()"))
    write(tmp_path, {"in/half.ipynb": half, "in/blank.ipynb": handout.notebook(BIKES, {})})
    gdlab("grade", "in", "-a", "dist/autograder.zip", "--out", "out", "--allow-unconfined", cwd=tmp_path, check=True)
    assert {row["file"]: row["automatic"] for row in table(tmp_path / "out/students.csv")} == {
        "blank.ipynb": "0.0",
        "half.ipynb": "9.0",
    }
    assert "same speed" in (tmp_path / "out/written_answers.csv").read_text()
    run(BIN / "otter", "run", "-a", "dist/autograder.zip", "in/half.ipynb", cwd=tmp_path, env=UNCONFINED, check=True)
    assert sum(scores_in(tmp_path / "results.json").values()) == 9


@pytest.mark.parametrize(
    ("test", "right", "wrong"),
    [
        ("assert f(2) == 4", "print(x); return 2 * x", "return x"),
        ("def test_f(f):\n    assert f(2) == 4\n\ntest_f(f)  # IGNORE", "print(x); return 2 * x", "return x"),
        ("print(f(2))", "return x + x", "return x"),
        ("type(f(2))", "return x", "return 2.0 * x"),
        ("f = f(2)\nf", "return x + x", "return x"),
    ],
)
def test_each_form_of_a_test(test, right, wrong, master, grade):
    course = master(*question("1-a", "def f(x):\n    return 2 * x #SOLUTION", test, "# HIDDEN\ncallable(f)"))
    scores = [grade(worked(course, ("return 2 * x", body)), course, patiently=True).score for body in (right, wrong)]
    assert scores == [1, 0.5]


def test_points_are_otters_and_a_question_may_have_only_hidden_tests(master, grade):
    first = question("a", "a = 1 # SOLUTION", "a > 0", "# HIDDEN\na", config="points: 4\nall_or_nothing: true")
    second = question("b", "b = 1 # SOLUTION", "# HIDDEN\nb > 0", "# HIDDEN\nb", config="points: [1, 2]")
    course = master(*first, *second)
    report = grade(worked(course, ("a = 1", "a = 2"), ("b = 1", "b = 2")), course, patiently=True)
    assert [(each.score, each.possible) for each in report.questions] == [(0, 4), (1, 3)]


def test_the_masters_seed_is_set_before_each_cell(master, grade):
    course = master(
        *question("a", "np.random.seed(5) # SEED\na = np.random.rand() # SOLUTION", "# HIDDEN\na"), config=SEEDED
    )
    document = json.loads(worked(course))
    document["cells"].insert(0, dict(cell_type="code", source="np.random.rand(9)", metadata={}, outputs=[]))
    assert grade(json.dumps(document), course, patiently=True).score == 1


def test_a_question_file_a_folder_and_a_picture_come_along(master, grade, tmp_path):
    write(tmp_path, {"data/a.txt": "3", "data/more/b.txt": "4", "map.png": "a picture", "tools.py": "TWO = 2"})
    placed = new_markdown_cell('<< question("gradient") >>')
    solution = "from tools import TWO\na = TWO * int(open('data/a.txt').read()) # SOLUTION"
    cells = new_markdown_cell("![](map.png)\n=== BEGIN MARK SCHEME ===\nSecret\n=== END MARK SCHEME ==="), placed
    course = master(*cells, *question("a", solution, "a", "gradient is not None"), config="files: [data, tools.py]")
    assert build(course, tmp_path / "dist").score == 19
    given = zipfile.ZipFile(tmp_path / "dist/handout.zip")
    assert {"data/more/b.txt", "map.png"} < set(given.namelist()) and b"Secret" not in given.read("hw.ipynb")
    from_the_zip = read_course(tmp_path / "dist/autograder.zip")
    assert lost(grade(handout.notebook(course, RIGHT), from_the_zip, patiently=True)) == {"a"}


def test_a_blank_that_passes_is_warned_of_and_the_master_is_never_replaced(master, tmp_path):
    course = master(*question("a", "a = 1\nb = 2 # SOLUTION NO PROMPT", "a"), config="solutions_pdf: true")
    assert build(course, tmp_path / "dist").notices == [
        "These keys have no effect in gdlab: solutions_pdf.",
        "The blank notebook earns 1 of 1 for a. Is that meant?",
    ]
    with pytest.raises(Problem, match="the build would replace it"):
        build(course, tmp_path)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (question("a", "a = 1 / 0 # SOLUTION", "a"), "cell 4: the solution raises ZeroDivisionError"),
        (question("a", "a = 1 # SOLUTION", "a", "assert a == 2"), "cell 8: this test fails on the solution"),
        (question("a", "a = np.random.rand() # SOLUTION", "a < 1", "a"), "cell 8: this test's result varies"),
        (question("a", "f = np.random.default_rng # SOLUTION", "f().random()"), "cell 7: this test's result varies"),
        (question("a", "import absent\na = 1 # SOLUTION", "a"), "cell 4: .*'absent'.*`requirements`"),
        (question("a", "a = open('a.csv') # SOLUTION", "a"), "cell 4: .*List the file"),
        (question("a", "#BEGIN SOLUTION\na = 1", "a"), "cell 4: .* students would receive it"),
        (question("a", "# BEGIN SOLUTION\na = 1", "a"), "cell 4: BEGIN SOLUTION without END SOLUTION"),
        (question("a", "a = 1 # Solution", "a"), "cell 4: .* students would receive it"),
        (question("a", "a = 1", "a")[:-1], "cell 2: this block is never ended"),
        (question("../a", "a = 1", "a"), "cell 2: give the question a `name`"),
    ],
)
def test_a_faulty_master_is_refused_with_its_cell(cells, message, master):
    with pytest.raises(Problem, match=f"hw.ipynb, {message}"):
        master(*cells)


def test_a_master_may_be_markdown(tmp_path, grade):
    def fenced(cell):
        return f"```{dict(raw='otter', code='python')[cell.cell_type]}\n{cell.source.strip()}\n```"

    parts = [
        "# Sums\n\nFirst.",
        *map(fenced, question("a", "a = 1 # SOLUTION", "a")),
        'Next.\n<< question("gradient") >>',
    ]
    course = load_master(write(tmp_path, {"hw.md": "\n\n".join(parts)}) / "hw.md")
    assert (course.title, list(course.questions), build(course, tmp_path / "dist").score) == (
        "Sums",
        ["a", "gradient"],
        19,
    )
    assert lost(grade(worked(course, ("a = 1", "a = 2")), course, patiently=True)) == {"a"}


def test_an_endless_function_costs_only_its_own_question(master, grade):
    uses = [new_code_cell(f"f({k})") for k in range(20)]
    course = master(
        *question("a", "def f(x):\n    return x # SOLUTION", "f(1)"), *uses, *question("b", "b = 1 # SOLUTION", "b")
    )
    report = grade(worked(course, ("return x", "while True: pass")), course)
    assert lost(report) == {"a"} and sum("does not finish" in note for note in report.not_run) > 1


def test_code_and_words_reach_the_marker_and_a_stub_is_no_answer(grade):
    document = nbformat.reads(worked(BIKES), 4)
    below = 1 + next(k for k, cell in enumerate(document.cells) if "plt.scatter" in cell.source)
    document.cells.insert(below, new_markdown_cell("It rises."))
    answer = result_of(grade(nbformat.writes(document), BIKES, patiently=True), "plot").as_marked
    assert "plt.scatter" in answer and answer.endswith("It rises.")
    blank = grade(handout.notebook(BIKES, {}), BIKES, patiently=True)
    assert [result_of(blank, name).as_marked for name in BIKES.written] == ["", ""]


@pytest.mark.docker
def test_the_second_lab_scores_alike_in_otters_container(grade, tmp_path):
    course = load_master(ROOT / "examples/diabetes/diabetes.ipynb")
    build(course, tmp_path)
    leaky = worked(course, ("rows - train.mean(axis=0)", "rows - rows.mean(axis=0)"))
    write(tmp_path, {"in/leaky.ipynb": leaky})
    run(BIN / "otter", "grade", "-n", "gdlab-diabetes", "-a", "autograder.zip", *IMAGE, "in", cwd=tmp_path, check=True)
    here = grade(leaky, course, patiently=True).automatic
    assert 20 < here < 30 and float(table(tmp_path / "final_grades.csv")[1]["total_points_earned"]) == pytest.approx(
        here
    )


def test_a_hidden_test_finds_what_a_public_one_left(master, tmp_path):
    assert (
        build(master(*question("a", "a = [] # SOLUTION", "a.append(1)", "# HIDDEN\na")), tmp_path / "dist").score == 1
    )


def test_only_equal_wrong_values_are_a_sign_of_a_faulty_question(master, grade):
    course = master(*question("a", "a = 1 # SOLUTION", "a == 1"), *question("b", "b = 1 # SOLUTION", "b"))
    wrong = grade(worked(course, ("a = 1", "a = 2"), ("b = 1", "b = 2")), course, patiently=True)
    blank = grade(handout.notebook(course, {}), course, patiently=True)
    assert [bool(each.wrong_results) for each in wrong.questions + blank.questions] == [True, True, False, False]


@pytest.mark.parametrize("solution", ["a = sorted(\n    [7]\n) # SOLUTION", "a = sorted( # SOLUTION\n    [7]\n)"])
def test_a_marker_hides_all_of_a_statement_that_it_would_break(solution, master):
    [cell] = master(*question("a", f"b = 1\n{solution}\na", "a")).master.cells
    assert cell.for_students == "b = 1\na = ...\na"


def test_dtypes_are_compared_by_column_and_an_edit_in_place_is_built_on(master, grade):
    given = new_code_cell("t = pd.DataFrame(dict(x=[1.5], y=[2]))")
    first = question("a", "t['x'] = t.x.astype(int) # SOLUTION", "t.dtypes")
    course = master(given, *first, *question("b", "b = t.x.sum() # SOLUTION", "b"))
    a, b = grade(worked(course, ("(int)", "(float)")), course, patiently=True).questions
    assert "['x'] should be dtype('int64'), not dtype('float64')" in as_text(a.final)
    assert "builds on `a`" in as_text(b.public) and b.score == 1
    blank = grade(handout.notebook(course, {}), course, patiently=True)
    assert "not answered" in as_text(blank.questions[1].final)


def test_an_outline_may_hold_blocks_beside_its_own_parts(tmp_path):
    cells = question("a", "a = math.sqrt(2) # SOLUTION", "a")
    blocks = [f"```{'python' if cell.cell_type == 'code' else 'otter'}\n{cell.source.strip()}\n```" for cell in cells]
    details = "---\ntitle: Sums\nnotebook: lab3\ngiven: |\n  import math\n---"
    text = "\n\n".join([details, "Welcome.", '<< section("Roots") >>', *blocks, "Now the rules.\n<< rules() >>"])
    course = load_master(write(tmp_path, {"hw.md": text}) / "hw.md")
    assert build(course, tmp_path / "dist").score == 1
    shown = (tmp_path / "dist/lab3.ipynb").read_text()
    order = ["# Sums", "import math", "## 1. Roots", "a = ...", "Now the rules", "How to answer"]
    assert sorted(order, key=shown.index) == order and shown.count("How to answer") == 1


def test_students_get_their_own_seed(master, grade):
    draws = question("a", "a = np.random.default_rng(start).random() # SOLUTION", "# HIDDEN\na")
    config = "seed: {variable: start, autograder_value: 4242, student_value: 7}"
    course = master(new_code_cell("start = 4242"), *draws, config=config)
    blank = handout.notebook(course, {})
    assert "start = 7" in blank and "4242" not in blank
    assert lost(grade(worked(course), course, patiently=True)) == set()


def test_a_table_that_was_left_as_given_is_no_answer(master, grade):
    course = master(new_code_cell("v = [1]"), *question("a", "v.append(2) # SOLUTION", "v"))
    answers = [worked(course, ("v.append(2)", line)) for line in ("...", "v.append(3)")]
    assert [result_of(grade(each, course, patiently=True), "a").answered for each in answers] == [False, True]


def test_a_check_says_that_an_earlier_one_failed(master):
    course = master(*question("a", "a = 1 # SOLUTION", "a"), *question("b", "b = a + 1 # SOLUTION", "b"))
    live.check(course.questions["a"].public, dict(a=2))
    assert "builds on `a`" in as_text(live.check(course.questions["b"].public, dict(a=2, b=3)))
    live.check(course.questions["a"].public, dict(a=1))
    assert "builds on `a`" not in as_text(live.check(course.questions["b"].public, dict(a=1, b=3)))


def test_a_function_that_is_left_as_a_stub_is_not_answered(master, grade):
    course = master(*question("q", "def f(x):\n    return 2 * x  # SOLUTION", "f(2)"))
    assert result_of(grade(handout.notebook(course, {}), course), "q").final.headline == "not answered."


def test_a_test_that_only_asserts_shows_nothing_as_expected(master, grade):
    course = master(*question("q", "x = 2  # SOLUTION", "assert x == 2"))
    [failure] = result_of(grade(worked(course, ("x = 2", "x = 3")), course), "q").final.failures
    assert [word for word, _ in failure.example] == ["", "saw", "raised"]


def test_a_masters_notebooks_are_not_graded_as_the_lesson(tmp_path):
    write(tmp_path, {"in/right.ipynb": worked(BIKES), "in/essay.pdf": "%PDF", "in/no_stamp.py": "share = 0.5"})
    stopped = gdlab("grade", "in", "--out", "out", "--allow-unconfined", cwd=tmp_path)
    assert stopped.returncode == 2 and "-a dist/autograder.zip" in stopped.stderr
    assert not (tmp_path / "out/students.csv").exists()
    gdlab("grade", "in", "--config", MASTER, "--out", "out", "--allow-unconfined", cwd=tmp_path, check=True)
    assert {row["file"]: row["automatic"] for row in table(tmp_path / "out/students.csv")}["right.ipynb"] == "13.0"


def test_otters_own_export_and_pdf_are_left_out(master):
    set_up = "import math, otter\nimport otter.export\ngrader = otter.Notebook(\n    'hw.ipynb'\n)"
    pdf = "from otter.export import export_notebook\nimport os\nexport_notebook('hw.ipynb')\nprint(os.stat('hw.pdf'))"
    export = "# Save first.\ngrader.export(\n    pdf=False,\n)"
    course = master(new_code_cell(set_up), *question("a", "a = 1 # SOLUTION", "a"), *map(new_code_cell, [pdf, export]))
    assert [cell.for_students for cell in course.master.cells] == ["import math", "a = ...", "import os", ""]


def test_the_single_file_holds_the_pictures_that_its_text_links(master, tmp_path):
    write(tmp_path, {"a map.png": "picture"})
    text = '![a map.png](a%20map.png) <img src="./a map.png" width=9> ![](gone.png)'
    course = master(new_markdown_cell(text), *question("a", "a = 1 # SOLUTION", "a"))
    cells = nbformat.reads(handout.single_file(course, handout.handout_files(course), {}), 4).cells
    data = "data:image/png;base64,cGljdHVyZQ=="
    assert f'![a map.png]({data}) <img src="{data}" width=9> ![](gone.png)' in [cell.source for cell in cells]


def test_the_marker_is_told_that_a_plot_has_no_figure(grade):
    report = grade(worked(BIKES), BIKES, patiently=True)
    assert ["holds no figure" in result_of(report, name).as_marked for name in BIKES.written] == [True, False]


def test_a_huge_data_file_is_refused_unread(master, tmp_path, monkeypatch):
    with open(tmp_path / "big.csv", "wb") as file:
        file.truncate(3 * 2**30)
    read = Path.read_bytes
    monkeypatch.setattr(Path, "read_bytes", lambda path: pytest.fail() if path.name == "big.csv" else read(path))
    with pytest.raises(Problem, match="over 100 MB"):
        master(*question("a", "a = 1 # SOLUTION", "a"), config="files: [big.csv]")


def test_a_question_has_one_check_cell_though_its_author_wrote_one_too(master):
    *start, end = question("a", "a = 1 # SOLUTION", "a")
    course = master(*start, new_code_cell('grader.check("a")\n'), end)
    assert sum('grader.check("a")' in cell.source for cell in nbformat.reads(worked(course), 4).cells) == 1


def test_a_question_whose_solution_was_taken_out_is_named_as_such(master):
    begin, _, stub, _, *tests = question("a", "a = ...", "a + 1")
    with pytest.raises(Problem, match="has no `# BEGIN SOLUTION` block"):
        master(begin, stub, *tests)
