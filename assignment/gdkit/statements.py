"""One top-level statement of a notebook: which names it sets and uses, and whether it is a stub."""

import __future__

import ast
import dis
import marshal
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from types import CodeType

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
    def first_line(self) -> int:
        """With its decorators."""
        return min([self.line, *(each.lineno for each in getattr(self.node, "decorator_list", []))])

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def assigns(self) -> frozenset[str]:
        """What it is sure to set if it runs, even to the value that was there."""
        return self.sets if isinstance(self.node, ast.Assign) else frozenset()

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
        return isinstance(self.node, ast.FunctionDef) and does_nothing(body_of(self.code))


def body_of(definition: bytes) -> CodeType:
    """The code of the function that this compiled `def` defines."""
    return [each for each in marshal.loads(definition).co_consts if isinstance(each, CodeType)][-1]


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
