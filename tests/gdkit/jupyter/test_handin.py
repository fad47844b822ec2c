"""The last cell in a real kernel, with this test in the browser's part."""

import json
import re
import zipfile

import pytest
from jupyter_client.manager import start_new_kernel

from gdkit.written import PLACEHOLDER, marker
from support import HALVED_GRADIENT, RIGHT, ROOT, cells, stub, write

SET_UP = """from collections.abc import Callable
import numpy as np, otter, gdkit.jupyter.saving
from gdkit.lesson.data import Vector, model
from gdkit.notebook import hand_in
grader = otter.Notebook()"""


@pytest.fixture
def last_cell(tmp_path):
    """Runs the cells, and then the last. `on_prompt` is given the token, and the kernel. Gives all that it said."""
    (tmp_path / "tests").symlink_to(ROOT / "assignment/tests")
    kernel, client = start_new_kernel(cwd=tmp_path)
    client.execute_interactive(SET_UP, output_hook=id)

    def run(*sources, on_prompt=None, has_browser=True):
        said = []

        def show(message):
            assert message["msg_type"] != "error", message["content"]
            if data := message["content"].get("data"):
                said.append(data["text/plain"])
                if token := re.search(r">(\w{12})</small>", data["text/html"]):
                    on_prompt(token[1], kernel)

        for source in sources:
            client.execute_interactive(source, output_hook=id)
        client.execute_interactive("hand_in(grader)", output_hook=show, allow_stdin=has_browser, timeout=120)
        return said

    yield run
    client.stop_channels()
    kernel.shutdown_kernel(now=True)


def saving(folder, name, *sources, questions=None, **other_files):
    def save(token, kernel):
        document = json.loads(cells(*sources, "hand_in(grader)"))
        document["cells"][-1]["outputs"] = [dict(output_type="display_data", data={"text/html": token})]
        document["metadata"] = dict(gdlab=dict(questions=questions)) if questions else {}
        write(folder, {f"{stem}.ipynb": text for stem, text in other_files.items()} | {name: json.dumps(document)})

    return save


def zips_in(folder):
    return {path.name: zipfile.ZipFile(path).namelist() for path in folder.rglob("*.zip")}


def test_a_photo_that_a_written_answer_links_is_zipped(last_cell, tmp_path):
    def save(token, kernel):
        saving(tmp_path, "lab.ipynb", questions=["why"])(token, kernel)
        document = json.loads((tmp_path / "lab.ipynb").read_text())
        answer = "<!-- answer: why -->\n![mine](photos/my%20proof.jpg) ![gone](gone.png)"
        document["cells"].insert(0, dict(cell_type="markdown", source=answer, metadata={}))
        write(tmp_path, {"photos/my proof.jpg": "a photo", "other.jpg": "", "lab.ipynb": json.dumps(document)})

    last_cell(on_prompt=save)
    assert zips_in(tmp_path) == {"lab_handin.zip": ["lab.ipynb", "photos/my proof.jpg"]}


def test_the_file_with_the_token_is_zipped_and_other_labs_zips_stay(last_cell, tmp_path):
    last_cell(on_prompt=saving(tmp_path, "lab_1.ipynb"))
    save = saving(tmp_path, "moved/mine.ipynb", RIGHT["gradient"], backup=cells(*RIGHT.values()))
    said = last_cell(RIGHT["gradient"], on_prompt=save)
    assert zips_in(tmp_path) == {"lab_1_handin.zip": ["lab_1.ipynb"], "mine_handin.zip": ["mine.ipynb"]}
    assert said[-1].startswith("Upload mine_handin.zip.") and "1 of the 10 questions" in said[-1]


def test_it_runs_the_saved_file_as_the_grader_would(last_cell, tmp_path):
    saved = [RIGHT["avg_sq_loss"], "def line_search(*a): return 0", RIGHT["gradient"], HALVED_GRADIENT]
    saved += [stub("grid_search"), f"import sympy\n{RIGHT['minibatches']}", "print(typo)\nprint(1)"]
    written = [f"{marker('why')}\nBecause.", "## Hand it in", f"{marker('how')}\n{PLACEHOLDER}", "## Hand it in"]
    questions = ["avg_sq_loss", "line_search", "gradient", "grid_search", "minibatches", "why", "how"]
    ran = [RIGHT["gradient"], RIGHT["grid_search"]]
    said = last_cell(*ran, on_prompt=saving(tmp_path, "hw.ipynb", *saved, *written, questions=questions))
    assert [line.partition(" What the grader")[0] for line in said[-1].splitlines()[1:8]] == [
        "It holds hw.ipynb as you just saved it. Run from the top, that answers 5 of the 7 questions.",
        "Passing the public checks (2): avg_sq_loss, minibatches.",
        "Not passing yet (2): line_search, gradient.",
        "Written, for a person to mark (1): why.",
        "Not answered (2): grid_search, how.",
        "Skipped `import sympy` in the cell that starts `import sympy`: the grader has no module named 'sympy'.",
        "`print(typo)` in the cell that starts `print(typo)` ends its cell, with "
        "NameError: name 'typo' is not defined.",
    ]


def test_without_proof_there_is_no_zip(last_cell, tmp_path):
    def save_too_early(token, kernel):
        write(tmp_path, {"hw.ipynb": cells(RIGHT["gradient"])})

    [at_once] = last_cell(RIGHT["gradient"], has_browser=False)
    interrupted = last_cell(on_prompt=lambda token, kernel: kernel.interrupt_kernel())[-1]
    timed_out = last_cell("gdkit.jupyter.saving.SECONDS_TO_SAVE = 1", on_prompt=save_too_early)[-1]
    assert all(text.startswith("No zip was made.") for text in (at_once, interrupted, timed_out))
    assert "not open in a browser" in at_once and "run this cell again" in interrupted and "not saved" in timed_out
    assert zips_in(tmp_path) == {}
