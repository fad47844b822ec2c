"""A worker in which edits of one answer are tried. It is started again when an edit crashes it."""

from autograder.grading.attempt import Attempt
from autograder.grading.sandbox.client import Allowance, Sandbox, Stopped, Worker
from gdkit.calls import Outcome
from gdkit.worker import Select, TryPatches

MAX_CRASHES = 5


class PatchRunner:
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

    def __call__(self, request: TryPatches) -> list[list[Outcome]]:
        found: list[list[Outcome]] = []
        if self.crashes > MAX_CRASHES or self.allowance.seconds <= 0:
            return found
        seconds = self.sandbox.limits.seconds_per_call * (0.2 if len(request.cases) < 3 else 2)
        try:
            worker = self.worker or self.start()
            worker.begin_question(0)
            for outcomes in worker.ask(request, [seconds] * len(request.patches), self.allowance):
                found.append(outcomes)
        except Stopped:
            self.crashes += 1
            self.close()
        return found
