"""A worker in which edits of one answer are tried. It is started again when an edit crashes it."""

from autograder.grading.attempt import Attempt
from autograder.grading.sandbox.client import Allowance, Sandbox, Stopped, Worker
from gdkit.calls import Outcome
from gdkit.checks import Case
from gdkit.mending import Patch
from gdkit.worker import Select, TryPatches

MAX_CRASHES = 5


class Bench:
    def __init__(self, attempt: Attempt, sandbox: Sandbox) -> None:
        self.attempt, self.sandbox = attempt, sandbox
        self.allowance = Allowance(0)
        self.worker: Worker | None = None
        self.crashes = 0

    def close(self) -> None:
        if self.worker:
            self.worker.end()
        self.worker = None

    def start(self) -> Worker:
        self.worker, question = Worker(self.sandbox), self.attempt.question
        for request in self.attempt.loaded.requests:
            limits = [self.sandbox.limits.seconds_per_call] * len(request.statements)
            list(self.worker.ask(request, limits, self.allowance))
        self.worker.ask_once(Select(question.name, question.convention))
        return self.worker

    def __call__(self, patches: list[Patch], cases: list[Case], lines: int) -> list[list[Outcome]]:
        found: list[list[Outcome]] = []
        while len(found) < len(patches) and self.crashes <= MAX_CRASHES and self.allowance.seconds > 0:
            request = TryPatches(patches[len(found) :], [(case.packed, case.repeat) for case in cases], lines)
            limits = [self.sandbox.limits.seconds_per_call * (0.2 if len(cases) < 3 else 2)] * len(request.patches)
            try:
                worker = self.worker or self.start()
                worker.begin_question(0)
                for outcomes in worker.ask(request, limits, self.allowance):
                    found.append(outcomes[: len(cases)])
            except Stopped:
                found.append([])
                self.crashes += 1
                self.close()
        return found + [[]] * (len(patches) - len(found))
