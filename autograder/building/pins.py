"""Pins the versions that the grading image installs."""

import subprocess
import tempfile
from functools import partial
from importlib import metadata
from pathlib import Path

from uv import find_uv_bin

from autograder.course import Course
from autograder.course.storing import cached, digest_of
from autograder.problems import Problem
from autograder.templating import TEMPLATES
from gdkit.running.libraries import with_their_needs

# As templates/setup.sh makes it, on Ubuntu 22.04.
IMAGE = ("--python-version=3.14", "--python-platform=x86_64-manylinux_2_35")


def image_requirements(course: Course) -> str:
    """Return gdlab's own pins, resolved again for the image if the course adds libraries."""
    usual = (TEMPLATES / "requirements.txt").read_text(encoding="utf-8")
    if not course.libraries:
        return usual
    ours = [line for line in metadata.requires("gdlab") or [] if "extra ==" not in line]
    wanted = [*ours, *(library.pin for library in course.libraries)]
    checked = [library.pin for library in with_their_needs(each.name for each in course.libraries)]
    return cached(digest_of(IMAGE, wanted, checked, usual), partial(resolved, wanted, checked, usual))


def resolved(wanted: list[str], checked: list[str], usual: str) -> str:
    """Have uv pin all that is `wanted`: at the `checked` versions, and else at the `usual` ones where they fit."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "wanted.txt").write_text("\n".join(wanted))
        Path(folder, "checked.txt").write_text("\n".join(checked))
        Path(folder, "pins.txt").write_text(usual)
        command = [find_uv_bin(), "pip", "compile", "wanted.txt", "--constraint=checked.txt", "--output-file=pins.txt"]
        command += [*IMAGE, "--only-binary=:all:", "--no-header", "--no-annotate", "--no-python-downloads", "--quiet"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        if done.returncode:
            raise Problem(
                "The `libraries` could not be resolved for the grading image, which has Python 3.14 on Linux. That "
                f"takes a connection to your package index, and versions with wheels there.\n{done.stderr.strip()}"
            )
        return Path(folder, "pins.txt").read_text()
