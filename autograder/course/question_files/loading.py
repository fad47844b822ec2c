"""Loads a question from its file, or says what the file lacks. The lesson's own are loaded in the same way."""

import ast
import inspect
import keyword
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from autograder.course.markdown import SOLUTION, for_students, front_matter, solution_in
from autograder.course.modules import Modules
from autograder.course.question_files.questions import REFERENCE, RIGHT_VALUE, CodeQuestion, ValueQuestion
from autograder.course.question_files.slicing import Code, without_its_docstring
from autograder.course.sources import SourceFile
from autograder.course.written import WrittenQuestion
from gdkit.judging.checks import KIND
from gdkit.judging.questions import Facts, checks_in, options_in
from gdkit.running.calls import Convention
from gdkit.running.statements import names_set_in

DEFAULT_POINTS = 10
DEFAULT_WRITTEN_POINTS = 5
DEFAULT_MINUTES = 15


def load_question(file: SourceFile, modules: Modules) -> CodeQuestion | WrittenQuestion:
    name = Path(file.path).stem
    if not (name.isidentifier() and name.isascii()) or keyword.iskeyword(name):
        raise file.problem(1, "a question is named after its file, so use letters, digits and underscores.")
    return written_question(name, file) if file.path.endswith(".md") else code_question(name, file, modules)


def written_question(name: str, file: SourceFile) -> WrittenQuestion:
    details, text = front_matter(file, "title", "points")
    title = str(details.get("title") or name.replace("_", " "))
    solution = "\n\n".join(map(solution_in, SOLUTION.finditer(text)))
    points = details.get("points", DEFAULT_WRITTEN_POINTS)
    return WrittenQuestion(name, title, for_students(text, file).strip(), solution, points)


def code_question(name: str, file: SourceFile, modules: Modules) -> CodeQuestion:
    files = modules.with_helpers(file)
    for each in files:
        modules.require_its_libraries(each)
    require_raw_text_for_latex(file)
    names = dict(modules.run(file))
    is_value = not has_a_definition_of(name, file)
    require_a_reference(name, file, names)
    require_its_inputs(file, names, is_value)
    checks = checks_in(names)
    if is_value:
        checks = [KIND, *checks, RIGHT_VALUE]
    elif "inputs" in names:
        checks.append(REFERENCE)
    heading, text = heading_and_text(name, names["__doc__"] or "")
    convention = convention_of(name, file, names, modules, is_value)
    kind = ValueQuestion if is_value else CodeQuestion
    return kind(
        name,
        checks,
        Facts(convention=convention, is_a_value=is_value, answer_names=(name,)),
        options_in(names),
        file=file,
        files=files,
        modules=modules,
        names=names,
        heading=heading,
        text=text,
        reference=names[name],
        inputs=names.get("inputs"),
        use=names.get("use"),
        default_points=names.get("POINTS", DEFAULT_POINTS),
        minutes=names.get("MINUTES", DEFAULT_MINUTES),
        explanation=names.get("SOLUTION"),
        also_right=names.get("ALSO_RIGHT", ()),
    )


def has_a_definition_of(name: str, file: SourceFile) -> bool:
    definitions = [node for node in file.tree.body if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    return any(node.name == name for node in definitions)


def heading_and_text(name: str, docstring: str) -> tuple[str, str]:
    text = inspect.cleandoc(docstring)
    first, _, rest = text.partition("\n")
    if first.startswith("# "):
        return first.removeprefix("# "), rest.strip()
    return f"`{name}`", text


def require_raw_text_for_latex(file: SourceFile) -> None:
    if not ast.get_docstring(file.tree):
        return
    docstring = file.tree.body[0]
    if re.match(r"""["'].*?\\[a-z]{2}""", ast.get_source_segment(file.text, docstring) or "", re.DOTALL):
        raise file.problem(docstring.lineno, 'the text holds LaTeX, so start it with r""" to keep the backslashes.')


def require_a_reference(name: str, file: SourceFile, names: dict[str, Any]) -> None:
    if name not in names:
        raise file.problem(1, f"the file should define the reference: a function, class or value named `{name}`.")
    if has_a_definition_of(name, file) and not names[name].__doc__:
        raise file.problem(name, f"`{name}` needs a docstring, which tells students what is due.")
    if inspect.isclass(names[name]) and "use" not in names:
        example = "def use(answer, X, y, Z): return answer().fit(X, y).predict(Z)"
        raise file.problem(name, f"say what to do with the class, as in `{example}`.")


def require_its_inputs(file: SourceFile, names: dict[str, Any], is_value: bool) -> None:
    """Raise Problem unless the file has cases to try, a usable tolerance, and a name of its own for each check."""
    checks = checks_in(names)
    has_the_reference_check = is_value or "inputs" in names
    has_own_cases = "EXAMPLES" in names and any(check.hidden for check in checks)
    if not has_the_reference_check and not has_own_cases:
        raise file.problem(len(file.text.splitlines()), "add `inputs`, a Hypothesis strategy for the arguments.")
    if not isinstance(names.get("EXAMPLES", []), list):
        raise file.problem("EXAMPLES", "write `EXAMPLES = examples(...)`.")
    tolerance = names.get("TOLERANCE", 1)
    is_a_share = isinstance(tolerance, int | float) and 1e-10 <= tolerance <= 1
    if not is_a_share and not callable(tolerance):
        raise file.problem("TOLERANCE", "TOLERANCE should be a share from 1e-10 to 1, or a function.")
    taken = {"examples", "arguments"}
    if has_the_reference_check:
        taken.add("reference")
    for check in checks:
        if check.name in taken:
            raise file.problem(check.name, f"there is already a check named `{check.name}`. Rename this one.")
        taken.add(check.name)


def convention_of(name: str, file: SourceFile, names: dict[str, Any], modules: Modules, is_value: bool) -> Convention:
    """Work out how a result is got from an answer to this question."""
    convention = Convention(value=name, shown=name) if is_value else Convention()
    if "use" in names:
        code = Code(file, modules.libraries)
        needed = code.needed(["use"])
        use = needed[-1].node
        if name in names_set_in(needed) or not isinstance(use, ast.FunctionDef):
            raise file.problem("use", f"write `def use(answer, ...)`, which calls `answer` and not `{name}`.")
        return replace(convention, use=code.text_of(needed), shown=as_students_read(use, name))
    if is_value:
        return convention
    by_name = []
    for parameter in inspect.signature(names[name]).parameters.values():
        if parameter.default is not parameter.empty or parameter.kind is parameter.KEYWORD_ONLY:
            by_name.append(parameter.name)
    return Convention(iterable=inspect.isgeneratorfunction(names[name]), by_name=tuple(by_name))


def as_students_read(use: ast.FunctionDef, name: str) -> str:
    """Return the body of `use`, with the question's name in place of its first parameter."""
    body = ast.parse("\n".join(map(ast.unparse, without_its_docstring(use))))
    first_parameter = use.args.args[0].arg if use.args.args else None
    for node in ast.walk(body):
        if isinstance(node, ast.Name) and node.id == first_parameter:
            node.id = name
    return re.sub(r"(?m)^return ", "", ast.unparse(body))
