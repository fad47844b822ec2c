"""What works in a kernel works on the grader, and what the grader refuses is named."""

import sqlite3

import pytest
from nbformat.v4 import new_markdown_cell

from autograder.building import handout
from autograder.course import load_master
from autograder.grading.sandbox.client import Sandbox
from support import cells, needs_linux, result_of
from support.masters import question, worked, write_master

SORTED = "with recursive n(k) as (select 1 union all select k + 1 from n where k < 300000) select k from n order by -k"
GIVE_SEVEN = dict(
    course_database=[
        "import sqlite3\ndb = sqlite3.connect('shop.db')",
        "a = db.execute('select n from t').fetchone()[0]",
    ],
    own_database=[
        "import sqlite3\ndb = sqlite3.connect('mine.db')\ndb.execute('pragma journal_mode = wal').fetchall()",
        "pd.DataFrame(dict(n=[3, 4])).to_sql('t', db)\ndb.commit()\na = pd.read_sql('select * from t', db).n.sum()",
    ],
    large_query=[
        "import sqlite3\ndb = sqlite3.connect('shop.db')\ndb.execute('pragma cache_size = 10')",
        f"a = db.execute({SORTED!r}).fetchall()[-7][0]",
    ],
    capture=["%%capture said --no-stderr\ndef f():\n    print(7)\nf()", "print(8)\na = int(said.stdout)"],
    logging=[
        "import io, logging\nlog = io.StringIO()\nlogging.basicConfig(stream=log, format='%(message)s')",
        "logging.warning(7)\na = int(log.getvalue())",
    ],
    task=[
        "import asyncio\nasync def f():\n    await asyncio.sleep(0)\n    return 7\ntask = asyncio.create_task(f())",
        "a = await task",
    ],
    finished_task=["import asyncio\ntask = asyncio.ensure_future(asyncio.sleep(0, 7))", "a = task.result()"],
    out=["3", "", "x = 1", "4", "5;", "a = Out[1] + _3 + len(In) - 6 + _ - 4"],
    figure=["import matplotlib.pyplot as plt", "plt.subplots()\nplt.show()\na = 7 + len(plt.get_fignums())"],
    large_file=["open('big', 'wb').write(bytes(20 * 2**20 + 7))", "import os\na = os.path.getsize('big') % 2**20"],
)


@pytest.fixture(scope="module")
def seven(tmp_path_factory):
    folder = tmp_path_factory.mktemp("seven")
    with sqlite3.connect(folder / "shop.db") as database:
        database.execute("create table t as select 7 as n")
    return load_master(write_master(folder, *question("a", "a = 7 # SOLUTION", "a"), config="files: [shop.db]"))


@pytest.mark.parametrize("name", GIVE_SEVEN)
def test_it_works_on_the_grader(name, seven, grade):
    report = grade(cells(*GIVE_SEVEN[name]), seven, patiently=True)
    assert (report.score, report.not_run) == (1, [])


def test_a_file_past_the_limit_is_never_read_in_part(seven, grade):
    writes = "try:\n    open('big', 'wb').write(bytes(80 * 2**20))\nexcept OSError:\n    pass"
    report = grade(cells(writes, "a = 7 * (len(open('big', 'rb').read()) > 0)"), seven, patiently=True)
    assert report.score == 0 and "64 MB" in result_of(report, "a").limits[0]


@needs_linux
@pytest.mark.parametrize(
    "refused", ["os.symlink('shop.db', 'b')", "sqlite3.connect('/b.db').execute('create table t (n)')"]
)
def test_what_the_confinement_refuses_is_skipped_and_listed(refused, seven, grade):
    report = grade(cells("import os, sqlite3", f"{refused}\na = 6"), seven, patiently=True)
    assert result_of(report, "a").limits[0].startswith(f"Skipped `{refused}`")


@pytest.mark.thorough
def test_a_tie_goes_to_the_handouts_name_and_is_listed(master, grade):
    course = master(*question("a", "v = [] # SOLUTION", "v == []"), *question("b", "v.append(1) # SOLUTION", "v"))
    stale = worked(course, ("append(1)", "append(2)"))
    for own in ("hw.ipynb", "sample_101_7_hw.ipynb"):
        report = grade(
            {"Copy of hw.ipynb": stale, "hw-Copy1.ipynb": stale, own: worked(course)}, course, patiently=True
        )
        assert (report.score, report.graded_file) == (2, own) and own in report.choice


def test_a_notebook_is_run_again_only_as_far_as_a_hidden_test(master, grade, monkeypatch):
    started, start = [], Sandbox.start_worker
    monkeypatch.setattr(Sandbox, "start_worker", lambda *given, **more: started.append(more) or start(*given, **more))
    public = question("a", "v = [] # SOLUTION", "v.append(1)")
    assert grade(worked(course := master(*public)), course, patiently=True).score == len(started) == 1
    course = master(*public, *question("b", "b = len(v) # SOLUTION", "# HIDDEN\nb"))
    assert grade(worked(course), course, patiently=True).score == 2 and len(started) == 3


def test_a_question_is_headed_as_its_text_has_it(master, grade):
    begin, *rest = question("q3_4", "a = 1 # SOLUTION", "a")
    course = master(*question("q1", "b = 1 # SOLUTION", "b"), begin, new_markdown_cell("**Question 3.4.** Go."), *rest)
    report = grade(handout.notebook(course, {}), course, patiently=True)
    assert [result.final.title for result in report.questions] == ["q1", "Question 3.4, q3_4"]
