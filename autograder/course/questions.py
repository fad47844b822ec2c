"""Loads a question: one of ours from its folder, or an instructor's from its one file."""

import ast
import contextlib
import inspect
import keyword
import pickle
import re
import tempfile
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import yaml

import solutions
from autograder.problems import Problem
from gdkit.authoring import mistake
from gdkit.checks import Case, Check, Mistake, Question
from gdkit.formulas import built
from gdkit.running.calls import Convention, Observer
from gdkit.running.libraries import COMPUTING

OURS = Path(solutions.__file__).with_name("questions")
IMPORTABLE = {*COMPUTING, "hypothesis", "gdkit", "plotly"}
DEFAULT_POINTS, DEFAULT_WRITTEN_POINTS, DEFAULT_MINUTES = 10, 5, 15
REFERENCE = Check("reference", "Agrees with the reference on many more inputs", guards_arguments=True, hidden=True)


@dataclass(frozen=True)
class QuestionFile:
    path: str  # as the instructor wrote it
    text: str


@dataclass
class WrittenQuestion:
    name: str
    heading: str
    text: str
    default_points: Any
    minutes: int = 10


@dataclass(eq=False)
class CodeQuestion(Question):
    """With all that students must not see."""

    file: QuestionFile = QuestionFile("", "")  # that holds the reference
    public_source: str | None = None  # where there is a file for it
    public: Question = field(init=False)  # as the notebook knows it

    @property
    def reference(self) -> Callable[..., Any]:
        return self.parts[self.name]

    @property
    def default_points(self) -> Any:
        return self.parts.get("POINTS", DEFAULT_POINTS)

    @property
    def minutes(self) -> int:
        return self.parts.get("MINUTES", DEFAULT_MINUTES)

    @cached_property
    def heading_and_text(self) -> tuple[str, str]:
        text = inspect.cleandoc(self.parts["__doc__"] or "")
        first, _, rest = text.partition("\n")
        return (first[2:], rest.strip()) if first.startswith("# ") else (f"`{self.name}`", text)

    @property
    def heading(self) -> str:
        return self.heading_and_text[0]

    @property
    def text(self) -> str:
        return self.heading_and_text[1]

    @property
    def is_single_file(self) -> bool:
        return self.public_source is None

    def with_role(self, role: str) -> list[Any]:
        return [part for part in self.parts.values() if inspect.isfunction(part) and vars(part).get("role") == role]

    def solve(self, arguments: dict[str, Any]) -> Case:
        """A case with the reference's result."""
        if "solve" in self.parts and not self.is_single_file:
            return self.parts["solve"](**arguments)
        case = Case(arguments)
        outcome = Observer(self.reference, self.convention).call(case.packed)
        if outcome.error:
            self.reference(**built(arguments))  # raises it again, with its line
            raise ValueError(outcome.error.message)
        return Case(arguments, outcome.value)

    def __post_init__(self) -> None:
        self.mistakes = [Mistake(f.__name__, f.text, partial(predict, f)) for f in self.with_role("mistake")]


@lru_cache(maxsize=20_000)
def predict(wrong: Callable[..., Any], case: Case) -> np.ndarray | None:
    """The wrong answer's result, unless it has none for this case."""
    try:
        with np.errstate(all="ignore"):
            result = np.array(wrong(**built(pickle.loads(case.packed))), dtype=float)
    except (ArithmeticError, IndexError, TypeError, ValueError):
        return None
    return result if np.isfinite(result).all() else None


def our_names() -> list[str]:
    return sorted({path.parent.name for pattern in ("answer", "generate") for path in OURS.glob(f"*/{pattern}.py")})


def from_folder(name: str) -> CodeQuestion:
    """Whatever hidden.py checks is hidden, and each function of mistakes.py is a mistake."""

    def contents(file: str) -> dict[str, Any]:
        exists = (OURS / name / f"{file}.py").exists()
        return dict(vars(import_module(f"solutions.questions.{name}.{file}"))) if exists else {}

    hidden = {
        key: replace(part, hidden=True) if isinstance(part, Check) else part for key, part in contents("hidden").items()
    }
    wrong = contents("mistakes")
    own = [f for key, f in wrong.items() if getattr(f, "__module__", "") == wrong["__name__"] and key[0] != "_"]
    mistakes = {f"mistake {f.__name__}": mistake(f) for f in [*wrong.get("SHARED", []), *own]}
    answer, public = (OURS / name / file for file in ("answer.py", "public.py"))
    return CodeQuestion(
        name,
        contents("public") | hidden | mistakes | contents("answer"),
        file=QuestionFile(str(answer), answer.read_text(encoding="utf-8")),
        public_source=public.read_text(encoding="utf-8"),
    )


