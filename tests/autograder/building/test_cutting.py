"""What is cut out of an instructor's file works by itself, and holds no other question's answer."""

import json

import pytest

from autograder.building import build, handout
from autograder.building.cutting import QuestionCode
from autograder.problems import Problem
from support import course_with
from support.questions import question

TABLE = "import pandas as pd\ntable = pd.DataFrame(dict(a=[1, None, 4]))\ntable['a'] = table['a'].fillna(0)\n"
CLASS = """from __future__ import annotations
from hypothesis import strategies as st
class f:
    "Grows."
    RATE = 2
    def grown(self, v, rate=RATE) -> f:
        "Grow."
        self.total = sum(v) * rate
        return self
def use(answer, v):
    return answer().grown(v).total
inputs = st.fixed_dictionaries(dict(v=st.lists(st.integers(1, 9), min_size=1)))"""
FILES = {
    "changed in place": TABLE + "rows = []\nfor k in table.a:\n    rows.append(k)\nf = sum(rows)",
    "seeded": "import numpy as np\nnp.random.seed(42)\nf = np.random.normal()",
    "tests itself": question(
        "return sum(v)", more="np.testing.assert_equal(f([1]), 1)\njudge = lambda c, v: np.all(v == c.expected)"
    ),
    "a star import": question("return sum(v)", more="def judge(case, value): equal(case, value)"),
    "names like ours": question(
        "return sum(v)", more="CASES = array = 0\njudge = lambda c, μ: μ == c.expected + CASES + array"
    ),
    "a cache": "from functools import cache\n"
    + question("return v * v", "st.integers(2, 9)").replace("def f", "@cache\ndef f"),
    "a class with a constant and its own type": CLASS,
}


@pytest.mark.parametrize("text", FILES.values(), ids=FILES)
def test_the_solution_the_stub_and_the_public_checks_work_alone(text, tmp_path):
    course = course_with(tmp_path, {"f.py": text}, questions=["f.py"])
    assert build(course, tmp_path / "dist").score == 10
    exec(QuestionCode(course.questions["f"]).stub(), {"np": None})


def test_use_gets_the_data_as_the_file_leaves_it(tmp_path):
    text = TABLE + question("return sum(v)", more="def use(answer, v):\n    return answer([*v, table.a.mean()])")
    case = course_with(tmp_path, {"f.py": text}, questions=["f.py"]).questions["f"].cases["examples"][0]
    assert case.expected == pytest.approx(sum(case.arguments["v"]) + 5 / 3)


def test_a_public_check_that_breaks_when_it_is_cut_out_stops_the_build(tmp_path):
    more = "K = 1\ndef set_up():\n    global K\n    K = 0\nset_up()\n"
    more += "judge = lambda case, value: value == case.expected + K"
    with pytest.raises(Problem, match="`K` is not the same in the copy for the public checks"):
        build(course_with(tmp_path, {"f.py": question("return sum(v)", more=more)}, questions=["f.py"]), tmp_path)


@pytest.mark.parametrize(
    "more",
    ["judge = lambda case, value: value == g(case.arguments['v']) + 1", "def use(answer, v): return answer([g(v)])"],
)
def test_a_short_answer_is_not_handed_out_with_another_question(more, tmp_path):
    files = {
        "g.py": question("return max(v)", name="g"),
        "f.py": "from g import g\n" + question("return max(v) + 1", more=more),
    }
    with pytest.raises(Problem, match="the code of `g` also stands in the handout's tests/f.py"):
        build(course_with(tmp_path, files, questions=list(files)), tmp_path)


def test_only_python_in_the_text_becomes_a_cell(tmp_path):
    text = '''"""Run:\n\n```bash\nls\n\n# all\nls -a\n```\n"""\n''' + question("return max(v)")
    blank = handout.notebook(course_with(tmp_path, {"f.py": text}, questions=["f.py"]), {})
    texts = ["".join(cell["source"]) for cell in json.loads(blank)["cells"]]
    assert "```bash\nls\n\n# all\nls -a\n```" in "|".join(texts) and "%%bash" not in blank


def test_what_only_passes_through_a_library_stays_behind(tmp_path):
    more = """np.random.seed(4242)
SECRET = [7771, 1]
SMALL = [1, 2]
np.random.shuffle(SECRET)
np.testing.assert_array_less(SMALL, np.add(SECRET, 9))
EXAMPLES = examples(dict(v=SMALL), dict(v=np.array([3, 5])))
if __name__ == "__main__":
    f(SMALL)"""
    text = question("return max(v)", more=more).replace("(v):", "(v: np.ndarray):")
    course = course_with(tmp_path, {"f.py": text}, questions=["f.py"])
    assert "7771" not in handout.otter_test(course, "f") and "4242" not in handout.notebook(course, {})
