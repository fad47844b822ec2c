"""Keeps a copy of each upload that has counted, so that it counts on when its file has gone."""

import os
import shutil
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import astuple
from pathlib import Path, PurePosixPath

from autograder.classroom.folder import KEPT, OutputFolder, digest, result_name
from autograder.classroom.handed_in.grouping import safe_stem
from autograder.classroom.handed_in.platforms import platform_upload
from autograder.classroom.handed_in.submissions import Student, Submission, Upload, identity_of
from autograder.classroom.ledger import KeptFile, KeptUpload
from autograder.classroom.sheets import require_no_faults
from autograder.grading.upload.files import File, file_at, file_holding, readable_name


class KeptUploads:
    """The uploads that a folder has copies of. A place is a path from that folder, and may lead into a zip."""

    def __init__(
        self, folder: OutputFolder, listed: Sequence[str], unlisted: Sequence[str], left_out: Sequence[str]
    ) -> None:
        """`listed` and `left_out` are lines of given.txt, and `unlisted` are those deleted since the last run."""
        self.folder = folder
        self.root = folder.root.resolve()
        self.listed = set(map(readable_name, listed))
        self.left_out = set(map(readable_name, left_out))
        self.from_copies: list[str] = []  # the names of the uploads whose own files have gone
        self.records: list[tuple[Upload, KeptUpload]] = []  # of this run
        self.to_copy: dict[str, File] = {}  # by the name of the copy

        deleted = set(map(readable_name, unlisted))
        still_listed = self.listed - deleted
        self.earlier = [
            kept for kept in folder.ledger.uploads if is_within(kept, still_listed) or not is_within(kept, deleted)
        ]

    def with_those_gone(self, found: Sequence[Upload], most_bytes: int) -> list[Upload]:
        """Return the uploads that were found, and the kept ones that none of them has taken the place of."""
        self.records = [(upload, self.record_of(upload, most_bytes)) for upload in found]
        gone = self.those_without_a_successor()
        self.require_none_lost(gone)
        self.records += [(self.restored(kept), kept) for kept in gone]
        self.from_copies = [kept.name for kept in gone if not self.is_left_out(kept)]
        for upload, kept in self.records:
            upload.arrived = kept.arrived
            upload.former_names = kept.former_names
            upload.counted_as = kept.counted_as
            upload.is_left_out = self.is_left_out(kept)
        return [upload for upload, _ in self.records]

    def record_of(self, upload: Upload, most_bytes: int) -> KeptUpload:
        files = []
        for file in upload.files:
            contents = file.digest(most_bytes)
            is_readable = contents != str(file.size)
            copy = name_of_copy(file, contents) if is_readable else ""
            files.append(KeptFile(file.name, file.size, contents, copy))
            if is_readable:
                self.to_copy[copy] = file
        home = os.path.relpath(os.fsdecode(upload.home.encode()), self.root)
        return KeptUpload(
            name=upload.name,
            home=readable_name(Path(home).as_posix()),
            files=files,
            arrived=0,
            order=upload.order,
            is_late=upload.is_late,
            is_text_or_link=upload.is_text_or_link,
            students=[astuple(student) for student in upload.students],
        )

    def those_without_a_successor(self) -> list[KeptUpload]:
        """Find what each found upload was before: what lay in its place, or else what has its name and contents."""
        old_runs = {place: arrival.run for place, arrival in self.folder.ledger.arrivals.items()}
        this_run = 1 + max([*old_runs.values(), *(kept.arrived for kept in self.earlier)], default=0)
        by_place = defaultdict(list)
        for old in self.earlier:
            for place in places_of(old):
                by_place[place].append(old)

        gone = {id(old): old for old in self.earlier}
        newcomers = []
        for _, kept in self.records:
            places = places_of(kept)
            kept.arrived = min(old_runs.get(place, this_run) for place in places)
            before = [old for place in places for old in by_place[place]]
            for old in before:
                take_over(old, kept)
                gone.pop(id(old), None)
            if not before:
                newcomers.append(kept)

        moved = {contents_of(old): old for old in gone.values()}
        for kept in newcomers:
            if contents_of(kept) in moved:
                old = moved.pop(contents_of(kept))
                take_over(old, kept)
                del gone[id(old)]
        return list(gone.values())

    def restored(self, kept: KeptUpload) -> Upload:
        """Return an upload that is read from the folder's copies."""
        files = []
        for file in kept.files:
            if file.copy and self.folder.path(file.copy).exists():
                files.append(file_at(self.folder.path(file.copy), file.name))
            else:
                files.append(File(file.name, file.size, file_holding(file.name, b"").open))
        return Upload(
            kept.name,
            files,
            kept.order,
            kept.is_late,
            kept.is_text_or_link,
            students=tuple(Student(*fields) for fields in kept.students),
            home=os.path.normpath(f"{readable_name(str(self.root))}/{kept.home}"),
        )

    def is_left_out(self, kept: KeptUpload) -> bool:
        return kept.name in self.left_out or is_within(kept, self.left_out)

    def names_that_leave_nothing_out(self) -> list[str]:
        known: set[str] = set()
        for _, kept in self.records if self.left_out else []:
            known |= {kept.name, *holders_of(kept)}
        return sorted(self.left_out - known)

    def require_none_lost(self, gone: Sequence[KeptUpload]) -> None:
        """Raise Problem for each upload that counted before, and of which not even a copy is left."""
        lost = []
        for kept in gone:
            has_its_copies = all(self.folder.path(file.copy).exists() for file in kept.files)
            if not has_its_copies and not self.is_left_out(kept):
                lost.append(kept.name)
        if not self.folder.ledger.listed:
            lost += self.missing_since_an_older_version()
        advice = "Give each again. If it should no longer count, add `leave out: ` and its name to given.txt."
        require_no_faults([f"{name} counted before, and is missing." for name in lost], advice)

    def missing_since_an_older_version(self) -> list[str]:
        """Return the uploads that counted before 0.6.0, and whose names and students are not among those found."""
        if arrivals := self.folder.ledger.arrivals:
            names = []
            for place, arrival in arrivals.items():
                holders = with_parents([place])
                if holders & self.listed and not holders & self.left_out:
                    names.append(arrival.name)
        else:
            results = (self.folder.read_result(result_name(stem)) for stem in self.folder.stems_with_results())
            names = [stored.report.upload for stored in results if stored and stored.report.upload]

        known = self.left_out | {upload.name for upload, _ in self.records}
        students = {identity_of(upload.students) for upload, _ in self.records if upload.students}
        missing = []
        for name in names:
            upload = platform_upload(name) or Upload(name)
            if name not in known and identity_of(upload.students) not in students:
                missing.append(name)
        return missing

    def keep(self, submissions: Sequence[Submission]) -> None:
        """Copy what is new, and put every upload in the ledger."""
        for name, file in self.to_copy.items():
            path = self.folder.path(name)
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                partial = path.with_name(".partial")
                with file.open() as source, partial.open("wb") as target:
                    shutil.copyfileobj(source, target)
                partial.replace(path)
        identities = {id(upload): submission.identity for submission in submissions for upload in submission.uploads}
        for upload, kept in self.records:
            kept.former_names = upload.former_names
            kept.counted_as = identities.get(id(upload), "")
        self.folder.ledger.uploads = [kept for _, kept in self.records]
        self.folder.ledger.listed = sorted(self.listed)
        self.folder.ledger.arrivals = {}


