"""Marking in Chromium: a term's worth on one folder, and the ways that markers really type."""

import base64
import json
import re

import plotly.graph_objects as go
import pytest
from playwright.sync_api import expect

from autograder.building import handout
from support import HALVED_GRADIENT, RIGHT, ROOT, course_with, gdlab, keep, table, write, zipped

pytestmark = pytest.mark.browser

COLUMN = "Gradient descent (1)"
PICTURE = (ROOT / "docs/descent.png").read_bytes()


class Lab:
    """The gradient is worth 18, `why` 4 and `how` 2."""

    def __init__(self, folder):
        self.folder, self.out = folder, folder / "out"
        self.set_points(4)
        self.export({})
        for id, why in ((101, "It overshoots."), (102, "It is faster."), (103, "It is quick.")):
            self.upload(f"in/sample_{id}_7{id}_hw.ipynb", why)

    def set_points(self, points):
        files = {"why.md": f"---\npoints: {points}\n---\nWhy?", "how.md": "---\npoints: 2\n---\nHow?"}
        self.course = course_with(self.folder, files, questions=["gradient", "why.md", "how.md"])

    def notebook(self, why, gradient=RIGHT["gradient"]):
        return handout.notebook(self.course, dict(gradient=gradient, why=why, how=""))

    def upload(self, name, *answers):
        write(self.folder, {name: self.notebook(*answers)})

    def export(self, grades):
        rows = [f"Sample,{id},S{id},A,{grades.get(id, '')}" for id in range(101, 105)]
        write(self.folder, {"book.csv": "\n".join([f"Student,ID,SIS User ID,Section,{COLUMN}", *rows])})

    def grade(self, *new):
        return gdlab("grade", *new, "--out", "out", "--allow-unconfined", cwd=self.folder)

    def require(self, totals, so_far=()):
        """The tables, the import, the report and each student's page all have these totals."""
        rows = {int(row["id"]): row for row in table(self.out / "students.csv")}
        assert {id: float(row["total_points_earned"]) for id, row in rows.items()} == totals
        assert {id for id, row in rows.items() if row["so_far"]} == set(so_far)
        imported = {int(row["ID"]): row[COLUMN] for row in table(self.out / "canvas_import.csv")[1:]}
        assert imported == {id: f"{total:.2f}" for id, total in totals.items() if id not in so_far}
        final = {row["file"]: row["total_points_earned"] for row in table(self.out / "final_grades.csv")}
        roster = (self.out / "report.html").read_text().partition('id="roster"')[2].split("<tr")
        for id, total in totals.items():
            assert float(final[rows[id]["file"]]) == total
            assert f"{total:g} of {self.course.possible:g}" in self.page_of(id)
            assert re.search(rf">\s*{total:g}\b", next(row for row in roster if f"sample_{id}_" in row))

    def page_of(self, id):
        [page] = self.out.glob(f"feedback/sample_{id}_*.html")
        return page.read_text()


class Marker:
    def __init__(self, browser, lab, name):
        self.page, self.lab, self.errors = browser.new_context().new_page(), lab, []
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.goto((lab.out / "marking.html").as_uri())
        self.page.keyboard.type(f"{name}\n")

    def type(self, id, keys=""):
        self.page.keyboard.type(f"/S{id}\n{keys}")

    def comment(self, id, points, words):
        self.type(id, f"n{points}")
        self.page.keyboard.press("Tab")
        self.page.keyboard.type(f"{words}\n")

    def shows(self, score):
        expect(self.page.locator("#score")).to_have_text(score)

    def give_0_to_the_empty(self):
        self.page.get_by_label("Question", exact=True).select_option(index=1)
        self.page.locator("#empty").click()
        self.page.get_by_label("Question", exact=True).select_option(index=0)

    def save_and_run(self):
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name="Save the sheet").click()
        sheet = self.lab.folder / download.value.suggested_filename
        download.value.save_as(sheet)
        done = gdlab(*self.page.locator("#command").inner_text().split()[1:], cwd=self.lab.folder)
        sheet.unlink()  # the folder has its own copy
        self.page.reload()
        assert not self.errors
        return done


