"""Works out whose files are whose, in a folder or in a download from a learning platform."""

import contextlib
import os
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path, PurePosixPath
from typing import IO

from autograder.classroom.handed_in.arrivals import Arrivals
from autograder.classroom.handed_in.platforms import (
    PLATFORMS_OWN_FILES,
    add_names,
    belong_together,
    contents,
    is_a_download,
    platform_upload,
)
from autograder.classroom.handed_in.roster import Roster
from autograder.classroom.handed_in.submissions import Submission, Upload
from autograder.grading.upload import read_upload
from autograder.grading.upload.files import (
    DAMAGE,
    File,
    file_at,
    files_in,
    members,
    open_member,
    readable_name,
    without_clutter,
)
from autograder.problems import Problem, Refusal

EXPORT = re.compile(r"(.*)_(?:handin|\d{4}_\d\d_\d\dT[\d_]+)\.zip")
NOT_WORK = re.compile(
    r"[^/]*\.(csv|xlsx|yml)|requirements\.txt|otter_config\.json|\.(?![^/]*\.ipynb$).*", re.IGNORECASE
)
PLAIN_ZIP_OF_A_CLASS = 3  # holds at least this many filled notebooks, side by side


class Downloads:
    """Every file under the paths ends up in `submissions`, or in `left_out` with the reason."""

    def __init__(
        self,
        paths: Sequence[Path],
        out: Path,
        questions: Sequence[str],
        file_mb: int,
        roster: Roster,
        arrivals: Arrivals,
    ) -> None:
        self.questions, self.file_mb, self.roster = questions, file_mb, roster
        self.left_out: list[tuple[str, str]] = []
        self.missed_work: list[str] = []  # the names in `left_out` that may be someone's answers
        uploads: list[Upload] = []
        loose: dict[Path, list[File]] = defaultdict(list)  # by folder, so that `download/*` reads as `download` does
        for path in {path.resolve(): path for path in paths}.values():
            if path.resolve() == out.resolve():
                raise Problem("--out must not be the folder that holds the submissions.")
            if path.is_dir() and platform_upload(f"{path.resolve().name}/x"):
                name, files = readable_name(path.resolve().name), files_in(path.resolve(), but_not=out.resolve())
                loose[path.resolve().parent] += [replace(file, name=f"{name}/{file.name}") for file in files]
            elif path.is_dir():
                uploads += self.in_folder(path, out)
            elif whole_class := self.in_zip_of_a_class(path):
                uploads += whole_class
            else:
                loose[path.parent.resolve()].append(file_at(path, readable_name(path.name)))
        for folder, files in loose.items():
            uploads += self.split(files, folder)
        counting = arrivals.those_that_count(uploads)
        kept = set(map(id, counting))
        self.left_out += [(upload.name, "left out by given.txt") for upload in uploads if id(upload) not in kept]
        for upload in counting:
            roster.recognise(upload)
            self.require_one_students(upload)
        self.submissions = by_student(counting, roster)
        give_names(self.submissions)
        for submission in self.submissions:
            submission.people = [person for each in submission.students for person in roster.people_behind(each)]

    def platform_upload(self, name: str, beside: Container[str] = ()) -> Upload | None:
        by_pattern = platform_upload(name, beside)
        if by_pattern and not (by_pattern.students and by_pattern.students[0].platform == "Canvas"):
            return by_pattern
        return self.roster.canvas_upload(name) or by_pattern

    def in_folder(self, path: Path, out: Path) -> list[Upload]:
        files, uploads = files_in(path.resolve(), but_not=out.resolve()), []
        for upload in self.split(files, path):
            inner = Path(upload.home, upload.name)
            if upload.students or not holds_a_download(upload):
                uploads.append(upload)
            else:
                uploads += self.in_folder(inner, out) if inner.is_dir() else self.in_zip_of_a_class(inner) or [upload]
        exports = [(each, match[1]) for each in uploads if (match := EXPORT.fullmatch(each.name))]
        if len(exports) == 1 and any("gdkit" in file.name.split("/") for file in files):  # a student's own folder
            for upload in uploads:
                if upload.name == f"{exports[0][1]}.ipynb":
                    upload.files += exports[0][0].files
                    return [each for each in uploads if each is not exports[0][0]]
        return uploads

    def in_zip_of_a_class(self, path: Path) -> list[Upload]:
        """A zip is a class's if a platform named what is in it, or if it holds several students' answers."""
        if self.platform_upload(readable_name(path.name)) or not zipfile.is_zipfile(path):
            return []
        before = len(self.left_out)
        try:
            files = members(opened(path, os.getpid()), "", partial(open_in_zip, path))
        except DAMAGE:
            return []
        uploads = self.split(files, path)
        if any(upload.students or platform_upload(upload.files[0].name) for upload in uploads):
            return uploads
        # In a student's own zip, gdkit lies beside the notebooks or above them.
        kits = {file.name.partition("gdkit/")[0] for file in files if "gdkit" in file.name.split("/")[:2]}
        homes = {readable_name(str(path.resolve() / folder)) for folder in kits}
        is_a_students_folder = uploads and any(map(Path(uploads[0].home).is_relative_to, homes))
        if not is_a_students_folder and self.are_several_filled([upload.files for upload in uploads]):
            return uploads
        del self.left_out[before:]
        return []

    def require_one_students(self, upload: Upload) -> None:
        """Stop at a folder or a zip that may be a class's, because it has filled notebooks in many sibling folders."""
        if upload.students:
            return
        with files_within(upload) as files:
            for parent, folders in sibling_folders(files).items():
                if self.are_several_filled(folders):
                    place = Path(upload.home, upload.name, parent)
                    raise Problem(
                        f"{place} has filled notebooks in many folders, so it cannot be one submission. If they are "
                        f"different students', pass that folder, unzipped, in place of what holds {upload.name}. If "
                        "they are one student's, keep only the notebook that counts."
                    )

    def are_several_filled(self, groups: list[list[File]]) -> bool:
        filled = filter(self.has_answers, groups)
        return len(groups) >= PLAIN_ZIP_OF_A_CLASS and all(next(filled, None) for _ in range(PLAIN_ZIP_OF_A_CLASS))

    def has_answers(self, files: list[File]) -> bool:
        try:
            [notebook, *_], _ = read_upload(files, self.questions, self.file_mb)
        except Refusal:
            return False
        return notebook.count_answers(self.questions) > 0

    def split(self, files: list[File], home: Path) -> list[Upload]:
        """Each file at the top is an upload, and so is each folder there, unless a platform's names say otherwise."""
        files, clutter = without_clutter(files)
        self.left_out += [(name, "a system's, a library's or the handout's own") for name in sorted(clutter)]
        home = home.resolve()
        while folder := folder_that_holds_everything(files):
            self.left_out += [(file.name, "not a submission") for file in files if "/" not in file.name]
            home /= folder
            files = [replace(file, name=file.name.partition("/")[2]) for file in files if "/" in file.name]
        uploads: dict[tuple[str, int], Upload] = {}
        names = {file.name for file in files}
        for position, file in enumerate(files):
            upload = self.platform_upload(file.name, names) or Upload(file.name.partition("/")[0])
            if reason := self.reason_to_leave_out(file, upload):
                self.left_out.append((file.name, reason))
                continue
            upload.home = readable_name(str(home))
            is_one_file = upload.name == file.name  # a zip can hold two of the same name
            uploads.setdefault((upload.name, position if is_one_file else -1), upload).files.append(file)
        self.left_out += [(name, "a receipt from Blackboard") for name in add_names(list(uploads.values()), files)]
        return list(uploads.values())

    def reason_to_leave_out(self, file: File, upload: Upload) -> str:
        if file.is_link:
            self.missed_work.append(file.name)
            return "a link, which is not followed; name it on the command line to grade it"
        if upload.students:
            return ""
        if file.name in PLATFORMS_OWN_FILES or NOT_WORK.fullmatch(file.name):
            return "not a submission"
        if upload.name.lower().endswith(".md") and not self.has_answers([file]):
            return "text that holds no answers"
        return ""


