"""Describes what an output folder remembers from one run to the next.

The names of these fields are its stored format.
"""

from pathlib import Path

import msgspec

LEDGER = ".gdlab.json"


class FirstApplied(msgspec.Struct, omit_defaults=True):
    """This holds what a row of a sheet found when it was first applied to one submission."""

    automatic: float | None
    out_of: float | None = None
    sheet: str = ""  # which 0.4.0 kept here, and not in the list


class KeptFile(msgspec.Struct):
    name: str
    size: int
    digest: str
    copy: str  # its name in the output folder, or empty if it was too large or damaged to be read


class KeptUpload(msgspec.Struct):
    """An upload that has counted, with all that it takes to count it again from the folder's copies."""

    name: str
    home: str  # as a path from the output folder
    files: list[KeptFile]
    arrived: int
    order: float
    is_late: bool
    is_text_or_link: bool
    students: list[tuple[str, str, str, str]]
    former_names: list[str] = []  # that have stood for its submission
    counted_as: str = ""  # the identity of its submission


class OldArrival(msgspec.Struct):
    """An upload that 0.5.0 saw, and kept no copy of."""

    run: int
    name: str


class Ledger(msgspec.Struct):
    """This holds what earlier runs found out. No person needs to read it."""

    digests: dict[str, str] = {}  # of each file, as gdlab wrote it
    stems: dict[str, str] = {}  # by owner
    listed: list[str] = []  # the paths of uploads in given.txt, at the last run
    uploads: list[KeptUpload] = []
    arrivals: dict[str, OldArrival] = {}  # by their paths from the output folder
    followed: dict[str, FirstApplied] = {}  # by a digest of the mark and its submission
    adjusted_by: list[str] = []  # the names of the sheets that 0.3.0 followed
    first_stamp: str = ""  # of the course, under which browsers keep their marks
    totals: dict[str, float | None] = {}  # by identity
    who: dict[str, str] = {}  # by identity
    imported: dict[str, dict[str, list[float]]] = {}  # by column, and then as `Import` takes them


def read_ledger(root: Path) -> Ledger:
    """Return an output folder's ledger, or an empty one if it is missing or damaged."""
    try:
        return msgspec.json.decode((root / LEDGER).read_bytes(), type=Ledger)
    except (FileNotFoundError, msgspec.MsgspecError):
        return Ledger()
