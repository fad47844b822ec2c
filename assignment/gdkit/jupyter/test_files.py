"""Reads the handout's test files, which hold the public checks."""

from pathlib import Path
from typing import Any

from gdkit.judging.questions import Question, public_question
from gdkit.jupyter import FOLDER


def names_in_test_file(grader: Any, name: str) -> dict[str, Any]:
    names: dict[str, Any] = {}
    exec(Path(FOLDER, grader._tests_dir, f"{name}.py").read_text(encoding="utf-8"), names)
    return names


def coding_questions(grader: Any) -> list[str]:
    return [path.stem for path in Path(FOLDER, grader._tests_dir).glob("*.py")]


def questions_of(grader: Any) -> dict[str, Question]:
    """Return every question that is answered in code, in the notebook's order."""
    questions = [public_question(name, names_in_test_file(grader, name)) for name in coding_questions(grader)]
    questions.sort(key=lambda question: question.facts.position)
    return {question.name: question for question in questions}
