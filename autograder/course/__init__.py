"""A course holds its settings, its questions and their graded inputs. Every other part is handed one."""

import ast
import contextlib
import sys
import tempfile
import zipfile
from collections.abc import Container
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from autograder.course.data_files import data_files
from autograder.course.drawing import Drawn, draw
from autograder.course.libraries import required
from autograder.course.markdown import code_blocks, for_students
from autograder.course.masters import Master
from autograder.course.masters.finding import master_of, with_placed_questions
from autograder.course.masters.needs import files_of, libraries_of
from autograder.course.masters.questions import MastersQuestion, code_in, question_of
from autograder.course.masters.solving import Solver
from autograder.course.modules import Modules, modules_imported_by
from autograder.course.outline import LESSON, LESSON_DETAILS, OUR_NAMES, our_file, outline_for
from autograder.course.points import points_of
from autograder.course.question_files import load_question
from autograder.course.questions import CodeQuestion, WrittenQuestion
from autograder.course.settings import read_settings
from autograder.course.sources import SourceFile, Sources
from autograder.course.storing import COURSE_FILE, GRADER_FOLDER, CourseData, digest_of, from_any_version
from autograder.output import write_whole
from autograder.problems import Problem
from gdkit.judging.questions import Question
from gdkit.running.cells import names_set_by
from gdkit.running.environment import Environment, file_digest
from gdkit.running.libraries import COMPUTING, OTHERS, Library, installed, modules_in
from gdkit.running.statements import answered_in

MASTERS_SUFFIXES = (".ipynb", ".md")
AnyQuestion = CodeQuestion | MastersQuestion | WrittenQuestion


