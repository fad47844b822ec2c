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


def run_script(path: Path, scratch: str) -> None:
    """In a copy of this process, which has Otter and NumPy loaded already."""
    for name in [name for name in sys.modules if name.partition(".")[0] in ("autograder", "gdkit", "solutions")]:
        del sys.modules[name]
    sys.path[:], sys.argv[1:], tempfile.tempdir = filter(os.path.isabs, sys.path), [], scratch
    runpy.run_path(str(path), run_name="__main__")


class Gdlab(AbstractOtterPlugin):
    def before_grading(self, config: Any) -> None:
        submission = Path(self.submission_path).parent
        self.results = submission.parent / "results"
        shutil.rmtree(submission / "gdlab_grader", ignore_errors=True)  # Otter's copy of the zip's files
        # The zip's own code, not the installed one: a score depends on the built autograder alone.
        with scratch_folder() as scratch:
            context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
            process = context.Process(target=run_script, args=(submission.parent / "source/run_otter.py", scratch))
            process.start()
            process.join()
        # Otter goes on to import from this folder and to unpickle its .OTTER_LOG.
        for entry in submission.iterdir():
            shutil.rmtree(entry) if entry.is_dir() and not entry.is_symlink() else entry.unlink()
        # No hook can skip Otter's kernel, which would take seconds to run nothing.
        self.grade_in_a_kernel, python_runner.grade_notebook = python_runner.grade_notebook, self.finished_results

    def finished_results(self, *arguments: Any, **options: Any) -> GradingResults:
        python_runner.grade_notebook = self.grade_in_a_kernel
        document = json.loads((self.results / "results.json").read_bytes())
        results = pickle.loads((self.results / "results.pkl").read_bytes())
        results.to_gradescope_dict = lambda config: document
        self.preface = document["output"]
        return results

    def generate_report(self) -> str:
        return self.preface
