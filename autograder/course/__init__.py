"""A course: its settings, its questions and their graded inputs. Every other part is handed one."""

import contextlib
import posixpath
import re
import sys
import tempfile
import zipfile
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path, PurePosixPath

from autograder.course.drawing import Drawn, draw
from autograder.course.libraries import required
from autograder.course.markdown import code_blocks, for_students
from autograder.course.masters import Master
from autograder.course.masters.needs import files_of, libraries_of
from autograder.course.masters.questions import MastersQuestion, code_in, question_of
from autograder.course.masters.solving import Solver
from autograder.course.outline import LESSON, LESSON_DETAILS, OUR_NAMES, our_file, outline_for
from autograder.course.points import points_of
from autograder.course.questions import CodeQuestion, ValueQuestion, WrittenQuestion, load_question
from autograder.course.settings import read_settings
from autograder.course.sources import Modules, SourceFile, Sources, modules_imported_by
from autograder.course.storing import COURSE_FILE, GRADER_FOLDER, CourseData, digest_of, from_any_version
from autograder.course.values import tests_of
from autograder.output import write_whole
from autograder.problems import Problem
from gdkit.running.cells import names_set_by
from gdkit.running.environment import Environment, file_digest
from gdkit.running.libraries import COMPUTING, OTHERS, installed
from gdkit.running.statements import answered_in

MAX_DATA_MB = 100
MASTERS_SUFFIXES = (".ipynb", ".md")


