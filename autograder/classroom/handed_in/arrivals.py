"""Remembers when each upload first reached the output folder, and notices one that has gone from its folder or zip."""

import os
from collections.abc import Sequence
from pathlib import Path

from autograder.classroom.folder import OutputFolder, result_name
from autograder.classroom.handed_in.platforms import platform_upload
from autograder.classroom.handed_in.submissions import Upload, identity_of
from autograder.classroom.ledger import Arrival
from autograder.classroom.paths import resolved_but_for_a_link
from autograder.classroom.sheets import require_no_faults
from autograder.grading.upload.files import readable_name


class Arrivals:
    """These are the uploads that a folder has seen, each known by its place: its path from the output folder.

    `paths` are the listed uploads, and `left_out` the names or places of those that a person has taken away.
    """

    def __init__(self, folder: OutputFolder, paths: Sequence[Path], left_out: Sequence[str]) -> None:
        self.root = folder.root.resolve()
        self.ledger = folder.ledger
        self.left_out = {readable_name(name) for name in left_out}
        listed = {self.place_of(resolved_but_for_a_link(path)) for path in paths}
        seen = self.ledger.arrivals
        if seen:
            self.known = {place: arrival for place, arrival in seen.items() if is_within(place, listed)}
        else:
            self.known = uploads_of_an_older_folder(folder)
        last_run = max((arrival.run for arrival in seen.values()), default=0)
        self.this_run = last_run + 1

    def place_of(self, path: Path) -> str:
        return readable_name(Path(os.path.relpath(path, self.root)).as_posix())

    def place_of_upload(self, upload: Upload) -> str:
        """Return the place of the upload's first file."""
        name = upload.files[0].name if upload.files else upload.name
        on_disk = os.fsdecode(f"{upload.home}/{name}".encode())
        return self.place_of(Path(on_disk))

    def those_that_count(self, uploads: Sequence[Upload]) -> list[Upload]:
        """Return the uploads that are not left out, and note in which run each arrived."""
        counting = []
        present = {}
        new = []
        for upload in uploads:
            place = self.place_of_upload(upload)
            if self.is_left_out(place, upload.name):
                continue
            arrival = arrival_of(upload, self.this_run)
            earlier = self.known.get(place)
            if earlier and earlier.size == arrival.size:
                arrival = earlier
            else:
                new.append(arrival)
            present[place] = arrival
            upload.arrived = arrival.run
            counting.append(upload)
        self.require_none_gone(present, new)
        self.ledger.arrivals = present
        return counting

    def is_left_out(self, place: str, name: str) -> bool:
        return name in self.left_out or is_within(place, self.left_out)

    def require_none_gone(self, present: dict[str, Arrival], new: Sequence[Arrival]) -> None:
        """Raise Problem if an upload has gone, and nothing has come in its place."""
        faults = []
        for place, old in self.known.items():
            if place in present or is_replaced(old, new) or self.is_left_out(place, old.name):
                continue
            faults.append(f"{place} counted before, and is missing.")
        advice = "Give each again. If it should no longer count, add `leave out: ` and its name to given.txt."
        require_no_faults(faults, advice)


def is_within(place: str, listed: set[str]) -> bool:
    """Say whether one of the listed paths holds the place."""
    holders = [Path(place), *Path(place).parents]
    return any(holder.as_posix() in listed for holder in holders)


def arrival_of(upload: Upload, run: int) -> Arrival:
    size = sum(file.size for file in upload.files)
    return Arrival(run, upload.name, identity_of(upload.students), upload.order, size)


def is_replaced(old: Arrival, new: Sequence[Arrival]) -> bool:
    """Say whether an upload has only moved or been renamed, or its student's later upload has come."""
    for arrival in new:
        has_moved = arrival.name == old.name
        is_somebody_elses = bool(old.whose and arrival.whose) and arrival.whose != old.whose
        is_renamed = arrival.size == old.size and not is_somebody_elses
        is_later = bool(old.whose) and arrival.whose == old.whose and arrival.order >= old.order
        if has_moved or is_renamed or is_later:
            return True
    return False


def uploads_of_an_older_folder(folder: OutputFolder) -> dict[str, Arrival]:
    """Return the uploads that counted in a version before 0.5.0, by name, since it did not keep where they were."""
    found = {}
    for stem in folder.stems_with_results():
        stored = folder.read_result(result_name(stem))
        if stored and stored.report.upload:
            name = stored.report.upload
            upload = platform_upload(name) or Upload(name)
            found[name] = arrival_of(upload, run=0)
    return found
