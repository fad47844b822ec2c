"""The last cell: finds the saved notebook that holds the kernel's answers, and zips it."""

import contextlib
import html
import json
import time
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

from IPython.core.getipython import get_ipython
from IPython.display import Javascript, display

from gdkit.feedback import PLACEHOLDER
from gdkit.jupyter.history import HISTORY
from gdkit.running.calls import is_stub
from gdkit.running.cells import statements_in
from gdkit.running.statements import Statement, answered_in, behind

FOLDER = Path.cwd()  # before any cell can change it
SECONDS_FOR_A_SAVE, SECONDS_FOR_A_SLOW_SAVE = 4, 20
OUR_ZIP = b"Made by the notebook's last cell"


class NotSaved(Exception):
    """The message says what to do."""


@dataclass
class Saved:
    path: Path
    data: bytes
    time: float
    statements: list[Statement]

    def lacks(self, names: list[str]) -> list[str]:
        """Those whose present code is not in this file. A stub counts too, or a fuller notebook could pass for it."""
        held = {each.meaning for each in self.statements}
        return [name for name in names if any(each.meaning not in held for each in behind([name], HISTORY.setters))]

    def resemblance(self) -> tuple[int, float]:
        """Copies may hold the same answers. The open one has most of what was run, or was saved last."""
        ran = {each.meaning for run in HISTORY.runs for each in run.statements}
        return len(ran.intersection(each.meaning for each in self.statements)), self.time


def hand_in(grader: Any) -> None:
    """Makes the zip to upload, or says why it cannot."""
    questions = sorted(path.stem for path in Path(FOLDER, grader._tests_dir).glob("*.py"))
    in_kernel = [name for name in questions if is_answered(name)]
    try:
        if not in_kernel:
            raise NotSaved("Python holds none of your answers yet. Run all the cells, and then this one.")
        saved = None if "google.colab" in str(get_ipython()) else find_saved(questions)
    except NotSaved as problem:
        older = "".join(f" {path.name} is from before, so do not upload it." for path in our_zips())
        return say(f"No zip was made. {problem}{older}", is_good=False)
    passing = [name for name in in_kernel if grader.check(name, global_env=HISTORY.notebook).passed_all]
    if not saved:  # Colab keeps the notebook where Python cannot reach it
        steps = "\nTo hand it in, choose File → Download → Download .ipynb, and upload that file."
        return say(f"You have answered {tally(questions, set(in_kernel), in_kernel, passing)}{steps}", is_good=True)
    answered = answered_in(saved.statements, questions).union(in_kernel)
    archive = write_zip(saved)
    text = f"Your submission has been exported. {archive.name} holds {saved.path.name}, which answers "
    text += tally(questions, answered, in_kernel, passing)
    if blanks := saved.data.count(PLACEHOLDER.encode()):
        text += f"\nWritten questions whose cell still says to double-click it: {blanks}."
    say(text, is_good=True, link=archive.name)


def is_answered(name: str) -> bool:
    value = HISTORY.notebook.get(name)
    return name in HISTORY.setters and value is not None and not is_stub(value)


def tally(questions: list[str], answered: set[str], in_kernel: list[str], passing: list[str]) -> str:
    lines = [f"{len(answered)} of {len(questions)} questions. {len(passing)} pass their public checks."]
    for heading, names in (
        ("Not passing yet", set(in_kernel) - set(passing)),
        ("Not run since the kernel started", answered - set(in_kernel)),
        ("Not answered", set(questions) - answered),
    ):
        if names:
            lines.append(f"{heading}: {', '.join(sorted(names))}.")
    return "\n".join(lines)


def this_notebook() -> str:
    """The path of the saved notebook, for `grader.export`."""
    return str(find_saved([name for name in HISTORY.setters if callable(HISTORY.notebook.get(name))]).path.name)


def find_saved(names: list[str]) -> Saved:
    asked = time.monotonic()
    before = {path: path.stat().st_mtime for path in notebook_paths()}
    ask_the_browser_to_save()
    while True:
        waited = time.monotonic() - asked
        found = sorted(saved_notebooks(), key=Saved.resemblance, reverse=True)
        current = next((each for each in found if not each.lacks(names)), None)
        # Text, and code that has not been run, may still be on their way to the disk.
        is_saving = HISTORY.has_browser and waited < SECONDS_FOR_A_SAVE
        if current and (current.time != before.get(current.path) or not is_saving):
            return current
        if waited > SECONDS_FOR_A_SLOW_SAVE:
            break
        time.sleep(0.25)
    if not found:
        raise NotSaved(f"There is no saved notebook in {FOLDER}. Save this one there, and run this cell again.")
    raise NotSaved(
        f"No saved notebook holds the code that you last ran: {found[0].path.name} differs in "
        f"{', '.join(found[0].lacks(names))}. Save the notebook, and run this cell again. "
        "If you have edited or deleted a cell since you ran it, restart the kernel and run all the cells."
    )


def ask_the_browser_to_save() -> None:
    if HISTORY.has_browser:
        display(Javascript("if (typeof Jupyter !== 'undefined') Jupyter.notebook.save_checkpoint();"))
        with contextlib.suppress(Exception):  # only JupyterLab understands it
            import ipylab

            ipylab.JupyterFrontEnd().commands.execute("docmanager:save-all")  # whichever tab is in front


def notebook_paths() -> list[Path]:
    return [*FOLDER.glob("*.ipynb"), *FOLDER.glob("[!.]*/*.ipynb")]


def saved_notebooks() -> list[Saved]:
    found = []
    for path in notebook_paths():
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError):  # it may be half written
            changed, data = path.stat().st_mtime, path.read_bytes()
            cells = [("", "".join(cell["source"])) for cell in json.loads(data)["cells"] if cell["cell_type"] == "code"]
            found.append(Saved(path, data, changed, statements_in(cells)))
    return found


def our_zips() -> list[Path]:
    found = []
    for path in FOLDER.glob("*_handin.zip"):
        with contextlib.suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
            if archive.comment == OUR_ZIP:
                found.append(path)
    return found


def write_zip(saved: Saved) -> Path:
    for older in our_zips():
        older.unlink()
    path = FOLDER / f"{saved.path.stem}_handin.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = OUR_ZIP
        archive.writestr(saved.path.name, saved.data)
    return path


def say(text: str, is_good: bool, link: str = "") -> None:
    style = f"border-left: 4px solid {'#0072B2' if is_good else '#D55E00'}; padding: 0.3em 0.8em; white-space: pre-line"
    download = link and f'\n<a href="{quote(link)}" download="{html.escape(link)}" target="_blank">Download the zip</a>'
    display({"text/plain": text, "text/html": f'<p style="{style}">{html.escape(text)}{download}</p>'}, raw=True)