def name_of_copy(file: File, contents: str) -> str:
    """Return a name that a person can find, in a folder that no other contents share."""
    return f"{KEPT}/uploads/{digest(contents.encode())}/{safe_stem(PurePosixPath(file.name).name)}"


def take_over(old: KeptUpload, new: KeptUpload) -> None:
    """Let an upload go on from an earlier one. One that was edited has arrived anew."""
    new.former_names = list(old.former_names)
    new.counted_as = old.counted_as
    if contents_of(old) == contents_of(new):
        new.arrived = old.arrived


def contents_of(kept: KeptUpload) -> tuple[str, ...]:
    return kept.name, *sorted(file.digest for file in kept.files)


def places_of(kept: KeptUpload) -> set[str]:
    """Return the places of an upload and of its files."""
    names = [kept.name, *(file.name for file in kept.files)]
    return {f"{kept.home}/{name}".removeprefix("./") for name in names}


def with_parents(places: Iterable[str]) -> set[str]:
    found = set(places)
    for place in list(found):
        found.update(map(str, PurePosixPath(place).parents))
    return found


def holders_of(kept: KeptUpload) -> set[str]:
    """Return each path that a line of given.txt could name the upload by."""
    return with_parents(places_of(kept))


def is_within(kept: KeptUpload, paths: set[str]) -> bool:
    return bool(paths) and not paths.isdisjoint(holders_of(kept))
