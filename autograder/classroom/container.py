"""`gdlab grade --docker`: the whole run, in one container of the grading image."""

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
from autograder.classroom.given import Given, Options
from autograder.classroom.run import grade_here
from autograder.course import Course
from autograder.course.storing import COURSE_FILE, GRADER_FOLDER
from autograder.output import write_whole
from autograder.problems import Problem

# Both lie under /autograder, which student code cannot enter.
HOST, SOURCE = PurePosixPath("/autograder/host"), PurePosixPath("/autograder/source")
MAX_MOUNTS = 50
DOCKERFILE = """FROM {base}
COPY setup.sh requirements.txt /autograder/source/
RUN bash /autograder/source/setup.sh && chmod 700 /autograder && mkdir -m 711 /scratch
ENV TMPDIR=/scratch OPENBLAS_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE=1
"""


def inside(path: Path) -> PurePosixPath:
    """The same layout as on the host, so that the output names files as a run there would."""
    anchor, *parts = path.resolve().parts
    return HOST.joinpath(anchor.strip(":\\/").replace("\\", "/"), *parts)


def mount(source: Path, target: PurePosixPath, *options: str) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="").writerow(["type=bind", f"source={source}", f"target={target}", *options])
    return f"--mount={text.getvalue()}"


def grade_in_container(course: Course, options: Options, given: Given) -> tuple[str, int]:
    if not (docker := shutil.which("docker")):
        raise Problem("--docker needs the `docker` command. Install Docker Desktop, and start it.")
    paths = [*given.uploads, *given.sheets, *given.saves, given.canvas, given.moodle]
    inputs = {path.resolve() for path in paths if path}
    if options.out.resolve() in inputs:
        raise Problem("--out must not be the folder that holds the submissions.")
    inputs = inputs if len(inputs) <= MAX_MOUNTS else {path.parent for path in inputs}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        for path, data in autograder_files(course).items():
            write_whole(folder / path, data)
        image = grading_image(docker, folder, str(options.image))
        orders = json.dumps([vars(options), vars(given)], default=lambda path: str(inside(path)))
        (folder / "orders.json").write_text(orders)
        read_only = [path for path in sorted(inputs) if not path.is_relative_to(options.out.resolve())]
        mounts = [mount(path, inside(path), "readonly") for path in read_only]
        mounts += [mount(options.out.resolve(), inside(options.out)), mount(folder, SOURCE, "readonly")]
        start = (
            f"import sys; sys.path.insert(0, '{SOURCE / GRADER_FOLDER}'); import {__name__} as this; this.run_inside()"
        )
        command = [docker, "run", "--rm", "--network=none", *mounts, image, "/opt/gdlab/bin/python", "-c", start]
        done = subprocess.run([*command, str(inside(Path.cwd()))], stdout=subprocess.PIPE)
    if done.returncode:
        return f"The container stopped with status {done.returncode}. Running again goes on from there.", 1
    text, failures = json.loads(done.stdout)
    text = text.replace(f"{inside(Path.cwd())}/", "").replace(str(HOST), "")
    if failures is None:
        raise Problem(text)
    return text, failures


def grading_image(docker: str, folder: Path, base: str) -> str:
    """Built once. It holds Python and the libraries, and nothing of the course."""
    (folder / "Dockerfile").write_bytes(DOCKERFILE.format(base=base).encode())
    recipe = b"".join((folder / name).read_bytes() for name in ("Dockerfile", "setup.sh", "requirements.txt"))
    image = f"gdlab:{hashlib.sha256(recipe).hexdigest()[:12]}"
    if subprocess.run([docker, "image", "inspect", image], capture_output=True).returncode:
        print("Building the grading image. This takes a few minutes, once.", file=sys.stderr)
        built = subprocess.run([docker, "buildx", "build", "--load", "-t", image, folder], capture_output=True)
        if built.returncode:
            raise Problem(
                f"Docker could not build the image. Is it running?\n{built.stderr.decode(errors='replace')[-2000:]}"
            )
    return image


def run_inside() -> None:
    orders = Path(SOURCE, "orders.json").read_bytes()
    options, given = msgspec.json.decode(orders, type=tuple[Options, Given], dec_hook=lambda _, text: Path(text))
    with contextlib.suppress(OSError):  # the host's working folder, if it is not inside a read-only mount
        os.makedirs(sys.argv[1], exist_ok=True)
        os.chdir(sys.argv[1])
    course = Course(pickle.loads(Path(SOURCE, GRADER_FOLDER, COURSE_FILE).read_bytes()))
    try:
        print(json.dumps(grade_here(course, replace(options, is_in_container=True), given)))
    except (Problem, OSError) as problem:
        print(json.dumps([str(problem), None]))
    finally:
        owner = options.out.stat()
        for path in options.out.rglob("*"):
            if path.lstat().st_uid == 0 != owner.st_uid:
                os.lchown(path, owner.st_uid, owner.st_gid)
