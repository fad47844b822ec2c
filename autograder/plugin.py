"""Makes `otter run` grade as every other route does. Otter itself never runs the student's code."""

import json
import multiprocessing
import os
import pickle
import runpy
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from otter.plugins import AbstractOtterPlugin
from otter.run.run_autograder.runners import python_runner
from otter.test_files import GradingResults

from autograder.process import scratch_folder

OUR_PACKAGES = ("autograder", "gdkit", "solutions")


class Gdlab(AbstractOtterPlugin):
    """This is the plugin that otter_config.json names. It grades before Otter would, and hands Otter the results."""

    def before_grading(self, config: Any) -> None:
        submission = Path(self.submission_path).parent
        root = submission.parent
        self.results_folder = root / "results"
        shutil.rmtree(submission / "gdlab_grader", ignore_errors=True)  # Otter's copy of the zip's files
        # The zip's own code, not the installed one: a score depends on the built autograder alone.
        run_in_another_process(root / "source/run_otter.py")
        # Otter goes on to import from this folder and to unpickle its .OTTER_LOG.
        empty_folder(submission)
        # No hook can skip Otter's kernel, which would take seconds to run nothing.
        self.grade_in_a_kernel = python_runner.grade_notebook
        python_runner.grade_notebook = self.finished_results

    def finished_results(self, *arguments: Any, **options: Any) -> GradingResults:
        """Stand in for Otter's `grade_notebook` once, and return the results that the script wrote."""
        python_runner.grade_notebook = self.grade_in_a_kernel
        document = json.loads((self.results_folder / "results.json").read_bytes())
        results = pickle.loads((self.results_folder / "results.pkl").read_bytes())
        results.to_gradescope_dict = lambda config: document
        self.preface = document["output"]
        return results

    def generate_report(self) -> str:
        """Return the text that Otter prints beside the scores."""
        return self.preface


def run_in_another_process(script: Path) -> None:
    """Run the script and wait for it. On Linux that is in a copy of this process, which has Otter and NumPy loaded."""
    with scratch_folder() as scratch:
        context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        process = context.Process(target=run_script, args=(script, scratch))
        process.start()
        process.join()


def run_script(script: Path, scratch: str) -> None:
    """Run the script as the main module, after forgetting the installed gdlab so that it can import its own."""
    for name in list(sys.modules):
        if name.partition(".")[0] in OUR_PACKAGES:
            del sys.modules[name]
    sys.path[:] = [entry for entry in sys.path if os.path.isabs(entry)]
    del sys.argv[1:]
    tempfile.tempdir = scratch
    runpy.run_path(str(script), run_name="__main__")


def empty_folder(folder: Path) -> None:
    """Delete all that the folder holds, without following links."""
    for entry in folder.iterdir():
        if entry.is_dir() and not entry.is_symlink():
            shutil.rmtree(entry)
        else:
            entry.unlink()
