"""Terms that are played at random. After each step, all that the folder holds is what a simple model gives."""

import copy
import csv
import io
import json
import random
import re
import shutil

import pytest

from autograder.building import handout
from autograder.classroom import GradeOptions, grade_class, job
from autograder.classroom.marks.rows import MARKERS_COLUMNS
from support import HALVED_GRADIENT, RIGHT, course_with, table, write, zipped

IDS = range(101, 107)
CODE = {18: RIGHT["gradient"], 11.5: HALVED_GRADIENT}
WORDS = ["It overshoots.", "It is faster."]


class Play:
    """Each step does one thing to the files, and notes in the model what should follow from it."""

    def __init__(self, folder, course, seed):
        self.folder, self.out, self.course, self.chance = folder, folder / "out", course, random.Random(seed)
        self.clock = 1000
        self.has_gradebook = False
        self.uploads = []  # each with its file's name, its student, its automatic score and its words
        self.left_out = set()
        self.changes = {}  # the student and points of each, by its reason
        self.regrades = {}  # of the written answer, by student
        self.off = {"c1": 1, "c2": 0.5}
        self.marks = {}  # the score to start from and the comments, by student and words
        self.totals = {}

    def tick(self):
        self.clock += 1
        return self.clock

    @property
    def latest(self):
        """Before the gradebook, a student's uploads are not merged, so nobody uploads twice until then."""
        return {each["id"]: each for each in self.uploads if each["name"] not in self.left_out}

    def download(self):
        path = self.chance.choice(["submissions.zip", "late.zip", "emailed"])
        able = [id for id in IDS if self.has_gradebook or id not in {each["id"] for each in self.uploads}]
        files = {}
        for id in self.chance.sample(able, min(2, len(able))):
            score, words = self.chance.choice(list(CODE)), self.chance.choice(WORDS)
            if id in {whose for whose, _ in self.changes.values()}:  # or that row would be outdated, and stop the run
                score = self.latest[id]["score"]
            name = f"sample{id}_{id}_{self.tick()}_hw.ipynb"
            files[name] = handout.notebook(self.course, dict(gradient=CODE[score], why=words))
            self.uploads.append(dict(name=name, id=id, score=score, words=words))
        if files:
            write(self.folder, {path: zipped(files)}) if path.endswith(".zip") else write(self.folder / path, files)
            return dict(paths=[self.folder / path])

    def given_files(self):
        return sorted(path for path in self.folder.iterdir() if path.name not in ("out", "book.csv", "course"))

    def delete(self):
        for path in self.chance.sample(self.given_files(), min(1, len(self.given_files()))):
            shutil.rmtree(path) if path.is_dir() else path.unlink()

    def move(self):
        for path in self.chance.sample(self.given_files(), min(1, len(self.given_files()))):
            moved = path.rename(path.with_stem(f"moved{self.tick()}"))
            return dict(adjust=[moved]) if moved.suffix == ".csv" else dict(paths=[moved])

    def leave_out(self):
        in_a_sheet = {id for id, _ in self.changes.values()} | set(self.regrades)
        able = [each["name"] for each in self.latest.values() if each["id"] not in in_a_sheet]
        if len(able) > 1:
            name = self.chance.choice(able)
            self.left_out.add(name)
            with open(self.out / "given.txt", "a") as listed:
                listed.write(f"leave out: {name}\n")

    def gradebook(self):
        rows = [f'"Sample, {id}",{id},A,' for id in IDS]
        write(self.folder, {"book.csv": "\n".join(["Student,ID,Section,Gradient descent (1)", *rows])})
        self.has_gradebook = True
        return dict(canvas=self.folder / "book.csv")

    def sheet(self):
        """Each is saved under the same name."""
        id, number = self.chance.choice(list(self.latest)), self.tick()
        if id not in self.regrades and self.chance.random() < 0.4:
            self.regrades[id] = 3.25
            row = f"sample{id},why,3.25,,Regraded"
        else:
            self.changes[f"Late {number}"] = id, -(number % 1000) / 100
            row = f"sample{id},,,{-(number % 1000) / 100},Late {number}"
        write(self.folder, {"regrades.csv": f"student,question,score,change,reason\n{row}"})
        return dict(adjust=[self.folder / "regrades.csv"])

    def answers_on_the_page(self):
        data = re.search(r'id="data">(.*?)</script>', (self.out / "marking.html").read_text(), re.DOTALL)[1]
        return {int(answer["student"]): answer for answer in json.loads(data)["questions"][0]["answers"]}

    def mark(self):
        """One of two markers changes a comment's points and marks some answers, as the page saves that."""
        self.off[self.chance.choice(list(self.off))] = self.chance.choice([0.25, 0.5, 1, 2])
        rows = [dict(comment=id, reason=f"Comment {id}.", off=off) for id, off in self.off.items()]
        for id, answer in self.answers_on_the_page().items():
            if id not in self.regrades and self.chance.random() < 0.6:
                start, comments = self.chance.choice([None, 1.75]), self.chance.sample(list(self.off), 1)
                self.marks[id, self.latest[id]["words"]] = start, comments
                shown = " ".join(mark["id"] for mark in answer["marks"])
                version = answer["version"]
                rows.append(dict(student=id, version=version, score=start, comments=comments[0], continues=shown))
        shared = dict(question="why", out_of=4, marker=self.chance.choice(["ma", "mb"]), marked=self.tick())
        text = io.StringIO()
        writer = csv.DictWriter(text, MARKERS_COLUMNS)
        writer.writeheader()
        writer.writerows(row | shared for row in rows)
        return dict(adjust=[write(self.folder / "course", {"marks.csv": text.getvalue()}) / "marks.csv"])

    def written_score(self, id):
        if id in self.regrades:
            return self.regrades[id]
        if mark := self.marks.get((id, self.latest[id]["words"])):
            start, comments = mark
            return max(0, (start or 4) - sum(self.off[comment] for comment in comments))

    def total(self, id):
        changes = sum(points for whose, points in self.changes.values() if whose == id)
        return round(self.latest[id]["score"] + (self.written_score(id) or 0) + changes, 2)

    def run(self, paths=(), **options):
        summary, faults = grade_class(self.course, GradeOptions(paths, self.out, 1, True, **options))
        totals = {id: self.total(id) for id in self.latest}
        rows = {int(row["id"]): row for row in table(self.out / "students.csv")}
        final = {row["file"]: row["total_points_earned"] for row in table(self.out / "final_grades.csv")}
        assert not faults and {id: float(row["total_points_earned"]) for id, row in rows.items()} == totals
        assert len(list(self.out.glob("feedback/*"))) == len(totals)
        for id, row in rows.items():
            assert float(final[row["file"]]) == totals[id]
            assert f": {totals[id]:g} of 22" in (self.out / row["feedback"]).read_text()
            assert bool(row["so_far"]) == (self.written_score(id) is None)
        if self.has_gradebook:
            imported = table(self.out / "canvas_import.csv")[1:]
            due = {id: total for id, total in totals.items() if self.written_score(id) is not None}
            assert {int(row["ID"]): float(row["Gradient descent (1)"]) for row in imported} == due
        changed = {id for id, total in self.totals.items() if totals.get(id) != total}
        assert set(map(int, re.findall(r"Changed since the last run, \D*(\d+)", summary))) == changed
        self.totals = totals


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.thorough) for seed in range(1, 12))])
def test_a_term_comes_to_what_the_rules_give(seed, tmp_path, grade, monkeypatch):
    files = {"why.md": "---\npoints: 4\n---\nWhy?"}
    course = course_with(write(tmp_path / "course", files), questions=["gradient", "why.md"])
    notebooks = [handout.notebook(course, dict(gradient=code, why=why)) for code in CODE.values() for why in WORDS]
    reports = {text.encode(): grade(text, course) for text in notebooks}
    monkeypatch.setattr(job, "grade", lambda files, *_: copy.deepcopy(reports[files[0].open().read()]))

    play = Play(tmp_path, course, seed)
    play.run(**play.download())
    steps = [play.download, play.mark, play.sheet] * 2 + [play.delete, play.move, play.leave_out, play.gradebook]
    for step in play.chance.choices(steps, k=30):
        play.run(**step() or {})
