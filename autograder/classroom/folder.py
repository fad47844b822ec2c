"""This is the output folder.

A run changes what is there to hand back all at once, at its end, and nothing is ever lost.
Before a finished result, or a file that a person has changed, is replaced or removed, it moves to earlier/.
"""

import contextlib
import hashlib
import os
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import filelock
import msgspec

from autograder.classroom.handed_in.submissions import Submission
from autograder.classroom.ledger import LEDGER, read_ledger
from autograder.grading.report import Report
from autograder.grading.stored import Stored, decode_results
from autograder.output import write_whole
from autograder.problems import Problem

LOCK = ".gdlab.lock"
STAGED = ".staged"
KEPT = "kept"  # holds the copies of what the folder was given
TAG_LENGTH = 12  # of what tells apart the files of one name in earlier/


@contextlib.contextmanager
def locked(root: Path) -> Iterator[None]:
    """Keep other runs out of the folder. A run that cannot start leaves no new folder behind."""
    is_new = not root.exists()
    root.mkdir(parents=True, exist_ok=True)
    try:
        lock = filelock.FileLock(root / LOCK).acquire(blocking=False)
    except filelock.Timeout:
        raise Problem(f"Another run is using {root}. Run this again when it has finished.") from None
    try:
        with lock:
            yield
    finally:
        if is_new and set(os.listdir(root)) <= {LOCK}:
            shutil.rmtree(root)


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def result_name(stem: str) -> str:
    return f"results/{stem}.json"


def page_name(stem: str) -> str:
    return f"feedback/{stem}.html"


class StagedFile(NamedTuple):
    """This is a file that waits to be put in place at the end of the run."""

    digest: str
    key: str  # if it is a result


class OutputFolder:
    """This holds the files of an output folder, each known by its name there, such as `results/ana.json`."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.ledger = read_ledger(root)
        self.staged: dict[str, StagedFile] = {}  # by name
        self.moved: list[str] = []  # files that a person may have changed

    def path(self, name: str) -> Path:
        """Return the path of a file, which has the same name on disk in every locale."""
        return self.root / os.fsdecode(name.encode())

    def give_stems(self, submissions: Sequence[Submission]) -> None:
        """Give each submission a stem of its own, even on a disk that ignores case.

        A student keeps theirs from run to run, so those who have one choose first.
        """
        taken: set[str] = set()
        newcomers_last = sorted(submissions, key=lambda submission: submission.owner not in self.ledger.stems)
        for submission in newcomers_last:
            earlier = self.ledger.stems.get(submission.owner, "")
            submission.stem = free_stem(submission.stem, earlier, taken)
            taken.add(submission.stem.casefold())
        self.ledger.stems = {submission.owner: submission.stem for submission in submissions}

    def stems_with_results(self) -> list[str]:
        paths = self.root.glob("results/*.json")
        return sorted(os.fsencode(path.stem).decode(errors="replace") for path in paths)

    def read_result(self, name: str) -> Stored | None:
        """Return the result in a file, or None if the file is missing or holds something else."""
        try:
            return decode_results(self.path(name).read_bytes())
        except (FileNotFoundError, KeyError, msgspec.MsgspecError):
            return None

    def finished_report(self, stem: str, key: str) -> Report | None:
        """Return the report of an earlier run on the same files and the same course."""
        archived = "earlier/" + result_name(f"{stem}.{key[:TAG_LENGTH]}")
        for name in (result_name(stem), archived):
            stored = self.read_result(name)
            if stored and stored.key == key and stored.report.is_scored:
                return stored.report
        return None

    def holds(self, name: str, data: bytes) -> bool:
        """Say whether the file is there with exactly these contents."""
        path = self.path(name)
        return path.exists() and path.read_bytes() == data

    def write(self, name: str, data: bytes, key: str = "") -> None:
        """Put a file in place now."""
        if not self.holds(name, data):
            self.delete_or_archive(name, key)
            write_whole(self.path(name), data)
        self.ledger.digests[name] = digest(data)

    def stage(self, name: str, data: bytes, key: str = "") -> None:
        """Keep a file back until `publish`, so that a run which stops leaves the last one in place."""
        if self.holds(name, data):
            self.ledger.digests[name] = digest(data)
        else:
            write_whole(self.path(f"{STAGED}/{name}"), data)
            self.staged[name] = StagedFile(digest(data), key)

    def publish(self, submissions: Sequence[Submission]) -> None:
        """Put the staged files in place, and clear away those of submissions that no longer count."""
        for name, staged in self.staged.items():
            self.delete_or_archive(name, staged.key)
            self.path(name).parent.mkdir(exist_ok=True)
            self.path(f"{STAGED}/{name}").replace(self.path(name))
            self.ledger.digests[name] = staged.digest

        counting = {submission.stem for submission in submissions}
        for stem in set(self.stems_with_results()) - counting:
            if self.read_result(result_name(stem)):
                self.delete_or_archive(page_name(stem))
                self.delete_or_archive(result_name(stem))

    def is_untouched(self, name: str) -> bool:
        """Say whether a file is as gdlab wrote it."""
        return self.ledger.digests.get(name) == digest(self.path(name).read_bytes())

    def delete_or_archive(self, name: str, key: str = "") -> None:
        """Delete a file if it can be made again, and otherwise move it to earlier/.

        `key` is that of the result that will take the file's place.
        """
        path = self.path(name)
        if not path.exists():
            return
        is_untouched = self.is_untouched(name)
        self.ledger.digests.pop(name, "")
        if not is_untouched:
            self.archive(path)
            self.moved.append(name)
            return

        stored = self.read_result(name) if path.suffix == ".json" else None
        if stored and stored.key != key:
            self.archive(path, tag=stored.key)
        else:
            path.unlink()

    def archive(self, path: Path, tag: str = "") -> None:
        """Move a file to earlier/, with the tag or else a digest of its contents in its name."""
        if not tag:
            tag = digest(path.read_bytes())
        name = path.relative_to(self.root).with_suffix(f".{tag[:TAG_LENGTH]}{path.suffix}")
        archived = self.root / "earlier" / name
        archived.parent.mkdir(parents=True, exist_ok=True)
        path.replace(archived)

    def close(self) -> None:
        """Drop whatever is still staged, and save the ledger."""
        shutil.rmtree(self.root / STAGED, ignore_errors=True)
        self.save_ledger()

    def save_ledger(self) -> None:
        write_whole(self.root / LEDGER, msgspec.json.encode(self.ledger))


def free_stem(wish: str, earlier: str, taken: set[str]) -> str:
    """Return the earlier stem if it still fits, or else the wish, with a number if that is taken."""
    if earlier.startswith(wish) and earlier.casefold() not in taken:
        return earlier
    stem = wish
    number = 0
    while stem.casefold() in taken:
        number += 1
        stem = f"{wish}-{number}"
    return stem
