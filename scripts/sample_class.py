"""Writes a made-up class, for the demo and the benchmark:  sample_class.py FOLDER [COUNT]

The folder gets settings with a written question, a download and a gradebook as Canvas gives them, and regrades.
"""

import json
import random
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from autograder.audit import Answer, read_answers
from autograder.building.handout import notebook
from autograder.course import Course, load_course
from autograder.course.outline import LESSON_DETAILS
from autograder.course.settings import PLUGIN

WRONG_SHARE = 0.2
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
    """A fifth of the answers are wrong. Each notebook has a real one's experiments and saved pictures."""
    chance = random.Random(0)
    blank = notebook(course, {name: f"@{name}@" for name in course.all_questions})
    for number in range(count):
        document = json.loads(blank)
        cells = document["cells"]
        for cell in cells:
            source = "".join(cell["source"])
            if slot := re.search(r"@(\w+)@", source):
                cell["source"] = source.replace(slot[0], f"{answer_to(slot[1], answers, chance)}\n# sample {number}")
            elif cell["cell_type"] == "code" and "plots." in source:
                cell["outputs"] = [dict(output_type="display_data", metadata={}, data=PICTURE)]
        for experiment in chance.sample(EXPERIMENTS, 4):
            cell = dict(
                cell_type="code", id=f"{chance.getrandbits(32):x}", metadata={}, outputs=[], execution_count=None
            )
            cells.insert(
                chance.randrange(len(cells) // 2, len(cells)),
                cell | dict(source=experiment.format(k=round(chance.uniform(1, 3), 3))),
            )
        yield json.dumps(document, indent=1)


def answer_to(name: str, answers: Sequence[Answer], chance: random.Random) -> str:
    is_right = chance.random() >= WRONG_SHARE
    # An answer that sleeps on purpose would make the benchmark time the sleep.
    fitting = [a.source for a in answers if a.question == name and a.is_right == is_right and "sleep" not in a.source]
    return chance.choice(fitting or WRITTEN)


def write_demo(folder: Path, count: int) -> None:
    (folder / "submissions").mkdir(parents=True, exist_ok=True)
    (folder / "step_sizes.md").write_text(
        (Path(__file__).parent.parent / "examples/own_question/step_sizes.md").read_text()
    )
    settings = dict(questions=[*LESSON_DETAILS["questions"], "step_sizes.md"])
    (folder / "otter_config.json").write_text(json.dumps(dict(plugins=[{PLUGIN: settings}]), indent=2))
    course = load_course(folder / "otter_config.json")
    notebooks = list(sample_notebooks(course, list(read_answers([], course)), count))
    notebooks[-1] = re.sub(r"\b(rows|out|idx|total)\b(?!=)", r"my_\1", notebooks[1])  # a copy, with other names
    gradebook = ["Student,ID,SIS User ID,SIS Login ID,Section,Gradient descent (1)", "    Points Possible,,,,,50"]
    marks = ["student,question,score,reason", "101,grid_search,5,Regraded: a sample of a score changed by hand."]
    for number, text in enumerate(notebooks, 1):
        id, late = 100 + number, "_LATE" * (number == 3)
        (folder / f"submissions/sample{number:02}{late}_{id}_{7000 + number}_gradient_descent.ipynb").write_text(text)
        gradebook.append(f'"Sample, {number:02}",{id},,,A,{"EX" * (number == 4)}')
        marks += [f"{id},step_sizes,{number % 5},A sample mark."] * (number < count - 1)
    (folder / "gradebook.csv").write_text("\n".join(gradebook))
    (folder / "marks.csv").write_text("\n".join(marks))


if __name__ == "__main__":
    write_demo(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 12)
