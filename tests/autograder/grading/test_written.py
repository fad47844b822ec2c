"""Written answers are collected whole, and shown safely."""

import base64
import json

import jupytext
import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from autograder.building import handout
from autograder.classroom.marks.rendering import as_html, authors_text_as_html
from autograder.grading.written import NOT_LOCATED, as_code
from gdkit.written import END, marker
from support import course_with, result_of

PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
OUTLINE = '# Lab\n\n<< question("why") >>\n\n<< question("how") >>\n\nNow some code.\n\n<< question("gradient") >>\n'


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    files = {"why.md": "Why is it so?\n\nSay more.", "how.md": "How?", "outline.md": OUTLINE}
    return course_with(
        tmp_path_factory.mktemp("lab"), files, questions=["why.md", "how.md", "gradient"], lesson="outline.md"
    )


@pytest.fixture
def filled(lab):
    """The notebook, and the position of the first question's prompt. Its answer is the next cell."""
    document = nbformat.reads(handout.notebook(lab, dict(why="Because.", how="Slowly.")), 4)
    return document, next(k for k, cell in enumerate(document.cells) if marker("why") in cell.source)


def typed_under_the_prompt(cells, k):
    cells[k].source = cells[k].source.replace("Say more.", "Say more.\nFirst.") + "\nSecond."


def heading_deleted(cells, k):
    cells[k + 2].source = "How?\n\n" + marker("how")


def next_prompt_deleted(cells, k):
    del cells[k + 2]


def cells_added(cells, k):
    cells[k + 2 : k + 2] = [
        new_code_cell("np.sin(1)"),
        new_code_cell("It is slow, too.\nRate: 1"),
        new_markdown_cell("# So"),
    ]


def markers_overwritten(cells, k):
    cells[k].source, cells[k + 1].source = cells[k].source.replace(marker("why"), ""), "Because."


def cells_merged(cells, k):
    cells[k : k + 3] = [new_markdown_cell("\n\n".join(cell.source for cell in cells[k : k + 3]))]


def made_a_code_cell(cells, k):
    cells[k + 1] = new_code_cell(cells[k + 1].source)


def typed_as_code_that_is_valid(cells, k):
    cells[k + 1] = new_code_cell("Yes, it is not convex")


def heading_repeated(cells, k):
    cells[k + 1].source = cells[k].source.partition("\n")[0] + "\nBecause."


def question_deleted(cells, k):
    del cells[k : k + 2]


@pytest.mark.parametrize(
    ("change", "text"),
    [
        (typed_under_the_prompt, "First. Second. Because."),
        (heading_deleted, "Because."),
        (next_prompt_deleted, "Because."),
        (cells_added, "Because. It is slow, too. Rate: 1 # So"),
        (markers_overwritten, "Because."),
        (cells_merged, "Because."),
        (made_a_code_cell, "Because."),
        (typed_as_code_that_is_valid, "Yes, it is not convex"),
        (heading_repeated, "### Question 1: why (5 points) Because."),
        (question_deleted, NOT_LOCATED),
    ],
)
def test_an_answer_is_whole_and_alone(change, text, filled, grade, lab):
    change(filled[0].cells, filled[1])
    report = grade(json.dumps(filled[0]), lab)
    assert [" ".join(result_of(report, name).text.split()) for name in ("why", "how")] == [text, "Slowly."]


def test_a_reworded_question_leaves_a_blank_answer_blank(grade, lab, tmp_path):
    reworded = course_with(tmp_path, {"why.md": "Why on earth?"}, questions=["why.md", "gradient"])
    assert result_of(grade(handout.notebook(lab, {}), reworded), "why").text == ""


@pytest.mark.parametrize("form", ["py:percent", "py:light", "py:nomarker", "colab"])
@pytest.mark.parametrize("has_ends", [True, False], ids=["0.4.0", "0.3.0"])
def test_an_answer_in_a_script_ends_where_it_should(form, has_ends, filled, grade, lab):
    cells = filled[0].cells
    script = "\n\n".join(f'"""{cell.source}"""' if cell.cell_type == "markdown" else cell.source for cell in cells)
    script = script if form == "colab" else jupytext.writes(filled[0], form)
    report = grade({"hw.py": script if has_ends else script.replace(END, "").replace("Now some code.", "")}, lab)
    assert [result_of(report, name).text for name in ("why", "how")] == ["Because.", "Slowly."]


def test_pictures_are_kept_apart_from_the_words(filled, grade, lab):
    document, k = filled
    large = base64.b64encode(base64.b64decode(PIXEL) + bytes(50_000)).decode()
    document.cells[k + 1].source += f'![a](attachment:my%20plot.png) <img src="data:image/png;base64,{large}"> The end.'
    document.cells[k + 1].attachments = {"my plot.png": {"image/png": PIXEL}}
    answer = result_of(grade(json.dumps(document), lab), "why")
    assert answer.text.endswith("The end.") and sorted(map(len, answer.pictures.values())) == [70, 50_070]
    assert (
        as_html(answer.text, {name: f"pictures/{name}" for name in answer.pictures}).count('<img src="pictures/') == 2
    )


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script> <img src=x onerror=alert(1)>",
        r"$\text{<img src=x onerror=alert(1)>}$ $\text{&lt;script&gt;}$",
        r"$\href{javascript:alert(1)}{x}$ [x](javascript:alert(1)) ![x](https://example.org/x.png)",
        r"$\newcommand{\a}{\a\a}\a <script>$ $\frac{<script>$",
    ],
)
def test_a_students_html_stays_text(text):
    assert not any(part in as_html(text) for part in ("<script", "<img", "href="))


def test_prices_and_per_cents_are_not_taken_for_maths():
    assert "of the budget" in as_html("It costs $500, or 10% of the budget, and a miss $20. So $5% of the budget$")
    assert "<math" not in as_html("From $5 to $20.")


def test_markdown_and_maths_are_rendered():
    shown = as_html("**So** $\\frac12 < \\alpha$\n\n$$x^2$$")
    assert all(part in shown for part in ("<strong>", "<mfrac>", "α", "&lt;", 'display="block"'))


def test_a_students_lines_are_kept_and_an_authors_run_on():
    assert "<br" in as_html("one\ntwo") and "<br" not in authors_text_as_html("one\ntwo")


def test_maths_is_taken_out_before_the_markdown_is_read():
    assert "<td>0.3</td>" in as_html("| event | chance |\n| --- | --- |\n| $P(A|B)$ | 0.3 |")
    displayed = as_html("So\n$$\na\n- b\n$$")
    assert "<li>" not in displayed and "<mo>−</mo>" in displayed


@pytest.mark.parametrize("code", ["`$a$ b`", "```\n$a$ b\n```", "    $a$ b", "`$` and `$a$ b`"])
def test_dollars_in_code_stay_as_they_were_typed(code):
    shown = as_html(f"{code}\n\n$x$ &#xFDD0;7&#xFDD0; \ufdd07\ufdd0")
    assert "$a$ b" in shown and shown.count("<math") == 1


def test_a_figure_is_shown_before_the_code_that_drew_it():
    shown = as_html(f"{as_code('plot(1)')}\n\n![figure](attachment:a.png)", {"a.png": "a.png"})
    assert shown.index("<img") < shown.index("plot(1)")
