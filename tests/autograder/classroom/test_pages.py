"""The instructor's pages, in Chromium. Set SCREENSHOTS to a folder to keep a picture of each."""

import base64
import json
import re
import sys

import pytest
from playwright.sync_api import expect

from autograder.building import handout
from support import RIGHT, ROOT, course_with, gdlab, keep, run, table, write

pytestmark = pytest.mark.browser

WHY = "---\npoints: 4\n---\nWhy must $\\alpha$ be small?\n"
WHY += "<!-- BEGIN SOLUTION -->\nOr it overshoots.\n<!-- END SOLUTION -->"
ANSWERS = {
    "If $\\alpha > \\frac{1}{c}$, each step **overshoots**:\n\n$$w_{t+1} = (1 - 2c\\alpha)\\, w_t$$\n\n"
    "![](attachment:a.png)": 4,
    "It is faster. <img src=x onerror=alert(1)>": 2.5,
    "": 0,
}


def sample_class(folder, size):
    course = course_with(folder, {"why.md": WHY}, questions=["avg_sq_loss", "why.md"])
    picture = {"a.png": {"image/png": base64.b64encode((ROOT / "docs/descent.png").read_bytes()).decode()}}
    blank, gradebook = handout.notebook(course, RIGHT | dict(why="@")), ["Student,ID,Section,Gradient descent (1)"]
    for k in range(size):
        document, text = json.loads(blank), list(ANSWERS)[k % 2 if k % 20 else 2]
        [cell] = [cell for cell in document["cells"] if cell["source"][-1:] == ["@"]]
        cell["source"][-1], cell["attachments"] = text and f"{text} ({k})", picture
        write(folder, {f"in/sample{k}_{100 + k}_7_hw.ipynb": json.dumps(document)})
        gradebook.append(f'"Sample, {k}",{100 + k},A,')
    write(folder, {"book.csv": "\n".join(gradebook)})


def mark(page, count):
    """With two keys each."""
    for _ in range(count):
        page.keyboard.press("1" if "overshoots" in page.locator("#answer").inner_text() else "3")
        page.keyboard.press("Enter")


def test_a_class_of_200_is_marked_across_a_closed_tab_and_reaches_the_import(page, tmp_path):
    sample_class(tmp_path, 200)
    command = ["grade", "in", "--out", "out", "--canvas", "book.csv", "--allow-unconfined"]
    gdlab(*command, cwd=tmp_path)
    page.goto(address := (tmp_path / "out/marking.html").as_uri())
    page.get_by_role("button", name="Give 0 to the 10 left empty").click()
    page.get_by_label("Your name").fill("Sample Marker")
    page.get_by_label("Hide names").check()
    while "faster" not in page.locator("#answer").inner_text():
        page.keyboard.press("Enter")
    expect(page.locator("#answer")).to_contain_text("<img src=x")
    expect(page.locator("#who")).to_be_empty()
    page.keyboard.type("n1")
    page.keyboard.press("Tab")
    page.keyboard.type('=Speed, "alone", is no reason.\n\n')
    mark(page, 99)
    context, _ = page.context, page.close()
    page = context.new_page()
    page.goto(address)
    expect(page.locator("#progress")).to_have_text("110 marked, 90 to go")
    mark(page, 90)
    expect(page.locator("#progress")).to_have_text("All marked")
    page.get_by_label("Points taken off").last.fill("1.5")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save the sheet").click()
    download.value.save_as(tmp_path / download.value.suggested_filename)
    assert gdlab(*page.locator("#saving pre").inner_text().split()[1:], cwd=tmp_path).returncode == 0
    due = [12 + list(ANSWERS.values())[k % 2 if k % 20 else 2] for k in range(200)]
    assert [float(row["Gradient descent (1)"]) for row in table(tmp_path / "out/canvas_import.csv")[1:]] == due
    assert "=Speed, &#34;alone&#34;, is no reason." in (tmp_path / "out/feedback/sample1_101_7_hw.html").read_text()
    page.evaluate("localStorage.clear()")
    page.reload()
    expect(page.locator("#progress")).to_have_text("All marked")
    while "overshoots" not in page.locator("#answer").inner_text():
        page.keyboard.press("ArrowRight")
    expect(page.locator("#given")).to_have_text("Sample Marker gave it 4.")
    expect(page.locator("#comments [type=checkbox]").first).to_be_checked()
    expect(page.locator("#answer mfrac")).to_be_visible()
    expect(page.locator("#answer img")).not_to_have_js_property("naturalWidth", 0)
    require_a_fit_at_every_width(page, "marking")


