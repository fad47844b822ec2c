"""Runs notebooks in a real IPython shell, each in a process and a folder of its own.

Reads [[question, cells], ...] as JSON, and prints what each check of that question showed.
"""

import contextlib
import json
import os
import sys
import tempfile
import traceback
from pathlib import Path

import matplotlib
import otter  # noqa: F401  imported once, before forking
import plotly.io
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import gdkit.lesson.plots  # noqa: F401

TESTS = Path(__file__).parent.parent / "assignment/tests"


def run(question, cells):
    Path("tests").symlink_to(TESTS)
    sys.path.insert(0, os.getcwd())
    shell = InteractiveShell.instance(config=Config(HistoryManager=Config(hist_file=":memory:")))
    shell.enable_gui = lambda gui=None: None
    checks = []
    for source in cells:
        before = os.path.getsize("output")
        result = shell.run_cell(source, store_history=True).result
        sys.stdout.flush()
        if getattr(result, "name", None) == question and hasattr(result, "passed_all"):
            text = shell.display_formatter.format(result)[0]["text/plain"]
            checks.append(dict(passed=result.passed_all, text=text, printed=os.path.getsize("output") - before))
    return checks


if __name__ == "__main__":
    matplotlib.use("agg")
    plotly.io.renderers.default = "json"
    for job in json.load(sys.stdin):
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            if not (child := os.fork()):
                results = os.dup(1)
                output = os.open("output", os.O_WRONLY | os.O_CREAT)
                os.dup2(output, 1), os.dup2(output, 2)
                try:
                    found = run(*job)
                except BaseException:
                    found = traceback.format_exc()
                os.write(results, json.dumps(found).encode() + b"\n")
                os._exit(0)
            os.waitpid(child, 0)
