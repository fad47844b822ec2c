"""Reads cells as IPython does, and splits them into statements, so that a bad line costs only its own."""

import __future__

import ast
import dis
import marshal
import re
import textwrap
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from types import CodeType

SCRIPT = "the script"  # the place of code that is not in cells
SET_UP = "gdlab_set_up"  # the single-file notebook's first cell, which the grader has no need of
MAGICS_THAT_RUN_CODE = ("time", "capture", "prun")
# IPython reads a cell again for each line of its own syntax, so a pasted log could take minutes.
MAX_TRANSFORMED_CHARACTERS = 1_000_000
MAX_SYNTAX_ERRORS_MENDED = 100

MAY_BE_IPYTHON = re.compile(r"^[ \t]*(?:[%!?/,;]|>>>|In \[)|=[ \t]*[%!]|\?[ \t]*$", re.MULTILINE)
STARTS_STATEMENT = re.compile(r"(?!else\b|elif\b|except\b|finally\b)[^\s#)\]}]")
SEEMS_TO_SET = re.compile(r"^(?:[ \t]*def +|class +|(?=\w+ *=))(\w+)", re.MULTILINE)
# Python 3.12 allows f-strings that older ones do not, and a print must not decide a grade.
PRINTED_F_STRING = re.compile(r"""^([ \t]*)print\(f["'].*\)[ \t]*$""", re.MULTILINE)
NOT_PYTHON = (SyntaxError, ValueError, RecursionError, MemoryError)


@dataclass(eq=False)
class Statement:
    place: str
    line: int
    node: ast.stmt | None = None
    code: bytes = b""  # marshalled
    syntax_error: str = ""
    source: str = ""  # of a statement with a syntax error
    sets: frozenset[str] = frozenset()
    mentions: frozenset[str] = frozenset()

    def __str__(self) -> str:
        return f"{self.place}, line {self.line}"

    @property
    def is_definition(self) -> bool:
        """It names something without computing, so it is never an experiment."""
        value = self.node.value if isinstance(self.node, ast.Assign) else self.node
        kinds = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom, ast.Lambda, ast.Constant, ast.Name)
        return isinstance(value, kinds)

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @cached_property
    def reads(self) -> frozenset[str]:
        """The notebook's names that it uses, now or when called."""
        names = {node.id for node in ast.walk(self.node or ast.Pass()) if isinstance(node, ast.Name)}
        return self.mentions & names

    @cached_property
    def meaning(self) -> str:
        """Equal for the same code, whatever its comments and layout."""
        return ast.dump(self.node) if self.node else self.source

    @cached_property
    def is_stub(self) -> bool:
        if not isinstance(self.node, ast.FunctionDef):
            return False
        bodies = [each for each in marshal.loads(self.code).co_consts if isinstance(each, CodeType)]
        return does_nothing(bodies[-1])


def statements_in(cells: Iterable[tuple[str, str]]) -> list[Statement]:
    """Each cell is a place, such as "cell 7", and its source."""
    reader = CellReader()
    found = []
    for place, source in cells:
        is_ordinary = len(source) < 2000 and not MAY_BE_IPYTHON.search(source)
        found += read_ordinary_cell(place, source) if is_ordinary else reader.read(place, source)
    return found


@lru_cache(maxsize=1000)
def read_ordinary_cell(place: str, source: str) -> list[Statement]:
    """Most cells are the handout's own, and the same for the whole class."""
    return CellReader().read(place, source)


def lines_of(source: str) -> list[str]:
    return re.split(r"\r\n?|\n", source.replace("\0", "").lstrip("\ufeff"))


