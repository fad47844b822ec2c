"""A small class with one output folder, for tests of what happens to it over several runs."""

from autograder.building import handout
from autograder.classroom import GradeOptions, grade_class
from support import HALVED_GRADIENT, RIGHT, course_with, table, write

HEADER = "student,question,score,reason\n"
WITH_CHANGE = "student,question,score,change,reason\n"
PEOPLE = {"101": "Sample, Ana", "102": "O'Sample, Bo", "103": "Sample, Cy"}


class Term:
    """A course worth 24, in which Ana has 24, Bo has 17.5, and Cy uploaded nothing."""

    def __init__(self, folder):
        self.folder, self.course = folder, course_with(folder, questions=["gradient", "linear_gradient"])
        self.full, self.half = (
            handout.notebook(self.course, RIGHT | more) for more in ({}, dict(gradient=HALVED_GRADIENT))
        )
        self.upload({"sampleana_101_71_hw.ipynb": self.full, "osamplebo_102_72_hw.ipynb": self.half})
        self.export({})

    def upload(self, files):
        write(self.folder / "uploads", files)

    def export(self, grades, people=PEOPLE):
        rows = [f'"{name}",{id},S{id},login{id},A,{grades.get(id, "")}' for id, name in people.items()]
        head = ["Student,ID,SIS User ID,SIS Login ID,Section,Gradient descent (5)", " Points Possible,,,,,24"]
        write(self.folder, {"book.csv": "\n".join(head + rows)})

    def run(self, *sheets, paths=(), **options):
        names = [write(self.folder, {f"sheet{k}.csv": text}) / f"sheet{k}.csv" for k, text in enumerate(sheets)]
        options = options if "moodle" in options else dict(canvas=self.folder / "book.csv") | options
        return grade_class(
            self.course,
            GradeOptions([self.folder / "uploads", *paths], self.folder / "out", 1, True, adjust=names, **options),
        )[0]

    def again(self, *paths, **options):
        """Give only what is new."""
        return grade_class(self.course, GradeOptions(paths, self.folder / "out", 1, True, **options))[0]

    def edit_the_list(self, old, new):
        listed = self.folder / "out/given.txt"
        assert old in listed.read_text()
        listed.write_text(listed.read_text().replace(old, new))

    @property
    def imported(self):
        return {
            row["ID"]: float(row["Gradient descent (5)"]) for row in table(self.folder / "out/canvas_import.csv")[1:]
        }

    def page(self, stem):
        return (self.folder / f"out/feedback/{stem}.html").read_text()
