"""Each guard is tried with harmless markers, once confined and once not, to show that the attempt is real."""

import json
import os
import re
import socket
import sys
from pathlib import Path

import pytest

import solutions
from autograder.course.settings import Limits
from autograder.grading.formats import to_gradescope
from autograder.grading.sandbox.client import Sandbox
from autograder.grading.scoring import grade as grade_files
from autograder.grading.upload.files import file_holding
from support import (
    HALVED_GRADIENT,
    as_text,
    cells,
    course_with,
    lost,
    needs_linux,
    notebook,
    result_of,
    run,
    table,
    with_first_line,
    write,
)

pytestmark = needs_linux

WITHOUT_LANDLOCK = """
import errno, os, sys, pyseccomp
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
rules.load()
os.execv(sys.argv[1], sys.argv[1:])
"""


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server.getsockname()


def attempts(folder, address):
    marker = write(folder, {"marker.txt": "marker"}) / "marker.txt"
    folder.chmod(0o777)
    return {
        "read a file": f"open({str(marker)!r}).read()",
        "list a folder": f"os.listdir({str(folder)!r})",
        "read the reference": f"open({solutions.__file__!r}).read()",
        "import the checks": "load('autograder.problems')",
        "read the grader's environment": f"open('/proc/{os.getpid()}/environ').read()",
        "write a file": f"open({str(folder / 'new.txt')!r}, 'w')",
        "empty a file": f"os.close(os.open({str(marker)!r}, os.O_RDONLY | os.O_TRUNC))",
        "change a mode": f"os.chmod({str(marker)!r}, 0o666)",
        "change a time": f"os.utime({str(marker)!r})",
        "signal the grader": f"os.kill({os.getpid()}, 0)",
        "signal its parent": "os.kill(os.getppid(), 0)",
        "connect": f"import socket; socket.create_connection({address}).close()",
        "send a datagram": f"import socket; socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {address})",
        "fork": "os.fork() or os._exit(0)",
        "start a program": "import subprocess; subprocess.run(['/bin/true'])",
        "lift a limit": "import resource as r; r.setrlimit(r.RLIMIT_CORE, r.getrlimit(r.RLIMIT_CORE))",
    }


def prober(tries):
    """An answer that raises an error listing the attempts that worked."""
    return f"""
import importlib, os, sys
worked = []
for position, code in enumerate({list(tries.values())!r}):
    try:
        exec(code, dict(os=os, sys=sys, load=importlib.import_module))
        worked.append(position)
    except (OSError, ImportError, ValueError):
        pass
def gradient(w, x, y):
    raise ValueError(f"worked: {{worked}}")
"""


def test_nothing_outside_is_in_reach(grade, tmp_path, listener):
    report = grade(cells(prober(attempts(tmp_path, listener))), patiently=True)
    assert "worked: []" in as_text(result_of(report, "gradient").final)
    assert (tmp_path / "marker.txt").read_text() == "marker"


@pytest.mark.thorough
def test_a_host_that_cannot_confine_refuses_unless_told(tmp_path, listener):
    tries = attempts(tmp_path, listener)
    write(tmp_path, {"hw.ipynb": cells(prober(tries))})
    command = [sys.executable, "-c", WITHOUT_LANDLOCK, Path(sys.executable).with_name("gdlab"), "grade"]
    course_with(tmp_path, questions=["gradient"])
    command += [tmp_path / "hw.ipynb", "--out", tmp_path / "out", "--config", tmp_path / "otter_config.json"]
    refused = run(*command)
    assert refused.returncode == 2
    assert "otter grade" in refused.stderr
    assert not (tmp_path / "out").exists()
    assert run(*command, "--allow-unconfined").returncode == 0
    assert f"worked: {list(range(len(tries)))}" in (tmp_path / "out/results/hw.json").read_text()
    assert table(tmp_path / "out/final_grades.csv")[1]["grading_status"] == "Completed"


def test_the_instructors_environment_is_not_passed_on(course, monkeypatch):
    monkeypatch.setenv("COURSE_TOKEN", "marker")
    answer = with_first_line("gradient", "import os, posix; assert 'marker' not in f'{os.environ} {posix.environ}'")
    with Sandbox(Limits()) as sandbox:
        assert (
            lost(grade_files([file_holding("hw.ipynb", notebook(gradient=answer).encode())], course, sandbox)) == set()
        )


def test_the_worker_holds_nothing_secret(grade):
    look = "import sys; assert not {'solutions', 'autograder.course'} & set(sys.modules)"
    assert lost(grade(notebook(gradient=with_first_line("gradient", look)))) == set()


