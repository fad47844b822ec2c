"""Loads a question from its file. The lesson's own are loaded in the same way."""

import ast
import inspect
import keyword
import re
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from autograder.course.markdown import SOLUTION, for_students, front_matter, solution_in
from autograder.course.slicing import Code
from autograder.course.sources import Modules, SourceFile
from gdkit.judging.checks import KIND, Case, Check
from gdkit.judging.questions import Facts, Mistake, Question
from gdkit.running.calls import Convention, Observer
from gdkit.values.packing import as_array

DEFAULT_POINTS, DEFAULT_WRITTEN_POINTS, DEFAULT_MINUTES = 10, 5, 15
REFERENCE = Check("reference", "Agrees with the reference on many more inputs", guards_arguments=True, hidden=True)
RIGHT_VALUE = Check("reference", "Is the right value", hidden=True)


@dataclass
class WrittenQuestion:
    name: str
    heading: str
    text: str
    solution: str
    default_points: Any
    minutes: int = 10
    is_in_code: bool = False  # at least in part


@dataclass(eq=False, kw_only=True)
class CodeQuestion(Question):
    """With all that students must not see."""

    file: SourceFile
    files: list[SourceFile]  # with its helpers
    modules: Modules
    heading: str
    text: str  # with any block that is marked as a solution
    public: Question = field(init=False)  # as the notebook knows it

    @property
    def reference(self) -> Any:
        return self.parts[self.name]

    @property
    def default_points(self) -> Any:
        return self.parts.get("POINTS", DEFAULT_POINTS)

    @property
    def minutes(self) -> int:
        return self.parts.get("MINUTES", DEFAULT_MINUTES)

    @property
    def wrong_answers(self) -> list[Any]:
        return self.with_role("mistake", "non-answer")

    def with_role(self, *roles: str) -> list[Any]:
        """Functions and classes, by themselves or in a list."""
        parts = [each for part in self.parts.values() for each in (part if type(part) is list else [part])]
        marked = [each for each in parts if inspect.isfunction(each) or inspect.isclass(each)]
        return list(dict.fromkeys(each for each in marked if vars(each).get("gdkit_role") in roles))

    def observer_of(self, answer: Any) -> Observer:
        return Observer(answer, self.convention)

    def observer_of_mistake(self, wrong: Any, case: Case) -> Observer:
        """A mistake is given its arguments by name, so it may list them in any order."""
        return Observer(wrong, replace(self.convention, by_name=tuple(case.arguments)))

    def result_of(self, answer: Any, case: Case) -> Any:
        """As a judge would get it. An error is raised here, with its line."""
        return self.value_of(self.observer_of(answer).result(case.packed))

    def result_of_mistake(self, wrong: Any, case: Case) -> Any:
        """None if the mistake has no result for this case."""
        observer = self.observer_of_mistake(wrong, case)
        try:
            with np.errstate(all="ignore"):
                value = self.value_of(observer.result(case.packed))
        except (ArithmeticError, LookupError, ValueError):
            return None
        numbers = as_array(value) if case.is_numeric else None
        if numbers is None:
            return value
        return numbers if np.isfinite(numbers).all() or not np.isfinite(case.expected).all() else None

    def __post_init__(self) -> None:
        for wrong in self.wrong_answers:
            is_a_slip = wrong.gdkit_role == "mistake"
            self.mistakes.append(Mistake(wrong.__name__, wrong.gdkit_text, partial(predict, self, wrong), is_a_slip))


class ValueQuestion(CodeQuestion):
    """A question file that asks for a value. It is tested by a cell, as a master's questions are."""

    @property
    def test(self) -> str:
        return f"use({self.name})" if self.convention.use else self.name

    def observer_of(self, answer: Any) -> Observer:
        return Observer({self.name: answer}, self.convention)

    def observer_of_mistake(self, wrong: Any, case: Case) -> Observer:
        return self.observer_of(wrong())


@lru_cache(maxsize=20_000)
def predict(question: CodeQuestion, wrong: Any, case: Case) -> Any:
    try:
        return question.result_of_mistake(wrong, case)
    except Exception:  # the build names a fault in a mistake, and it must never cost a grade
        return None


def load_question(file: SourceFile, modules: Modules) -> CodeQuestion | WrittenQuestion:
    name = Path(file.path).stem
    if not (name.isidentifier() and name.isascii()) or keyword.iskeyword(name):
        raise file.problem(1, "a question is named after its file, so use letters, digits and underscores.")
    return written_question(name, file) if file.path.endswith(".md") else code_question(name, file, modules)


