"""A course: its settings, its questions and their graded inputs. Every other part is handed one."""

import contextlib
import hashlib
import io
import pickle
import zipfile
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import msgspec
import platformdirs

import autograder
import gdkit
import solutions
from autograder.course.drawing import Drawn, draw
from autograder.course.points import points_of
from autograder.course.questions import (
    OURS,
    CodeQuestion,
    QuestionFile,
    WrittenQuestion,
    from_file,
    from_folder,
    front_matter,
    our_names,
)
from autograder.course.settings import Settings, read_settings
from autograder.output import write_whole
from autograder.problems import Problem

GRADER_FOLDER = "files/gdlab_grader"  # where autograder.zip keeps the code and the course
COURSE_FILE = "course.pickle"
LESSON_DETAILS, LESSON = front_matter(Path(solutions.__file__).with_name("lesson.md").read_text(encoding="utf-8"))
CACHED_COURSES = 20


@dataclass
class CourseData:
    """All that a course is made from, as autograder.zip carries it."""

    settings: Settings
    files: dict[str, QuestionFile | None]  # by question; ours have folders instead
    preamble: str
    drawn: dict[str, Drawn] = field(default_factory=dict)
    built_by: str = ""  # the digest of that gdlab's code


class Course:
    def __init__(self, data: CourseData) -> None:
        self.data, self.settings, self.limits = data, data.settings, data.settings.limits
        self.title: str = self.settings.title or LESSON_DETAILS["title"]
        self.all_questions = {name: from_file(file) if file else from_folder(name) for name, file in data.files.items()}
        self.questions = {name: each for name, each in self.all_questions.items() if isinstance(each, CodeQuestion)}
        self.written = {name: each for name, each in self.all_questions.items() if isinstance(each, WrittenQuestion)}
        if not self.questions:
            raise Problem("`questions` should hold at least one that is answered in code.")
        self.points = points_of(self.all_questions, self.settings)
        self.possible = round(sum(map(self.worth, self.all_questions)), 5)
        for name, question in self.questions.items():
            if name not in data.drawn:
                data.drawn[name] = draw(question, self.settings.seed)
            data.drawn[name].give_to(question)
        self.fingerprint = digest_of(data.built_by, self.settings, data.files)
        # What a notebook records. Points and wording may change after it was handed out.
        edition = self.settings.edition if any(map(is_generated, data.files)) else None
        self.mark = digest_of(self.title, sorted(self.all_questions), edition)[:8]

    def worth(self, name: str) -> float:
        return sum(self.points[name].values())


def digest_of(*parts: Any) -> str:
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()


def grader_files() -> dict[str, Path]:
    """The code and data that decide a grade, by their path within their package."""
    found = {}
    for package in (autograder, gdkit, solutions):
        root = Path(str(package.__file__)).parent
        for file in sorted(root.rglob("*")):
            is_junk = {"__pycache__", ".ipynb_checkpoints"}.intersection(file.parts) or file.name.startswith(".")
            if file.is_file() and not is_junk and file.name != "answers.txt":
                found[file.relative_to(root.parent).as_posix()] = file
    return found


@cache
def code_digest() -> str:
    return digest_of([file.read_bytes() for file in grader_files().values()])


def is_generated(name: str) -> bool:
    return (OURS / name / "generate.py").exists()


def load_course(path: Path | None = None) -> Course:
    """From `path`, else the working folder's otter_config.json, else the defaults."""
    local = Path("otter_config.json")
    path = path or (local if local.exists() else None)
    settings, folder = read_settings(path), path.parent if path else Path()
    files: dict[str, QuestionFile | None] = {}
    for entry in settings.questions or LESSON_DETAILS["questions"]:
        name, is_path = Path(entry).stem, entry.endswith((".py", ".md"))
        if is_path and name in our_names() or name in files:
            raise Problem(f"{path}: `questions` has two named `{name}`, or yours has the name of one of gdlab's.")
        if not is_path and entry not in our_names():
            raise Problem(f"{path}: `{entry}` is neither a .py or .md file, nor one of {', '.join(our_names())}.")
        files[name] = QuestionFile(entry, text_of(folder / entry)) if is_path else None
    for name in filter(is_generated, files):
        if settings.edition is None:
            raise Problem(f'{path}: `{name}` is made anew for each `edition`. Set one, such as "Spring 2027".')
    return course_from(settings, files, text_of(folder / settings.preamble) if settings.preamble else "")


def course_from(settings: Settings, files: dict[str, QuestionFile | None], preamble: str) -> Course:
    data = CourseData(settings, files, preamble, {}, code_digest())
    key = digest_of(data.built_by, settings.seed, settings.edition, files)
    saved = Path(platformdirs.user_cache_dir("gdlab"), f"{key}.pickle")  # drawing takes seconds
    with contextlib.suppress(OSError, pickle.UnpicklingError, EOFError):
        data.files, data.drawn = pickle.loads(saved.read_bytes())
        return Course(data)
    for name in filter(is_generated, files):
        if not files[name]:
            generator = import_module(f"solutions.questions.{name}.generate")
            files[name] = QuestionFile(f"{name}.py", generator.source(str(settings.edition)))
    course = Course(data)
    with contextlib.suppress(OSError):
        saved.parent.mkdir(0o700, parents=True, exist_ok=True)
        write_whole(saved, pickle.dumps((data.files, data.drawn)))
        for old in sorted(saved.parent.glob("*.pickle"), key=lambda each: each.stat().st_mtime)[:-CACHED_COURSES]:
            old.unlink()
    return course


def text_of(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise Problem(f"{path} is not UTF-8 ({error.reason}). Save it again as UTF-8.") from None


def read_course(autograder_zip: Path) -> Course:
    """A zip from another version gives its settings and sources, and the inputs are drawn again."""
    try:
        with zipfile.ZipFile(autograder_zip) as archive:
            pickled = archive.read(f"{GRADER_FOLDER}/{COURSE_FILE}")
            stored = FieldsOnly(io.BytesIO(pickled)).load()
            if stored.built_by == code_digest():
                return Course(pickle.loads(pickled))
            settings = read_settings(zipfile.Path(archive, "otter_config.json"))
    except (zipfile.BadZipFile, KeyError, AttributeError):
        raise Problem(
            f"{autograder_zip} is not an autograder.zip of gdlab 0.3.0 or later. Run `gdlab build`."
        ) from None
    files = {name: file and QuestionFile(file.path, file.text) for name, file in stored.files.items()}
    return course_from(settings, files, stored.preamble)


class FieldsOnly(pickle.Unpickler):
    """Gives each of our objects as its bare fields, because its class may since have moved or changed."""

    class Fields:
        def __init__(self, *values: object) -> None:
            pass

    def find_class(self, module: str, name: str) -> Any:
        is_ours = module.partition(".")[0] in ("autograder", "gdkit", "solutions")
        return self.Fields if is_ours else super().find_class(module, name)