@pytest.fixture
def lab(tmp_path):
    return Lab(tmp_path)


@pytest.fixture
def marker(page, lab):
    assert lab.grade("in", "--canvas", "book.csv").returncode == 0
    return lambda name="First Marker": Marker(page.context.browser, lab, name)


def test_a_term_on_one_folder_with_nothing_given_twice(lab, marker):
    lab.require({101: 18, 102: 18, 103: 18}, so_far=[101, 102, 103])
    first, second = marker(), marker("Second Marker")
    first.type(101, "1")
    first.comment(102, "1,5", "Speed is no reason.")
    expect(first.page.locator("#progress")).to_have_text("2 marked, 1 to go. Other questions have 3 to go")
    first.give_0_to_the_empty()
    first.save_and_run()
    lab.require({101: 22, 102: 20.5, 103: 18}, so_far=[103])

    second.comment(101, "0", "Well put.")  # neither has seen the other's marks
    second.comment(102, "1", "Too short.")
    second.type(103, "4")
    refusal = second.save_and_run().stderr
    assert re.search("Sample's why has two scores, 2.5 from First Marker and 3 from Second Marker", refusal)
    lab.require({101: 22, 102: 20.5, 103: 18}, so_far=[103])
    second.type(102)
    keep(second.page, "marking_dispute")
    second.page.get_by_role("button", name="Keep theirs").click()
    second.save_and_run()
    lab.require({101: 22, 102: 20.5, 103: 21})
    assert "Correct." in lab.page_of(101) and "Well put." in lab.page_of(101)

    lab.export({101: "22.00", 102: "20.50", 103: "21.00"})  # the first import
    lab.upload("again/sample_101_9101_hw-1.ipynb", "It is faster too.")
    lab.grade("again")
    lab.require({101: 18, 102: 20.5, 103: 21}, so_far=[101])
    first.page.reload()
    first.type(101, "3")
    first.page.get_by_label("Comment", exact=True).nth(2).fill("Say why it diverges.")
    first.save_and_run()
    lab.require({101: 20.5, 102: 20.5, 103: 21})
    assert all("Say why it diverges." in lab.page_of(id) and "no reason" not in lab.page_of(id) for id in (101, 102))

    lab.upload("late/sample_104_9104_hw.ipynb", "It overshoots.", HALVED_GRADIENT)
    lab.grade("late")
    second.page.reload()
    second.type(104, "1")
    second.type(102, "1")
    second.page.locator("#comments .row:has(:checked)").last.get_by_role("checkbox").click()  # the first marker's
    second.give_0_to_the_empty()
    expect(second.page.locator("#progress")).to_have_text("All marked")
    second.save_and_run()
    lab.require({101: 20.5, 102: 22, 103: 21, 104: 15.5})

    write(lab.folder, {"regrades.csv": "student,question,score,reason\n104,gradient,15,Nearly"})
    lab.grade("--adjust", "regrades.csv")
    lab.require({101: 20.5, 102: 22, 103: 21, 104: 19})

    lab.set_points(8)
    lab.grade()
    lab.require({101: 23, 102: 26, 103: 24, 104: 23})
    first.page.reload()
    first.type(102)
    first.shows("8 of 8")
    first.type(101)
    first.shows("5 of 8")
    assert "Replaces 22.00, which gdlab wrote, with 23" in first.save_and_run().stdout  # the second import
    lab.require({101: 23, 102: 26, 103: 24, 104: 23})


