"""One top-level statement of a notebook: which names it sets and uses, and whether it is a stub."""

import ast
import contextlib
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
    flags: int = 0  # that it was compiled with

    def __str__(self) -> str:
        """Name the statement as a student would know it."""
        with contextlib.suppress(RecursionError):
            if self.node:
                first_line = ast.unparse(self.node).splitlines()[0]
                return f"`{as_typed(self.node) or first_line:.100}` in {self.place}"
        return self.place

    @property
    def first_line(self) -> int:
        """A decorator may stand above the statement's own line."""
        return min([self.line, *(each.lineno for each in getattr(self.node, "decorator_list", []))])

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
        match self.node:
            case ast.FunctionDef():
                return does_nothing(body_of(self.code))
            case ast.ClassDef():
                inner = [each for each in body_of(self.code).co_consts if isinstance(each, CodeType)]
                methods = [each for each in inner if each.co_name != "__annotate__"]
                return bool(methods) and all(map(does_nothing, methods))
            case ast.Assign(value=ast.Constant(value)):
                return value is ...
        return False


def body_of(definition: bytes) -> CodeType:
    """The code inside this compiled `def` or `class`."""
    return [each for each in marshal.loads(definition).co_consts if isinstance(each, CodeType)][-1]


def compile_node(place: str, node: ast.stmt, flags: int, is_shown: bool = False) -> CodeType:
    """Compile one statement. The value of one that `is_shown` goes to the display hook."""
    if is_shown:
        return compile(ast.Interactive([node]), place, "single", flags, dont_inherit=True)
    return compile(ast.Module([node], []), place, "exec", flags, dont_inherit=True)


def compiled(place: str, node: ast.stmt, flags: int, is_shown: bool = False) -> Statement:
    try:
        code = compile_node(place, node, flags, is_shown)
    except NOT_PYTHON as error:
        line = getattr(error, "lineno", 0) or node.lineno
        name = frozenset([node.name] if isinstance(node, ast.FunctionDef) else [])
        return Statement(place, line, syntax_error=f"line {line} gives {said(error)}", sets=name)
    return Statement(place, node.lineno, node, marshal.dumps(code), "", "", set_by(node), names_in(code), flags)


def as_typed(node: ast.stmt) -> str:
    """Return a shell command or a magic as it was before IPython made a call of it, and nothing for other code."""
    match node:
        case ast.Expr(ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython")), method), arguments)):
            sign = dict(system="!", run_line_magic="%", run_cell_magic="%%").get(method)
            words = [str(each.value) for each in arguments[:2] if isinstance(each, ast.Constant)]
            return sign + " ".join(words).strip() if sign else ""
    return ""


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
            case ast.comprehension(_, source, conditions):  # its variable is its own
                pending += [source, *conditions]
            case _:
                pending += ast.iter_child_nodes(part)
    return frozenset(names)


def names_in(code: CodeType) -> frozenset[str]:
    """The global names and attributes in this code, and in the functions that it defines."""
    inner = [names_in(constant) for constant in code.co_consts if isinstance(constant, CodeType)]
    return frozenset(code.co_names).union(*inner)


def setters_in(statements: Iterable[Statement], variables: Iterable[str] = ()) -> dict[str, list[Statement]]:
    """By name, the statements that are written to set it. One that mentions any of `variables` may change it too."""
    found: dict[str, list[Statement]] = {}
    for statement in statements:
        for name in sorted(statement.sets | statement.mentions.intersection(variables)):
            found.setdefault(name, []).append(statement)
    return found


def note_setters(
    setters: dict[str, list[Statement]], statements: list[Statement], rebound: Iterable[str], has_finished: bool
) -> None:
    """After these statements ran, keeps `setters` at what gave each name its present value, the oldest first."""
    written, changed = setters_in(statements), set(rebound)
    if has_finished:  # an assignment counts even if the name had that value already
        changed.update(*(each.sets for each in statements if isinstance(each.node, ast.Assign)))
    for name in [*filter(changed.__contains__, written), *sorted(changed - written.keys())]:
        setters.pop(name, None)
        setters[name] = written.get(name, statements)


def dependencies_of(names: Iterable[str], setters: Mapping[str, Sequence[Statement]]) -> set[Statement]:
    """The statements that set these names, and those that set what they read, and so on."""
    found, seen = set[Statement](), set(names)
    pending = list(seen)
    while pending:
        for statement in setters.get(pending.pop(), []):
            found.add(statement)
            pending += statement.reads - seen
            seen |= statement.reads
    return found


def reached_from(
    names: Iterable[str], statements: Sequence[Statement], variables: Iterable[str] = ()
) -> list[Statement]:
    """Those of the statements that lie behind the names, going by their text, in order."""
    reached = dependencies_of(names, setters_in(statements, variables))
    return [each for each in statements if each in reached]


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
