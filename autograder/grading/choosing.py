"""Decides how often a notebook is run, and what is tried in each run.

The first run tries the public cases at every check, as the student's Run All does. If they pass, the hidden ones
follow at its end, and a notebook that is all right needs no more. Otherwise one more run tries the hidden cases at the
checks. Where a cell failed half-way, a strict run may come between or after. No hidden input is sent to any worker
until all public feedback is written.
"""

from autograder.course import Course
from autograder.grading.attempt import Attempt
from autograder.grading.rounds import Round
from gdkit.running.run import Program, Run


class Chooser:
    def __init__(self, program: Program, course: Course) -> None:
        self.program = program
        self.public = Round(program, course)
        self.final = Round(program, course, self.public)
        self.first_run = self.run = Run(program)

    def close(self) -> None:
        self.run.close()

    def choose_public(self) -> dict[str, Attempt]:
        """For each question that has an answer."""
        self.go_through(self.first_run, self.public, self.program.questions)
        failing = [name for name in self.public.best if not self.public.has_passed(name)]
        if failing and self.first_run.would_differ_if_strict:
            self.go_through(Run(self.program, strict=True), self.public, failing)
        return self.public.settle()

    def choose_final(self) -> dict[str, Attempt]:
        answered = list(self.public.best)
        if self.run.is_at_its_end:
            self.try_hidden_cases_at_the_end()
        if self.has_places_to_try(answered, strict=False):
            self.go_through(Run(self.program), self.final, answered)
        may_gain = list(filter(self.may_differ_if_strict, answered))
        if self.first_run.would_differ_if_strict and self.has_places_to_try(may_gain, strict=True):
            self.go_through(Run(self.program, strict=True), self.final, may_gain)
        return self.final.settle()

    def try_hidden_cases_at_the_end(self) -> None:
        """In the last public run. If some answer needs another run anyway, those that passed can wait for it."""
        need_a_run = [name for name, best in self.public.best.items() if not best.passed or best.place.strict]
        failed = self.final.try_here(self.run, need_a_run or list(self.public.best))
        self.final.explain(self.run, failed)

    def go_through(self, run: Run, round: Round, names: list[str]) -> None:
        self.run.close()
        self.run, failed = run, []
        for due in run.pauses():
            failed += round.try_here(run, [name for name in due if name in names])
            if run is not self.first_run and all(map(round.has_passed, names)):
                break
        round.explain(run, failed)

    def has_places_to_try(self, names: list[str], strict: bool) -> bool:
        for position, due in self.program.pauses.items():
            if any(self.final.is_still_to_try(name, strict, position) for name in due if name in names):
                return True
        return False

    def may_differ_if_strict(self, name: str) -> bool:
        """Unless the two kinds of run were seen to agree, at the end and wherever else both tried the answer."""
        has_agreed_at_the_end = False
        for round in (self.public, self.final):
            attempts = round.attempts[name]
            for place, attempt in attempts.items():
                if place.strict and (other := attempts.get(place._replace(strict=False))):
                    if not attempt.is_like(other):
                        return True
                    has_agreed_at_the_end |= round is self.final and place.position == len(self.program.statements)
        return not has_agreed_at_the_end
