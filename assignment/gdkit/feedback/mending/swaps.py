"""Lists the edits that data work needs: another of the notebook's names, another label, and a sibling method."""

import ast
from collections.abc import Iterator
from difflib import SequenceMatcher

from gdkit.feedback.mending.trees import ANY_KIND, VALUE, Names, Option, changed
from gdkit.feedback.mending.vocabulary import mixed_up_with, siblings_of
from gdkit.running.surroundings import Surroundings

MOST_OTHERS = 8  # for one place, the most alike first


def swaps(node: ast.expr, names: Names) -> Iterator[Option]:
    if not names.around:
        return
    match node:
        case ast.Name(name, ast.Load()):
            for other in other_names(name, names, names.around):
                yield 3, VALUE, changed(node, id=other)
            for sibling in more_siblings(name):
                yield 2, VALUE, changed(node, id=sibling)
        case ast.Constant(str(label)):
            for other in other_labels(label, names.around, may_be_misspelt=True):
                yield 2, VALUE, changed(node, value=other)
        case ast.Attribute(_, member, ast.Load()):
            for other in [*more_siblings(member), *other_labels(member, names.around, may_be_misspelt=False)]:
                yield 2, VALUE, changed(node, attr=other)


def other_names(name: str, names: Names, around: Surroundings) -> list[str]:
    """Return the notebook's names for the same kind of thing. A name that has no value may be meant as any."""
    if name in names.first_set and name not in around.kinds:  # a function's own
        return []
    kind = around.kinds.get(name, ANY_KIND)
    others = [other for other, its in around.kinds.items() if ANY_KIND in (kind, its) or its == kind]
    others = most_like(name, [other for other in others if other not in (name, *names.values)])
    return others if name in around.kinds else [other for other in others if likeness(name, other) > 0.6]


def other_labels(label: str, around: Surroundings, may_be_misspelt: bool) -> list[str]:
    others = [other for labels in around.labels if label in labels for other in labels]
    if not others and may_be_misspelt:
        others = [other for labels in around.labels for other in labels if likeness(label, other) > 0.6]
    return most_like(label, [other for other in dict.fromkeys(others) if other != label])


def more_siblings(name: str) -> list[str]:
    return [other for other in siblings_of(name) if other not in mixed_up_with(name)]


def most_like(word: str, others: list[str]) -> list[str]:
    return sorted(others, key=lambda other: likeness(word, other), reverse=True)[:MOST_OTHERS]


def likeness(word: str, other: str) -> float:
    return SequenceMatcher(None, word.lower(), other.lower()).ratio()
