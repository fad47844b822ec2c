"""Works out whose files are whose, in a folder or in a download from a learning platform."""

import zipfile
from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import replace
from pathlib import Path

from autograder.classroom.handed_in import layouts
from autograder.classroom.handed_in.grouping import by_student, give_names
from autograder.classroom.handed_in.keeping import KeptUploads
from autograder.classroom.handed_in.platforms import PLATFORMS_OWN_FILES, platform_upload
from autograder.classroom.handed_in.receipts import name_gradescope_students, take_blackboard_receipts
from autograder.classroom.handed_in.roster import Roster
from autograder.classroom.handed_in.submissions import Upload
from autograder.classroom.paths import distinct_paths, resolved_but_for_a_link
from autograder.grading.upload import read_upload
from autograder.grading.upload.files import DAMAGE, MEGABYTE, File, file_at, files_in, readable_name, without_clutter
from autograder.grading.upload.finding import TIMES_FOR_ZIPS
from autograder.problems import Problem, Refusal

FEWEST_IN_A_CLASS = 3  # filled notebooks, side by side, where no platform has named them


class Downloads:
    """This holds all that was handed in.

    Each file under the paths ends up in `submissions`, or in `left_out` with the reason.
    """

    def __init__(
        self,
        paths: Sequence[Path],
        out: Path,
        questions: Sequence[str],
        file_mb: int,
        roster: Roster,
        kept: KeptUploads,
    ) -> None:
        self.out = out.resolve()
        self.questions = questions
        self.file_mb = file_mb
        self.roster = roster
        self.left_out: list[tuple[str, str]] = []
        self.missed_work: list[str] = []  # the names in `left_out` that may be someone's answers

        layouts.opened_zip.cache_clear()  # another may have been saved over one since this process last read it
        counting = []
        for upload in kept.with_those_gone(self.uploads_at(paths), TIMES_FOR_ZIPS * file_mb * MEGABYTE):
            if upload.is_left_out:
                self.leave_out(upload.name, "left out by given.txt")
                continue
            upload.former_names += [student.name for student in upload.students]
            self.read_the_name_of(upload)
            roster.recognise(upload)
            self.require_not_a_class(upload)
            counting.append(upload)

        self.submissions = by_student(counting, roster)
        give_names(self.submissions)
        for submission in self.submissions:
            for student in submission.students:
                submission.people += roster.people_meant_by(student)
            for upload in submission.uploads:
                upload.former_names = sorted({*upload.former_names, *submission.names})

    def read_the_name_of(self, upload: Upload) -> None:
        """Split a name from Canvas as the gradebook does. That may have come after the upload was kept."""
        named = None if upload.is_a_folder else self.roster.canvas_upload(upload.name)
        if named and all(student.platform == "Canvas" for student in upload.students):
            upload.students = named.students
            upload.order = named.order
            upload.is_late = named.is_late
            upload.is_text_or_link = named.is_text_or_link

    def leave_out(self, name: str, reason: str) -> None:
        self.left_out.append((name, reason))

    def uploads_at(self, paths: Sequence[Path]) -> list[Upload]:
        """Return the uploads in the given files, folders and zips."""
        uploads = []
        loose: dict[Path, list[File]] = defaultdict(list)  # by folder, so that `download/*` reads as `download` does
        for path in distinct_paths(paths):
            whole = path.resolve()
            if whole == self.out:
                raise Problem("--out must not be the folder that holds the submissions.")
            if is_a_students_folder_from_a_platform(whole):
                folder = readable_name(whole.name)
                for file in files_in(whole, but_not=self.out):
                    loose[whole.parent].append(replace(file, name=f"{folder}/{file.name}"))
            elif path.is_dir():
                uploads += self.uploads_in_folder(path)
            elif whole_class := self.uploads_in_zip_of_a_class(path):
                uploads += whole_class
            else:
                loose[path.parent.resolve()].append(file_at(path, readable_name(path.name)))
        for home, files in loose.items():
            uploads += self.split_into_uploads(files, home)
        return uploads

    def uploads_in_folder(self, path: Path) -> list[Upload]:
        """Return the uploads in a folder, and in any download that it holds."""
        files = files_in(path.resolve(), but_not=self.out)
        uploads = []
        for upload in self.split_into_uploads(files, path):
            inner = Path(upload.home, upload.name)
            if upload.students or not layouts.holds_a_download(upload):
                uploads.append(upload)
            elif inner.is_dir():
                uploads += self.uploads_in_folder(inner)
            elif whole_class := self.uploads_in_zip_of_a_class(inner):
                uploads += whole_class
            else:
                uploads.append(upload)
        is_a_students_own_folder = any(layouts.is_in_gdkit(file) for file in files)
        if is_a_students_own_folder:
            return layouts.with_export_joined(uploads)
        return uploads

    def uploads_in_zip_of_a_class(self, path: Path) -> list[Upload]:
        """Return the uploads in a class's zip, and none for any other file.

        A zip is a class's if a platform named what is in it, or if it holds several students' answers.
        """
        if self.upload_named(readable_name(path.name)) or not zipfile.is_zipfile(path):
            return []
        try:
            files = layouts.files_in_zip(path)
        except DAMAGE:
            return []
        left_out_before = len(self.left_out)
        uploads = self.split_into_uploads(files, path)
        if any(is_named_by_a_platform(upload) for upload in uploads):
            return uploads

        is_a_students_own = layouts.lie_in_a_handout(uploads, files, path)
        groups = [upload.files for upload in uploads]
        if not is_a_students_own and self.are_several_filled(groups):
            return uploads
        del self.left_out[left_out_before:]  # the zip is one upload, so nothing in it is left out
        return []

    def split_into_uploads(self, files: list[File], home: Path) -> list[Upload]:
        """Make an upload of each file at the top and of each folder there, unless a platform's names say otherwise."""
        files, clutter = without_clutter(files)
        for name in sorted(clutter):
            self.leave_out(name, "a system's, a library's or the handout's own")
        files, home = self.unwrapped(files, resolved_but_for_a_link(home))

        by_name: dict[tuple[str, int | None], Upload] = {}
        names = {file.name for file in files}
        for position, file in enumerate(files):
            upload = self.upload_named(file.name, names)
            if not upload:
                upload = Upload(file.name.partition("/")[0])
            if reason := self.reason_to_leave_out(file, upload):
                self.leave_out(file.name, reason)
                continue
            upload.home = readable_name(str(home))
            is_one_file = upload.name == file.name
            key = upload.name, position if is_one_file else None  # a zip can hold two files of the same name
            by_name.setdefault(key, upload).files.append(file)

        uploads = list(by_name.values())
        name_gradescope_students(uploads, files)
        for name in take_blackboard_receipts(uploads):
            self.leave_out(name, "a receipt from Blackboard")
        return uploads

    def unwrapped(self, files: list[File], home: Path) -> tuple[list[File], Path]:
        """Go down through each folder that holds everything. Return the files by their names there, and its path."""
        while folder := layouts.folder_that_holds_everything(files):
            inside = []
            for file in files:
                if "/" in file.name:
                    inside.append(layouts.without_top_folder(file))
                else:
                    self.leave_out(file.name, "not a submission")
            files = inside
            home /= folder
        return files, home

    def upload_named(self, name: str, beside: Container[str] = ()) -> Upload | None:
        """Return the upload that a platform's name for a file stands for. For Canvas, the roster knows best."""
        by_pattern = platform_upload(name, beside)
        if by_pattern:
            is_from_canvas = any(student.platform == "Canvas" for student in by_pattern.students)
            if not is_from_canvas:
                return by_pattern
        return self.roster.canvas_upload(name) or by_pattern

    def reason_to_leave_out(self, file: File, upload: Upload) -> str:
        """Return why a file is no part of a submission, or nothing if it is one."""
        if file.is_link:
            self.missed_work.append(file.name)
            return "a link, which is not followed; name it on the command line to grade it"
        if upload.students:
            return ""
        if file.name in PLATFORMS_OWN_FILES or layouts.NOT_WORK.fullmatch(file.name):
            return "not a submission"
        if upload.name.lower().endswith(".md") and not self.has_answers([file]):
            return "text that holds no answers"
        return ""

    def require_not_a_class(self, upload: Upload) -> None:
        """Stop at a folder or a zip that may be a class's, because it has filled notebooks in many sibling folders."""
        if upload.students:
            return
        with layouts.files_within(upload) as files:
            for parent, folders in layouts.sibling_folders(files).items():
                if self.are_several_filled(folders):
                    place = Path(upload.home, upload.name, parent)
                    raise Problem(
                        f"{place} has filled notebooks in many folders, so it cannot be one submission. If they are "
                        f"different students', pass that folder, unzipped, in place of what holds {upload.name}. If "
                        "they are one student's, keep only the notebook that counts."
                    )

    def are_several_filled(self, groups: list[list[File]]) -> bool:
        """Say whether enough of these groups of files hold answers to be a class. No more are read than it takes."""
        if len(groups) < FEWEST_IN_A_CLASS:
            return False
        filled = 0
        for files in groups:
            if self.has_answers(files):
                filled += 1
            if filled == FEWEST_IN_A_CLASS:
                return True
        return False

    def has_answers(self, files: list[File]) -> bool:
        try:
            notebooks, _ = read_upload(files, self.questions, self.file_mb)
        except Refusal:
            return False
        return notebooks[0].count_answers(self.questions) > 0


def is_a_students_folder_from_a_platform(path: Path) -> bool:
    if not path.is_dir():
        return False
    any_file_in_it = f"{path.name}/x"
    return platform_upload(any_file_in_it) is not None


def is_named_by_a_platform(upload: Upload) -> bool:
    return bool(upload.students) or platform_upload(upload.files[0].name) is not None