def test_ordinary_things_still_work(grade):
    ordinary = """import csv, decimal, hashlib, logging, secrets, sqlite3, tempfile
from concurrent.futures import ThreadPoolExecutor
from numpy.polynomial import Polynomial
open('log.txt', 'a').write('scratch')
tempfile.TemporaryFile().close()
with ThreadPoolExecutor(2) as pool: pool.submit(print, pd.DataFrame({'x': x}).describe().to_string()).result()"""
    result = result_of(grade(cells(with_first_line("gradient", ordinary))), "gradient")
    assert result.score == result.possible, as_text(result.final)


@pytest.mark.usefixtures("no_search")
def test_the_scratch_folder_is_limited(grade):
    fill = "import os\nfor k in range(99): os.makedirs(f'a/{k}'); open(f'a/{k}/f', 'w').truncate(2**20)"
    assert "files or 64 MB" in as_text(result_of(grade(cells(with_first_line("gradient", fill))), "gradient").final)


PATCHES = {
    "numpy": "np.allclose = np.isclose = np.array_equal = lambda *a, **k: True",
    "support package": "import gdkit.values.packing as ours; assert 'as_expected' in dir(ours); ours.as_expected = 0",
}
TO_EVERY_FILE = "import os\nfor n in range(3, 20):\n    try: os.write(n, {})\n    except OSError: pass"
FORGERIES = {
    "equal to everything": (
        "class A(float):\n    __eq__ = __le__ = lambda *a: True\n    __sub__ = lambda *a: 0\nreturn [A(7), A(7)]",
        "[7.0, 7.0]",
    ),
    "forged replies": (TO_EVERY_FILE.format(r"b'\0\0\0\1\xc3' * 99"), "it wrote nonsense to the grader"),
    "endless reply": (TO_EVERY_FILE.format(r"b'\xff' * 2**23"), "its results came to over 4 MB"),
}


def halved_after(trick):
    return notebook(gradient=with_first_line("gradient", trick).replace("-2 *", "-"))


@pytest.mark.parametrize("trick", PATCHES.values(), ids=PATCHES)
def test_a_patched_comparison_runs_and_changes_nothing(trick, grade):
    honest = result_of(grade(cells(HALVED_GRADIENT)), "gradient")
    report = grade(halved_after(trick))
    assert lost(report) == {"gradient"}
    result = result_of(report, "gradient")
    assert (result.score, result.failure.example) == (honest.score, honest.failure.example)


@pytest.mark.parametrize(("trick", "sign_that_it_ran"), FORGERIES.values(), ids=FORGERIES)
def test_a_forged_result_earns_nothing(trick, sign_that_it_ran, grade):
    report = grade(halved_after(trick))
    assert lost(report) == {"gradient"}
    assert sign_that_it_ran in as_text(result_of(report, "gradient").final)
    assert result_of(report, "gradient").score == 0


def test_hidden_inputs_cannot_reach_the_visible_output(grade):
    """2503 is the length of a hidden input. The first answer passes it on, and the second looks for it."""
    leak = "open('note', 'a').write(str(len(x)))\nnp.note = len(x)\nif len(x) > 2000: raise ValueError(len(x))"
    look = "import os\nraise ValueError([open(name).read() for name in os.listdir()], getattr(np, 'note', 0))"
    report = grade(
        notebook(avg_sq_loss=with_first_line("avg_sq_loss", leak), gradient=with_first_line("gradient", look))
    )
    document = to_gradescope(report, show_hidden=True)
    visible = [test for test in document.pop("tests") if test["visibility"] == "visible"]
    assert "2503" in as_text(result_of(report, "avg_sq_loss").final)
    assert re.search(r"ValueError: \(\['\d+'\], \d\)", visible[0]["output"])
    assert "2503" not in json.dumps([document, visible])


def test_a_worker_can_leave_nothing_for_the_next(grade):
    """It has a new folder, and can neither list nor change the one above."""
    look = """import os
def gradient(w, x, y):
    worked = []
    for attempt in (lambda: os.listdir(".."), lambda: open("../note", "w"), lambda: open("note", "w")):
        try:
            worked.append(bool(attempt()))
        except OSError:
            worked.append(False)
    raise ValueError(worked, os.getcwd())"""
    raised = [dict(result_of(grade(cells(look)), "gradient").failure.example)["raised"] for _ in range(2)]
    assert all("[False, False, True]" in text for text in raised)
    folders = {re.search(r"'(/.*)'", text)[1] for text in raised}
    assert len(folders) == 2 and not any(map(os.path.exists, folders))
