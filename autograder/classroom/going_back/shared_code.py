"""Finds groups of submissions that share more unusual code than chance explains. It changes no score."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from autograder.classroom.going_back.shapes import Shape

FEWEST_WORDS = 12  # a shorter answer has no room to be unusual
LONG_ANSWER = 120  # words
ALWAYS_RARE = 3  # sharers, however small the class
MOST_SHARERS = 30  # code that more people have is common, and looking at all their pairs would be slow
ODDS_AGAINST_CHANCE = 50  # for the whole class

Pair = tuple[int, int]  # the positions of two submissions


class Overlap(NamedTuple):
    """This is code that two answers have in common."""

    sharers: int  # how many answers in the class have it
    length: int

    def is_rarer_than(self, other: "Overlap") -> bool:
        """Say whether fewer share this code, or as many share it and it is longer."""
        if self.sharers == other.sharers:
            return self.length > other.length
        return self.sharers < other.sharers


@dataclass
class Group:
    """These are submissions that share unusual code."""

    stems: list[str]
    sharers: dict[str, list[set[str]]]  # by question, the most telling first: each set of those who share an answer
    evidence: float


class SharedCode:
    """This holds the shapes of a class's answers, with who holds each."""

    def __init__(self) -> None:
        self.stems: list[str] = []
        self.authors: list[set[object]] = []
        # By question, then by an answer's digest and length. Each is also listed without each one statement.
        self.holders: dict[str, dict[tuple[int, int], list[int]]] = defaultdict(lambda: defaultdict(list))
        self.lengths: dict[str, list[int]] = defaultdict(list)  # by question

    def add(self, stem: str, shapes: dict[str, Shape], authors: Iterable[object] = ()) -> None:
        """Add one submission's answers, by question."""
        position = len(self.stems)
        self.stems.append(stem)
        self.authors.append(set(authors))
        for question, shape in shapes.items():
            digest = sum(statement_digest for statement_digest, _ in shape)
            length = sum(words for _, words in shape)
            if length < FEWEST_WORDS:
                continue
            self.lengths[question].append(length)
            holders = self.holders[question]
            for dropped_digest, dropped_words in {(0, 0), *shape}:  # the first drops nothing
                if dropped_words <= length / 4:
                    holders[digest - dropped_digest, length - dropped_words].append(position)

    def rarest_overlaps(self, question: str) -> dict[Pair, Overlap]:
        """Return, for each pair whose answers share rare code, the rarest that they share."""
        answers = len(self.lengths[question])
        most_sharers = min(MOST_SHARERS, max(ALWAYS_RARE, answers / 3))
        rarest: dict[Pair, Overlap] = {}
        for (_, length), holders in self.holders[question].items():
            if len(holders) > most_sharers:
                continue
            overlap = Overlap(len(holders), length)
            for pair in combinations(holders, 2):
                if pair not in rarest or overlap.is_rarer_than(rarest[pair]):
                    rarest[pair] = overlap
        return rarest

    def weights(self, question: str) -> dict[Pair, float]:
        """Return, for each pair that shares rare code, how few of all pairs share code so rare, on a log scale."""
        answers = len(self.lengths[question])
        rarest = self.rarest_overlaps(question)
        pairs_as_rare = count_pairs_as_rare(rarest.values())

        # Long answers do not converge, unless this class shows that they do.
        sharing: set[int] = set()
        for pair in rarest:
            sharing.update(pair)
        class_converges = len(sharing) > answers / 3
        long = max(LONG_ANSWER, 2 * statistics.median(self.lengths[question]))

        weights = {}
        for pair, overlap in rarest.items():
            as_rare = pairs_as_rare[overlap.sharers]
            weights[pair] = math.log(math.comb(answers, 2) / as_rare)
            if overlap.length >= long and not class_converges:
                weights[pair] += math.log(ODDS_AGAINST_CHANCE * len(self.lengths) * as_rare) + 1
        return weights

    def unlikely_pairs(self) -> Iterator[Group]:
        """Yield each pair of submissions, by different authors, that chance does not explain."""
        shared: dict[Pair, list[tuple[float, str]]] = defaultdict(list)  # each weight, with its question
        least_weights = {}
        for question in self.lengths:
            by_pair = self.weights(question)
            least_weights[question] = min(by_pair.values(), default=0)
            for pair, weight in by_pair.items():
                shared[pair].append((weight, question))

        all_pairs = max(1, math.comb(len(self.stems), 2))
        bar = math.log(ODDS_AGAINST_CHANCE * all_pairs)
        for (first, second), weights in shared.items():
            evidence = evidence_of(weights, least_weights)
            if evidence > bar and self.authors[first].isdisjoint(self.authors[second]):
                stems = sorted([self.stems[first], self.stems[second]])
                sharers = {question: [set(stems)] for _, question in sorted(weights, reverse=True)}
                yield Group(stems, sharers, evidence)

    def groups(self) -> list[Group]:
        """Return the groups, the most telling first. Pairs that share a member are joined."""
        pairs = sorted(self.unlikely_pairs(), key=most_telling_first)
        groups = []
        for members in joined(set(pair.stems) for pair in pairs):
            their_pairs = [pair for pair in pairs if pair.stems[0] in members]
            groups.append(Group(sorted(members), sharers_among(their_pairs), their_pairs[0].evidence))
        return sorted(groups, key=most_telling_first)


def count_pairs_as_rare(overlaps: Iterable[Overlap]) -> dict[int, int]:
    """Return, for each number of sharers, how many pairs share code that has no more sharers than that."""
    pairs_by_sharers = Counter(overlap.sharers for overlap in overlaps)
    as_rare = {}
    so_far = 0
    for sharers in sorted(pairs_by_sharers):
        so_far += pairs_by_sharers[sharers]
        as_rare[sharers] = so_far
    return as_rare


def evidence_of(weights: list[tuple[float, str]], least_weights: dict[str, float]) -> float:
    """Return -log of the chance that two unrelated students share code so rare.

    That is the sum of a pair's weights, less the log of the ways in which chance could reach such a sum: in other
    questions, and with other weights (the truncated product of p-values). `least_weights` has each question's least.
    """
    total = sum(weight for weight, _ in weights)
    excess = sum(weight - least_weights[question] for weight, question in weights)
    in_other_questions = math.comb(len(least_weights), len(weights))
    # The log of the sum of excess**power / power!, whose terms overflow with a few hundred questions.
    terms = [power * math.log(max(excess, 1e-300)) - math.lgamma(power + 1) for power in range(len(weights))]
    return total - math.log(in_other_questions) - float(np.logaddexp.reduce(terms))


def most_telling_first(group: Group) -> tuple[float, list[str]]:
    return -group.evidence, group.stems


def sharers_among(pairs: list[Group]) -> dict[str, list[set[str]]]:
    """Return, by question, each set of those who share one answer."""
    by_question = defaultdict(list)
    for pair in pairs:
        for question in pair.sharers:
            by_question[question].append(set(pair.stems))
    return {question: joined(sets) for question, sets in by_question.items()}


def joined(sets: Iterable[set[str]]) -> list[set[str]]:
    """Return the sets, with those that overlap made one."""
    found: list[set[str]] = []
    for new in sets:
        overlapping = [old for old in found if old & new]
        found = [old for old in found if not old & new]
        found.append(new.union(*overlapping))
    return found
