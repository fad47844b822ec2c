"""A course: its settings, its questions and their graded inputs. Every other part is handed one."""

import contextlib
import sys
import tempfile
import zipfile
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath

from autograder.course.drawing import Drawn, draw
from autograder.course.libraries import required
from autograder.course.markdown import code_blocks, for_students
from autograder.course.outline import LESSON, LESSON_DETAILS, OUR_NAMES, our_file, outline_for
from autograder.course.points import points_of
from autograder.course.questions import CodeQuestion, WrittenQuestion, load_question
from autograder.course.settings import read_settings
from autograder.course.sources import Modules, SourceFile, Sources
from autograder.course.storing import COURSE_FILE, GRADER_FOLDER, CourseData, digest_of, from_any_version
from autograder.output import write_whole
from autograder.problems import Problem
from gdkit.running.cells import names_set_by
from gdkit.running.environment import Environment, file_digest
from gdkit.running.libraries import COMPUTING, OTHERS, installed

MAX_DATA_MB = 100


class Course:
    def __init__(self, data: CourseData, folder: Path | None = None) -> None:
        """Files that `data` does not hold yet are read from the folder."""
        self.data, self.settings, self.limits = data, data.settings, data.settings.limits
        self.sources = Sources(folder, data.sources)
        entries = self.settings.questions or LESSON_DETAILS["questions"]
        self.has_our_questions = any(entry in OUR_NAMES for entry in entries)
        self.outline = outline_for(self.settings, self.sources, self.has_our_questions)
        self.title = self.outline.title
        self.preamble = self.sources.file(self.settings.preamble) if self.settings.preamble else None
        self.libraries = list(map(required, data.versions or self.settings.libraries))
        data.versions = [library.pin for library in self.libraries]
        self.files = self.unpack_files()
        self.is_generated = False
        computing = list(dict.fromkeys([*map(installed, COMPUTING), *self.libraries]))
        modules = [module for library in [*computing, *map(installed, OTHERS)] for module in library.modules]
        self.importable = {*sys.stdlib_module_names, "gdkit", *modules}
        versions = tuple((library.name, library.version) for library in computing)
        digests = tuple((name, file_digest(data)) for name, data in self.files.items())
        self.environment = Environment(self.outline.given, versions, digests, self.limits.for_a_run)
        with self.in_its_folder():
            self.outline.try_given(self.importable)
            self.all_questions = self.load_questions(entries)
            self.questions = {name: q for name, q in self.all_questions.items() if isinstance(q, CodeQuestion)}
            self.written = {name: q for name, q in self.all_questions.items() if isinstance(q, WrittenQuestion)}
            if not self.questions:
                raise Problem("`questions` should hold at least one that is answered in code.")
            self.points = points_of(self.all_questions, self.settings)
            given, self.drawn = names_set_by([self.outline.given, *self.outline.code]), {}
            for name, question in self.questions.items():
                given |= names_set_by(code_blocks(for_students(question.text, question.file)))
                self.drawn[name] = self.drawn_for(question, given - self.questions.keys())
        self.possible = round(sum(map(self.worth, self.all_questions)), 5)
        self.fingerprint = digest_of(
            self.settings, sorted(data.made), self.environment, list(self.written), self.points
        )

    def worth(self, name: str) -> float:
        return sum(self.points[name].values())

    def number_of(self, name: str) -> int:
        return list(self.all_questions).index(name) + 1

    @property
    def mark(self) -> str:
        """What a notebook records. Points and wording may change after it was handed out."""
        return self.mark_for(self.title)

    def mark_for(self, title: str) -> str:
        return digest_of(title, sorted(self.all_questions), self.settings.edition if self.is_generated else None)[:8]

    def handed_out(self, mark: str) -> bool:
        """Before 0.4.0, every course that set no title had the lesson's."""
        return mark in ("", self.mark, self.mark_for(self.settings.title or LESSON_DETAILS["title"]))

    def unpack_files(self) -> dict[str, bytes]:
        """Into a folder that holds the data alone, as a student's does."""
        self.folder, files = tempfile.TemporaryDirectory(prefix="gdlab-data-"), {}
        for entry in self.settings.files:
            path = PurePosixPath(entry)
            if path.is_absolute() or {"..", "gdkit", "tests"}.intersection(path.parts) or path.suffix == ".py":
                raise Problem(f"`files` takes data at or below the settings' folder, outside gdkit and tests: {entry}")
            files[str(path)] = self.sources.bytes_of(entry)
            write_whole(Path(self.folder.name, path), files[str(path)])
        if sum(map(len, files.values())) > MAX_DATA_MB * 2**20:
            raise Problem(f"`files` come to over {MAX_DATA_MB} MB.")
        return files

    def in_its_folder(self) -> contextlib.AbstractContextManager[object]:
        """For running the instructor's code."""
        return contextlib.chdir(self.folder.name)

    def load_questions(self, entries: list[str]) -> dict[str, CodeQuestion | WrittenQuestion]:
        found = {}
        for entry in entries:
            name, is_path = Path(entry).stem, entry.endswith((".py", ".md"))
            if name in found or is_path and name in OUR_NAMES and self.outline.file is LESSON:
                raise Problem(f"`questions` has two named `{name}`, or yours has the name of one in gdlab's lesson.")
            if not is_path and entry not in OUR_NAMES:
                raise Problem(f"In `questions`, `{entry}` is no .py or .md file, nor one of {', '.join(OUR_NAMES)}.")
            file = self.sources.file(entry) if is_path else our_file(name)
            modules = Modules(self.importable)  # so that no two share a helper's state
            found[name] = load_question(self.for_this_edition(file, modules), modules)
        return {name: found[name] for name in self.outline.in_order(list(found))}

    def for_this_edition(self, file: SourceFile, modules: Modules) -> SourceFile:
        """A file that defines `for_edition` writes the question's file."""
        if not file.path.endswith(".py") or "\ndef for_edition(" not in f"\n{file.text}":
            return file
        if self.settings.edition is None:
            raise Problem(f'`{Path(file.path).stem}` is made anew for each `edition`. Set one, such as "Spring 2027".')
        edition, self.is_generated = str(self.settings.edition), True
        inputs = [each.text for each in modules.with_helpers(file)], self.files, edition
        with file.blaming("for_edition"):
            text = self.data.remembered(lambda: modules.run(file)["for_edition"](edition), inputs)
        return replace(file, text=text)

    def drawn_for(self, question: CodeQuestion, given: set[str]) -> Drawn:
        points = self.points[question.name]
        may_change = points.get("arguments") == 0 and any(points.values())
        number, names = self.number_of(question.name), tuple(sorted(given))
        question.facts = replace(
            question.facts, number=number, environment=self.environment, given=names, may_change_arguments=may_change
        )
        inputs = [file.text for file in question.files], self.files, self.data.versions, self.settings.seed, may_change
        drawn = self.data.remembered(partial(draw, question, self.settings.seed), question.name, inputs)
        drawn.give_to(question)
        return drawn


def load_course(path: Path | None = None) -> Course:
    """From `path`, else the working folder's otter_config.json, else the defaults."""
    local = Path("otter_config.json")
    path = path or (local if local.exists() else None)
    return Course(CourseData(read_settings(path)), path.parent if path else Path())


def read_course(autograder_zip: Path) -> Course:
    try:
        with zipfile.ZipFile(autograder_zip) as archive:
            settings = partial(read_settings, zipfile.Path(archive, "otter_config.json"))
            data = from_any_version(archive.read(f"{GRADER_FOLDER}/{COURSE_FILE}"), settings)
    except (zipfile.BadZipFile, KeyError, AttributeError):
        message = f"{autograder_zip} is not an autograder.zip of gdlab 0.3.0 or later. Run `gdlab build`."
        raise Problem(message) from None
    return Course(data)


def course_in(path: Path | None) -> Course:
    """Load the course in an autograder.zip or in a settings file. With neither, it is gdlab's own lesson."""
    if not path:
        return Course(CourseData(read_settings(None)), Path())
    return read_course(path) if path.suffix.lower() == ".zip" or zipfile.is_zipfile(path) else load_course(path)