class Course:
    """A course is made from its stored data, or from the instructor's folder. Making it draws the graded inputs."""

    def __init__(self, data: CourseData, folder: Path | None = None) -> None:
        """Make the course. Files that `data` does not hold yet are read from the folder."""
        self.data = data
        self.settings = data.settings
        self.limits = data.settings.limits
        self.sources = Sources(folder, data.sources)
        self.read_the_text()
        self.gather_libraries_and_files()
        with self.in_its_folder():
            self.outline.try_given(self.importable)
            self.load_questions()
            self.points = points_of(self.all_questions, self.settings)
            given = self.draw_the_cases()
        self.notices = self.solve(self.master, given) if self.master else []
        self.possible = round(sum(map(self.worth, self.all_questions)), 5)
        made, written = sorted(data.made), list(self.written)
        self.fingerprint = digest_of(self.settings, made, self.environment, written, self.points)

    def read_the_text(self) -> None:
        """Read the master or the outline, and find which question files are asked."""
        self.master = master_of(self.data, self.sources)
        if self.master:
            self.entries = with_placed_questions(self.settings.questions or [], self.master)
        else:
            self.entries = self.settings.questions or LESSON_DETAILS["questions"]
        self.has_our_questions = any(entry in OUR_NAMES for entry in self.entries)
        self.outline = outline_for(self.settings, self.sources, self.has_our_questions, self.master)
        self.title = self.outline.title
        self.preamble = self.sources.file(self.settings.preamble) if self.settings.preamble else None

    def gather_libraries_and_files(self) -> None:
        """Work out the environment that a notebook runs in."""
        self.libraries = self.own_libraries()
        self.data.versions = [library.pin for library in self.libraries]
        computing = list(dict.fromkeys([*map(installed, COMPUTING), *self.libraries]))
        self.importable = {*sys.stdlib_module_names, "gdkit", *modules_in([*computing, *map(installed, OTHERS)])}
        self.files = self.own_files()
        self.folder = tempfile.TemporaryDirectory(prefix="gdlab-data-")  # holds the data alone, as a student's does
        for name, contents in self.files.items():
            write_whole(Path(self.folder.name, name), contents)
        seeding = self.master.before_each_cell if self.master else ""
        self.environment = Environment(
            given=self.outline.given,
            libraries=tuple((library.name, library.version) for library in computing),
            files=tuple((name, file_digest(contents)) for name, contents in self.files.items()),
            limits=self.limits.for_a_run,
            before_each_cell=seeding,
        )

    def own_libraries(self) -> list[Library]:
        """Return those that the zip pins, or else those that the settings list, or else the master's."""
        wanted = self.data.versions or self.settings.libraries
        if self.master and not wanted:
            wanted = libraries_of(self.master, self.sources)
        return [required(name) for name in wanted]

    def own_files(self) -> dict[str, bytes]:
        entries = list(self.settings.files)
        if self.master:
            entries += files_of(self.master, self.sources)
        secret = [self.settings.lesson or "", *self.entries]
        return data_files(entries, self.sources, secret, may_be_python=bool(self.master))

    @cached_property
    def answer_names(self) -> list[str]:
        """A notebook that sets these holds answers, as far as its text can tell."""
        names = self.names_in_answers
        in_starter_code = answered_in(code_in(self.master.cells, is_worked=False), names) if self.master else set()
        return sorted(names - in_starter_code or names) or ["grader"]

    def imported_modules(self) -> list[str]:
        """Return what the solution imports, which students are likely to import too."""
        nodes: list[ast.stmt | None] = [node for file in self.question_files for node in file.tree.body]
        if self.master:
            nodes += [statement.node for statement in code_in(self.master.cells, is_worked=True)]
        return modules_imported_by(nodes)

    def worth(self, name: str) -> float:
        return sum(self.points[name].values())

    def number_of(self, name: str) -> int:
        return list(self.all_questions).index(name) + 1

    @property
    def stamp(self) -> str:
        """A notebook records this, to say which course it is from. Points and wording may change without it."""
        return self.stamp_for(self.title)

    def stamp_for(self, title: str) -> str:
        edition = self.settings.edition if self.is_generated else None
        return digest_of(title, sorted(self.all_questions), edition)[:8]

    def recognises_stamp(self, stamp: str) -> bool:
        """Say whether a notebook with this stamp, or with none, may have been handed out for this course."""
        title_before_0_4 = self.settings.title or LESSON_DETAILS["title"]
        return stamp in ("", self.stamp, self.stamp_for(title_before_0_4))

    def in_its_folder(self) -> contextlib.AbstractContextManager[object]:
        """Change to the folder that holds the data, to run the instructor's code."""
        return contextlib.chdir(self.folder.name)

    def load_questions(self) -> None:
        """Load every question, and sort them into the notebook's order and by their kinds."""
        self.is_generated = False
        found: dict[str, AnyQuestion] = {}
        if self.master:
            found |= {block.name: question_of(block, self.master) for block in self.master.own_questions}
        for entry in self.entries:
            modules = Modules(self.importable)  # so that no two share a helper's state
            file = self.for_this_edition(self.file_for(entry, taken=found), modules)
            found[Path(entry).stem] = load_question(file, modules)
        self.all_questions = {name: found[name] for name in self.outline.in_order(list(found))}
        self.written = {name: q for name, q in self.all_questions.items() if isinstance(q, WrittenQuestion)}
        self.questions = {name: q for name, q in self.all_questions.items() if not isinstance(q, WrittenQuestion)}
        self.from_files = {name: q for name, q in self.questions.items() if isinstance(q, CodeQuestion)}
        if not self.questions:
            raise Problem("`questions` should hold at least one that is answered in code.")

    def file_for(self, entry: str, taken: Container[str]) -> SourceFile:
        """Return the file that an entry of `questions` means: the instructor's, or one of the lesson's."""
        name = Path(entry).stem
        is_a_path = entry.endswith((".py", ".md"))
        hides_one_of_ours = is_a_path and name in OUR_NAMES and self.outline.file is LESSON
        if name in taken or hides_one_of_ours:
            raise Problem(f"`questions` has two named `{name}`, or yours has the name of one in gdlab's lesson.")
        if is_a_path:
            return self.sources.file(entry)
        if entry not in OUR_NAMES:
            raise Problem(f"In `questions`, `{entry}` is no .py or .md file, nor one of {', '.join(OUR_NAMES)}.")
        return our_file(name)

    def for_this_edition(self, file: SourceFile, modules: Modules) -> SourceFile:
        """Return the file that its `for_edition` writes, if it defines one."""
        if not file.path.endswith(".py") or "\ndef for_edition(" not in f"\n{file.text}":
            return file
        if self.settings.edition is None:
            raise Problem(f'`{Path(file.path).stem}` is made anew for each `edition`. Set one, such as "Spring 2027".')
        self.is_generated = True
        edition = str(self.settings.edition)
        texts = [each.text for each in modules.with_helpers(file)]
        with file.naming_the_line("for_edition"):
            text = self.data.remembered(lambda: modules.run(file)["for_edition"](edition), (texts, self.files, edition))
        return replace(file, text=text)

    def draw_the_cases(self) -> set[str]:
        """Give each question file its cases, and return the names that the handout defines."""
        self.drawn: dict[str, Drawn] = {}
        given = names_set_by([self.outline.given, *self.outline.code])
        for name, question in self.from_files.items():
            given |= names_set_by(code_blocks(for_students(question.text, question.file)))
            self.place(question, given - self.questions.keys())
            self.drawn[name] = self.drawn_for(question)
            self.drawn[name].give_to(question)
        return given

    def place(self, question: Question, given: set[str]) -> None:
        """Tell a question where it stands in this course."""
        number, names = self.number_of(question.name), tuple(sorted(given))
        question.facts = replace(question.facts, number=number, environment=self.environment, given=names)

    def drawn_for(self, question: CodeQuestion) -> Drawn:
        points = self.points[question.name]
        may_change = points.get("arguments") == 0 and any(points.values())
        question.facts = replace(question.facts, may_change_arguments=may_change)
        make = partial(draw, question, self.settings.seed)
        texts = [file.text for file in question.files]
        inputs = texts, self.files, self.data.versions, self.settings.seed, may_change
        return self.data.remembered(make, question.name, inputs)

    def solve(self, master: Master, given: set[str]) -> list[str]:
        """Give the master's own questions their cases, and return what its author should know."""
        own = [question for question in self.questions.values() if isinstance(question, MastersQuestion)]
        for question in own:
            self.place(question, given - self.names_in_answers)
        solver = Solver(master, self.questions, self.environment, Path(self.folder.name))
        texts = [file.text for file in self.question_files]
        inputs = self.sources.bytes_of(master.path), texts, self.files, self.data.versions, self.limits
        solved = self.data.remembered(solver.solve, inputs)
        self.drawn |= solved.drawn
        for question in own:
            self.drawn[question.name].give_to(question)
        return master.notices + solved.notices

    @property
    def question_files(self) -> list[SourceFile]:
        """These are the files of the questions that are answered in code, with their helpers."""
        return [file for question in self.from_files.values() for file in question.files]

    @property
    def names_in_answers(self) -> set[str]:
        return {name for question in self.questions.values() for name in question.answer_names}


def load_course(path: Path | None = None) -> Course:
    """Load the course with these settings, or else the working folder's otter_config.json, or else the defaults."""
    local = Path("otter_config.json")
    if not path and local.exists():
        path = local
    return Course(CourseData(read_settings(path)), path.parent if path else Path())


def load_master(master: Path, settings: Path | None = None) -> Course:
    """Load a master notebook with these settings, or else with any otter_config.json that lies beside it."""
    if settings and settings.resolve().parent != master.resolve().parent:
        raise Problem(f"{settings} should lie beside {master}, since the paths in both start from their folder.")
    beside = master.with_name("otter_config.json")
    if not settings and beside.exists():
        settings = beside
    return Course(CourseData(read_settings(settings, lesson=master.name)), master.parent)


def read_course(autograder_zip: Path) -> Course:
    """Load the course that an autograder.zip holds."""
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
    if path.suffix.lower() == ".zip" or zipfile.is_zipfile(path):
        return read_course(path)
    return load_course(path)
