"""Writes a made-up class, for the demo and the benchmark:  sample_class.py FOLDER [COUNT]

The folder gets settings with a written question, a download and a gradebook as Canvas gives them, and regrades.
"""

import json
import random
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from autograder.audit import Answer, read_answers
from autograder.building.handout import notebook
from autograder.course import Course, load_course
from autograder.course.outline import LESSON_DETAILS
from autograder.course.settings import PLUGIN

WRITTEN_QUESTION = Path(__file__).parent.parent / "examples/own_question/step_sizes.md"
DEFAULT_COUNT = 12
WRONG_SHARE = 0.2
EXPERIMENTS_EACH = 4
LATE_STUDENT = 3
EXCUSED_STUDENT = 4
LEFT_UNMARKED = 2  # the last students
EXPERIMENTS = [
    "print(avg_sq_loss([{k}, 1], x, y))",
    "path = gradient_descent(lambda w: gradient(w, x, y), np.array([{k}, 0.5]), lambda t: 0.1, 100)\npath[-1]",
    "import matplotlib.pyplot as plt\nfig, (a, b) = plt.subplots(1, 2)\na.plot(x, model([{k}, 2], x))\nplt.show()",
    "for h in [0.1, 0.01, {k}]:\n    print(h, partial_derivative(lambda a, b: a * b**2, [2.0, 2.0], 1, h))",
    "grid_search(lambda w: avg_sq_loss(w, x, y), np.linspace(0, {k}, 8), np.linspace(0, 3, 8)).head()",
    "%time batches = list(minibatches(np.arange(10) * {k}, 3))\nbatches",
    "# why is this wrong?\nprint(gradeint([1, {k}], x, y))",
]
PICTURE = {"application/vnd.plotly.v1+json": {"data": [{"z": {"bdata": "A" * 25_000}}]}}
WRITTEN = [
    "The steepest direction limits the step, so a flat one crawls.",
    "=Because of the gradient?",
    "Too large diverges.",
]


def sample_notebooks(course: Course, answers: Sequence[Answer], count: int) -> Iterator[str]:
    """Yield notebooks in which a fifth of the answers are wrong. Each has a real one's experiments and pictures."""
    chance = random.Random(0)
    blank = notebook(course, {name: f"@{name}@" for name in course.all_questions})
    for number in range(count):
        document = json.loads(blank)
        for cell in document["cells"]:
            source = "".join(cell["source"])
            if slot := re.search(r"@(?P<question>\w+)@", source):
                answer = answer_to(slot["question"], answers, chance)
                if cell["cell_type"] == "code":
                    answer += f"\n# sample {number}"  # so that no two cells have the same text
                cell["source"] = source.replace(slot[0], answer)
            elif cell["cell_type"] == "code" and "plots." in source:
                cell["outputs"] = [dict(output_type="display_data", metadata={}, data=PICTURE)]
        add_experiments(document["cells"], chance)
        yield json.dumps(document, indent=1)


def answer_to(question: str, answers: Sequence[Answer], chance: random.Random) -> str:
    """Draw one of a question's labelled answers, or a written answer if it has none."""
    is_right = chance.random() >= WRONG_SHARE
    fitting = []
    for answer in answers:
        sleeps = "sleep" in answer.source  # which would make the benchmark time the sleep
        if answer.question == question and answer.is_right == is_right and not sleeps:
            fitting.append(answer.source)
    return chance.choice(fitting or WRITTEN)


def add_experiments(cells: list[dict[str, Any]], chance: random.Random) -> None:
    """Put a few cells of a student's own among the second half of the cells."""
    for experiment in chance.sample(EXPERIMENTS, EXPERIMENTS_EACH):
        id = f"{chance.getrandbits(32):x}"
        position = chance.randrange(len(cells) // 2, len(cells))
        source = experiment.format(k=round(chance.uniform(1, 3), 3))
        cell = dict(cell_type="code", id=id, metadata={}, outputs=[], execution_count=None, source=source)
        cells.insert(position, cell)


def write_settings(folder: Path) -> Path:
    """Write the settings for the lesson with one written question, and return their path."""
    (folder / WRITTEN_QUESTION.name).write_text(WRITTEN_QUESTION.read_text())
    settings = dict(questions=[*LESSON_DETAILS["questions"], WRITTEN_QUESTION.name])
    path = folder / "otter_config.json"
    path.write_text(json.dumps(dict(plugins=[{PLUGIN: settings}]), indent=2))
    return path


def write_demo(folder: Path, count: int) -> None:
    """Write the settings, the submissions, the gradebook and the marks."""
    submissions = folder / "submissions"
    submissions.mkdir(parents=True, exist_ok=True)
    course = load_course(write_settings(folder))
    answers = list(read_answers([], course))
    notebooks = list(sample_notebooks(course, answers, count))
    notebooks[-1] = re.sub(r"\b(rows|out|idx|total)\b(?!=)", r"my_\1", notebooks[1])  # a copy, with other names

    gradebook = ["Student,ID,SIS User ID,SIS Login ID,Section,Gradient descent (1)", "    Points Possible,,,,,50"]
    marks = ["student,question,score,reason", "101,grid_search,5,Regraded: a sample of a score changed by hand."]
    for number, text in enumerate(notebooks, 1):
        student_id = 100 + number
        upload_id = 7000 + number
        late = "_LATE" if number == LATE_STUDENT else ""
        grade = "EX" if number == EXCUSED_STUDENT else ""
        (submissions / f"sample{number:02}{late}_{student_id}_{upload_id}_gradient_descent.ipynb").write_text(text)
        gradebook.append(f'"Sample, {number:02}",{student_id},,,A,{grade}')
        if number <= count - LEFT_UNMARKED:
            marks.append(f"{student_id},step_sizes,{number % 5},A sample mark.")
    (folder / "gradebook.csv").write_text("\n".join(gradebook))
    (folder / "marks.csv").write_text("\n".join(marks))


if __name__ == "__main__":
    count = int(sys.argv[2]) if len(sys.argv) > 2 else DEFAULT_COUNT
    write_demo(Path(sys.argv[1]), count)
