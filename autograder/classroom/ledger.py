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


class Arrival(msgspec.Struct):
    """This is an upload that the folder has seen."""

    run: int  # that first saw it
    name: str
    whose: str = ""  # by the platform's word
    order: float = 0
    size: int = -1


class Ledger(msgspec.Struct):
    """This holds what earlier runs found out. No person needs to read it."""

    digests: dict[str, str] = {}  # of each file, as gdlab wrote it
    stems: dict[str, str] = {}  # by owner
    arrivals: dict[str, Arrival] = {}  # by their paths from the output folder
    followed: dict[str, FirstApplied] = {}  # by a digest of the mark and its submission
    adjusted_by: list[str] = []  # the names of the sheets that 0.3.0 followed
    first_stamp: str = ""  # of the course, under which browsers keep their marks
    totals: dict[str, float | None] = {}  # by identity
    imported: dict[str, dict[str, list[float]]] = {}  # by column, and then as `Import` takes them


def read_ledger(root: Path) -> Ledger:
    """Return an output folder's ledger, or an empty one if it is missing or damaged."""
    try:
        return msgspec.json.decode((root / LEDGER).read_bytes(), type=Ledger)
    except (FileNotFoundError, msgspec.MsgspecError):
        return Ledger()