@contextlib.contextmanager
def blaming(file: QuestionFile, name: str = "", more: str = "") -> Iterator[None]:
    """Turns an error into a message that names the file's line: where it arose, or else where `name` is set."""
    try:
        yield
    except Problem:
        raise
    except Exception as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file.path]
        if isinstance(error, SyntaxError) and error.filename == file.path:
            lines.append(error.lineno)
        message = f"{type(error).__name__}: {getattr(error, 'msg', error)}.{more}"
        raise problem_at(file, lines[-1] or 1 if lines else line_of(name, file), message) from None


def line_of(name: str, file: QuestionFile) -> int:
    lines = enumerate(file.text.split("\n"), 1)
    return next((number for number, line in lines if re.match(rf"(def )?{name}\b", line)), 1)


def problem_at(file: QuestionFile, number: int, message: str) -> Problem:
    return Problem(f"{file.path}, line {number}: {message}")


def from_file(file: QuestionFile) -> CodeQuestion | WrittenQuestion:
    name = Path(file.path).stem
    if not (name.isidentifier() and name.isascii()) or keyword.iskeyword(name):
        raise Problem(f"{file.path}: a question is named after its file, so use letters, digits and underscores.")
    if file.path.endswith(".md"):
        with blaming(file):
            details, text = front_matter(file.text)
            if unknown := details.keys() - {"title", "points"}:
                raise problem_at(file, 1, f"`{unknown.pop()}` is unknown; the choices are title and points.")
            points = details.get("points", DEFAULT_WRITTEN_POINTS)
            return WrittenQuestion(name, str(details.get("title", name.replace("_", " "))), text.strip(), points)
    parts: dict[str, Any] = {"__name__": name, "__doc__": None}
    # In an empty folder, because the file must also work alone, from inside autograder.zip.
    with blaming(file), tempfile.TemporaryDirectory() as empty, contextlib.chdir(empty):
        tree = ast.parse(file.text, file.path)
        require_known_imports(tree, file)
        if ast.get_docstring(tree) and re.match(
            r"""["'].*?\\[a-z]{2}""", ast.get_source_segment(file.text, tree.body[0]) or "", re.S
        ):
            raise problem_at(
                file, tree.body[0].lineno, 'the text holds LaTeX, so start it with r""" to keep the backslashes.'
            )
        exec(compile(tree, file.path, "exec"), parts)
    reference = parts.get(name)
    if not any(isinstance(node, ast.FunctionDef) and node.name == name for node in tree.body):
        raise problem_at(file, 1, f"the file should define the reference, a function named `{name}`, like the file.")
    if not reference.__doc__:
        raise problem_at(file, line_of(name, file), f"`{name}` needs a docstring, which is the students' contract.")
    if "inputs" not in parts:
        raise problem_at(file, len(file.text.splitlines()), "add `inputs`, a Hypothesis strategy for the arguments.")
    parameters = inspect.signature(reference).parameters.values()  # type: ignore[arg-type]
    by_name = tuple(
        each.name for each in parameters if each.default is not each.empty or each.kind is each.KEYWORD_ONLY
    )
    parts.setdefault("CONVENTION", Convention(inspect.isgeneratorfunction(reference), by_name))
    return CodeQuestion(name, parts | {"the reference check": REFERENCE}, file=file)


def require_known_imports(tree: ast.Module, file: QuestionFile) -> None:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            modules = [str(node.module)] if isinstance(node, ast.ImportFrom) else [each.name for each in node.names]
            for module in modules:
                if module.partition(".")[0] not in IMPORTABLE:
                    raise problem_at(file, node.lineno, f"the grader will not have `{module}`.")


def front_matter(text: str) -> tuple[dict[str, Any], str]:
    match = re.match(r"---\n(.*?)\n---\n", text, re.DOTALL)
    return (yaml.safe_load(match[1]), text[match.end() :]) if match else ({}, text)
