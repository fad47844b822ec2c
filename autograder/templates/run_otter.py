"""Grades the submission folder beside this script's own, with the code that came in the zip."""

import json
import sys
from pathlib import Path

STOPPED = "The grader stopped early. This is not your fault: tell your instructor. The 0 is a placeholder, not a grade."

if __name__ == "__main__":
    source = Path(__file__).resolve().parent
    root = source.parent
    sys.path.insert(0, str(source / "files" / "gdlab_grader"))

    # A result is in place from the start, in case the grader cannot load or is killed.
    results = root / "results"
    results.mkdir(exist_ok=True)
    (results / "results.json").write_text(json.dumps({"score": 0, "output": STOPPED}))

    from autograder.process import tune_this_process

    tune_this_process()  # before the next import loads NumPy

    from autograder.grading.otter_results import grade_otter_folder

    grade_otter_folder(root, throwaway_container="--container" in sys.argv)
