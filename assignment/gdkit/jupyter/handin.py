"""The last cell: zips the notebook that is on screen, and says what that file answers."""

import zipfile
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

from IPython.core.getipython import get_ipython

from gdkit.feedback.record import BLUE, GREY, RED
from gdkit.jupyter import FOLDER
from gdkit.jupyter.history import HISTORY
from gdkit.jupyter.saving import NotSaved, Saved, require_a_person, say, wait_for_a_save
from gdkit.running.calls import is_stub
from gdkit.running.cells import statements_in
from gdkit.running.statements import Statement, answered_in, behind, setters_in
from gdkit.written import written_answer

PASSING, FAILING = "Passing the public checks", "Not passing yet"
EDITED, WRITTEN, BLANK = "Edited since it last ran, so not checked", "Written, for a person to mark", "Not answered"
ON_COLAB = "On Colab no zip is made. Choose File → Download → Download .ipynb, and upload that file."


def hand_in(grader: Any) -> None:
    """Makes the zip to upload, or says why it cannot."""
    names = sorted(path.stem for path in Path(FOLDER, grader._tests_dir).glob("*.py"))
    if "google.colab" in str(get_ipython()):  # which keeps the notebook where Python cannot reach it
        say(ON_COLAB, GREY)
        states = dict.fromkeys(names, BLANK) | check_answers(grader, names)
        return say(f"{ON_COLAB}\nWhat you have run answers {tally(states, 'coding questions')}", GREY)
    try:
        require_a_person()
        say("Running your checks. In a moment, this cell will ask you to save.", GREY)
        checked = check_answers(grader, names)
        saved = wait_for_a_save()
    except (NotSaved, KeyboardInterrupt) as problem:
        advice = str(problem) or "When you want one, run this cell again and save when it asks."
        return say(f"No zip was made.\n{advice} A zip from before may lack your latest work.", RED)
    states, archive = states_in(saved, names, checked), write_zip(saved)
    text = f"Upload {archive.name}.\nIt holds {saved.path.name} as you just saved it, which answers "
    text += tally(states, "questions") + "\nIf you change anything, run this cell again."
    link = f'\n<a href="{quote(archive.name)}" download="{escape(archive.name)}" target="_blank">Download the zip</a>'
    say(text, BLUE, link)


def this_notebook() -> str:
    """The path of the saved notebook, for Otter's own `grader.export`."""
    require_a_person()
    return wait_for_a_save().path.name


def check_answers(grader: Any, names: list[str]) -> dict[str, str]:
    """The state of each answer that Python holds."""
    states = {}
    for name in names:
        if name in HISTORY.setters and name in HISTORY.notebook and not is_stub(HISTORY.notebook[name]):
            states[name] = PASSING if grader.check(name, global_env=HISTORY.notebook).passed_all else FAILING
    return states


def states_in(saved: Saved, names: list[str], checked: dict[str, str]) -> dict[str, str]:
    """For each question, in the notebook's order. A check speaks for the file only if the same code ran."""
    cells = [(cell["cell_type"] == "code", "".join(cell["source"])) for cell in saved.document["cells"]]
    statements = statements_in(("", source) for is_code, source in cells if is_code)
    answered, states = answered_in(statements, names), {}
    ours = saved.document["metadata"].get("gdlab", {})
    for name in ours.get("questions", names):
        if name not in names:
            states[name] = WRITTEN if written_answer(cells, name, ours.get("prompts", {}).get(name, "")) else BLANK
        elif name in checked and is_as_it_ran(name, statements):
            states[name] = checked[name]
        else:
            states[name] = EDITED if name in answered else BLANK
    return states


def is_as_it_ran(name: str, saved: list[Statement]) -> bool:
    """The file holds all the code that Python's answer came from, and no code for it that has not been run."""
    in_python, in_file = behind([name], HISTORY.setters), behind([name], setters_in(saved))
    return meanings(in_python) <= meanings(saved) and meanings(in_file) <= meanings(HISTORY.statements())


def meanings(statements: set[Statement] | list[Statement]) -> set[str]:
    return {each.meaning for each in statements}


def tally(states: dict[str, str], noun: str) -> str:
    lines = [f"{sum(state != BLANK for state in states.values())} of the {len(states)} {noun}."]
    for heading in (PASSING, FAILING, EDITED, WRITTEN, BLANK):
        if names := [name for name, state in states.items() if state == heading]:
            lines.append(f"{heading} ({len(names)}): {', '.join(names)}.")
    return "\n".join(lines)


def write_zip(saved: Saved) -> Path:
    path = saved.path.with_name(f"{saved.path.stem}_handin.zip")
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(saved.path.name, saved.data)
    return path
