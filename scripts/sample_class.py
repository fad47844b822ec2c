"""Writes made-up submissions, for the demo and the benchmark:  sample_class.py FOLDER [COUNT]"""

import random
import sys
from pathlib import Path

from autograder.handout import notebook
from gdkit.questions import NAMES

from autograder.audit import ANSWERS, read_answers

WRONG_SHARE = 0.2


def write_class(folder: Path, count: int) -> list[Path]:
    """Distinct notebooks, in which a fifth of the answers are wrong."""
    chance = random.Random(0)
    # An answer that sleeps on purpose would make the benchmark time the sleep.
    answers = [answer for answer in read_answers([ANSWERS]) if "sleep" not in answer.source]
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"sample_{number:04}.ipynb" for number in range(1, count + 1)]
    for path in paths:
        chosen = {}
        for name in NAMES:
            is_right = chance.random() >= WRONG_SHARE
            answer = chance.choice([each for each in answers if each.question == name and each.is_right == is_right])
            chosen[name] = f"{answer.source}\n# {path.stem}"
        path.write_text(notebook(chosen), encoding="utf-8")
    return paths


if __name__ == "__main__":
    write_class(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 12)