def test_points_and_keys_are_taken_as_they_were_meant(lab, marker):
    first = marker()
    page, comments = first.page, first.page.get_by_label("Comment", exact=True)
    for id, typed, score in ((101, "0,5", "3.5 of 4"), (102, "-1", "3 of 4"), (103, "5", "Not marked")):
        first.comment(id, typed, "Words.")
        first.shows(score)
    expect(page.locator("#refused")).to_contain_text("from 0 to 4")
    expect(page.get_by_label("Points taken off").last).to_be_focused()
    page.get_by_role("checkbox").last.click()
    first.shows("Not marked")
    page.keyboard.press("Escape")
    expect(comments).to_have_count(4)
    page.keyboard.type("n1")
    page.keyboard.press("Escape")
    first.shows("Not marked")
    expect(comments).to_have_count(4)
    page.locator("#note").focus()
    page.locator("#note").dispatch_event("keydown", dict(key="Enter", isComposing=True))
    expect(page.locator("#note")).to_be_focused()
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_label("Delete the comment").last.click()
    first.type(102)
    first.shows("Not marked")
    page.get_by_label("Question", exact=True).select_option(index=1)
    page.get_by_label("Points taken off").last.fill("0.5")
    page.locator("#empty").click()
    first.shows("0 of 2")
    expect(page.locator("#progress")).to_have_text("This question is marked. Other questions have 2 to go")


def test_another_browser_goes_on_from_the_folder(lab, marker):
    first = marker()
    first.comment(101, "1", "Too short.")
    first.type(102)
    first.page.locator("#own-score").fill("1.75")
    first.page.keyboard.press("Enter")
    first.give_0_to_the_empty()
    first.save_and_run()

    second = marker()  # the same person, in another profile
    second.type(101)
    expect(second.page.get_by_role("checkbox", checked=True)).to_have_count(1)
    second.page.locator("#note").fill("See me.")
    second.page.keyboard.press("Enter")
    second.comment(102, "0.25", "No units.")
    second.shows("1.5 of 4")
    second.type(103, "34")
    keep(second.page, "marking_second_browser")
    second.save_and_run()
    lab.require({101: 21, 102: 19.5, 103: 20.75})
    assert "<b>−1</b> Too short.</li>" in lab.page_of(101) and "See me." in lab.page_of(101)
    assert re.search("Too short.</li>.*<b>−0.25</b> No units.", lab.page_of(103))

    write(lab.folder, {"regrades.csv": "student,question,score,reason\n103,why,4,Right after all"})
    lab.grade("--adjust", "regrades.csv")
    first.page.reload()
    first.type(103)
    first.shows("4 of 4")
    first.page.get_by_label("Points taken off").nth(2).fill("0.5")
    first.page.keyboard.press("Enter")
    first.save_and_run()
    lab.require({101: 21.5, 102: 19.5, 103: 22})
    assert "Changed from 3.25 to 4 by hand.</b> Right after all" in lab.page_of(103)


def test_a_comment_reaches_a_student_who_uploaded_again_before_the_gradebook(lab, page):
    lab.grade("in")
    first = Marker(page.context.browser, lab, "First Marker")
    first.page.keyboard.type("/102\nn1")
    first.page.keyboard.press("Enter")
    first.give_0_to_the_empty()
    first.save_and_run()
    lab.upload("in/sample_102_9102_hw-1.ipynb", "It is faster.")
    lab.grade()
    first.page.reload()
    first.page.get_by_label("Points taken off").last.fill("0.5")
    first.save_and_run()
    lab.grade("--canvas", "book.csv")
    lab.require({101: 18, 102: 21.5, 103: 18}, so_far=[101, 103])


def test_the_marks_of_0_5_0_in_a_browser_become_comments_in_the_folder(lab, marker):
    first = marker()
    data = json.loads(first.page.locator("#data").text_content())
    keys = {each["student"]: f"{each['version']} {each['known_as'][0]}" for each in data["questions"][0]["answers"]}
    mark = dict(comments=[2], score=None, note="", marked="2026", replaces=[])
    comments = [dict(id=0, text="Correct.", off=0, edited=""), dict(id=2, text="Short.", off=1, edited="2026")]
    marks = {keys["101"]: mark, keys["102"]: mark | dict(score=2), keys["103"]: mark | dict(comments=[0])}
    old = dict(
        marker="mold", name="Old", question=0, work=dict(why=dict(outOf=4, comments=comments, marks=marks, position=0))
    )
    first.page.evaluate(
        "([key, text]) => localStorage.setItem(key, text)", [f"gdlab marking {data['course']}", json.dumps(old)]
    )
    first.page.reload()
    first.give_0_to_the_empty()
    first.save_and_run()
    lab.require({101: 21, 102: 20, 103: 22})
    assert "Short." in lab.page_of(102)
    expect(marker().page.get_by_label("Comment", exact=True).last).to_have_value("Short.")


