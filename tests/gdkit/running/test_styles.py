"""Many ways to write an answer, each really run and checked in a kernel, and then graded."""

import re

import pytest
import tomllib
from PIL import Image

from support import HALVED_GRADIENT, RIGHT, ROOT, as_text, cells, result_of, with_first_line
from support.kernels import GIVEN, cells_of, checks_in_a_kernel, in_kernels

STYLES = {}
for file in sorted(ROOT.glob("tests/data/styles/*.toml")):
    STYLES |= tomllib.loads(file.read_text())
COUNT = 36
NAMES_A_LACK = re.compile(r"(?i)no module named '\w+'|the grader has no shell|Skipped `%%bash`")


@pytest.mark.parametrize("part", range(COUNT))
def test_the_grade_is_what_a_kernel_shows(part, grade):
    styles = dict(list(STYLES.items())[part::COUNT])
    shown = in_kernels(*[(style["question"], cells_of(style), True) for style in styles.values()])
    problems = {}
    for (name, style), kernel in zip(styles.items(), shown, strict=True):
        report = grade(cells(*cells_of(style), python="3.13.0"), patiently=True)
        if report.status == "withheld" and "--docker" in report.message and not kernel["is_right"]:
            continue  # it needs a newer Python than the one that runs these tests
        result = result_of(report, style["question"])
        said = f"{report.preface}\n{as_text(result.final)}"
        was_promised = any(check["passed"] for check in kernel["checks"])
        if result.final.passed != kernel["is_right"] and not NAMES_A_LACK.search(said):
            problems[name] = f"the kernel shows {kernel['is_right']}: {said}"
        elif was_promised and not result.public.passed:
            problems[name] = f"the check promised more: {said}"
        elif result.final.passed and "could not run it" in str(kernel["checks"]):
            problems[name] = f"the check refused it: {kernel['checks'][-1]['text']}"
        elif kernel["printed"] > 5000:
            problems[name] = "the check flooded the output"
    assert not problems, "\n\n".join(f"{name}: {problem[:600]}" for name, problem in problems.items())


def test_the_check_names_what_stands_in_its_way():
    uses_two = RIGHT["gradient"].replace("-2 *", "-two() *")
    notebooks = {
        "last edit of `gradient` did not run (SyntaxError": [RIGHT["gradient"], "def gradient(w, x, y):\n  return ("],
        "last edit of `two` did not run (ZeroDivisionError": [
            "def two(): return 2",
            uses_two,
            "1/0\ndef two(): return 3",
        ],
        "no module named 'scipy'": ["from scipy.special import comb", "K = comb(2, 1)", "two = lambda: K", uses_two],
        "no module named 'mine'": ["!echo 'two = lambda: 2' > mine.py", "from mine import two", uses_two],
        "k.txt": ["!echo 2 > k.txt", "K = np.loadtxt('k.txt')", "two = lambda: K", uses_two],
        "4 of 4": ["def gradient(", "import scipy", RIGHT["gradient"] + "\n    raise NotImplementedError"],
        "does not allow more processes": [with_first_line("gradient", "import multiprocessing as m; m.Semaphore()")],
        "no module named 'sympy'": [with_first_line("gradient", "import sympy")],
    }
    for due, check in zip(notebooks, checks_in_a_kernel("gradient", *notebooks.values()), strict=True):
        assert due.lower() in check["text"].lower()


def test_the_check_agrees_with_the_grader_after_a_slip_elsewhere():
    uses_k, ranks = RIGHT["gradient"].replace("-2 *", "-K *"), "pd.Series(x).corr(pd.Series(y), method='spearman')"
    notebooks = [
        ["np.random.seed = 42", "K = 2", uses_k, "K = 3\nprint(K"],
        [ranks, with_first_line("gradient", ranks)],
    ]
    passes, lacks = checks_in_a_kernel("gradient", *notebooks)
    assert passes["passed"] and "module named 'scipy'" in lacks["text"]


def test_a_check_does_not_repeat_what_the_student_did_to_their_files(tmp_path):
    log = tmp_path / "log.txt"
    append = f"with open({str(log)!r}, 'a') as file: file.write('once')\nimport os; os.system('echo more >> {log}')"
    [check] = checks_in_a_kernel("gradient", [append, RIGHT["gradient"]])
    assert check["passed"]
    assert log.read_text() == "oncemore\n"


def test_a_check_waits_for_no_sleep_and_closes_only_its_own_figures():
    mine = "import matplotlib.pyplot as plt\nfrom time import sleep\nmine = plt.figure()"
    answer = with_first_line("gradient", "sleep(60); plt.figure()")
    check = "grader.check('gradient')"
    cell = "\n".join([mine, answer, check, "assert plt.get_fignums() == [mine.number]", check])
    [kernel] = in_kernels(("gradient", [*GIVEN, cell]))
    assert [check["passed"] for check in kernel["checks"]] == [True, True]


def test_a_check_says_when_a_library_is_not_the_graders():
    older = "import gdkit.jupyter.differences as p, dataclasses\nreal = p.with_their_needs\n"
    older += "p.with_their_needs = lambda names: [dataclasses.replace(each, version='3.1') for each in real(names)]"
    same, other = checks_in_a_kernel("gradient", [RIGHT["gradient"]], [older, RIGHT["gradient"]])
    assert "cannot speak" not in same["text"]
    assert "cannot speak for the grader, which has pandas 2.3.3. You have 3.1." in other["text"]


def test_a_check_leaves_no_blank_picture_in_the_students_folder(tmp_path):
    saving = f"if len(x) == 1: plt.plot(w); plt.savefig({str(tmp_path / 'a.png')!r}, dpi=20)"
    checks_in_a_kernel("gradient", ["import matplotlib.pyplot as plt", with_first_line("gradient", saving)])
    assert len(Image.open(tmp_path / "a.png").getcolors(10**6)) > 2


def test_of_two_definitions_in_one_cell_the_check_points_at_the_last():
    [check] = checks_in_a_kernel("gradient", [f"{RIGHT['gradient']}\n\n{HALVED_GRADIENT}"])
    assert "Look at" in check["text"] and "-2 *" not in check["text"]
