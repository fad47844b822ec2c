"""Finds what each of a master's tests should come to, and whether that would hold for every right answer."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from autograder.course.drawn import Drawn
from autograder.course.literals import as_module
from autograder.course.masters import Block, Fault, Test
from autograder.course.masters.answer_keys import case_from, why_unsound
from autograder.course.masters.questions import MastersQuestion
from autograder.course.masters.solution_run import Found, Solution
from autograder.problems import Problem
from gdkit.judging.cases import Case
from gdkit.passes.misses import reason
from gdkit.running.clock import OutOfTime
from gdkit.running.outcomes import Error
from gdkit.running.run import Miss
from gdkit.running.stand_ins import StandIn
from gdkit.values.glances import Glance

VARIES = (
    "this test's result varies by chance. Seed each generator in the notebook's own code, sort what comes from a set, "
    "or test only what always holds."
)
NEEDS_A_SECRET = "this public test needs the grader's seed or `autograder_files`, which students lack. Hide it."


@dataclass
class Solved:
    drawn: dict[str, Drawn] = field(default_factory=dict)  # by question
    notices: list[str] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    drawing: set[str] = field(default_factory=set)  # the questions whose solution draws a figure
    glances: dict[str, list[Glance]] = field(default_factory=dict)  # by question
    stand_ins: dict[str, dict[str, StandIn]] = field(default_factory=dict)  # by question, and then by name
    free_tests: dict[str, set[str]] = field(default_factory=dict)  # a blank passes them after right earlier answers
    is_broken: bool = False  # the solution does not run, so nothing more can be learnt from running it


def solve(solution: Solution) -> Solved:
    try:
        with ThreadPoolExecutor() as pool:
            found, by_chance = pool.map(solution.run, [0, 1])
        solved = Solved({question.name: drawn_for(question, found) for question in solution.ends})
        for block in solution.master.blocks:
            if any(cell.is_a_solution and f"cell {cell.number}" in found.drawing for cell in block.cells):
                solved.drawing.add(block.name)
        solved.glances = found.glances
        note_errors(solved, solution, found)
        if not solved.is_broken:
            solved.faults += faults_of_tests(solution, found, by_chance) + faults_of_changes(solution, found)
            solved.faults += faults_without_secrets(solution, found, solved.faults)
        if solution.follows_through and not solved.is_broken:
            note_stand_ins(solved, solution, found)
    except OutOfTime:
        raise Problem(f"{solution.master.path} takes longer than `limits.seconds_per_submission`.") from None
    return solved


def drawn_for(question: MastersQuestion, found: Found) -> Drawn:
    public: dict[str, list[Case]] = {}
    hidden: dict[str, list[Case]] = {}
    for check, test in question.tests.items():
        cases = hidden if test.is_hidden else public
        cases[check] = [case_from(test, found.outcomes[test.number], found.origins[test.number])]
    return Drawn(as_module(public, {}, question.with_tolerance), hidden, {})


def note_stand_ins(solved: Solved, solution: Solution, found: Found) -> None:
    solved.stand_ins = found.stand_ins.by_question | solution.placed
    solved.notices += found.stand_ins.notices
    blank = Found(solution.run_each_blank(solved.stand_ins))
    for question in solution.ends:
        free = {check for check, test in question.tests.items() if not differs(question, test, found, blank)}
        solved.free_tests[question.name] = free


def note_errors(solved: Solved, solution: Solution, found: Found) -> None:
    """Any cell but an answer may raise on purpose. If answers fail and something was lacking, that is named alone."""
    tested = [block for block in solution.master.blocks if block.tests]
    answers = {cell.number for block in tested for cell in block.cells if cell.is_a_solution}
    causes = {cell_of(miss): miss for miss in reversed(found.misses)}
    lacks, raised = [], []
    for miss in found.misses:
        if advice := what_is_lacking(miss.error):
            lacks.append(Fault(cell_of(miss), advice))
    for number, miss in sorted(causes.items()):
        why = reason(miss.error).rstrip(".")
        if number in answers and (not miss.is_skipped or miss.needed or what_is_lacking(miss.error)):
            raised.append(Fault(number, f"the solution raises {why}. Mend it, or the cell above that it needs."))
        else:
            solved.notices.append(f"Cell {number} does not run to its end on the grader: {why}.")
    has_a_failing_test = any(outcome.error for outcome in found.outcomes.values())
    if lacks and (raised or has_a_failing_test):
        solved.faults += lacks
    else:
        solved.faults += raised
    solved.is_broken = bool(lacks) and bool(solved.faults)


def cell_of(miss: Miss) -> int:
    return int(miss.cause.place.removeprefix("cell "))


def what_is_lacking(error: Error) -> str:
    if error.kind == "FileNotFoundError" or "has no file" in error.message:
        return f"{reason(error)}. List the file under `files`."
    if error.is_a_lack and error.kind not in ("PermissionError", "OSError", "EOFError"):
        return f"{reason(error).rstrip('.')}. Install its package with pip, and list it under `requirements`."
    return ""


def faults_of_tests(solution: Solution, found: Found, by_chance: Found) -> list[Fault]:
    """Return each test's fault, apart from the errors in a question whose solution raises."""
    raising = {cell_of(miss) for miss in found.misses if not miss.is_skipped}
    faults = []
    for block in solution.master.blocks:
        has_raised = any(cell.is_a_solution and cell.number in raising for cell in block.cells)
        question = next((each for each in solution.ends if each.name == block.name_of_check), None)
        if question and not has_raised:
            faults += [Fault(test.number, fault_of(question, block, test, found, by_chance)) for test in block.tests]
    return [fault for fault in faults if fault.message]


