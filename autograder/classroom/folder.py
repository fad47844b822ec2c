"""The output folder. A run changes what is there to hand back all at once, at its end, and nothing is ever lost.

Before a finished result, or a file that a person has changed, is replaced or removed, it moves to earlier/.
"""

import contextlib
import hashlib
import itertools
import os
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

import filelock
import msgspec

from autograder.classroom.handed_in.submissions import Submission
from autograder.grading.formats import Stored, decode_results
from autograder.grading.report import Report
from autograder.output import write_whole
from autograder.problems import Problem

LEDGER, LOCK, STAGED = ".gdlab.json", ".gdlab.lock", ".staged"


class FirstApplied(msgspec.Struct, omit_defaults=True):
    """What a row of a sheet found when it was first applied to one submission."""

    automatic: float | None
    out_of: float | None = None
    sheet: str = ""  # which 0.4.0 kept here, and not in the list


class Arrival(msgspec.Struct):
    """An upload that the folder has seen."""

    run: int  # that first saw it
    name: str
    whose: str = ""  # by the platform's word
    order: float = 0
    size: int = -1


class Ledger(msgspec.Struct):
    """What earlier runs found out. No person needs to read it."""

    digests: dict[str, str] = {}  # of each file, as gdlab wrote it
    stems: dict[str, str] = {}  # by owner
    arrivals: dict[str, Arrival] = {}  # by their paths from the output folder
    followed: dict[str, FirstApplied] = {}
    adjusted_by: list[str] = []  # the names of the sheets that 0.3.0 followed
    totals: dict[str, float | None] = {}  # by identity
    imported: dict[str, dict[str, list[float]]] = {}  # by column, and then as `Import` takes them


def read_ledger(root: Path) -> Ledger:
    with contextlib.suppress(FileNotFoundError, msgspec.MsgspecError):
        return msgspec.json.decode((root / LEDGER).read_bytes(), type=Ledger)
    return Ledger()


@contextlib.contextmanager
def holding(root: Path) -> Iterator[None]:
    """Keep other runs out of the folder. A run that cannot start leaves no new folder behind."""
    is_new = not root.exists()
    root.mkdir(parents=True, exist_ok=True)
    try:
        held = filelock.FileLock(root / LOCK).acquire(blocking=False)
    except filelock.Timeout:
        raise Problem(f"Another run is using {root}. Run this again when it has finished.") from None
    try:
        with held:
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


class OutputFolder:
    def __init__(self, root: Path) -> None:
        self.root, self.ledger = root, read_ledger(root)
        self.staged: dict[str, tuple[str, str]] = {}  # by name: each file's digest, and its key if it is a result
        self.moved: list[str] = []  # files that a person may have changed

    def path(self, name: str) -> Path:
        return self.root / os.fsdecode(name.encode())  # the same name on disk in every locale

    def give_stems(self, submissions: Sequence[Submission]) -> None:
        """No two are equal, even on a disk that ignores case, and a student keeps theirs from run to run."""
        taken: set[str] = set()
        for submission in sorted(submissions, key=lambda each: each.owner not in self.ledger.stems):
            wish, earlier = submission.stem, self.ledger.stems.get(submission.owner, "")
            numbered = (f"{wish}-{number}" for number in itertools.count(1))
            choices = itertools.chain([earlier if earlier.startswith(wish) else wish, wish], numbered)
            submission.stem = next(stem for stem in choices if stem.casefold() not in taken)
            taken.add(submission.stem.casefold())
        self.ledger.stems = {submission.owner: submission.stem for submission in submissions}

    def stems_with_results(self) -> list[str]:
        return sorted(os.fsencode(path.stem).decode(errors="replace") for path in self.root.glob("results/*.json"))

    def stored(self, name: str) -> Stored | None:
        try:
            return decode_results(self.path(name).read_bytes())
        except (FileNotFoundError, KeyError, msgspec.MsgspecError):
            return None

    def finished(self, stem: str, key: str) -> Report | None:
        """Return the report of an earlier run on the same files and the same course."""
        for name in (result_name(stem), f"earlier/{result_name(f'{stem}.{key[:12]}')}"):
            if (stored := self.stored(name)) and stored.key == key and stored.report.is_scored:
                return stored.report
        return None

    def holds(self, name: str, data: bytes) -> bool:
        return self.path(name).exists() and self.path(name).read_bytes() == data

    def write(self, name: str, data: bytes, key: str = "") -> None:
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
            self.staged[name] = digest(data), key

    def publish(self, submissions: Sequence[Submission]) -> None:
        """Put the staged files in place, and clear away those of submissions that no longer count."""
        for name, (new_digest, key) in self.staged.items():
            self.delete_or_archive(name, key)
            self.path(name).parent.mkdir(exist_ok=True)
            self.path(f"{STAGED}/{name}").replace(self.path(name))
            self.ledger.digests[name] = new_digest
        for stem in set(self.stems_with_results()) - {submission.stem for submission in submissions}:
            if self.stored(result_name(stem)):
                self.delete_or_archive(page_name(stem))
                self.delete_or_archive(result_name(stem))

    def is_untouched(self, name: str) -> bool:
        return self.ledger.digests.get(name) == digest(self.path(name).read_bytes())

    def delete_or_archive(self, name: str, key: str = "") -> None:
        """`key` is that of the result that will take the file's place."""
        path = self.path(name)
        if not path.exists():
            return
        is_untouched = self.is_untouched(name)
        self.ledger.digests.pop(name, "")
        stored = self.stored(name) if path.suffix == ".json" else None
        can_be_remade = is_untouched and (not stored or stored.key == key)
        if can_be_remade:
            path.unlink()
            return
        self.archive(path, stored.key[:12] if stored and is_untouched else "")
        if not is_untouched:
            self.moved.append(name)

    def archive(self, path: Path, mark: str = "") -> None:
        mark = mark or digest(path.read_bytes())[:12]
        kept = self.root / "earlier" / path.relative_to(self.root).with_suffix(f".{mark}{path.suffix}")
        kept.parent.mkdir(parents=True, exist_ok=True)
        path.replace(kept)

    def close(self) -> None:
        shutil.rmtree(self.root / STAGED, ignore_errors=True)
        write_whole(self.root / LEDGER, msgspec.json.encode(self.ledger))
