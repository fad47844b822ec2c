"""What a master says is honoured or stops the build, and nothing secret reaches students."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_raw_cell

from autograder.building import build, handout
from autograder.course import course_to_build, load_master
from autograder.grading.formats import to_gradescope
from autograder.problems import Problem
from gdkit.jupyter import live
from support import as_text, gdlab, result_of, table, write, zipped
from support.masters import question, saved, worked, write_master

A = question("a", "a = 1 # SOLUTION", "a > 0", "# HIDDEN\na")
B = question("b", "b = 2 # SOLUTION", "b", config="points: 2")


def cells_for_students(course):
    return nbformat.reads(handout.notebook(course, {}), 4).cells


def test_every_fault_is_listed_at_once_with_its_cell(tmp_path):
    cells = [
        *question("a", "a = 1", "a", config="pionts: 2"),
        *question("b", "b = 1 / 0 # SOLUTION", "b"),
        *question("c", "c = 3 # SOLUTION", "c == 4", "def test_c(c):\n    assert c", "iter([c])"),
        *question("d", "d = np.random.rand() # SOLUTION", "d"),
        new_markdown_cell("# BEGIN TESTS"),
    ]
    path = write_master(tmp_path, *cells, config="generate: {seed: 1, plugins: [a.B]}\nfiles: [gone.csv]")
    with pytest.raises(Problem) as stop:
        build(course_to_build(path, None), tmp_path / "dist")
    heading, *lines = [line for line in str(stop.value).split("\n") if not line.startswith(" ")]
    due = {
        "cell 1: `generate.plugins` is refused",
        "cell 1: There is no file gone.csv",
        "cell 2: Otter reads no `pionts` here. Is `points` meant?",
        "cell 3: this solution block hides nothing",
        "cell 12: the solution raises ZeroDivisionError",
        "cell 23: this test gives False",
        "cell 24: this test defines a function and never calls it",
        "cell 25: this test gives `<list_iterator",
        "cell 33: this public test needs the grader's seed",
        "cell 36: `# BEGIN TESTS` is not read as a marker",
    }
    assert heading == "hw.ipynb has 10 things to mend." and not (tmp_path / "dist").exists()
    assert {each for each in due if any(each in line for line in lines)} == due


@pytest.mark.parametrize(
    ("cells", "config", "message"),
    [
        (A, "show_hidden: true", "Is `generate.show_hidden` meant"),
        (A, "generate: {grade_from_log: true}", "`generate.grade_from_log` is refused"),
        (A, "seed: 4", "`seed` should hold keys"),
        (A, "files: a.csv", "`files` cannot be 'a.csv'"),
        (A, "config_file: gone.yml", "There is no `config_file` gone.yml"),
        ([new_code_cell("s = 42"), *A], "generate: {seed: 42, seed_variable: s}", "receive the grader's seed"),
        ([new_code_cell("# BEGIN PLUGIN\nplugin: a\n# END PLUGIN"), *A], "", "runs no plugin"),
        ([new_raw_cell("#BEGIN QUESTION\nname: b"), *A], "", "cell 2: `#BEGIN QUESTION` is not read as a marker"),
        ([*A[:4], new_code_cell("# HIDDEN\na"), *A[4:]], "", "cell 6: this looks like a hidden test"),
        (question("a", "# SOLUTION\na = 1", "a"), "", "hides nothing"),
        (question("a", "a = 1 # SOLUTION", "print(a == 2)"), "", "gives False"),
        (question("a", "a = 1 # SOLUTION", saved("a > 0, a > 1", "(True, True)")), "", "gives False"),
        (question("a", "a = np.random.default_rng().random() # SOLUTION", "a"), "generate: {seed: 1}", "varies"),
        ([new_markdown_cell("```\nBEGIN QUESTION\nname: q\n```")], "", "Otter's old format"),
        ([new_code_cell("### BEGIN SOLUTION\na = 1\n### END SOLUTION")], "", "a source for nbgrader"),
    ],
)
def test_what_could_misgrade_or_leak_stops_it(cells, config, message, master):
    with pytest.raises(Problem, match=message):
        master(*cells, config=config)


@pytest.mark.parametrize(
    ("name", "contents"),
    [("old.ipynb", "a = 1 # SOLUTION"), ("dist/autograder.zip", zipped({"run_autograder": ""})), ("key.txt", "5")],
)
def test_a_listed_folder_may_hold_no_answers(name, contents, master, tmp_path):
    write(tmp_path / "data", {"key.txt": "5", name: contents})
    secret = "data/key.txt" if name == "key.txt" else ""
    with pytest.raises(Problem, match=f"students receive, and not data/{name}"):
        master(*A, config=f"files: [data]\nautograder_files: [{secret}]")


def test_a_false_that_was_saved_is_meant(master, grade):
    course = master(*question("a", "a = 1 # SOLUTION", saved("a > 1", "np.False_")))
    assert [grade(worked(course, ("a = 1", new)), course, patiently=True).score for new in ("a = 0", "a = 2")] == [1, 0]


def test_the_keys_for_scoring_are_otters(master, grade):
    course = master(*A, *B, config="generate: {points_possible: 10}")
    assert grade(worked(course, ("b = 2", "b = 3")), course, patiently=True).score == pytest.approx(10 / 3, abs=1e-5)
    course = master(*A, *B, config="generate: {score_threshold: 0.6}")
    scores = [grade(worked(course, (old, "0")), course, patiently=True).score for old in ("a = 1", "b = 2")]
    assert scores == [3, 0]


def test_students_learn_each_score_but_no_hidden_test(master, grade):
    course = master(*question("a", "a = 31337 # SOLUTION", "a > 0", "# HIDDEN\na + 0"))
    report = grade(worked(course, ("31337", "5")), course, patiently=True)
    [_, entry] = to_gradescope(report, course.settings.otter.show_hidden)["tests"]
    assert (entry["score"], entry["visibility"]) == (0.5, "after_published")
    assert "31337" not in entry["output"] and "a + 0" not in entry["output"]


def test_the_public_pass_has_no_secret_to_give_away(master, grade, tmp_path):
    write(tmp_path, {"key.txt": "918273"})
    config = "autograder_files: [key.txt]\nseed: {variable: s, autograder_value: 777050, student_value: 3}"
    course = master(new_code_cell("s = 777050"), *question("a", "a = 1 # SOLUTION", "a", "# HIDDEN\na"), config=config)
    for prying, secret in (("s", "777050"), ("open('key.txt').read()", "918273")):
        [result] = grade(worked(course, ("a = 1", f"a = {prying}")), course, patiently=True).questions
        assert secret in as_text(result.final) and secret not in as_text(result.public)


@pytest.mark.parametrize(
    ("solution", "tests", "old", "new", "score"),
    [
        ("a = 1 # SOLUTION\nb = 2 # SOLUTION", ["a", "b != 0"], "b = 2", "b = ...", 0.5),
        ("a = 1 # SOLUTION\nb = a # SOLUTION", ["b"], "a = 1 # SOLUTION\nb = a", "a = ...\nb = 1", 1),
        ("a = 1 # SOLUTION", ["a != 0"], "a = 1", "a = ...\na = 1", 1),
        ("def f():\n    return 1 # SOLUTION", ["f()"], "return 1", "...\n    return 1", 1),
        ("def f():\n    n = 0\n    n += 1 # SOLUTION\n    return n", ["f() >= 0"], "n += 1", "...\n    # hm", 0),
        ("v.append(2) # SOLUTION", ["len(v) > 0"], "v.append(2)", "...", 0),
    ],
)
def test_an_answer_that_still_holds_its_dots_earns_nothing(solution, tests, old, new, score, master, grade):
    course = master(new_code_cell("v = [1]"), *question("a", solution, *tests))
    assert grade(worked(course, (old, new)), course, patiently=True).score == score


def test_tests_run_in_their_order_with_the_kernels_logging_and_source(master, grade):
    solution = "def f():\n    logging.getLogger('f').warning('hm') # SOLUTION\n    return [] # SOLUTION\nv = f()"
    logs = "with unittest.TestCase().assertLogs('f'):\n    _ = f()"
    tests = "# HIDDEN\nv.append(1)", "# HIDDEN\nv", logs, "len(inspect.getsourcelines(f)[0])"
    course = master(new_code_cell("import inspect, logging, unittest"), *question("a", solution, *tests))
    assert grade(worked(course), course, patiently=True).score == 1
    assert grade(worked(course, ("warning", "debug")), course, patiently=True).score == 0.75


def test_a_failure_shows_what_was_printed_with_its_spaces(master):
    course = master(*question("a", "def f():\n    print('  *') # SOLUTION", "f()"))
    [failure] = live.check(course.questions["a"].public, dict(f=lambda: print("*"))).failures
    assert failure.example == [("", "f()"), ("printed", "'*'"), ("and not", "'  *'")]


def test_tags_seeds_prompts_and_metadata_reach_students_as_in_otter(master):
    prompt = [new_raw_cell("# BEGIN PROMPT"), new_code_cell("half = 0.5"), new_raw_cell("# END PROMPT")]
    begin, solution, code, *rest = question("a", "np.random.seed(4242) # SEED\na = half # SOLUTION", "a")
    notes = [new_markdown_cell("Kept", metadata=dict(tags=["otter_include"])), new_markdown_cell("Secret")]
    given = new_code_cell("np.random.seed(7) # SEED", metadata=dict(slideshow=dict(slide_type="skip")))
    course = master(given, begin, new_markdown_cell("Asked"), *prompt, solution, code, *notes, *rest)
    metadata = {cell.source: cell.metadata for cell in cells_for_students(course)}
    assert metadata["np.random.seed(7)"] == given.metadata and metadata["a = ..."] == metadata["half = 0.5"] == {}
    assert metadata["Asked"] == metadata['grader.check("a")'] == dict(editable=False, deletable=False)
    assert "Kept" in metadata and "Secret" not in metadata


def test_a_solution_tag_hides_a_markdown_masters_cell(tmp_path):
    blocks = [f"```{'python' if cell.cell_type == 'code' else 'otter'}\n{cell.source.strip()}\n```" for cell in A]
    tagged = [
        '```python tags=["solution"]\nb = 31337\n```',
        '<!-- #region tags=["solution"] -->\n31337\n<!-- #endregion -->',
    ]
    course = load_master(write(tmp_path, {"hw.md": "\n\n".join(blocks + tagged)}) / "hw.md")
    assert "31337" not in handout.notebook(course, {}) and handout.solution_notebook(course).count("31337") == 2


def test_a_manual_questions_tests_are_scored_and_a_name_may_hold_spaces(master, tmp_path):
    test = '""" # BEGIN TEST CONFIG\npoints: 1\n""" # END TEST CONFIG\na'
    course = master(*question("part 1 (a)", "a = 1 # SOLUTION", test, config="manual: true\npoints: 3"))
    assert [course.worth(name) for name in course.all_questions] == [2, 1]
    write(tmp_path, {"in/s.ipynb": worked(course), "marks.csv": "student,question,score\ns.ipynb,part 1 (a),1.5\n"})
    options = "--config", "hw.ipynb", "--out", "out", "--adjust", "marks.csv", "--allow-unconfined"
    done = gdlab("grade", "in", *options, cwd=tmp_path)
    assert [row["total_points_earned"] for row in table(tmp_path / "out/students.csv")] == ["2.5"], done.stderr
    assert "a = 1" in (tmp_path / "out/written_answers.csv").read_text()


