"""Does the whole of a run in one container of the grading image, for `gdlab grade --docker`."""

import contextlib
import csv
import hashlib
import io
import json
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path, PurePosixPath

import msgspec

from autograder.building import autograder_files
from autograder.classroom.given import Given, GradeOptions
from autograder.classroom.run import grade_here
from autograder.course import Course
from autograder.course.storing import COURSE_FILE, GRADER_FOLDER
from autograder.output import write_whole
from autograder.problems import Problem

# Both lie under /autograder, which student code cannot enter.
HOST = PurePosixPath("/autograder/host")
SOURCE = PurePosixPath("/autograder/source")
ORDERS_FILE = "orders.json"
MAX_MOUNTS = 50
END_OF_BUILD_LOG = 2000  # characters
ROOT_USER = 0
DOCKERFILE = """FROM {base}
COPY setup.sh requirements.txt /autograder/source/
RUN bash /autograder/source/setup.sh && chmod 700 /autograder && mkdir -m 711 /scratch
ENV TMPDIR=/scratch OPENBLAS_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE=1
"""
START = f"import sys; sys.path.insert(0, '{SOURCE / GRADER_FOLDER}'); import {__name__} as this; this.run_inside()"


def grade_in_container(course: Course, options: GradeOptions, given: Given) -> tuple[str, int]:
    """Start the container, and return its summary and how many submissions it could not score."""
    docker = shutil.which("docker")
    if not docker:
        raise Problem("--docker needs the `docker` command. Install Docker Desktop, and start it.")
    inputs = inputs_to_mount(given, options.out)
    working_folder = path_inside(Path.cwd())

    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch).resolve()
        for name, data in autograder_files(course).items():
            write_whole(source / name, data)
        image = grading_image(docker, source, str(options.image))
        orders = json.dumps([vars(options), vars(given)], default=lambda path: str(path_inside(path)))
        (source / ORDERS_FILE).write_text(orders)

        mounts = [mount_flag(path, path_inside(path), "readonly") for path in inputs]
        mounts.append(mount_flag(options.out.resolve(), path_inside(options.out)))
        mounts.append(mount_flag(source, SOURCE, "readonly"))
        command = [docker, "run", "--rm", "--network=none", *mounts, image]
        command += ["/opt/gdlab/bin/python", "-c", START, str(working_folder)]
        done = subprocess.run(command, stdout=subprocess.PIPE)

    if done.returncode:
        return f"The container stopped with status {done.returncode}. Running again goes on from there.", 1
    text, failures = json.loads(done.stdout)
    text = text.replace(f"{working_folder}/", "").replace(str(HOST), "")
    if failures is None:
        raise Problem(text)
    return text, failures


def inputs_to_mount(given: Given, out: Path) -> list[Path]:
    """Return the given paths that lie outside the output folder, or their folders if there are too many."""
    paths = [*given.uploads, *given.sheets, *given.saves, given.canvas, given.moodle]
    inputs = {path.resolve() for path in paths if path}
    if out.resolve() in inputs:
        raise Problem("--out must not be the folder that holds the submissions.")
    if len(inputs) > MAX_MOUNTS:
        inputs = {path.parent for path in inputs}
    return [path for path in sorted(inputs) if not path.is_relative_to(out.resolve())]


def path_inside(path: Path) -> PurePosixPath:
    """Return where the container finds a path. It has the host's layout, so that it names files as the host would."""
    anchor, *parts = path.resolve().parts
    drive = anchor.strip(":\\/").replace("\\", "/")
    return HOST.joinpath(drive, *parts)


def mount_flag(source: Path, target: PurePosixPath, *options: str) -> str:
    """Return Docker's flag for one mount, whose value is a row of CSV."""
    text = io.StringIO()
    csv.writer(text, lineterminator="").writerow(["type=bind", f"source={source}", f"target={target}", *options])
    return f"--mount={text.getvalue()}"


def grading_image(docker: str, source: Path, base: str) -> str:
    """Return the name of the image, which is built once. It has Python and the libraries, and nothing of the course."""
    (source / "Dockerfile").write_bytes(DOCKERFILE.format(base=base).encode())
    recipe = b"".join((source / name).read_bytes() for name in ("Dockerfile", "setup.sh", "requirements.txt"))
    image = f"gdlab:{hashlib.sha256(recipe).hexdigest()[:12]}"
    inspected = subprocess.run([docker, "image", "inspect", image], capture_output=True)
    if inspected.returncode == 0:
        return image

    print("Building the grading image. This takes a few minutes, once.", file=sys.stderr)
    built = subprocess.run([docker, "buildx", "build", "--load", "-t", image, source], capture_output=True)
    if built.returncode:
        log = built.stderr.decode(errors="replace")
        raise Problem(f"Docker could not build the image. Is it running?\n{log[-END_OF_BUILD_LOG:]}")
    return image


def run_inside() -> None:
    """Grade inside the container, and print the outcome as JSON. A problem has None for its count of failures."""
    orders = Path(SOURCE, ORDERS_FILE).read_bytes()
    options, given = msgspec.json.decode(orders, type=tuple[GradeOptions, Given], dec_hook=lambda _, text: Path(text))
    working_folder = sys.argv[1]
    with contextlib.suppress(OSError):  # it may be inside a read-only mount
        os.makedirs(working_folder, exist_ok=True)
        os.chdir(working_folder)
    course = Course(pickle.loads(Path(SOURCE, GRADER_FOLDER, COURSE_FILE).read_bytes()))
    try:
        outcome = grade_here(course, replace(options, is_in_container=True), given)
        print(json.dumps(outcome))
    except (Problem, OSError) as problem:
        print(json.dumps([str(problem), None]))
    finally:
        give_files_to_owner(options.out)


def give_files_to_owner(folder: Path) -> None:
    """Give what the container wrote as root to whoever owns the folder."""
    owner = folder.stat()
    if owner.st_uid == ROOT_USER:
        return
    for path in folder.rglob("*"):
        if path.lstat().st_uid == ROOT_USER:
            os.lchown(path, owner.st_uid, owner.st_gid)
