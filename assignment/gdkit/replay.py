"""Finds out whether an answer that passes here can run on the grader, which has fewer libraries and no files.

What the student has run is run again, as the grader would, in a new process and an empty folder.
"""

import ast
import contextlib
import os
import pickle
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gdkit.calls import Error, Observer, Outcome, Timeout, time_limit
from gdkit.cells import Statement, needed_by
from gdkit.history import CannotCheck, History
from gdkit.libraries import showing_nothing
from gdkit.session import Session, runnable

if TYPE_CHECKING:  # the new process starts sooner without Hypothesis
    from gdkit.checks import Check, Question, Trial

SLOW_CELL_SECONDS, STATEMENT_SECONDS, REPLAY_SECONDS = 0.2, 5, 60

# A notebook that keeps to these modules, and has none of these words, needs no replay.
SURE_MODULES = {"gdkit", "otter", "numpy", "pandas", "collections", "copy", "dataclasses", "functools", "itertools"}
SURE_MODULES |= {"math", "operator", "random", "time", "typing", "warnings"}
MAY_REACH_OUTSIDE = re.compile(r"open|load(?!_data$)|read|file|memmap|import|exec|eval|get_ipython|^(In|Out|_\d*)$")
NOT_ON_THE_GRADER = re.compile(
    r"socket\.|subprocess\.|shutil\.|webbrowser\.|_winapi\.Create"
    r"|os\.(system|exec|fork|posix_spawn|spawn|startfile|kill|mkdir|rmdir|link|symlink|chmod|chown|utime)"
)
FILE_EVENTS = ("open", "os.remove", "os.rename", "os.truncate", "sqlite3.connect")


def require_that_the_grader_agrees(
    question: "Question", runs: "list[tuple[Check, list[Trial]]]", history: History
) -> None:
    statements = [statement for run in history.runs for statement in run.statements]
    if not any(map(may_reach_outside, statements)):
        return
    statements = [statement for statement in statements if statement.code]
    slow = {each for run in history.runs if run.seconds > SLOW_CELL_SECONDS for each in run.statements}
    quick = [each for each in statements if each.is_definition or each not in slow]
    trials = [(check, trial.case) for check, trials in runs for trial in trials]
    for chosen in [quick, statements] if quick != statements else [quick]:
        try:
            errors, outcomes, names = replay(chosen, question, [(case.packed, case.repeat) for _, case in trials])
        except (OSError, subprocess.SubprocessError):
            return  # as in a browser's Python, which cannot start a process
        failed = [
            outcome for (check, case), outcome in zip(trials, outcomes) if question.trial(check, case, outcome).wrong
        ]
        if outcomes and not failed:
            return
    skipped = {statement: error for statement, error in zip(chosen, errors) if error}
    causes: list[tuple[Error, Statement | None]] = [
        (skipped[each], each) for each in needed_by([question.name, *names], names, skipped)
    ]
    causes += [(outcome.error, None) for outcome in failed[:1] if outcome.error and outcome.error.kind != "NameError"]
    causes += [(error, each) for each, error in skipped.items() if "grader" in error.message]
    reason = "Without the libraries that only show things, or outside files, it gives another result."
    for error, statement in causes[:1]:
        line = ast.unparse(statement.node).partition("\n")[0] if statement and statement.node else error.line
        reason = f"`{line[:100]}` gives {error.kind}: {error.message}."
    raise CannotCheck(
        f"it passes here, but the grader could not run it. {reason} "
        "An answer may use only this notebook, NumPy, pandas and the standard library."
    )


def may_reach_outside(statement: Statement) -> bool:
    if not statement.node:
        return "await" in statement.syntax_error  # which IPython alone allows outside a function
    for node in ast.walk(statement.node):
        match node:
            case ast.Import([*aliases]) if any(each.name.partition(".")[0] not in SURE_MODULES for each in aliases):
                return True
            case ast.ImportFrom(module) if str(module).partition(".")[0] not in SURE_MODULES:
                return True
            case ast.Name(name, ast.Load()) | ast.Attribute(attr=name) if MAY_REACH_OUTSIDE.search(name):
                return True
    return False


def replay(
    statements: list[Statement], question: "Question", cases: list[tuple[bytes, int]]
) -> tuple[list[Error | None], list[Outcome], list[str]]:
    """Each statement's error, each case's outcome, and the names that the answer used."""
    paths = [str(Path(__file__).parent.parent), *filter(os.path.isabs, sys.path)]
    start = f"import sys; sys.path[:] = {paths!a}; import gdkit.replay; gdkit.replay.serve()"
    request = list(map(runnable, statements)), question.name, question.convention, cases
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-B", "-c", f"__name__ = ''; {start}"]
        done = subprocess.run(
            command, input=pickle.dumps(request), capture_output=True, cwd=folder, timeout=REPLAY_SECONDS, check=True
        )
    return pickle.loads(done.stdout)


def serve() -> None:
    steps, name, convention, cases = pickle.load(sys.stdin.buffer)
    reply = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    session, errors, outcomes, names = Session([name]), [], [], []
    tempfile.tempdir = os.getcwd()
    with showing_nothing({}):
        sys.addaudithook(FileGuard())
        for step in steps:
            with contextlib.suppress(Timeout), time_limit(STATEMENT_SECONDS):
                errors.append(session.run(*step).error)
        if function := session.answer(name, []):
            observer = Observer(function, convention)
            outcomes = [observer.call(*case) for case in cases]
            names = observer.footprint([packed for packed, _ in cases[:10]], session.notebook).names
    pickle.dump((errors, outcomes, names), reply)
    reply.flush()
    os._exit(0)  # whatever threads the notebook has left running


class FileGuard:
    """Refuses what the grader refuses, which also keeps a second run away from the student's own files."""

    def __init__(self) -> None:
        self.folder = Path.cwd().resolve()
        self.libraries = [Path(entry).resolve() for entry in (sys.prefix, sys.base_prefix)]
        self.libraries += [Path(str(sys.modules[name].__file__)).resolve().parent for name in ("numpy", "pandas")]

    def __call__(self, event: str, arguments: tuple[Any, ...]) -> None:
        if NOT_ON_THE_GRADER.match(event):
            raise PermissionError(f"the grader does not allow {event}")
        if event not in FILE_EVENTS:
            return
        only_reads = event == "open" and not arguments[2] & (os.O_WRONLY | os.O_RDWR | os.O_TRUNC)
        for name in arguments[: 2 if event == "os.rename" else 1]:
            if not isinstance(name, int) and name != os.devnull:
                path = Path(os.fsdecode(name)).resolve()
                if not any(map(path.is_relative_to, [self.folder, *self.libraries * only_reads])):
                    raise PermissionError(f"the grader has no file {path.name!r}")