def test_an_imported_library_needs_no_listing_and_a_frozen_list_need_not_be_installed(master, grade, tmp_path):
    frozen = "-e git+https://example.org/a#egg=a\nnumpy==1.0\nsympy==0.1\nnot-installed==2.0\ntornado @ file:///a\n"
    write(tmp_path, {"requirements.txt": frozen.encode("utf-16")})
    course = master(*question("a", "def f():\n    import scipy\n    return scipy.__name__ # SOLUTION", "f()"))
    assert [library.name for library in course.libraries] == ["sympy", "scipy"]
    assert "not-installed" in course.notices[0] and grade(worked(course), course, patiently=True).score == 1


def test_the_solution_must_pass_in_a_real_kernel(master, tmp_path):
    wide = "t = pd.DataFrame(np.ones((2, 30))) # SOLUTION"
    assert build(master(*question("a", wide, "print(t)")), tmp_path / "dist").score == 1
    shell = "a = type(get_ipython()).__name__ # SOLUTION"
    with pytest.raises(Problem, match="(?s)cell 7: the solution fails this test as students run it.*ZMQ"):
        build(master(*question("a", shell, "a")), tmp_path / "dist")


def test_a_cell_that_is_tagged_is_not_run_in_any_notebook(master, grade):
    course = master(*A)
    tagged = new_code_cell("a = 5", metadata=dict(otter=dict(ignore=True)))
    upload = nbformat.writes(new_notebook(cells=[new_code_cell("a = 1"), tagged]))
    assert result_of(grade(upload, course, patiently=True), "a").score == 1
