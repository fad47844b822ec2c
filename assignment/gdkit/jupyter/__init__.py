"""This runs in the student's own kernel, for the check cells and the last cell."""

from pathlib import Path

FOLDER = Path.cwd()  # the notebook's, before any cell can change it
