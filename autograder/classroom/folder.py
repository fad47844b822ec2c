"""The output folder. What is there to hand back is the latest run's, and nothing else is ever lost.

Before a finished result, or a file that a person has changed, is replaced or removed, it moves to earlier/.
"""

import contextlib
import hashlib
import itertools
import os
from collections.abc import Sequence
from pathlib import Path

import msgspec

from autograder.classroom.submissions import Submission
from autograder.grading.formats import Stored, decode_results
from autograder.grading.report import Report
from autograder.output import write_whole

LEDGER = ".gdlab.json"
REMADE_BY_EACH_RUN = (
    "final_grades.csv",
    "students.csv",
    "report.html",
    "marking.html",
    "canvas_import.csv",
    "moodle_import.csv",
    "feedback.zip",
)


class Followed(msgspec.Struct):
    """A row of a sheet, as it was first applied to one submission."""

    sheet: str  # its path from the output folder
    identity: str
    kind: str  # equal for rows that can take each other's place
    automatic: float | None
    out_of: float | None = None
    is_for_everyone: bool = False


class Ledger(msgspec.Struct):
    digests: dict[str, str] = {}  # of each file, as gdlab wrote it
    stems: dict[str, str] = {}  # by owner
    followed: dict[str, Followed] = {}
    adjusted_by: list[str] = []  # the names of sheets that 0.3.0 followed, until they are given again
    totals: dict[str, float | None] = {}  # by identity
    imported: dict[str, dict[str, list[float]]] = {}  # by column, and then as `Import` takes them


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def result_name(stem: str) -> str:
    return f"results/{stem}.json"


def page_name(stem: str) -> str:
    return f"feedback/{stem}.html"


class OutputFolder:
    def __init__(self, root: Path) -> None:
        self.root, self.ledger = root, Ledger()
        self.moved: list[str] = []  # files that a person may have changed
        with contextlib.suppress(FileNotFoundError, msgspec.MsgspecError):
            self.ledger = msgspec.json.decode((root / LEDGER).read_bytes(), type=Ledger)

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

    def clear_for(self, submissions: Sequence[Submission]) -> None:
        stems = {submission.stem for submission in submissions}
        for name in REMADE_BY_EACH_RUN:
            self.delete_or_archive(name)
        for path in self.root.glob("results/*.json"):
            stem = os.fsencode(path.stem).decode(errors="replace")
            if stem not in stems and self.stored(result_name(stem)):
                self.delete_or_archive(page_name(stem))
                self.delete_or_archive(result_name(stem))

    def stored(self, name: str) -> Stored | None:
        try:
            return decode_results(self.path(name).read_bytes())
        except (FileNotFoundError, KeyError, msgspec.MsgspecError):
            return None

    def finished(self, stem: str, key: str) -> Report | None:
        """The report of an earlier run on the same files and the same course."""
        for name in (result_name(stem), f"earlier/{result_name(f'{stem}.{key[:12]}')}"):
            if (stored := self.stored(name)) and stored.key == key and stored.report.is_scored:
                return stored.report
        return None

    def write(self, name: str, data: bytes, key: str = "") -> None:
        path = self.path(name)
        if not path.exists() or path.read_bytes() != data:
            self.delete_or_archive(name, key)
            write_whole(path, data)
        self.ledger.digests[name] = digest(data)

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
        mark = stored.key[:12] if stored and is_untouched else digest(path.read_bytes())[:12]
        kept = self.root / "earlier" / path.relative_to(self.root).with_suffix(f".{mark}{path.suffix}")
        kept.parent.mkdir(parents=True, exist_ok=True)
        path.replace(kept)
        if not is_untouched:
            self.moved.append(name)

    def save_ledger(self) -> None:
        write_whole(self.root / LEDGER, msgspec.json.encode(self.ledger))
