"""Finds groups of submissions that share more unusual code than chance explains. It changes no score."""

import ast
import math
import statistics
import textwrap
import warnings
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from gdkit.feedback.mending.trees import is_beside_the_point
from gdkit.feedback.record import Line
from gdkit.running.statements import NOT_PYTHON

FEWEST_WORDS = 12  # a shorter answer has no room to be unusual
MOST_SHARERS = 30  # code that more people have is common, and looking at all their pairs would be slow
ODDS_AGAINST_CHANCE = 50  # for the whole class
LONG_ANSWER = 120

Shape = list[tuple[int, int]]  # a digest and a length for each statement


def shape_of(code: Sequence[Line]) -> Shape:
    """The same whatever the names, comments, layout, printing and order of statements."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(textwrap.dedent("\n".join(line.text for line in code)))
        found = [statement for node in tree.body for statement in statements(node)]
    except NOT_PYTHON:
        return []
    return sorted((zlib.crc32(" ".join(words).encode()), len(words)) for words in found if len(words) > 1)


def statements(node: ast.AST) -> Iterator[list[str]]:
    if not is_beside_the_point(node):
        inner = [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.stmt)]
        yield [] if isinstance(node, ast.FunctionDef) else words_of(node)
        for child in inner:
            yield from statements(child)


def words_of(node: ast.AST) -> list[str]:
    word = ascii(node.value) if isinstance(node, ast.Constant) else getattr(node, "attr", type(node).__name__)
    words = [word]
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.stmt | ast.expr_context):
            words += words_of(child)
    return words


@dataclass
class Group:
    stems: list[str]
    sharers: dict[str, list[set[str]]]  # by question, the most telling first: each set of those who share an answer
    evidence: float


class SharedCode:
    def __init__(self) -> None:
        self.stems: list[str] = []
        self.authors: list[set[object]] = []
        # By question, then by an answer's digest and length. Each is also listed without each one statement.
        self.holders: dict[str, dict[tuple[int, int], list[int]]] = defaultdict(lambda: defaultdict(list))
        self.lengths: dict[str, list[int]] = defaultdict(list)

    def add(self, stem: str, shapes: dict[str, Shape], authors: Iterable[object] = ()) -> None:
        for question, shape in shapes.items():
            digest, length = sum(part[0] for part in shape), sum(part[1] for part in shape)
            if length >= FEWEST_WORDS:
                self.lengths[question].append(length)
                for part, words in {(0, 0), *shape}:
                    if words <= length / 4:
                        self.holders[question][digest - part, length - words].append(len(self.stems))
        self.stems.append(stem)
        self.authors.append(set(authors))

    def evidence(self, question: str) -> dict[tuple[int, int], float]:
        """For each pair that shares rare code: how few of all pairs share code so rare, on a log scale."""
        count, usual = len(self.lengths[question]), statistics.median(self.lengths[question])
        rarest: dict[tuple[int, int], tuple[int, int]] = {}
        for (_, length), holders in self.holders[question].items():
            if len(holders) <= min(MOST_SHARERS, max(3, count / 3)):
                for pair in combinations(holders, 2):
                    rarest[pair] = min(rarest.get(pair, (count + 1, 0)), (len(holders), -length))
        pairs_by_rarity = Counter(sharers for sharers, _ in rarest.values())
        as_rare = {sharers: sum(n for k, n in pairs_by_rarity.items() if k <= sharers) for sharers in pairs_by_rarity}
        sharing = {member for pair in rarest for member in pair}
        found = {}
        for pair, (sharers, minus_length) in rarest.items():
            found[pair] = math.log(math.comb(count, 2) / as_rare[sharers])
            # Long answers do not converge, unless this class shows that they do.
            if -minus_length >= max(LONG_ANSWER, 2 * usual) and len(sharing) <= count / 3:
                found[pair] += math.log(ODDS_AGAINST_CHANCE * len(self.lengths) * as_rare[sharers]) + 1
        return found

    def unlikely_pairs(self) -> Iterator[Group]:
        """A pair's evidence is -log of the chance that two unrelated students share code so rare.

        That is the sum of its questions' weights, less the log of the ways in which chance could reach such a sum:
        in other questions, and with other weights (the truncated product of p-values).
        """
        shared: dict[tuple[int, int], list[tuple[float, str]]] = defaultdict(list)
        least = {}
        for question in self.lengths:
            by_pair = self.evidence(question)
            least[question] = min(by_pair.values(), default=0)
            for pair, weight in by_pair.items():
                shared[pair].append((weight, question))
        bar = math.log(ODDS_AGAINST_CHANCE * max(1, math.comb(len(self.stems), 2)))
        for pair, weights in shared.items():
            evidence = sum(weight for weight, _ in weights) - math.log(math.comb(len(self.lengths), len(weights)))
            excess = sum(weight - least[question] for weight, question in weights)
            evidence -= math.log(sum(excess**k / math.factorial(k) for k in range(len(weights))))
            if evidence > bar and self.authors[pair[0]].isdisjoint(self.authors[pair[1]]):
                stems = sorted(self.stems[member] for member in pair)
                yield Group(stems, {question: [set(stems)] for _, question in sorted(weights, reverse=True)}, evidence)

    def groups(self) -> list[Group]:
        """Pairs that share a member are joined, and so are those who share one answer."""
        pairs = sorted(self.unlikely_pairs(), key=lambda pair: (-pair.evidence, pair.stems))
        groups = []
        for members in joined(set(pair.stems) for pair in pairs):
            theirs = [pair for pair in pairs if pair.stems[0] in members]
            questions = dict.fromkeys(question for pair in theirs for question in pair.sharers)
            sharers = {name: joined(set(each.stems) for each in theirs if name in each.sharers) for name in questions}
            groups.append(Group(sorted(members), sharers, theirs[0].evidence))
        return sorted(groups, key=lambda group: (-group.evidence, group.stems))


def joined(sets: Iterable[set[str]]) -> list[set[str]]:
    """Those that overlap become one."""
    found: list[set[str]] = []
    for new in sets:
        overlapping = [each for each in found if each & new]
        found = [each for each in found if not each & new] + [new.union(*overlapping)]
    return found
