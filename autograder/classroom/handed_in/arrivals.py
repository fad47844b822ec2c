"""Remembers when each upload first reached the output folder, and notices one that has gone from its folder or zip."""

import os
from collections.abc import Sequence
from pathlib import Path

from autograder.classroom.folder import Arrival, OutputFolder, result_name
from autograder.classroom.handed_in.platforms import platform_upload
from autograder.classroom.handed_in.submissions import Upload
from autograder.classroom.sheets import require_no_faults
from autograder.grading.upload.files import readable_name


class Arrivals:
    """`paths` are the listed uploads, and `left_out` the names or places of those that a person has taken away."""

    def __init__(self, folder: OutputFolder, paths: Sequence[Path], left_out: Sequence[str]) -> None:
        self.root, self.left_out = folder.root.resolve(), set(map(readable_name, left_out))
        listed = {
            self.place_of(path.resolve() if path.is_dir() else path.parent.resolve() / path.name) for path in paths
        }
        self.ledger = folder.ledger
        self.known = {place: each for place, each in self.ledger.arrivals.items() if is_within(place, listed)}
        if not self.ledger.arrivals:
            self.known = uploads_of_an_older_folder(folder)
        self.this_run = 1 + max((each.run for each in self.ledger.arrivals.values()), default=0)

    def place_of(self, path: Path) -> str:
        return readable_name(Path(os.path.relpath(path, self.root)).as_posix())

    def those_that_count(self, uploads: Sequence[Upload]) -> list[Upload]:
        """Note in which run each arrived. Raises Problem if one has gone, and nothing has come in its place."""
        present, new, counting = {}, [], []
        for upload in uploads:
            first = upload.files[0].name if upload.files else upload.name
            place = self.place_of(Path(os.fsdecode(f"{upload.home}/{first}".encode())))
            if self.is_left_out(place, upload.name):
                continue
            present[place] = arrival_of(upload, self.this_run)
            if place in self.known and self.known[place].size == present[place].size:
                present[place] = self.known[place]
            else:
                new.append(present[place])
            upload.arrived = present[place].run
            counting.append(upload)
        gone = [place for place, old in self.known.items() if place not in present and not is_replaced(old, new)]
        self.require_none_of([place for place in gone if not self.is_left_out(place, self.known[place].name)])
        self.ledger.arrivals = present
        return counting

    def is_left_out(self, place: str, name: str) -> bool:
        return name in self.left_out or is_within(place, self.left_out)

    def require_none_of(self, gone: list[str]) -> None:
        advice = "Give each again. If it should no longer count, add `leave out: ` and its name to given.txt."
        require_no_faults([*(f"{place} counted before, and is missing." for place in gone), advice] if gone else [])


def is_within(place: str, listed: set[str]) -> bool:
    """Say whether one of the listed paths holds the place."""
    return any(each.as_posix() in listed for each in (Path(place), *Path(place).parents))


def arrival_of(upload: Upload, run: int) -> Arrival:
    whose = ", ".join(f"{each.platform} {each.id or each.email or each.name}" for each in upload.students)
    return Arrival(run, upload.name, whose, upload.order, sum(file.size for file in upload.files))


def is_replaced(old: Arrival, new: Sequence[Arrival]) -> bool:
    """Say whether it has only moved or been renamed, or its student's later upload has come."""
    for each in new:
        is_later = bool(old.whose) and each.whose == old.whose and each.order >= old.order
        if is_later or each.name == old.name or each.size == old.size:
            return True
    return False


def uploads_of_an_older_folder(folder: OutputFolder) -> dict[str, Arrival]:
    """Return the uploads that counted in a version before 0.5.0, by name, since it did not keep where they were."""
    found = {}
    for stem in folder.stems_with_results():
        if (stored := folder.stored(result_name(stem))) and (name := stored.report.upload):
            found[name] = arrival_of(platform_upload(name) or Upload(name), 0)
    return found