def test_marks_outlast_the_gradebook_and_a_new_upload_and_none_is_above_the_maximum(page, tmp_path):
    sample_class(tmp_path, 3)
    command = ["grade", "in", "--out", "out", "--allow-unconfined"]
    gdlab(*command, cwd=tmp_path)
    page.goto((tmp_path / "out/marking.html").as_uri())
    for typed, score in (("40", "Not marked"), ("3,5", "3.5 of 4")):
        page.locator("#own-score").fill(typed)
        page.keyboard.press("Enter")
        expect(page.locator("#score")).to_have_text(score)
    for upload in list((tmp_path / "in").iterdir()):
        upload.rename(upload.with_name(upload.name.replace("_7_hw", "_8_hw-1")))
    gdlab(*command, "--canvas", "book.csv", cwd=tmp_path)
    page.reload()
    expect(page.locator("#who")).to_contain_text("Sample, ")
    expect(page.locator("#score")).to_have_text("3.5 of 4")


def require_a_fit_at_every_width(page, name):
    for width, scheme in ((390, "light"), (800, "dark"), (1280, "light")):
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=scheme)
        assert page.evaluate("document.documentElement.scrollWidth") == width
        background = page.evaluate("getComputedStyle(document.body).backgroundColor")
        assert (background == "rgb(255, 255, 255)") == (scheme == "light")
        assert all(cell.bounding_box()["height"] < 100 for cell in page.locator("#roster td:first-child").all())
        keep(page, f"{name}_{width}", full_page=True)


def test_the_class_report(page, tmp_path):
    run(sys.executable, ROOT / "scripts/sample_class.py", tmp_path, 40, check=True)
    write(tmp_path / "submissions", {"<img src=x onerror=alert(1)>.pdf": "%PDF"})
    (tmp_path / "submissions/sample01_101_7001_gradient_descent.ipynb").rename(tmp_path / "submissions/101.ipynb")
    book = (tmp_path / "gradebook.csv").read_text().replace('"Sample, 01",101,,', '"O’Sample, Ána",101,S-77,')
    write(tmp_path, {"gradebook.csv": book})
    options = ["--canvas", "gradebook.csv", "--adjust", "marks.csv", "--allow-unconfined"]
    gdlab("grade", "submissions", "--out", "out", *options, cwd=tmp_path)
    page.goto((tmp_path / "out/report.html").as_uri())
    expect(page.get_by_role("link", name="<img src=x onerror=alert(1)>.pdf").first).to_be_visible()
    require_a_fit_at_every_width(page, "report")
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 700, "height": 800})
    hidden = "(part) => part.scrollHeight > part.clientHeight + 1 || part.scrollWidth > part.clientWidth + 1"
    assert not any(part.evaluate(hidden) for part in page.locator("#roster, pre:visible").all())
    keep(page, "report_print", full_page=True)
    page.emulate_media(media="screen")
    rows, search = page.locator("#roster tbody tr:visible"), page.get_by_label("Search the students")
    for _ in range(2):
        page.get_by_role("button", name="Total").click()
    totals = [float(re.match(r"[\d.]+", text)[0]) for text in rows.locator("td:nth-child(3)").all_inner_texts()]
    assert len(totals) == 41 and totals == sorted(totals, reverse=True)
    for text, count in (("nobody", 0), ("s-77", 1), ("ana o'sample", 1)):
        search.fill(text)
        expect(rows).to_have_count(count)
        assert page.get_by_text("No submission matches").is_visible() == (not count)
    rows.get_by_role("link").click()
    expect(page.get_by_text("a sample of a score changed by hand")).to_be_visible()
    require_a_fit_at_every_width(page, "feedback")
    page.go_back()
    expect(search).to_have_value("ana o'sample")
    expect(rows).to_have_count(1)