class CellReader:
    def __init__(self) -> None:
        self.transform_allowance = MAX_TRANSFORMED_CHARACTERS
        self.errors_left_to_mend = MAX_SYNTAX_ERRORS_MENDED

    def read(self, place: str, source: str, lines_above: int = 0) -> list[Statement]:
        found: list[Statement] = []
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            for item in self.split(place, textwrap.dedent("\n".join(lines_of(source))), lines_above):
                if isinstance(item, Statement):
                    found.append(item)
                    continue
                found += [each for each in self.unwrap(place, item) if SET_UP not in each.mentions]
                if isinstance(item, ast.Raise) and place != SCRIPT:
                    break
        return found

    def parse(self, text: str, lines_above: int) -> list[ast.stmt]:
        try:
            tree = ast.parse(text)
        except SyntaxError:
            tree = RunTimedCode().visit(ast.parse(self.as_python(text)))
        return ast.increment_lineno(tree, lines_above).body if lines_above else tree.body

    def as_python(self, text: str) -> str:
        cost = len(MAY_BE_IPYTHON.findall(text)) * (len(text) + 100)
        if not 0 < cost <= self.transform_allowance:
            return text
        self.transform_allowance -= cost
        from IPython.core.inputtransformer2 import TransformerManager  # slow to import, and seldom needed

        blank_lines = text[: len(text) - len(text.lstrip())].count("\n")
        try:
            return "\n" * blank_lines + TransformerManager().transform_cell(text)
        except Exception:  # it promises nothing for text that is not code
            return text

    def split(self, place: str, text: str, lines_above: int) -> Iterator[ast.stmt | Statement]:
        try:
            yield from self.parse(text, lines_above)
            return
        except NOT_PYTHON:
            lines = text.split("\n")
        starts = [0]
        for row in range(1, len(lines)):
            if STARTS_STATEMENT.match(lines[row]) and not lines[row - 1].startswith("@"):
                starts.append(row)
        starts.append(len(lines))
        position, last_was_broken = 0, False
        while position < len(starts) - 1:
            start, end = starts[position : position + 2]
            parsed = self.shortest_statement(lines, starts, position, lines_above)
            if isinstance(parsed, tuple):
                position, nodes = parsed
                yield from nodes
            else:
                position += 1
                statement = broken(place, lines[start:end], lines_above + start, parsed)
                if statement.sets or not last_was_broken:  # a pasted log is one error, not hundreds
                    yield statement
            last_was_broken = not isinstance(parsed, tuple)

    def shortest_statement(
        self, lines: list[str], starts: list[int], position: int, lines_above: int
    ) -> tuple[int, list[ast.stmt]] | BaseException:
        """Where it ends and what it holds, or why it is not Python. A string or a bracket may span several starts."""
        errors: list[BaseException] = []
        for end in range(position + 1, min(position + 300, len(starts))):
            text = "\n".join(lines[starts[position] : starts[end]])
            for version in dict.fromkeys([text, PRINTED_F_STRING.sub(r"\1pass", text)]):
                try:
                    return end, self.parse(version, lines_above + starts[position])
                except NOT_PYTHON as error:
                    errors.append(error)
            if self.errors_left_to_mend <= 0 or not re.search("never closed|unterminated triple", str(errors[-1])):
                break
        self.errors_left_to_mend -= 1
        return errors[0]

    def unwrap(self, place: str, node: ast.stmt) -> list[Statement]:
        match node:
            case ast.Import(names=aliases) if len(aliases) > 1:  # one may fail without the others
                return [compiled(place, ast.copy_location(ast.Import([alias]), node)) for alias in aliases]
            case ast.ImportFrom(module, aliases, level) if len(aliases) > 1:
                return [compiled(place, ast.copy_location(ast.ImportFrom(module, [a], level), node)) for a in aliases]
            case ast.Expr(
                ast.Call(ast.Attribute(attr="run_cell_magic"), [ast.Constant(magic), _, ast.Constant(str(body))])
            ) if magic in MAGICS_THAT_RUN_CODE:
                return self.read(place, body, node.lineno)
        return [compiled(place, node)]


class RunTimedCode(ast.NodeTransformer):
    """Puts the code of `%time code` in place of the magic."""

    def timed(self, node: ast.expr) -> ast.stmt | None:
        match node:
            case ast.Call(ast.Attribute(attr="run_line_magic"), [ast.Constant("time"), ast.Constant(str(code))]):
                body = ast.increment_lineno(ast.parse(code), node.lineno - 1).body
                if len(body) == 1:
                    return body[0]
                return ast.fix_missing_locations(ast.copy_location(ast.If(ast.Constant(True), body, []), node))
        return None

    def visit_Expr(self, node: ast.Expr) -> ast.stmt:
        return self.timed(node.value) or node

    def visit_Assign(self, node: ast.Assign) -> ast.stmt:
        if isinstance(timed := self.timed(node.value), ast.Expr):
            node.value = timed.value
        return node


