"""This is the last cell. It zips the notebook that is on screen, and runs that file as the grader will."""

import re
import zipfile
from collections.abc import Container
from html import escape
from itertools import chain, count
from pathlib import Path
from typing import Any
from urllib.parse import quote

from IPython.core.getipython import get_ipython

from gdkit.feedback.record import BLUE, GREY, RED
from gdkit.jupyter.history import HISTORY
from gdkit.jupyter.rehearsal import BLANK, FAILING, PASSING, UNCHECKED, Rehearsal, rehearse
from gdkit.jupyter.saving import NotSaved, Saved, require_a_person, say, wait_for_a_save
from gdkit.jupyter.test_files import coding_questions, questions_of
from gdkit.running.cells import is_ignored
from gdkit.written import PICTURE, linked_files, written_answer

FIGURE = re.compile(r"image/|application/vnd\.plotly")  # kinds of output
WRITTEN = "Written, for a person to mark"
ON_COLAB = "On Colab no zip is made. Choose File → Download → Download .ipynb, and upload that file."
RUNNING = "Running it from the top, as the grader will. To stop that, press the ■ button."
NOT_PASSING_HERE = "What the grader will say of those is below."
A_FIGURE = "![A figure](output)"
NO_FIGURE = "Your answer to {} shows no figure in this file, and the marker needs one. Run its cell, and then this one."


def hand_in(grader: Any) -> None:
    """Make the zip to upload, or say why that cannot be done."""
    if "google.colab" in str(get_ipython()):
        return rehearse_on_colab(grader)
    try:
        require_a_person()
        saved = wait_for_a_save()
    except (NotSaved, KeyboardInterrupt) as problem:
        advice = str(problem) or "When you want one, run this cell again and save when it asks."
        return say(f"No zip was made.\n{advice} A zip from before may lack your latest work.", RED)
    written = written_answers_in(saved, grader)
    archive = write_zip(saved, linked_files("\n".join(written.values())))
    say(f"{archive.name} holds {saved.path.name} as you just saved it.\n{RUNNING}", GREY)
    found = findings_in(saved, grader, written)
    lines = [
        f"Upload {archive.name}.",
        f"It holds {saved.path.name} as you just saved it. Run from the top, that answers {tally(found, 'questions')}",
        "If you change anything, run this cell again.",
    ]
    link = f'\n<a href="{quote(archive.name)}" download="{escape(archive.name)}" target="_blank">Download the zip</a>'
    say("\n".join(lines), BLUE, link, found.feedback)


def rehearse_on_colab(grader: Any) -> None:
    """Go by the cells that were run, because Colab keeps the notebook where Python cannot reach it."""
    say(f"{ON_COLAB}\n{RUNNING}", GREY)
    cells = [(run.place, run.source) for run in HISTORY.runs_that_count()]
    found = rehearse(cells, questions_of(grader))
    say(f"{ON_COLAB}\nWhat you have run answers {tally(found, 'coding questions')}", GREY, feedback=found.feedback)


def this_notebook() -> str:
    """Return the name of the notebook once it is saved, for Otter's own `grader.export`."""
    require_a_person()
    return wait_for_a_save().path.name


def written_answers_in(saved: Saved, grader: Any) -> dict[str, str]:
    """Return the text of each written answer. A figure under its question counts as some."""
    cells = []
    for cell in saved.document["cells"]:
        cells.append((cell["cell_type"] == "code", "".join(cell["source"])))
        if shows_a_figure(cell):
            cells.append((False, A_FIGURE))
    ours = saved.document["metadata"].get("gdlab", {})
    coding = coding_questions(grader)
    answers = {}
    for name in ours.get("questions", []):
        if name not in coding:
            prompt = ours.get("prompts", {}).get(name, "")
            answers[name] = written_answer(cells, name, prompt, or_code=True) or ""
    return answers


def shows_a_figure(cell: dict[str, Any]) -> bool:
    return any(FIGURE.match(kind) for output in cell.get("outputs", []) for kind in output.get("data", {}))


def findings_in(saved: Saved, grader: Any, written: dict[str, str]) -> Rehearsal:
    """Return the state of each question in the saved file, in the notebook's order."""
    code: list[tuple[str, str]] = []
    for cell in saved.document["cells"]:
        if cell["cell_type"] == "code" and not is_ignored(cell["metadata"]):
            code.append((on_the_screen(cell, taken=dict(code)), "".join(cell["source"])))
    found = rehearse(code, questions_of(grader))
    states = dict(found.states)
    for name, text in written.items():
        states[name] = WRITTEN if text else BLANK
    ours = saved.document["metadata"].get("gdlab", {})
    for name in ours.get("figures", []):
        if written.get(name) and not PICTURE.search(written[name]):
            found.warnings.insert(0, NO_FIGURE.format(name))
    found.states = {name: states[name] for name in ours.get("questions", states)}
    return found


def on_the_screen(cell: dict[str, Any], taken: Container[str]) -> str:
    """Name a cell by the number beside it, or else by its first line."""
    first_line = "".join(cell["source"]).strip().partition("\n")[0]
    name = f"cell [{cell['execution_count']}]"
    if not cell["execution_count"] or name in taken:
        name = f"the cell that starts `{first_line:.40}`"
    copies = (f"{name} (copy {number})" for number in count(2))
    return next(each for each in chain([name], copies) if each not in taken)


def tally(found: Rehearsal, noun: str) -> str:
    """Count the answers, and list the questions by their state."""
    answered = [state for state in found.states.values() if state != BLANK]
    lines = [f"{len(answered)} of the {len(found.states)} {noun}."]
    for heading in (PASSING, FAILING, UNCHECKED, WRITTEN, BLANK):
        names = [name for name, state in found.states.items() if state == heading]
        advice = f" {NOT_PASSING_HERE}" if heading == FAILING else ""
        if names:
            lines.append(f"{heading} ({len(names)}): {', '.join(names)}.{advice}")
    return "\n".join(lines + found.warnings)


def write_zip(saved: Saved, pictures: list[str]) -> Path:
    """Zip the notebook with those of the linked pictures that lie in its folder."""
    path = saved.path.with_name(f"{saved.path.stem}_handin.zip")
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(saved.path.name, saved.data)
        for name in dict.fromkeys(pictures):
            if (saved.path.parent / name).is_file():
                archive.writestr(name, (saved.path.parent / name).read_bytes())
    return path