def folder_that_holds_everything(files: Sequence[File]) -> str:
    """Return the one folder among these files, if it is no student's and only such things as sheets lie beside it."""
    inside = [file.name for file in files if "/" in file.name]
    beside = [file.name for file in files if "/" not in file.name]
    folders = {name.partition("/")[0] for name in inside}
    if len(folders) != 1 or platform_upload(inside[0]) or not all(map(NOT_WORK.fullmatch, beside)):
        return ""
    return folders.pop()


@contextlib.contextmanager
def files_within(upload: Upload) -> Iterator[list[File]]:
    """Give the files in a folder or a zip, by their names there."""
    if upload.is_a_folder:
        yield [replace(file, name=file.name.partition("/")[2]) for file in upload.files]
        return
    with contextlib.ExitStack() as stack:
        files = []
        with contextlib.suppress(*DAMAGE, ValueError):
            if upload.name.lower().endswith(".zip"):
                files = members(zipfile.ZipFile(stack.enter_context(upload.files[0].open())), "")
        yield files


def holds_a_download(upload: Upload) -> bool:
    with files_within(upload) as files:
        return is_a_download([file.name for file in files])


def sibling_folders(files: Sequence[File]) -> dict[PurePosixPath, list[list[File]]]:
    """Return the files of each folder, by its parent. Folders below a handout's gdkit are one student's drafts."""
    handouts = {PurePosixPath(file.name.partition("gdkit/")[0]) for file in files if "gdkit" in file.name.split("/")}
    by_folder, by_parent = defaultdict(list), defaultdict(list)
    for file in without_clutter(files)[0]:
        for folder in PurePosixPath(file.name).parents[:-1]:
            by_folder[folder].append(file)
    for folder, theirs in by_folder.items():
        if handouts.isdisjoint(folder.parents) and not folder.name.startswith("."):
            by_parent[folder.parent].append(theirs)
    return by_parent


