"""Sends a student to the earlier answer that a failing one builds on, and takes back what might blame right code."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from gdkit.feedback.mending.slices import needed_for, work_on
from gdkit.feedback.record import Feedback, question_in_words
from gdkit.judging.questions import Question
from gdkit.running.statements import Statement

SURELY_ITS_OWN = ("still_blank",)  # labels of hints


def foundations_among(failing: Iterable[Question], question: Question, above: Sequence[Statement]) -> list[Question]:
    """Return the earlier ones whose answers its solution, its tests or the student's own code may use."""
    earlier = [other for other in failing if other.facts.position < question.facts.position]
    if not earlier or not question.facts.is_in_a_master:
        return []
    read = {name for statement in work_on(question, above) for name in statement.reads}
    read |= {name for statement in needed_for(read, above) for name in statement.reads}
    return [other for other in earlier if other.name in question.facts.builds_on or read.intersection(other.own_names)]


def in_words(questions: Sequence[Question]) -> str:
    return " and ".join(question_in_words(each.facts.number, each.name) for each in questions)


def sent_there_first(feedback: Feedback, foundations: Sequence[Question]) -> Feedback:
    lead = f"This builds on {in_words(foundations)}, where something is wrong too. Look there first."
    return replace(without_blame(feedback), lead=lead)


def without_blame(feedback: Feedback) -> Feedback:
    failures = [
        failure if failure.label in SURELY_ITS_OWN else replace(failure, label="", hint="", advice="")
        for failure in feedback.failures
    ]
    return replace(feedback, failures=failures, lines=[], hint_without_values="", edit="")
