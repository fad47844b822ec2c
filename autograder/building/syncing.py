"""Keeps the built files in assignment/ up to date, in a clone of gdlab's own repository."""

from pathlib import Path

from autograder.building.handout import built_files
from autograder.course import load_course
from autograder.output import write_whole
from autograder.problems import Problem


def sync_built_files(only_check: bool) -> list[str]:
    """Write the files that are stale, remove those that are left over, and say what changed."""
    if not Path("assignment/gdkit").is_dir():
        raise Problem("Run this at the root of a gdlab checkout.")
    files = {Path("assignment", path): text.encode() for path, text in built_files(load_course()).items()}
    stale = [path for path, data in files.items() if not path.exists() or path.read_bytes() != data]
    left_over = [path for path in Path("assignment/tests").glob("*") if path.is_file() and path not in files]
    if only_check and (stale or left_over):
        raise Problem(f"Stale: {', '.join(map(str, stale + left_over))}. Run `gdlab sync`.")
    for path in left_over:
        path.unlink()
    for path in stale:
        write_whole(path, files[path])
    return [f"Removed {path}" for path in left_over] + [f"Wrote {path}" for path in stale]