class Course:
    def __init__(self, data: CourseData, folder: Path | None = None) -> None:
        """Files that `data` does not hold yet are read from the folder."""
        self.data, self.settings, self.limits = data, data.settings, data.settings.limits
        self.sources = Sources(folder, data.sources)
        self.master = self.read_master()
        entries = self.entries()
        self.has_our_questions = any(entry in OUR_NAMES for entry in entries)
        self.outline = outline_for(self.settings, self.sources, self.has_our_questions, self.master)
        self.title = self.outline.title
        self.preamble = self.sources.file(self.settings.preamble) if self.settings.preamble else None
        wanted = data.versions or self.settings.libraries or (self.master and libraries_of(self.master, self.sources))
        self.libraries = list(map(required, wanted or []))
        data.versions = [library.pin for library in self.libraries]
        self.files = self.unpack_files()
        self.is_generated = False
        computing = list(dict.fromkeys([*map(installed, COMPUTING), *self.libraries]))
        modules = [module for library in [*computing, *map(installed, OTHERS)] for module in library.modules]
        self.importable = {*sys.stdlib_module_names, "gdkit", *modules}
        versions = tuple((library.name, library.version) for library in computing)
        digests = tuple((name, file_digest(data)) for name, data in self.files.items())
        seeding = self.master.before_each_cell if self.master else ""
        self.environment = Environment(self.outline.given, versions, digests, self.limits.for_a_run, seeding)
        with self.in_its_folder():
            self.outline.try_given(self.importable)
            self.all_questions = self.load_questions(entries)
            self.questions = {name: q for name, q in self.all_questions.items() if not isinstance(q, WrittenQuestion)}
            self.from_files = {name: q for name, q in self.questions.items() if isinstance(q, CodeQuestion)}
            self.written = {name: q for name, q in self.all_questions.items() if isinstance(q, WrittenQuestion)}
            if not self.questions:
                raise Problem("`questions` should hold at least one that is answered in code.")
            self.points = points_of(self.all_questions, self.settings)
            given, self.drawn = names_set_by([self.outline.given, *self.outline.code]), {}
            for name, question in self.from_files.items():
                given |= names_set_by(code_blocks(for_students(question.text, question.file)))
                self.drawn[name] = self.drawn_for(question, given - self.questions.keys())
        self.notices = self.solve(self.master, given) if self.master else []
        self.possible = round(sum(map(self.worth, self.all_questions)), 5)
        self.fingerprint = digest_of(
            self.settings, sorted(data.made), self.environment, list(self.written), self.points
        )

    def read_master(self) -> Master | None:
        if not (path := self.settings.lesson):
            return None
        file = self.sources.file(path)
        if not path.lower().endswith(".ipynb") and not re.search(r"(?m)^# BEGIN QUESTION", file.text):
            return None
        if len(PurePosixPath(path).parts) > 1:
            raise Problem(f"{path} should lie in the settings' own folder, from which the paths of its files start.")

        def read() -> Master:
            from autograder.course.masters.reading import read_master  # Otter is slow to import

            return read_master(file)

        return self.data.remembered(read, path, file.text)

    def entries(self) -> list[str]:
        """Return the questions that are files, as the settings list them."""
        if not self.master:
            return self.settings.questions or LESSON_DETAILS["questions"]
        listed = self.settings.questions or []
        names = {Path(entry).stem for entry in listed}
        placed = [
            block.question_file for block in self.master.blocks if block.question_file and block.name not in names
        ]
        return listed + [entry if entry in OUR_NAMES or Path(entry).suffix else f"{entry}.py" for entry in placed]

    def solve(self, master: Master, given: set[str]) -> list[str]:
        """Give the master's questions their cases, and return what its author should know."""
        own = {name: each for name, each in self.questions.items() if isinstance(each, MastersQuestion)}
        not_answers = tuple(sorted(given.difference(*(each.answer_names for each in self.questions.values()))))
        for name, question in own.items():
            number = self.number_of(name)
            question.facts = replace(question.facts, number=number, environment=self.environment, given=not_answers)
        solver = Solver(master, self.questions, self.environment, Path(self.folder.name))
        texts = [file.text for question in self.from_files.values() for file in question.files]
        inputs = self.sources.bytes_of(master.path), texts, self.files, self.data.versions, self.limits
        solved = self.data.remembered(solver.solve, inputs)
        for name, question in own.items():
            self.drawn[name] = solved.drawn[name]
            self.drawn[name].give_to(question)
        return master.notices + solved.notices

    @cached_property
    def answer_names(self) -> list[str]:
        """A notebook that sets these holds answers, as far as its text can tell."""
        names = sorted({name for question in self.questions.values() for name in question.answer_names})
        started = answered_in(code_in(self.master.cells, is_worked=False), names) if self.master else set()
        return [name for name in names if name not in started] or names or ["grader"]

    def imported_modules(self) -> list[str]:
        """Return what the solution imports, which students are likely to import too."""
        files = [file for question in self.from_files.values() for file in question.files]
        nodes = [node for file in files for node in file.tree.body]
        statements = code_in(self.master.cells, is_worked=True) if self.master else []
        return modules_imported_by([*nodes, *(each.node for each in statements)])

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

    def recognises_mark(self, mark: str) -> bool:
        """Before 0.4.0, every course that set no title had the lesson's."""
        return mark in ("", self.mark, self.mark_for(self.settings.title or LESSON_DETAILS["title"]))

    def unpack_files(self) -> dict[str, bytes]:
        """Into a folder that holds the data alone, as a student's does."""
        self.folder, files = tempfile.TemporaryDirectory(prefix="gdlab-data-"), {}
        for entry in [*self.settings.files, *(files_of(self.master, self.sources) if self.master else [])]:
            path = PurePosixPath(entry)
            if path.is_absolute() or not path.parts or {"..", "gdkit", "tests"}.intersection(path.parts):
                raise Problem(f"`files` takes data below the settings' folder, outside gdkit and tests: {entry}")
            for name in self.sources.files_at(str(path)):
                self.require_no_answers_in(name)
                files[name] = self.sources.bytes_of(entry if name == str(path) else name)
                write_whole(Path(self.folder.name, name), files[name])
        if sum(map(len, files.values())) > MAX_DATA_MB * 2**20:
            raise Problem(f"`files` come to over {MAX_DATA_MB} MB.")
        return files

    def require_no_answers_in(self, name: str) -> None:
        """A master may give students a module. Elsewhere, Python beside the settings is the questions' own."""
        holds_answers = name in [self.settings.lesson, *map(posixpath.normpath, self.entries())]
        if holds_answers or name.endswith(".py") and not self.master:
            raise Problem(f"`files` takes data, which students receive, and not {name}.")

    def in_its_folder(self) -> contextlib.AbstractContextManager[object]:
        """For running the instructor's code."""
        return contextlib.chdir(self.folder.name)

    def load_questions(self, entries: list[str]) -> dict[str, CodeQuestion | MastersQuestion | WrittenQuestion]:
        found: dict[str, CodeQuestion | MastersQuestion | WrittenQuestion] = {}
        if self.master:
            own = [block for block in self.master.blocks if block.name and not block.question_file]
            found = {block.name: question_of(block, self.master) for block in own}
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
        with file.naming_the_line("for_edition"):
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
        make = (
            partial(tests_of, question)
            if isinstance(question, ValueQuestion)
            else partial(draw, question, self.settings.seed)
        )
        drawn = self.data.remembered(make, question.name, inputs)
        drawn.give_to(question)
        return drawn


def load_course(path: Path | None = None) -> Course:
    """From `path`, else the working folder's otter_config.json, else the defaults."""
    local = Path("otter_config.json")
    path = path or (local if local.exists() else None)
    return Course(CourseData(read_settings(path)), path.parent if path else Path())


def load_master(master: Path, settings: Path | None = None) -> Course:
    """It takes these settings, or else any otter_config.json that lies beside it."""
    beside = master.with_name("otter_config.json")
    if settings and settings.resolve().parent != master.resolve().parent:
        raise Problem(f"{settings} should lie beside {master}, since the paths in both start from their folder.")
    settings = settings or (beside if beside.exists() else None)
    return Course(CourseData(read_settings(settings, lesson=master.name)), master.parent)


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
    """Load the course in an autograder.zip, a master or a settings file. With none, it is gdlab's own lesson."""
    if not path:
        return Course(CourseData(read_settings(None)), Path())
    if path.suffix.lower() in MASTERS_SUFFIXES:
        return load_master(path)
    return read_course(path) if path.suffix.lower() == ".zip" or zipfile.is_zipfile(path) else load_course(path)
