"""Finds the open notebook's file by proof: a cell shows a new token, and the file that comes to hold it is the one."""

import contextlib
import json
import os
import secrets
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import clear_output, display

from gdkit.feedback.record import GREY, RED, Feedback, as_html, as_text, prose_html
from gdkit.jupyter import FOLDER

SECONDS_TO_SAVE = 180  # longer than Jupyter waits before it saves by itself
PROMPT = "Press Ctrl+S now (⌘S on a Mac), with this notebook in front. The zip is made as soon as it is saved."
# Outputs above may still be growing, so it keeps itself in view for a moment. A saved copy, opened later, does not.
TOKEN = """
<small id="save-%(token)s" style="color: %(grey)s">%(token)s</small><script>
for (const wait of Date.now() < %(until)d ? [0, 300, 1000, 2500] : [])
  setTimeout(() => document.getElementById("save-%(token)s")?.scrollIntoView({block: "center"}), wait);
</script>"""


class NotSaved(Exception):
    """The message says what to do."""


@dataclass
class Saved:
    path: Path
    data: bytes
    document: dict[str, Any]


def say(text: str, colour: str, more_html: str = "", feedback: Sequence[Feedback] = ()) -> None:
    """Show a message in place of what the cell said before. Its first line is bold."""
    style = f"border-left: 4px solid {colour}; padding: 0.3em 0.8em; white-space: pre-line"
    first, _, rest = prose_html(text).partition("\n")
    html = f'<p class="tex2jax_ignore mathjax_ignore" style="{style}"><b>{first}</b>\n{rest}{more_html}</p>'
    clear_output(wait=True)
    text, html = "\n\n".join([text, *map(as_text, feedback)]), html + "".join(map(as_html, feedback))
    display({"text/plain": text, "text/html": html}, raw=True)


def require_a_person() -> None:
    """Raise NotSaved under a program that runs notebooks by itself, which tells the kernel that nobody types."""
    shell: Any = get_ipython()
    request = shell.get_parent() if hasattr(shell, "get_parent") else {}
    if not request.get("content", {}).get("allow_stdin"):
        raise NotSaved("This notebook is not open in a browser or an editor. Upload the .ipynb file itself.")


def wait_for_a_save() -> Saved:
    """Ask the student to save, and return the file as it is saved after that."""
    token = secrets.token_hex(6)
    before = versions_of_notebooks()
    until = 1000 * (time.time() + SECONDS_TO_SAVE)
    say(f"{PROMPT}\nTo stop waiting, press the ■ button.", RED, TOKEN % dict(token=token, grey=GREY, until=until))
    deadline = time.monotonic() + SECONDS_TO_SAVE
    while time.monotonic() < deadline:
        for path, version in versions_of_notebooks().items():
            if version == before.get(path):
                continue
            with contextlib.suppress(OSError, ValueError):  # it may be half written
                data = path.read_bytes()
                if token.encode() in data:
                    return Saved(path, data, json.loads(data))
        time.sleep(0.2)
    raise NotSaved(
        f"This notebook was not saved in {FOLDER} within {SECONDS_TO_SAVE / 60:g} minutes. Run this cell again and "
        "save when it asks. If the notebook is kept elsewhere, save it and upload the .ipynb file itself."
    )


def versions_of_notebooks() -> dict[Path, tuple[int, int]]:
    """Return the time and size of each notebook where Python started or Jupyter opened this one, or one folder down."""
    found = {}
    for folder in {FOLDER, (FOLDER / os.environ.get("JPY_SESSION_NAME", "any.ipynb")).parent}:
        for path in [*folder.glob("*.ipynb"), *folder.glob("[!.]*/*.ipynb")]:
            with contextlib.suppress(OSError):
                if not path.name.startswith(".~"):  # Jupyter's copy while it writes
                    found[path] = path.stat().st_mtime_ns, path.stat().st_size
    return found
