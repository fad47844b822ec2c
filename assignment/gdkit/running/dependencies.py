"""Follows names back to the statements that set them."""

import ast
from collections.abc import Iterable, Mapping, Sequence

from gdkit.running.statements import Statement


def setters_in(statements: Iterable[Statement], variables: Iterable[str] = ()) -> dict[str, list[Statement]]:
    """Return the statements that are written to set each name. One that mentions any of `variables` may change it."""
    found: dict[str, list[Statement]] = {}
    for statement in statements:
        for name in sorted(statement.sets | statement.mentions.intersection(variables)):
            found.setdefault(name, []).append(statement)
    return found


def note_setters(
    setters: dict[str, list[Statement]], statements: list[Statement], rebound: Iterable[str], has_finished: bool
) -> None:
    """Bring `setters` up to date after these statements ran. It holds what gave each name its value, oldest first."""
    changed = set(rebound)
    for statement in statements:
        if has_finished and isinstance(statement.node, ast.Assign):  # even if the name had that value already
            changed |= statement.sets
    written = setters_in(statements)
    in_order = [name for name in written if name in changed] + sorted(changed - written.keys())
    for name in in_order:
        setters.pop(name, None)  # so that it moves to the end
        setters[name] = written.get(name, statements)
        if name in written and has_finished:
            setters[name] = since_its_last_definition(written[name])


def since_its_last_definition(setters: list[Statement]) -> list[Statement]:
    """Leave out the statements whose work a later `def` or `class` of the same name replaced."""
    definitions = [k for k, each in enumerate(setters) if isinstance(each.node, ast.FunctionDef | ast.ClassDef)]
    return setters[max(definitions, default=0) :]


def dependencies_of(names: Iterable[str], setters: Mapping[str, Sequence[Statement]]) -> set[Statement]:
    """Return the statements that set these names, and those that set what they read, and so on."""
    found: set[Statement] = set()
    seen = set(names)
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
    """Return those of the statements that the names depend on, going by their text, in order."""
    reached = dependencies_of(names, setters_in(statements, variables))
    return [statement for statement in statements if statement in reached]
