"""A course holds its settings, its questions and their graded inputs. Every other part is handed one."""

import contextlib
import tempfile
import zipfile
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from autograder.course.complaints import Complaints
from autograder.course.drawn import Drawn
from autograder.course.markdown import code_blocks, for_students
from autograder.course.masters import Master, described
from autograder.course.masters.finding import MASTERS_SUFFIXES, require_no_master_in
from autograder.course.masters.needs import imports_in
from autograder.course.masters.questions import MastersQuestion, code_in
from autograder.course.masters.solution_run import Solution
from autograder.course.masters.solving import Solved, solve
from autograder.course.modules import modules_imported_by
from autograder.course.outline import LESSON_DETAILS
from autograder.course.points import points_of
from autograder.course.question_files.drawing import draw
from autograder.course.question_files.questions import CodeQuestion
from autograder.course.questions import load_questions
from autograder.course.settings import read_settings
from autograder.course.sources import SourceFile, SourceFolder
from autograder.course.storing import COURSE_FILE, GRADER_FOLDER, CourseData, digest_of, from_any_version
from autograder.course.supplies import gather_supplies
from autograder.course.text import read_text
from autograder.course.written import WrittenQuestion
from autograder.output import write_whole
from autograder.problems import Problem
from gdkit.judging.questions import Question
from gdkit.running.cells import names_set_by
from gdkit.running.libraries import modules_in, with_their_needs
from gdkit.running.seeds import Seeding
from gdkit.running.statements import answered_in


class Course:
    """A course is made from its stored data, or from the instructor's folder. Making it draws the graded inputs."""

    def __init__(self, data: CourseData, folder: Path | None = None) -> None:
        """Make the course. Files that `data` does not hold yet are read from the folder."""
        self.data = data
        self.sources = SourceFolder(folder, data.sources)

        text, complaints = read_text(data, self.sources)
        self.settings, self.limits = text.settings, text.settings.limits
        self.master, self.outline, self.preamble = text.master, text.outline, text.preamble
        self.title, self.has_our_questions = text.outline.title, text.has_our_questions
        self.faults, self.notices = complaints.faults, complaints.notices

        supplies = gather_supplies(text, self.sources, data.versions, complaints)
        self.files, self.secret_files = supplies.files, supplies.secret_files
        self.libraries, self.environment = supplies.libraries, supplies.environment
        data.versions = [library.pin for library in supplies.libraries]
        self.folder = folder_holding(supplies.files | supplies.secret_files)

        with self.in_its_folder():
            text.outline.try_given(supplies.importable)
            self.all_questions, self.is_generated = load_questions(text, self.sources, supplies, data)
            self.points = self.settled_points(complaints)
            self.drawn, handout_names = self.cases_of_the_files()
        self.solved = self.solve(self.master, handout_names) if self.master else Solved()
        self.drawn |= self.solved.drawn
        self.faults += self.solved.faults
        self.notices += self.solved.notices

        self.possible = round(sum(map(self.worth, self.all_questions)), 5)
        self.fingerprint = digest_of(
            self.settings, sorted(data.made), self.environment, list(self.written), self.points
        )

    @cached_property
    def written(self) -> dict[str, WrittenQuestion]:
        return {name: each for name, each in self.all_questions.items() if isinstance(each, WrittenQuestion)}

    @cached_property
    def questions(self) -> dict[str, CodeQuestion | MastersQuestion]:
        """Those that are answered in code."""
        return {name: each for name, each in self.all_questions.items() if not isinstance(each, WrittenQuestion)}

    @cached_property
    def from_files(self) -> dict[str, CodeQuestion]:
        return {name: each for name, each in self.all_questions.items() if isinstance(each, CodeQuestion)}

    @property
    def can_be_proved(self) -> bool:
        """It is a master, and its solution runs."""
        return bool(self.master) and not self.solved.is_broken

    def require_no_faults(self) -> "Course":
        if self.master and self.faults:
            raise Problem(described(self.faults, self.master.path))
        return self

    def settled_points(self, complaints: Complaints) -> dict[str, dict[str, float]]:
        masters_total = self.master.config.points_possible if self.master else None
        points = points_of(self.all_questions, self.settings, masters_total)
        if self.written and self.settings.otter.score_threshold is not None:
            message = "`score_threshold` cannot go with a written question, which has no mark when Otter applies it."
            complaints.refuse(message)
            self.settings.otter.score_threshold = None
        return points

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

    def cases_of_the_files(self) -> tuple[dict[str, Drawn], set[str]]:
        """Give each question file its cases. Return those, and the names that the handout defines."""
        drawn = {}
        names = names_set_by([self.outline.given, *self.outline.code])
        for name, question in self.from_files.items():
            names |= names_set_by(code_blocks(for_students(question.text, question.file)))
            self.place(question, names - self.questions.keys())
            drawn[name] = self.drawn_for(question)
            drawn[name].give_to(question)
        return drawn, names

    def place(self, question: Question, handout_names: set[str]) -> None:
        """Tell a question where it stands in this course."""
        position, number = self.number_of(question.name), self.label_of(question.name)
        question.facts = replace(
            question.facts,
            environment=self.environment,
            handout_names=tuple(sorted(handout_names)),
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

    def solve(self, master: Master, handout_names: set[str]) -> Solved:
        """Give the master's own questions their cases."""
        own = [question for question in self.questions.values() if isinstance(question, MastersQuestion)]
        for question in own:
            self.place(question, handout_names - self.names_in_answers)
        texts = [file.text for file in self.question_files]
        inputs = self.sources.bytes_of(master.path), master.config, self.data.has_an_old_handout, texts
        environment = self.files, self.secret_files, self.data.versions, self.limits, self.settings.follow_through
        solved = self.data.remembered(lambda: solve(self.solution(master)), inputs, environment)
        for question in own:
            solved.drawn[question.name].give_to(question)
            question.solutions = {glance.of: glance for glance in solved.glances[question.name]}
        for name in solved.drawing.intersection(self.written):
            self.written[name].wants_a_figure = True
        return solved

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


def folder_holding(files: dict[str, bytes]) -> tempfile.TemporaryDirectory[str]:
    folder = tempfile.TemporaryDirectory(prefix="gdlab-data-")
    for name, contents in files.items():
        write_whole(Path(folder.name, name), contents)
    return folder


def course_to_build(master: Path | None, settings: Path | None) -> Course:
    """Load a master or some settings, whatever faults it has. Without settings, any otter_config.json there counts."""
    folder = (master or settings or Path("otter_config.json")).parent
    if settings and master and settings.resolve().parent != master.resolve().parent:
        raise Problem(f"{settings} should lie beside {master}, since the paths in both start from their folder.")
    is_unnamed = not settings and not master
    if not settings and (folder / "otter_config.json").exists():
        settings = folder / "otter_config.json"
    more = dict(lesson=master.name) if master else {}
    chosen = read_settings(settings, **more)
    if is_unnamed and not chosen.lesson and not chosen.questions:
        require_no_master_in(folder)
    return Course(CourseData(chosen), folder)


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
