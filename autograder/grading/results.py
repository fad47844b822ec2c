"""From the best attempts at a question to its result: the points, the hints, the line and the credit for it."""

import ast
import re
from collections.abc import Sequence
from contextlib import closing

from autograder.course import Course
from autograder.grading.attempt import FINAL, PUBLIC, Attempt
from autograder.grading.budget import Budget
from autograder.grading.patch_runner import PatchRunner
from autograder.grading.report import QuestionResult
from autograder.grading.sandbox.client import Sandbox
from autograder.grading.upload.notebooks import Notebook
from gdkit.calls import Error
from gdkit.cells import lines_of
from gdkit.feedback import NOT_ANSWERED, Feedback, Line, Verdict
from gdkit.mending.search import Mend, Search
from gdkit.statements import Statement
from gdkit.verdicts import VAGUE, explain, look_closer

SEARCH_SHARE = 0.05  # on top of a submission's time, for each stage; it stops only answers that are slow themselves
BESIDE_THE_VALUES = ("changes_argument", "shared_result", "wrong_form")
MAX_LINES_SHOWN = 300


def unscored(name: str, course: Course, reason: str, accident: str = "", notes: Sequence[str] = ()) -> QuestionResult:
    points = course.points[name]
    checks = [Verdict(c.name, c.title, False, c.hidden, points[c.name]) for c in course.questions[name].checks]
    feedback = Feedback(name, reason, checks, notes=list(notes))
    return QuestionResult(name, course.worth(name), feedback, feedback, 0, bool(accident), accident)


def skipped(statement: Statement, error: Error) -> str:
    is_worded = error.is_fatal or error.kind in ("SyntaxError", "Slow")
    return f"Skipped {statement}: {error.message if is_worded else f'{error.kind}: {error.message}'}."


def notes_on(attempt: Attempt, stage: int) -> list[str]:
    missed = [] if attempt.stages[stage].passed else attempt.missed(attempt.stages[stage])
    return [skipped(each, attempt.loaded.skipped[each]) for each in missed[:3]]


