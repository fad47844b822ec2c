"""Working in a clone of gdlab's own repository."""

from pathlib import Path

import autograder
from autograder.output import write_whole
from autograder.problems import Problem

PACKAGES = ("autograder", "solutions", "assignment/gdkit")
EDITED = (".py", ".md", ".html", ".txt")


def is_a_clone(folder: Path) -> bool:
    return (folder / "solutions/lesson.md").exists() and (folder / "autograder/cli.py").exists()


def require_edits_to_count() -> None:
    """An installed copy would silently ignore what was edited in the clone."""
    installed = Path(autograder.__file__).resolve().parent.parent
    clone = next(filter(is_a_clone, [Path.cwd(), *Path.cwd().parents]), installed)
    for package in (clone / name for name in PACKAGES if clone != installed):
        for file in package.rglob("*"):
            copy = installed / file.relative_to(package.parent)
            is_source = file.suffix in EDITED and ".ipynb_checkpoints" not in file.parts
            if is_source and not (copy.exists() and copy.read_bytes() == file.read_bytes()):
                raise Problem(f"{file} differs from the installed gdlab. Run `pip install -e .` in {clone}.")


def sync_built_files(only_check: bool) -> list[str]:
    """Says what it changed."""
    from autograder.building.handout import built_files
    from autograder.course import load_course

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
