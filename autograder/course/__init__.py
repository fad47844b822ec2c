"""A course holds its settings, its questions and their graded inputs. Every other part is handed one."""

import contextlib
import sys
import tempfile
import zipfile
from collections.abc import Container
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from autograder.course.data_files import data_files, holding_answers
from autograder.course.drawing import Drawn, draw
from autograder.course.libraries import required
from autograder.course.markdown import code_blocks, for_students
from autograder.course.masters import Fault, Master, described
from autograder.course.masters.configuring import with_its_keys
from autograder.course.masters.finding import master_of, with_placed_questions
from autograder.course.masters.needs import files_of, imports_in, libraries_imported, libraries_listed
from autograder.course.masters.questions import MastersQuestion, code_in, questions_in
from autograder.course.masters.solution_run import Solution
from autograder.course.masters.solving import solve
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
from gdkit.running.libraries import COMPUTING, OTHERS, installed, modules_in, with_their_needs
from gdkit.running.seeds import Seeding
from gdkit.running.stand_ins import StandIn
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
        self.faults: list[Fault] = []  # of a master, which stop its build but not a zip that was built
        self.notices: list[str] = []
        self.stand_ins: dict[str, dict[str, StandIn]] = {}  # a master's answers, by question and name
        self.free_tests: dict[str, set[str]] = {}
        self.can_be_proved = False  # it is a master, and its solution runs
        self.read_the_text()
        self.gather_libraries_and_files()
        with self.in_its_folder():
            self.outline.try_given(self.importable)
            self.load_questions()
            self.settle_the_points()
            given = self.draw_the_cases()
        if self.master:
            self.solve(self.master, given)
        self.possible = round(sum(map(self.worth, self.all_questions)), 5)
        made, written = sorted(data.made), list(self.written)
        self.fingerprint = digest_of(self.settings, made, self.environment, written, self.points)

    def read_the_text(self) -> None:
        """Read the master or the outline, and find which question files are asked."""
        self.master = master_of(self.data, self.sources)
        if self.master:
            self.settings, conflicts = with_its_keys(self.settings, self.master.config)
            self.faults += self.master.faults + conflicts
            self.notices += self.master.notices
            self.entries = with_placed_questions(self.settings.questions or [], self.master)
        else:
            self.entries = self.settings.questions or LESSON_DETAILS["questions"]
        self.has_our_questions = any(entry in OUR_NAMES for entry in self.entries)
        self.outline = outline_for(self.settings, self.sources, self.has_our_questions, self.master)
        self.title = self.outline.title
        self.preamble = self.sources.file(self.settings.preamble) if self.settings.preamble else None

    def gather_libraries_and_files(self) -> None:
        """Work out the environment that a notebook runs in."""
        self.gather_files()
        self.libraries = [required(name) for name in self.own_libraries()]
        self.data.versions = [library.pin for library in self.libraries]
        computing = list(dict.fromkeys([*map(installed, COMPUTING), *self.libraries]))
        self.importable = {*sys.stdlib_module_names, "gdkit", *modules_in([*computing, *map(installed, OTHERS)])}
        self.folder = tempfile.TemporaryDirectory(prefix="gdlab-data-")  # holds the data alone
        for name, contents in (self.files | self.secret_files).items():
            write_whole(Path(self.folder.name, name), contents)
        self.environment = Environment(
            given=self.outline.given,
            libraries=tuple((library.name, library.version) for library in computing),
            files=tuple((name, file_digest(contents)) for name, contents in self.files.items()),
            limits=self.limits.for_a_run,
        )

    def own_libraries(self) -> list[str]:
        """Return those that the zip pins. Or else, those that are listed, and those that a master imports."""
        if not self.sources.folder:
            return self.data.versions or self.settings.libraries
        if not self.master:
            return self.settings.libraries
        listed, absent = libraries_listed(self.master, self.sources)
        if absent:
            self.notices.append(
                f"These requirements are not installed, so no answer can use them: {', '.join(absent)}."
            )
        files = self.files | self.secret_files
        imported = libraries_imported(imports_in(self.master, files), files)
        in_the_settings = [required(entry).name for entry in self.settings.libraries]
        return list(dict.fromkeys([*(in_the_settings or listed), *imported]))

    def gather_files(self) -> None:
        """Read the files that students receive, and those for the hidden tests alone."""
        self.files = self.files_at(self.settings.files + (files_of(self.master, self.sources) if self.master else []))
        self.secret_files = self.files_at(self.master.config.autograder_files if self.master else [])
        secret = [self.settings.lesson or "", *self.entries, *self.secret_files]
        if self.master:
            secret.append(self.master.config.config_file)
        for name in holding_answers(self.files, secret, may_be_python=bool(self.master)):
            self.refuse(f"`files` takes data, which students receive, and not {name}. Move it, or list less.")

    def files_at(self, entries: list[str]) -> dict[str, bytes]:
        missing = [entry for entry in entries if not all(map(self.sources.has, self.sources.files_at(entry)))]
        for entry in missing:
            self.refuse(f"There is no file {entry}. Paths in the settings start from the settings' own folder.")
        return data_files([entry for entry in entries if entry not in missing], self.sources)

    def refuse(self, message: str) -> None:
        """Raise Problem. A master's faults are listed together, once all are known."""
        if not self.master:
            raise Problem(message)
        self.faults.append(Fault(self.master.config.cell, message))

    def require_no_faults(self) -> "Course":
        if self.master and self.faults:
            raise Problem(described(self.faults, self.master.path))
        return self

    def settle_the_points(self) -> None:
        masters_total = self.master.config.points_possible if self.master else None
        self.points = points_of(self.all_questions, self.settings, masters_total)
        if self.written and self.settings.otter.score_threshold is not None:
            self.refuse("`score_threshold` cannot go with a written question, which has no mark when Otter applies it.")
            self.settings.otter.score_threshold = None

    def seeding(self, is_hidden: bool) -> Seeding:
        """Only the hidden pass has a master's seed, since what the public one shows could give it away."""
        if self.master and (is_hidden or self.data.has_an_old_handout):
            return self.master.config.seeding
        return Seeding()

    @cached_property
    def answer_names(self) -> list[str]:
        """A notebook that sets these holds answers, as far as its text can tell."""
        names = self.names_in_answers
        in_starter_code = answered_in(code_in(self.master.cells, is_worked=False), names) if self.master else set()
        return sorted(names - in_starter_code or names) or ["grader"]

    def modules_to_load(self) -> list[str]:
        """Return its own libraries, and the parts of them that its solution imports, for a worker to start with."""
        imported = modules_imported_by(node for file in self.question_files for node in file.tree.body)
        if self.master:
            imported += imports_in(self.master, self.files)
        modules = modules_in(with_their_needs(library.name for library in self.libraries))
        return modules + [name for name in imported if name.partition(".")[0] in modules]

    def worth(self, name: str) -> float:
        return sum(self.points[name].values())

    def number_of(self, name: str) -> int:
        return list(self.all_questions).index(name) + 1

    def label_of(self, name: str) -> int | str:
        """Return the question's number as the notebook shows it. A master's author writes those, or gives none."""
        for block in self.master.own_questions if self.master else []:
            if name in (block.name, block.name_of_check):
                return block.number_in_its_text
        return self.number_of(name)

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
            found |= questions_in(self.master)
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
        position, number = self.number_of(question.name), self.label_of(question.name)
        question.facts = replace(
            question.facts,
            environment=self.environment,
            given=tuple(sorted(given)),
            position=position,
            number=number,
            is_in_a_master=bool(self.master),
        )

    def drawn_for(self, question: CodeQuestion) -> Drawn:
        points = self.points[question.name]
        may_change = points.get("arguments") == 0 and any(points.values())
        question.facts = replace(question.facts, may_change_arguments=may_change)
        make = partial(draw, question, self.settings.seed)
        texts = [file.text for file in question.files]
        inputs = texts, self.files, self.data.versions, self.settings.seed, may_change
        return self.data.remembered(make, question.name, inputs)

    def solve(self, master: Master, given: set[str]) -> None:
        """Give the master's own questions their cases."""
        own = [question for question in self.questions.values() if isinstance(question, MastersQuestion)]
        for question in own:
            self.place(question, given - self.names_in_answers)
        texts = [file.text for file in self.question_files]
        inputs = self.sources.bytes_of(master.path), master.config, self.data.has_an_old_handout, texts
        environment = self.files, self.secret_files, self.data.versions, self.limits, self.settings.follow_through
        solved = self.data.remembered(lambda: solve(self.solution(master)), inputs, environment)
        self.drawn |= solved.drawn
        for question in own:
            self.drawn[question.name].give_to(question)
            question.solutions = {glance.of: glance for glance in solved.glances[question.name]}
        for name in solved.drawing.intersection(self.written):
            self.written[name].wants_a_figure = True
        self.stand_ins, self.free_tests = solved.stand_ins, solved.free_tests
        self.notices += solved.notices
        self.faults += solved.faults
        self.can_be_proved = not solved.is_broken

    def solution(self, master: Master) -> Solution:
        folder = Path(self.folder.name)
        return Solution(
            master,
            self.questions,
            self.environment,
            folder,
            self.secret_files,
            self.modules_to_load(),
            self.settings.follow_through,
        )

    @property
    def question_files(self) -> list[SourceFile]:
        """These are the files of the questions that are answered in code, with their helpers."""
        return [file for question in self.from_files.values() for file in question.files]

    @property
    def names_in_answers(self) -> set[str]:
        return {name for question in self.questions.values() for name in question.answer_names}


def course_to_build(master: Path | None, settings: Path | None) -> Course:
    """Load a master or some settings, whatever faults it has. Without settings, any otter_config.json there counts."""
    folder = (master or settings or Path("otter_config.json")).parent
    if settings and master and settings.resolve().parent != master.resolve().parent:
        raise Problem(f"{settings} should lie beside {master}, since the paths in both start from their folder.")
    if not settings and (folder / "otter_config.json").exists():
        settings = folder / "otter_config.json"
    more = dict(lesson=master.name) if master else {}
    return Course(CourseData(read_settings(settings, **more)), folder)


def load_course(path: Path | None = None) -> Course:
    """Load the course with these settings, or else the working folder's otter_config.json, or else the defaults."""
    return course_to_build(None, path).require_no_faults()


def load_master(master: Path, settings: Path | None = None) -> Course:
    return course_to_build(master, settings).require_no_faults()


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
