"""This is the `gdlab` command. Each subcommand imports what it needs, once `main` has tuned the process."""

import io
import shlex
import sys
from pathlib import Path
from typing import Any

import click

from autograder.problems import Problem
from autograder.process import tune_this_process

# Exit statuses
GRADER_FAULT = 1
BAD_INPUT = 2
INTERRUPTED = 130

EXISTING = click.Path(exists=True, path_type=Path)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)

config_option = click.option("--config", type=FILE, help="Settings  [default: ./otter_config.json, if there is one]")
unconfined_option = click.option(
    "--allow-unconfined", is_flag=True, help="Go on where student code cannot be confined. Only for files you trust."
)


class Commands(click.Group):
    """This is a group of commands that end with a message, not a traceback, on bad input or Ctrl-C."""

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
    """Build an assignment, and grade it."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name may not fit the terminal's encoding
    tune_this_process()


@main.command()
@click.argument("master", required=False, type=FILE)
@click.option("--out", type=FOLDER, default="dist", show_default=True)
@config_option
def build(master: Path | None, out: Path, config: Path | None) -> None:
    """Write the handout, the single-file notebook, autograder.zip and the solution, from the settings or a MASTER."""
    from autograder import building
    from autograder.course import MASTERS_SUFFIXES, course_to_build

    if master and master.suffix.lower() not in MASTERS_SUFFIXES:
        raise Problem(f"{master} is no .ipynb or .md notebook. Give settings with --config.")
    course = course_to_build(master, config)
    built = building.build(course, out)
    score = f"{built.score:g}"
    if course.written:
        score += f" ({course.possible:g} with the written questions)"
    outputs = ", ".join(building.outputs_of(course))
    click.echo(f"The solution scores {score} and the blank {built.blank_score:g}. Wrote {outputs} to {out}.")
    for notice in built.notices:
        click.echo(notice)
    if course.settings.edition is not None and not course.is_generated:
        click.echo("`edition` had no effect, because none of the `questions` is generated from it.")


@main.command()
@click.argument("paths", nargs=-1, type=EXISTING)
@click.option(
    "--out", type=FOLDER, required=True, help="Where to write the results. It remembers all that it is given."
)
@click.option("--canvas", type=FILE, help="A gradebook exported from Canvas, to make a file to import.")
@click.option("--assignment", help="The title or id of this assignment's column in that gradebook.")
@click.option("--individually", is_flag=True, help="Canvas grades each member of a group by themselves.")
@click.option("--moodle", type=FILE, help="The grading worksheet from Moodle, to fill in.")
@click.option("--adjust", type=FILE, multiple=True, help="A sheet of scores or changes. Repeat it for each sheet.")
@click.option("--docker", is_flag=True, help="Grade in a container, as macOS and Windows must.")
@click.option("--image", default="ubuntu:22.04", show_default=True, help="What --docker builds its image on.")
@click.option("--overwrite", is_flag=True, help="Let imports replace grades that gdlab did not write.")
@click.option("--jobs", "-j", type=click.IntRange(min=1), help="Submissions at a time  [default: all cores]")
@click.option("--autograder", "-a", type=FILE, help="Use the settings and inputs of this autograder.zip.")
@config_option
@unconfined_option
def grade(autograder: Path | None, config: Path | None, docker: bool, image: str, **options: Any) -> None:
    """Grade files, folders, or a download from a learning platform.

    A later run into the same folder adds to what it was given. With --out alone, it brings everything up to date.

    The exit status is 0 whatever the scores, 1 if the grader failed on a submission, and 2 for bad input.
    """
    from autograder.classroom import GradeOptions, grade_class
    from autograder.classroom.given import course_given_to
    from autograder.course import course_in

    if autograder and config:
        raise Problem("--autograder brings its own settings, so it cannot go with --config.")
    course_path = autograder or config or course_given_to(options["out"])
    options["course"] = course_path
    options["image"] = image if docker else None
    options["command"] = command_to_run_again(options["out"], options["image"], options["allow_unconfined"])
    summary, faults = grade_class(course_in(course_path), GradeOptions(**options))
    click.echo(summary)
    sys.exit(GRADER_FAULT if faults else 0)


def command_to_run_again(out: Path, docker_image: str | None, allow_unconfined: bool) -> str:
    """Return the command that brings this output folder up to date."""
    from autograder.grading.upload.files import readable_name

    words = ["gdlab", "grade", "--out", str(out)]
    if docker_image is not None:
        words += ["--docker", "--image", docker_image]
    if allow_unconfined:
        words.append("--allow-unconfined")
    return readable_name(shlex.join(words))


@main.command()
@click.argument("paths", nargs=-1, type=EXISTING)
@config_option
@unconfined_option
def audit(paths: tuple[Path, ...], config: Path | None, allow_unconfined: bool) -> None:
    """Grade labelled answers: those in PATHS, or else in the .txt file beside each question.

    Each file is named after its question. In it, `# %% right: NAME` or `# %% wrong: NAME` starts an answer.
    """
    from autograder.audit import Graded, grade_answer, read_answers, summary
    from autograder.course import course_in, load_course
    from autograder.grading.sandbox.client import Sandbox

    course = course_in(config) if config else load_course()
    answers = list(read_answers(paths, course))
    if not answers:
        raise Problem("No answers were found. Each .txt or .py file should be named after its question.")
    are_the_courses_own = not paths
    with Sandbox(course.limits, allow_unconfined or are_the_courses_own) as sandbox:
        graded = [Graded(answer, grade_answer(answer, course, sandbox)) for answer in answers]
    click.echo(summary(graded))
    all_agree = all(each.is_as_labelled for each in graded)
    sys.exit(0 if all_agree else GRADER_FAULT)


@main.command(hidden=True)
@click.option("--check", is_flag=True, help="Write nothing, and fail if a file is stale.")
def sync(check: bool) -> None:
    """In a checkout, remake the built files in assignment/."""
    from autograder.building.syncing import sync_built_files

    for change in sync_built_files(check):
        click.echo(change)
