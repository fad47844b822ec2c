"""Runs notebooks in real Jupyter kernels, each new and in a folder of its own, and goes on after a cell that raises.

Reads [[question, cells, with_truth], ...] as JSON, and prints what each check of that question showed. The truth is
whether the answer was right at any check or at the end, and comes from calling it, as it is, on every graded case.
"""

import contextlib
import json
import os
import signal
import sys
import tempfile
import traceback
from pathlib import Path
from unittest.mock import patch

import otter
from ipykernel.kernelapp import IPKernelApp
from IPython import get_ipython
from jupyter_client import BlockingKernelClient, write_connection_file

import gdkit.lesson.plots  # noqa: F401
from autograder.course import load_course
from gdkit.running.calls import Observer

ROOT = Path(__file__).parents[2]
COURSE = load_course(ROOT / "otter_config.json")


def is_right(name, notebook):
    question = COURSE.questions[name]
    observer = Observer(notebook.get(name), question.convention)
    for check, case in question.queue(hidden=False) + question.queue(hidden=True):
        if question.trial(check, case, observer.call(*case.call)).is_flawed:
            return False
    return True


def watch(question, with_truth):
    """In the kernel: notes what each check of the question shows, and whether the answer is right there."""
    found, real_check = dict(checks=[], is_right=False), otter.Notebook.check

    def note_the_truth():
        if with_truth and not found["is_right"]:
            with (
                patch.object(sys.stdout, "write"),
                patch.object(sys.stderr, "write"),
                patch.object(get_ipython().display_pub, "publish"),
            ):
                found["is_right"] = is_right(question, get_ipython().user_ns)

    def check(grader, name):
        from gdkit.notebook import checked  # which must be imported by the kernel, to follow its cells

        result = real_check(grader, name, global_env=get_ipython().user_ns)
        if name == question:
            found["checks"].append(dict(passed=result.passed_all, text=repr(checked(result))))
            note_the_truth()
        return result

    def finish():
        note_the_truth()
        RESULT.write_text(json.dumps(found))

    otter.Notebook.check, sys.finish = check, finish


def run(client, cells):
    """Returns how much the check cells printed or displayed, besides their results."""
    printed = 0
    for source in [*cells, "__import__('sys').finish()"]:
        messages = []
        client.execute_interactive(source, output_hook=messages.append, allow_stdin=False, stop_on_error=False)
        if source.startswith("grader.check"):
            printed += sum(len(str(each)) for each in messages if each["msg_type"] in ("stream", "display_data"))
    return printed


def in_a_new_kernel(question, cells, with_truth=False):
    Path("tests").symlink_to(ROOT / "assignment/tests")
    file, _ = write_connection_file(os.path.abspath("kernel.json"), ip=os.path.abspath("k"), transport="ipc")
    if not (kernel := os.fork()):
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1), os.dup2(1, 2)
        watch(question, with_truth)
        IPKernelApp.launch_instance(["-f", file, "--HistoryManager.hist_file=:memory:"])
        os._exit(0)
    try:
        client = BlockingKernelClient(connection_file=file)
        client.load_connection_file()
        client.start_channels()
        client.wait_for_ready(60)
        printed = run(client, cells)
        return json.loads(RESULT.read_text()) | dict(printed=printed)
    finally:
        os.kill(kernel, signal.SIGKILL)


if __name__ == "__main__":
    for job in json.load(sys.stdin):
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            RESULT = Path(folder, "found.json")
            if not (child := os.fork()):
                try:
                    print(json.dumps(in_a_new_kernel(*job)), flush=True)
                except BaseException:
                    print(json.dumps(traceback.format_exc()), flush=True)
                os._exit(0)
            os.waitpid(child, 0)