def written_question(name: str, file: SourceFile) -> WrittenQuestion:
    details, text = front_matter(file, "title", "points")
    title, points = str(details.get("title") or name.replace("_", " ")), details.get("points", DEFAULT_WRITTEN_POINTS)
    solution = "\n\n".join(map(solution_in, SOLUTION.finditer(text)))
    return WrittenQuestion(name, title, for_students(text, file).strip(), solution, points)


def code_question(name: str, file: SourceFile, modules: Modules) -> CodeQuestion:
    tree, files = file.tree, modules.with_helpers(file)
    for each in files:
        modules.require_its_libraries(each)
    opening = ast.get_source_segment(file.text, tree.body[0]) if ast.get_docstring(tree) else ""
    if re.match(r"""["'].*?\\[a-z]{2}""", opening or "", re.DOTALL):
        raise file.problem(tree.body[0].lineno, 'the text holds LaTeX, so start it with r""" to keep the backslashes.')
    parts = dict(modules.run(file))
    is_defined = any(isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name == name for node in tree.body)
    is_value = not is_defined and "inputs" not in parts and "EXAMPLES" not in parts
    require_its_parts(name, file, parts, is_value)
    if is_defined and not parts[name].__doc__:
        raise file.problem(name, f"`{name}` needs a docstring, which tells students what is due.")
    if is_value:
        parts = {"the check of its kind": KIND, **parts, "the reference check": RIGHT_VALUE}
    elif "inputs" in parts:
        parts["the reference check"] = REFERENCE
    text = inspect.cleandoc(parts["__doc__"] or "")
    first, _, rest = text.partition("\n")
    heading, text = (first[2:], rest.strip()) if first.startswith("# ") else (f"`{name}`", text)
    facts = Facts(convention=convention_of(name, file, parts, modules, is_value), answer_names=(name,))
    kind = ValueQuestion if is_value else CodeQuestion
    return kind(name, parts, facts, file=file, files=files, modules=modules, heading=heading, text=text)


def require_its_parts(name: str, file: SourceFile, parts: dict[str, Any], is_value: bool) -> None:
    checks = [part for part in dict.fromkeys(each for each in parts.values() if isinstance(each, Check))]
    last_line, tolerance = len(file.text.splitlines()), parts.get("TOLERANCE", 1)
    if name not in parts:
        raise file.problem(1, f"the file should define the reference: a function, class or value named `{name}`.")
    if inspect.isclass(parts[name]) and "use" not in parts:
        example = "def use(answer, X, y, Z): return answer().fit(X, y).predict(Z)"
        raise file.problem(name, f"say what to do with the class, as in `{example}`.")
    has_own_cases = "EXAMPLES" in parts and any(check.hidden for check in checks)
    if not is_value and "inputs" not in parts and not has_own_cases:
        raise file.problem(last_line, "add `inputs`, a Hypothesis strategy for the arguments.")
    if not isinstance(parts.get("EXAMPLES", []), list):
        raise file.problem("EXAMPLES", "write `EXAMPLES = examples(...)`.")
    if not callable(tolerance) and not (isinstance(tolerance, int | float) and 1e-10 <= tolerance <= 1):
        raise file.problem("TOLERANCE", "TOLERANCE should be a share from 1e-10 to 1, or a function.")
    taken = ["examples", "arguments", *["reference"] * (is_value or "inputs" in parts)]
    for check in checks:
        if check.name in taken:
            raise file.problem(check.name, f"there is already a check named `{check.name}`. Rename this one.")
        taken.append(check.name)


def convention_of(name: str, file: SourceFile, parts: dict[str, Any], modules: Modules, is_value: bool) -> Convention:
    if "use" in parts:
        code = Code(file, modules.libraries)
        needed = code.needed(["use"])
        if any(name in each.sets for each in needed) or not isinstance(needed[-1].node, ast.FunctionDef):
            raise file.problem("use", f"write `def use(answer, ...)`, which calls `answer` and not `{name}`.")
        return Convention(
            is_tested_by_cells=is_value, use=code.text_of(needed), shown=as_students_read(needed[-1].node, name)
        )
    if is_value:
        return Convention(is_tested_by_cells=True)
    parameters = inspect.signature(parts[name]).parameters.values()
    by_name = [each.name for each in parameters if each.default is not each.empty or each.kind is each.KEYWORD_ONLY]
    return Convention(inspect.isgeneratorfunction(parts[name]), tuple(by_name))


def as_students_read(use: ast.FunctionDef, name: str) -> str:
    """Its body, with the question's name for its first parameter."""
    body = ast.parse("\n".join(map(ast.unparse, use.body[bool(ast.get_docstring(use)) :])))
    for node in ast.walk(body):
        if isinstance(node, ast.Name) and node.id in [each.arg for each in use.args.args[:1]]:
            node.id = name
    return re.sub(r"(?m)^return ", "", ast.unparse(body))