@cache
def opened(path: Path, process: int) -> zipfile.ZipFile:
    """Once for each process: forked ones would share a position in the file."""
    return zipfile.ZipFile(path)


def open_in_zip(path: Path, position: int) -> IO[bytes]:
    return open_member(opened(path, os.getpid()), position)


def by_student(uploads: Sequence[Upload], roster: Roster) -> list[Submission]:
    submissions, named = [], defaultdict(list)
    seen: dict[tuple[str, str], Upload] = {}
    for upload in uploads:
        first = seen.setdefault((upload.home, upload.name), upload)
        if first is not upload and Path(upload.home).is_dir():
            continue  # named twice, as by a folder and a file in it
        if upload.students:
            named[upload.students].append(upload)
        else:
            submissions.append(Submission([upload]))
    everyone = {students[0] for students in named}
    enrolled = {(each.platform, each.id) for each in everyone} & roster.people.keys()
    for students, theirs in named.items():
        if len(theirs) > 1:  # two downloads may hold the same upload, which arrived with the first
            theirs.sort(key=lambda upload: -upload.arrived)
            theirs = list({(each.name, contents(each)): each for each in theirs}.values())
        is_a_group = len(enrolled) > 1 and (students[0].platform, students[0].id) in enrolled
        if len(theirs) == 1 or belong_together(theirs, roster.has_own_name(students[0]) or is_a_group):
            theirs.sort(key=lambda upload: (upload.is_text_or_link, -upload.order, -upload.arrived, len(upload.name)))
            submissions.append(Submission(theirs))
            continue
        doubt = f"{len(theirs)} uploads are named as if all were {students[0].name}'s. Each was graded on its own."
        if students[0].platform == "Canvas" and not roster.people:
            doubt += " With --canvas, only the latest counts."
        looks_like_canvas_by_chance = (
            len(everyone) == 1 and students[0].platform == "Canvas" and not roster.has_own_name(students[0])
        )
        for upload in theirs:
            if looks_like_canvas_by_chance:
                upload.students = ()
            submissions.append(Submission([upload], doubt))
    return submissions


def give_names(submissions: Sequence[Submission]) -> None:
    names = Counter(submission.uploads[0].name for submission in submissions)
    for submission in submissions:
        upload = submission.uploads[0]
        submission.name = upload.name
        if names[upload.name] > 1:
            home = Path(upload.home)
            shown = home.relative_to(Path.cwd()) if home.is_relative_to(Path.cwd()) else home
            submission.name = (shown / upload.name).as_posix()
        stem = upload.name if upload.is_a_folder else PurePosixPath(upload.name).stem
        submission.stem = (
            re.sub(r'[\x00-\x1f\x7f/\\:*?"<>|]|^\.', "_", stem).encode()[:180].decode(errors="ignore") or "_"
        )
