"""The last cell: zips the notebook that is on screen, and runs that file as the grader will."""

import zipfile
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

from IPython.core.getipython import get_ipython

from gdkit.feedback.record import BLUE, GREY, RED
from gdkit.jupyter.history import HISTORY
from gdkit.jupyter.rehearsal import BLANK, FAILING, PASSING, UNCHECKED, Rehearsal, rehearse
from gdkit.jupyter.saving import NotSaved, Saved, require_a_person, say, wait_for_a_save
from gdkit.jupyter.test_files import questions_of
from gdkit.written import written_answer

WRITTEN = "Written, for a person to mark"
ON_COLAB = "On Colab no zip is made. Choose File → Download → Download .ipynb, and upload that file."
RUNNING = "Running it from the top, as the grader will. To stop that, press the ■ button."
NOT_PASSING_HERE = "If one of those passes its check above, restart the kernel and run all cells to see why."


def hand_in(grader: Any) -> None:
    """Makes the zip to upload, or says why it cannot."""
    if "google.colab" in str(get_ipython()):  # which keeps the notebook where Python cannot reach it
        say(f"{ON_COLAB}\n{RUNNING}", GREY)
        found = rehearse([(run.place, run.source) for run in HISTORY.runs_that_count()], questions_of(grader))
        return say(f"{ON_COLAB}\nWhat you have run answers {tally(found, 'coding questions')}", GREY)
    try:
        require_a_person()
        saved = wait_for_a_save()
    except (NotSaved, KeyboardInterrupt) as problem:
        advice = str(problem) or "When you want one, run this cell again and save when it asks."
        return say(f"No zip was made.\n{advice} A zip from before may lack your latest work.", RED)
    archive = write_zip(saved)
    say(f"{archive.name} holds {saved.path.name} as you just saved it.\n{RUNNING}", GREY)
    text = f"Upload {archive.name}.\nIt holds {saved.path.name} as you just saved it. Run from the top, that answers "
    text += tally(findings_in(saved, grader), "questions") + "\nIf you change anything, run this cell again."
    link = f'\n<a href="{quote(archive.name)}" download="{escape(archive.name)}" target="_blank">Download the zip</a>'
    say(text, BLUE, link)


def this_notebook() -> str:
    """The path of the saved notebook, for Otter's own `grader.export`."""
    require_a_person()
    return wait_for_a_save().path.name


def findings_in(saved: Saved, grader: Any) -> Rehearsal:
    """Return the state of each question in the saved file, written ones too, in the notebook's order."""
    cells = [(cell["cell_type"] == "code", "".join(cell["source"])) for cell in saved.document["cells"]]
    code = [(f"cell {number}", source) for number, (is_code, source) in enumerate(cells, 1) if is_code]
    found, states = rehearse(code, questions_of(grader)), {}
    ours = saved.document["metadata"].get("gdlab", {})
    for name in ours.get("questions", found.states):
        if name in found.states:
            states[name] = found.states[name]
        else:
            states[name] = WRITTEN if written_answer(cells, name, ours.get("prompts", {}).get(name, "")) else BLANK
    return Rehearsal(states, found.warnings)


def tally(found: Rehearsal, noun: str) -> str:
    states = found.states
    lines = [f"{sum(state != BLANK for state in states.values())} of the {len(states)} {noun}."]
    for heading in (PASSING, FAILING, UNCHECKED, WRITTEN, BLANK):
        if names := [name for name, state in states.items() if state == heading]:
            lines.append(f"{heading} ({len(names)}): {', '.join(names)}.")
            if heading == FAILING:
                lines[-1] += f" {NOT_PASSING_HERE}"
    return "\n".join(lines + found.warnings)


def write_zip(saved: Saved) -> Path:
    path = saved.path.with_name(f"{saved.path.stem}_handin.zip")
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(saved.path.name, saved.data)
    return path