class Results:
    def __init__(self, notebook: Notebook, names: Sequence[str], course: Course, sandbox: Sandbox) -> None:
        self.notebook, self.course, self.sandbox = notebook, course, sandbox
        self.sources = dict(notebook.cells)
        self.search_time = [Budget(SEARCH_SHARE * sandbox.limits.seconds_per_submission, names) for _ in range(2)]

    def result(self, public: Attempt, final: Attempt) -> QuestionResult:
        name, question = public.question.name, public.question
        if not public.definitions:
            return self.not_run(public)
        stage = public.stages[PUBLIC]
        public_feedback = explain(question.public, stage.verdicts, stage.trials, stage.usage)
        public_feedback.notes += notes_on(public, PUBLIC)
        with closing(PatchRunner(public, self.sandbox)) as runner:
            mend = None if stage.passed else self.search(public_feedback, runner, PUBLIC)
            if final is public:
                feedback, mend = self.final_feedback(final, runner, public_feedback, mend)
        if final is not public:
            with closing(PatchRunner(final, self.sandbox)) as runner:
                feedback, mend = self.final_feedback(final, runner, None, None)
        possible, share = self.course.worth(name), self.course.settings.one_edit_credit
        earned = sum(verdict.points for verdict in feedback.verdicts if verdict.passed)
        if mend and mend.is_one_edit and (credit := share * (possible - earned)):
            earned += credit
            feedback.notes.append(
                f"One small edit makes it right, so it gets back {share:.0%} of what it lost: {credit:.4g}."
            )
        feedback.headline += f" ({earned:.4g} of {possible:.4g} points)"
        return QuestionResult(
            name, possible, public_feedback, feedback, earned, answered=True, code=self.listing(final)
        )

    def final_feedback(
        self, attempt: Attempt, runner: PatchRunner, public_feedback: Feedback | None, mend: Mend | None
    ) -> tuple[Feedback, Mend | None]:
        """What the public checks showed stays, if it was about the same code."""
        stage = attempt.stages[FINAL]
        is_explained = (
            public_feedback
            and public_feedback.failures
            and public_feedback.failures[0].label not in (*VAGUE, *BESIDE_THE_VALUES)
        )
        known = public_feedback.failures if public_feedback and is_explained else []
        feedback = explain(attempt.question, stage.verdicts, stage.trials, stage.usage, known)
        feedback.notes += notes_on(attempt, FINAL)
        if stage.passed:
            return feedback, None
        if public_feedback and not known:
            labels = [each.label for each in feedback.failures]
            feedback.failures += [each for each in public_feedback.failures if each.label and each.label not in labels]
        with self.search_time[FINAL].spend(attempt.question.name) as runner.allowance:
            edit_still_passes = (
                mend and mend.is_one_edit and Search(attempt.question, stage.trials, [], runner).passes_all(mend.patch)
            )
        if public_feedback and edit_still_passes:
            feedback.lines, feedback.lines_are_enough = public_feedback.lines, True
            return feedback, mend
        # Where no one edit passed the public checks, none passes them all.
        is_worth_it = not public_feedback or public_feedback.passed or mend and mend.is_one_edit
        mend = self.search(feedback, runner, FINAL) if is_worth_it else None
        feedback.lines = feedback.lines or (public_feedback.lines if public_feedback else [])
        return feedback, mend

    def search(self, feedback: Feedback, runner: PatchRunner, stage_index: int) -> Mend | None:
        attempt = runner.attempt
        question = attempt.question if stage_index == FINAL else attempt.question.public
        with self.search_time[stage_index].spend(question.name) as runner.allowance:
            mend = look_closer(question, feedback, attempt.stages[stage_index].trials, attempt.code, runner)
        for edit in mend.edits if mend else []:
            feedback.lines += self.lines(edit.statement.place, edit.line, edit.line)
        return mend

    def not_run(self, attempt: Attempt) -> QuestionResult:
        name, notes = attempt.question.name, notes_on(attempt, PUBLIC)
        if any(each.syntax_error for each in attempt.missed(attempt.stages[PUBLIC])):
            return unscored(name, self.course, "it has a syntax error.", "syntax_error", notes)
        if notes:
            return unscored(name, self.course, f"no function named `{name}` could be defined.", "not_defined", notes)
        for cells, reason in (
            (self.notebook.text_cells, "a Markdown or raw cell, which does not run. Make that a code cell."),
            (
                [cell for cell in self.notebook.cells if not self.has_stub(name, cell[0])],
                "where running it defines nothing.",
            ),
        ):
            for place, text in cells:
                if re.search(rf"(?m)^\s*def +{name} *\(", text):
                    return unscored(name, self.course, f"it is in {place}, {reason}", "not_code")
        return unscored(name, self.course, f"{NOT_ANSWERED}.")

    def has_stub(self, name: str, place: str) -> bool:
        return any(each.place == place and name in each.sets for each in self.notebook.statements)

    def lines(self, place: str, first: int, last: int) -> list[Line]:
        texts = lines_of(self.sources[place])[first - 1 : last]
        return [Line(place, number, text[:300]) for number, text in enumerate(texts, first)]

    def listing(self, attempt: Attempt) -> list[Line]:
        """The answer and its helpers, without the stub's docstring."""
        found: list[Line] = []
        for statement in sorted(attempt.code, key=lambda each: (len(each.place), each.place, each.line)):
            node = statement.node
            assert node
            lines = self.lines(statement.place, statement.first_line, node.end_lineno or statement.line)
            if isinstance(node, ast.FunctionDef) and node.name == attempt.question.name and ast.get_docstring(node):
                docstring = range(node.body[0].lineno, (node.body[0].end_lineno or 0) + 1)
                lines = [each for each in lines if each.number not in docstring]
            found += lines
        return list(dict.fromkeys(found))[:MAX_LINES_SHOWN]