def compile_node(place: str, node: ast.stmt) -> CodeType:
    """Type hints are never evaluated, so they need no import."""
    return compile(ast.Module([node], []), place, "exec", __future__.annotations.compiler_flag, dont_inherit=True)


def compiled(place: str, node: ast.stmt) -> Statement:
    try:
        code = compile_node(place, node)
    except NOT_PYTHON as error:
        name = frozenset([node.name] if isinstance(node, ast.FunctionDef) else [])
        return Statement(place, getattr(error, "lineno", 0) or node.lineno, syntax_error=said(error), sets=name)
    return Statement(place, node.lineno, node, marshal.dumps(code), sets=set_by(node), mentions=names_in(code))


def broken(place: str, lines: list[str], lines_above: int, error: BaseException) -> Statement:
    row = min(getattr(error, "lineno", 0) or 1, len(lines))
    source = "\n".join(lines)
    message = f"`{lines[row - 1].strip()[:80]}` gives {said(error)}"
    sets = frozenset(SEEMS_TO_SET.findall(source))
    return Statement(place, lines_above + row, syntax_error=message, source=source, sets=sets)


def said(error: BaseException) -> str:
    return f"{type(error).__name__}: {getattr(error, 'msg', 'too deeply nested')}"


def set_by(node: ast.stmt) -> frozenset[str]:
    """Holds "*" for a star import."""
    names, pending = set(), list[ast.AST]([node])
    while pending:
        match part := pending.pop():
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Name(name, ast.Store()):
                names.add(name)
            case ast.alias(name, asname):
                names.add(asname or name.partition(".")[0])
            case _:
                pending += ast.iter_child_nodes(part)
    return frozenset(names)


def names_in(code: CodeType) -> frozenset[str]:
    """The global names and attributes in this code, and in the functions that it defines."""
    inner = [names_in(constant) for constant in code.co_consts if isinstance(constant, CodeType)]
    return frozenset(code.co_names).union(*inner)


def needed_by(names: Iterable[str], variables: Iterable[str], skipped: Iterable[Statement]) -> list[Statement]:
    """Of the statements that did not run, those that would have set one of the names or touched a variable."""
    wanted, needed = set(names), []
    for statement in reversed(list(skipped)):
        if wanted & statement.sets or statement.mentions.intersection(variables):
            needed.append(statement)
            wanted |= statement.mentions
    return needed[::-1]


def reached_from(names: Iterable[str], statements: Sequence[Statement]) -> list[Statement]:
    """The statements that set these names, and those that set what they read, and so on."""
    wanted, count = set(names), -1
    while count < len(wanted):
        count = len(wanted)
        wanted.update(*[each.reads for each in statements if each.sets & wanted])
    return [each for each in statements if each.sets & wanted]


def code_behind(name: str, setters: Mapping[str, Sequence[Statement]]) -> list[Statement]:
    """The statements that gave this name, and those that it uses, their present values."""
    names, found = [name], []
    for each in names:  # which grows
        for statement in setters.get(each, []):
            found.append(statement)
            names += sorted(statement.reads.difference(names))
    return list(dict.fromkeys(found))


def answered_in(statements: Iterable[Statement], questions: Iterable[str]) -> set[str]:
    """Going by the text alone, for when a notebook must be chosen before it is run."""
    return {name for each in statements for name in each.sets.intersection(questions) if not each.is_stub}


def operations(code: CodeType) -> list[str]:
    return [step.opname for step in dis.get_instructions(code) if step.opname != "NOP"]


STUB_BODIES = ("pass", "raise NotImplementedError", "raise NotImplementedError()", "raise NotImplementedError('')")
STUB_OPERATIONS = [operations(compile(f"def f(): {body}", "", "exec").co_consts[0]) for body in STUB_BODIES]


@lru_cache(maxsize=200)
def does_nothing(code: CodeType) -> bool:
    """The one idea of a stub: its body is empty, or only raises NotImplementedError."""
    if set(code.co_names) - {"NotImplementedError"}:
        return False
    return all(isinstance(each, str | None) for each in code.co_consts) and operations(code) in STUB_OPERATIONS
