"""The `gdlab` command."""

import io
import os
import sys
from pathlib import Path
from typing import Any

import click

from autograder.exam import draw_exam, read_exam
from autograder.grading.sandbox.client import Sandbox
from autograder.problems import Problem
from autograder.settings import load_settings

GRADER_FAULT, BAD_INPUT, INTERRUPTED = 1, 2, 130

EXISTING = click.Path(exists=True, path_type=Path)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)

config_option = click.option("--config", type=FILE, help="Settings  [default: ./otter_config.json, else gdlab's own]")
unconfined_option = click.option(
    "--allow-unconfined",
    is_flag=True,
    help="Go on where student code cannot be confined. Only for files you trust.",
)


class Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except (Problem, OSError) as problem:
            click.echo(f"Error: {problem}", err=True)
            sys.exit(BAD_INPUT)
        except KeyboardInterrupt:
            click.echo("\nInterrupted. Finished results are kept; run the same command to go on.", err=True)
            sys.exit(INTERRUPTED)


@click.group(cls=Commands)
@click.version_option(package_name="gdlab")
def main() -> None:
    """Build and grade the gradient descent assignment."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name may not fit the terminal's encoding


@main.command()
@click.option("--out", type=FOLDER, default="dist", show_default=True)
@config_option
def build(out: Path, config: Path | None) -> None:
    """Write autograder.zip, handout.zip and solution.ipynb."""
    from autograder import build as building

    score = building.build(load_settings(config), out)
    click.echo(f"The solution scores {score:g} and the blank 0. Wrote {', '.join(building.OUTPUTS)} to {out}.")


@main.command()
@click.argument("paths", nargs=-1, required=True, type=EXISTING)
@click.option("--out", type=FOLDER, required=True, help="Where to write the results.")
@click.option("--canvas", type=FILE, help="A gradebook exported from Canvas, to make a file to import.")
@click.option("--assignment", help="The title or id of this assignment's column in that gradebook.")
@click.option("--overwrite", is_flag=True, help="Let imports replace grades that are there. Never an EX.")
@click.option("--jobs", "-j", type=click.IntRange(min=1), help="Submissions at a time  [default: all cores]")
@click.option("--autograder", "-a", type=FILE, help="Use the settings and inputs of this autograder.zip.")
@config_option
@unconfined_option
def grade(jobs: int | None, autograder: Path | None, config: Path | None, **options: Any) -> None:
    """Grade files, folders, or a download from a learning platform.

    The exit status is 0 whatever the scores, 1 if the grader failed on a submission, and 2 for bad input.
    """
    from autograder.classroom import Options, grade_class

    if autograder and config:
        raise Problem("--autograder brings its own settings, so it cannot go with --config.")
    exam = read_exam(autograder) if autograder else draw_exam(load_settings(config))
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    summary, faults = grade_class(exam, Options(jobs=jobs or cores, **options))
    click.echo(summary)
    sys.exit(GRADER_FAULT if faults else 0)


@main.command()
@click.argument("paths", nargs=-1, type=EXISTING)
@config_option
@unconfined_option
def audit(paths: tuple[Path, ...], config: Path | None, allow_unconfined: bool) -> None:
    """Grade labelled answers: gdlab's own, or those in PATHS.

    Each file is named after its question. In it, `# %% right: NAME` or `# %% wrong: NAME` starts an answer.
    """
    from autograder.audit import ANSWERS, Finding, grade_answer, read_answers, summary

    answers, exam = list(read_answers(paths or [ANSWERS])), draw_exam(load_settings(config))
    if not answers:
        raise Problem("No answers were found. Each .txt or .py file should be named after its question.")
    with Sandbox(exam.settings.limits, allow_unconfined or not paths) as sandbox:
        findings = [Finding(answer, grade_answer(answer, exam, sandbox)) for answer in answers]
    click.echo(summary(findings))
    sys.exit(0 if all(each.is_graded_rightly and not each.is_misnamed for each in findings) else GRADER_FAULT)


@main.command()
@click.option("--check", is_flag=True, help="Write nothing, and fail if a file is stale.")
def sync(check: bool) -> None:
    """In a checkout, remake the built files in assignment/."""
    from autograder.handout import built_files
    from autograder.output import write_whole

    if not Path("assignment/gdkit").is_dir():
        raise Problem("Run this at the root of a gdlab checkout.")
    files = {Path("assignment", path): text.encode() for path, text in built_files().items()}
    stale = {path: data for path, data in files.items() if not path.exists() or path.read_bytes() != data}
    if check and stale:
        raise Problem(f"Stale: {', '.join(map(str, stale))}. Run `gdlab sync`.")
    for path, data in stale.items():
        write_whole(path, data)
        click.echo(f"Wrote {path}")
