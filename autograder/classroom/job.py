"""Grades one entry and stores its result, unless that was done already."""

import contextlib
import hashlib
import os
import traceback
from dataclasses import dataclass
from pathlib import Path

import msgspec

from autograder.classroom.downloads import Entry, Upload
from autograder.exam import Exam
from autograder.grading.report import Report, decode_results, encode_results, fault
from autograder.grading.sandbox.client import Sandbox
from autograder.grading.scoring import grade
from autograder.grading.upload.files import DAMAGE, MEGABYTE, File
from autograder.output import write_whole
from autograder.problems import Problem
from autograder.templating import render


@dataclass
class Job:
    exam: Exam
    out: Path
    allow_unconfined: bool
    sandbox: Sandbox | None = None

    def run(self, entry: Entry) -> tuple[Report, bool]:
        """The report, and whether it was kept from an earlier run."""
        key = ""
        try:
            key = self.key(entry)
            if report := self.stored(entry, key):
                return report, True
            report = self.grade_uploads(entry)
        except Problem:
            raise
        except Exception as error:
            traceback.print_exc()
            self.close()
            report = fault(f"({type(error).__name__})")
        self.store(entry, report, key)
        return report, False

    def close(self) -> None:
        if self.sandbox:
            self.sandbox.close()
        self.sandbox = None

    def grade_uploads(self, entry: Entry) -> Report:
        """The latest upload that holds answers counts."""
        self.sandbox = self.sandbox or Sandbox(self.exam.settings.limits, self.allow_unconfined)
        counted, report = self.first_with_answers(entry.uploads, self.sandbox)
        report.upload = counted.name
        if others := [upload.name for upload in entry.uploads if upload is not counted]:
            report.notes.insert(
                0,
                f"Of {len(entry.uploads)} uploads, {counted.name} counted. Not counted: {', '.join(others)}.",
            )
        return report

    def first_with_answers(self, uploads: list[Upload], sandbox: Sandbox) -> tuple[Upload, Report]:
        """Or simply the first, if none has any."""
        unanswered = []
        for upload in uploads:
            report = grade(files_of(upload), self.exam, sandbox)
            if report.has_answers:
                return upload, report
            unanswered.append((upload, report))
        return unanswered[0]

    def key(self, entry: Entry) -> str:
        digest = hashlib.sha256(f"{self.exam.fingerprint} {entry.students!a}".encode())
        for file in (file for upload in entry.uploads for file in files_of(upload)):
            digest.update(f"{file.name!a} {file.size}".encode())
            if file.size <= self.exam.settings.limits.file_mb * MEGABYTE:
                with contextlib.suppress(*DAMAGE), file.open() as stream:  # grading reports the damage
                    while piece := stream.read(MEGABYTE):
                        digest.update(piece)
        return digest.hexdigest()

    def paths(self, entry: Entry) -> tuple[Path, Path]:
        stem = os.fsdecode(entry.stem.encode())  # the same name on disk in every locale
        return self.out / "results" / f"{stem}.json", self.out / "feedback" / f"{stem}.html"

    def stored(self, entry: Entry, key: str) -> Report | None:
        result, page = self.paths(entry)
        try:
            stored = decode_results(result.read_bytes())
        except (FileNotFoundError, msgspec.MsgspecError):
            return None
        return stored.report if stored.key == key and stored.report.has_score and page.exists() else None

    def store(self, entry: Entry, report: Report, key: str) -> None:
        result, page = self.paths(entry)
        show_hidden = self.exam.settings.show_hidden
        write_whole(page, render("feedback.html", entry=entry, report=report, show_hidden=show_hidden).encode())
        write_whole(result, encode_results(report, show_hidden, key))


def files_of(upload: Upload) -> list[File]:
    return [source.file() for source in upload.sources]