def fault_of(question: MastersQuestion, block: Block, test: Test, found: Found, by_chance: Found) -> str:
    outcome = found.outcomes[test.number]
    if outcome.error and not differs(question, test, found, by_chance):
        has_a_solution = any(cell.is_a_solution for cell in block.cells)
        remedy = "Mend one of the two." if has_a_solution else "Its question has no `# BEGIN SOLUTION` block."
        advice = what_is_lacking(outcome.error) or f"{reason(outcome.error).rstrip(':. ')}. {remedy}"
        return f"this test fails on the solution, with {advice}"
    unsound = "" if outcome.error else why_unsound(test, outcome)
    return VARIES if differs(question, test, found, by_chance) else unsound


def faults_of_changes(solution: Solution, found: Found) -> list[Fault]:
    """Students never run a hidden test, so none may change what a later question's tests come to."""
    faults = []
    questions = list(solution.ends)
    for position, question in enumerate(questions[:-1]):
        changing = found.changing.intersection(test.number for test in question.tests.values())
        if not changing:
            continue
        without = solution.run(without=changing)
        for later in questions[position + 1 :]:
            if any(differs(later, test, found, without) for test in later.tests.values()):
                advice = "Students never run it, so have it work on a copy."
                faults.append(Fault(min(changing), f"this hidden test changes what {later.name} expects. {advice}"))
                break
    return faults


def faults_without_secrets(solution: Solution, found: Found, known: list[Fault]) -> list[Fault]:
    """Students and the public pass have neither the master's seed nor its secret files."""
    if not solution.has_secrets:
        return []
    tests = [(question, test) for question in solution.ends for test in question.tests.values()]
    public = solution.run(without={test.number for _, test in tests if test.is_hidden}, has_secrets=False)
    to_compare = public.outcomes.keys() - {fault.cell for fault in known}
    return [
        Fault(test.number, NEEDS_A_SECRET)
        for question, test in tests
        if test.number in to_compare and differs(question, test, found, public)
    ]


def differs(question: MastersQuestion, test: Test, one: Found, other: Found) -> bool:
    first, second = one.outcomes[test.number], other.outcomes[test.number]
    if first.error or second.error:
        return not (first.error and second.error)
    case = question.with_tolerance(case_from(test, first, {}))
    return question.trial(question.checks[0], case, second).is_flawed
