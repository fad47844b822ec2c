"""Lets code print, draw and sleep with the real libraries, while nothing is shown and nothing waits."""

import builtins
import contextlib
import logging
import os
import sys
import time
import warnings
from collections.abc import Iterator
from typing import Any
from unittest.mock import patch

import numpy as np
import plotly.io
from IPython.core.getipython import get_ipython

REAL_SLEEP = time.sleep


def do_nothing(*arguments: Any, **options: Any) -> None:
    pass


def no_formats(*arguments: Any, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    return {}, {}


def no_sleep(seconds: float) -> None:
    REAL_SLEEP(0 * seconds)  # which still refuses what is no number, and lets other threads run


def no_keyboard(prompt: object = "") -> str:
    raise EOFError("nobody is there to type")


def replacements() -> Iterator[tuple[Any, str, Any]]:
    """Yield each function that renders or waits, as its owner and its name, with what takes its place."""
    yield time, "sleep", no_sleep
    yield builtins, "input", no_keyboard
    yield plotly.io, "show", do_nothing
    if shell := get_ipython():
        yield shell.display_formatter, "format", no_formats
        yield shell.display_pub, "publish", do_nothing
        yield shell.display_pub, "clear_output", do_nothing
    if figure := sys.modules.get("matplotlib.figure"):
        yield figure.Figure, "tight_layout", do_nothing


@contextlib.contextmanager
def showing_nothing(notebook: dict[str, Any]) -> Iterator[None]:
    """Discard all output. Figures are built as usual, but none is displayed."""
    with contextlib.ExitStack() as stack:
        nowhere = stack.enter_context(open(os.devnull, "w", encoding="utf-8", errors="ignore"))
        stack.enter_context(contextlib.redirect_stdout(nowhere))
        stack.enter_context(contextlib.redirect_stderr(nowhere))
        for owner, name, replacement in replacements():
            stack.enter_context(patch.object(owner, name, replacement))
        imported_sleeps = [name for name, value in notebook.items() if value is REAL_SLEEP]
        notebook.update(dict.fromkeys(imported_sleeps, no_sleep))
        stack.callback(notebook.update, dict.fromkeys(imported_sleeps, REAL_SLEEP))
        yield


@contextlib.contextmanager
def ignoring_warnings() -> Iterator[None]:
    """Keep warnings and logs from being shown, or raised where the notebook has asked for that."""
    with np.errstate(all="ignore"), warnings.catch_warnings(), contextlib.ExitStack() as stack:
        warnings.simplefilter("ignore")
        stack.callback(logging.disable, logging.root.manager.disable)
        logging.disable()
        yield


def open_figures() -> list[int]:
    pyplot = sys.modules.get("matplotlib.pyplot")
    return pyplot.get_fignums() if pyplot else []


def close_figures(but: list[int]) -> None:
    for number in open_figures():
        if number not in but:
            sys.modules["matplotlib.pyplot"].close(number)
