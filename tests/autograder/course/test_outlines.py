"""An instructor's outline, preamble and front matter, as they are really typed."""

import json

import pytest

from autograder.building import build, handout
from autograder.problems import Problem
from support import course_with
from support.questions import question

Q = '<< question("f") >>\n'
SECRET = "<!-- BEGIN SOLUTION -->\n```python\nprint('secret')\n```\n<!-- END SOLUTION -->\n"


@pytest.fixture
def course(tmp_path):
    def made(outline, files=None, questions=("f.py",), **settings):
        files = {"f.py": question("return max(v)"), "outline.md": outline} | (files or {})
        return course_with(tmp_path, files, questions=questions, lesson="outline.md", **settings)

    return made


def text_of(course):
    return "\n".join("".join(cell["source"]) for cell in json.loads(handout.notebook(course, {}))["cells"])


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("import scipy.stats", "outline.md, line 2: the grader will not have `scipy.stats`"),
        ("table = pd.read_csv('absent.csv')", "outline.md, line 2: FileNotFoundError"),
        ("[import math]", "outline.md, line 2: .* indented lines"),
        ("'%matplotlib inline'", "`given`, line .*SyntaxError"),
    ],
)
def test_given_code_that_the_grader_could_not_run_is_refused(given, message, course):
    with pytest.raises(Problem, match=message):
        course(f"---\ngiven: {given}\n---\n{Q}")


def test_a_solution_takes_nothing_with_it_and_stays_out_of_the_preamble(course):
    text = text_of(
        course(f"# Old\nWarm up.\n{SECRET}{Q}", {"top.md": f"Due soon.\n{SECRET}"}, preamble="top.md", title="New")
    )
    assert text.startswith("# New") and "Old" not in text
    assert "Due soon" in text and "grader = " in text and "secret" not in text


@pytest.mark.parametrize(
    "marked", ["```python\n#| tags: [solution]\nx = 3\n```", "x = 3 # SOLUTION", "**SOLUTION:** 3"]
)
def test_a_solution_that_is_marked_in_another_way_stops_the_build(marked, course):
    with pytest.raises(Problem, match="looks like a solution"):
        text_of(course(f"{Q}\n{marked}"))


def test_what_is_not_placed_comes_in_its_order(course):
    why = {"why.md": "\n--- \npoints: 4\ntitle:\n--- \nWhy?"}
    text = text_of(course(f"# T\n<< set_up() >>\n\n{Q}\n<< hand_in() >>", why, ["f.py", "why.md"]))
    places = [text.index(part) for part in ("14 points", "Run this cell first", "2: why (4 points)", "Hand it in")]
    assert places == sorted(places)


def test_a_helper_that_one_question_gives_serves_a_later_one(course, tmp_path):
    helper = "def centred(v):\n    middle = sum(v) / len(v)\n    return [each - middle for each in v]\n"
    files = {
        f"{name}.py": "from helper import centred\n" + question(f"return {body}(centred(v))", name=name)
        for name, body in dict(f="max", g="min").items()
    }
    files["f.py"] = f'''"""Use this.\n\n```python\n{helper}```\n"""\n''' + files["f.py"]
    assert build(course(Q, files | {"helper.py": helper}, list(files)), tmp_path / "dist").score == 20
