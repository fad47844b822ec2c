"""Reads the handout's test files, which hold the public checks."""

from pathlib import Path
from typing import Any

from gdkit.judging.questions import Question, public_question
from gdkit.jupyter import FOLDER


def names_in_test_file(grader: Any, name: str) -> dict[str, Any]:
    parts: dict[str, Any] = {}
    exec(Path(FOLDER, grader._tests_dir, f"{name}.py").read_text(encoding="utf-8"), parts)
    return parts


def questions_of(grader: Any) -> dict[str, Question]:
    """Return every question that is answered in code, in the notebook's order."""
    names = [path.stem for path in Path(FOLDER, grader._tests_dir).glob("*.py")]
    questions = [public_question(name, names_in_test_file(grader, name)) for name in names]
    return {each.name: each for each in sorted(questions, key=lambda each: each.facts.number)}
