"""Grades the submission folder beside this script's own, with the code that came in the zip."""

import sys
from pathlib import Path

if __name__ == "__main__":
    source = Path(__file__).resolve().parent
    sys.path.insert(0, str(source / "files" / "gdlab_grader"))

    from autograder.grading.otter_results import run

    run(source.parent, throwaway_container="--container" in sys.argv)