def test_a_full_browser_loses_no_mark(lab, marker):
    first = marker()
    first.give_0_to_the_empty()
    first.page.evaluate("""() => { for (let size = 1 << 22, k = 0; size; k++)
        try { localStorage.setItem(k, "x".repeat(size)) } catch { size >>= 1 } }""")
    first.type(101, "1")
    first.page.evaluate("window.onfocus()")
    expect(first.page.locator("#no-room")).to_be_visible()
    first.save_and_run()
    lab.require({101: 22, 102: 18, 103: 18}, so_far=[102, 103])


def test_marks_that_an_earlier_version_kept_in_the_browser_are_there(lab, marker):
    first = marker()
    data = json.loads(first.page.locator("#data").text_content())
    [answer] = [each for each in data["questions"][0]["answers"] if "S102" in each["ids"]]
    marks = {f"{answer['old_version']} {answer['known_as'][0]}": dict(comments=[0], score=None, note="")}
    old = dict(work={"why 4": dict(comments=[dict(text="Short.", off=1)], marks=marks, position=0)})
    first.page.evaluate(
        "([key, text]) => { localStorage.clear(); localStorage.setItem(key, text) }",
        [f"gdlab marks {data['course']}", json.dumps(old)],
    )
    first.page.reload()
    first.save_and_run()
    lab.require({101: 18, 102: 21, 103: 18}, so_far=[101, 102, 103])


def test_markers_and_students_see_figures_photos_and_maths(lab, marker):
    text = "[a]: diverges\n\nWith \\(c > 1\\):\n\n$$\\begin{aligned} a &= 1 \\\\ b &= 2 \\end{aligned}$$\n\n"
    document = json.loads(lab.notebook(text + "    for step in steps:\n        w -= g\n\n![mine](my%20proof.png)"))
    below = 1 + next(k for k, cell in enumerate(document["cells"]) if "diverges" in "".join(cell["source"]))
    figure = json.loads(go.Figure(go.Scatter(y=[3, 1, 2])).to_json())
    saved = [{"image/png": base64.b64encode(PICTURE).decode()}, {"application/vnd.plotly.v1+json": figure}]
    outputs = [dict(output_type="display_data", data=data, metadata={}) for data in saved]
    document["cells"].insert(below, dict(cell_type="code", source="plot = 1", metadata={}, outputs=outputs))
    files = {"hw.ipynb": json.dumps(document), "my proof.png": PICTURE + b"\0"}
    write(lab.folder, {"in/sample_104_7104_hw.zip": zipped(files)})
    lab.grade()
    first = marker()
    first.type(104, "1")
    expect(first.page.locator("#answer .scatterlayer .point")).to_have_count(3)
    first.page.mouse.wheel(0, 700)
    expect(first.page.locator("#prompt")).not_to_be_in_viewport()
    expect(first.page.locator("#score")).to_be_in_viewport()
    keep(first.page, "marking_figures")
    first.save_and_run()
    for name in ("marking.html", "feedback/sample_104_7104_hw.html"):
        first.page.goto((lab.out / name).as_uri())
        answer = first.page.locator(".written").first
        expect(answer).to_contain_text("[a]: diverges")
        expect(answer.locator("math")).to_have_count(2)
        expect(answer.locator("mtable").last.locator("mtr")).to_have_count(2)
        assert [image.evaluate("(image) => image.naturalWidth > 0") for image in answer.locator("img").all()] == [1, 1]
    keep(first.page, "feedback_figures", full_page=True)


def test_unsaved_marks_outlast_a_change_of_title(lab, marker):
    first = marker()
    first.type(101, "1")
    course_with(lab.folder, questions=["gradient", "why.md", "how.md"], title="Another title")
    assert lab.grade("--assignment", "1").returncode == 0
    first.page.reload()
    expect(first.page.locator("#progress")).to_contain_text("1 marked")
