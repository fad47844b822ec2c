"""Which libraries an answer may use. Those that only show things are replaced by stand-ins that do nothing."""

import builtins
import contextlib
import logging
import os
import sys
import threading
import warnings
from collections.abc import Callable, Container, Iterator
from types import ModuleType
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd

from gdkit.running.stand_ins import NOTHING, Package, Zip, stand_in

PACKAGES = ("numpy", "pandas")  # that an answer may compute with, beside the standard library
COMPUTING = frozenset({*sys.stdlib_module_names, *PACKAGES, "__main__"})
SHOWING = frozenset(
    {"otter", "IPython", "ipywidgets", "matplotlib", "mpl_toolkits", "plotly", "pylab", "seaborn", "rich", "tqdm"}
)
PANDAS_SHOWING = ("style", "plot", "hist", "boxplot", "to_markdown", "to_latex")

_real_import = builtins.__import__


def importer(allowed: Container[str] | None, gdkit: Package | None) -> Callable[..., Any]:
    def limited_import(name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        if sys._getframe(1).f_globals.get("__name__") == "__main__" and fromlist != []:  # C code passes a list
            library = name.partition(".")[0]
            if library in SHOWING:
                return stand_in(library)
            if library == "gdkit" and gdkit:
                return gdkit
            if allowed is not None and library not in allowed:
                raise ModuleNotFoundError(f"the grader has no module named {library!r}", name=library)
        return _real_import(name, globals, locals, fromlist, level)

    return limited_import


@contextlib.contextmanager
def quietly() -> Iterator[None]:
    """An answer is called hundreds of times, so hide what it prints and the warnings that it causes."""
    with contextlib.ExitStack() as stack:
        nowhere = stack.enter_context(open(os.devnull, "w", encoding="utf-8", errors="ignore"))
        stack.enter_context(contextlib.redirect_stdout(nowhere))
        stack.enter_context(contextlib.redirect_stderr(nowhere))
        stack.enter_context(np.errstate(all="ignore"))
        stack.enter_context(warnings.catch_warnings())
        warnings.simplefilter("ignore")
        stack.callback(logging.disable, logging.root.manager.disable)
        logging.disable()
        yield


@contextlib.contextmanager
def showing_nothing(
    notebook: dict[str, Any], allowed: Container[str] | None = None, gdkit: Package | None = None
) -> Iterator[None]:
    """Puts the stand-ins in place of what this notebook has imported, and of what it imports meanwhile."""
    real = {}
    for name, value in list(notebook.items()):
        is_module = isinstance(value, ModuleType)
        home = value.__name__ if is_module else str(getattr(value, "__module__", ""))
        library = home.partition(".")[0]
        if library in SHOWING and name != "get_ipython":
            real[name] = value
            is_package = home == library and is_module
            own_name = str(getattr(value, "__name__", "")).rpartition(".")[2]
            notebook[name] = stand_in(library) if is_package else getattr(stand_in(library), own_name, NOTHING)
    with contextlib.ExitStack() as stack:
        stack.callback(notebook.update, real)
        if notebook.setdefault("zip", Zip) is Zip:
            stack.callback(notebook.pop, "zip", None)
        stack.enter_context(quietly())
        stack.enter_context(patch.dict(pd.plotting._core._backends, matplotlib=NOTHING))  # for `pd.plotting` itself
        stack.enter_context(patch.object(builtins, "__import__", importer(allowed, gdkit)))
        stack.enter_context(patch.object(builtins, "display", NOTHING, create=True))
        for table in (pd.DataFrame, pd.Series):
            methods: dict[str, Any] = dict.fromkeys(PANDAS_SHOWING, NOTHING)
            methods |= dict(progress_apply=table.apply, progress_map=table.map)  # as tqdm adds
            stack.enter_context(patch.multiple(table, create=True, **methods))
        yield


def keep_to_one_process() -> None:
    """Threads work, `multiprocessing`'s pools of them too, and a notebook sees two processors on every machine."""
    import multiprocessing.context
    import multiprocessing.synchronize

    def refuse(*arguments: Any, **options: Any) -> None:
        raise PermissionError("the grader does not allow more processes")

    if threadpoolctl := sys.modules.get("threadpoolctl"):  # scikit-learn's, which would read /proc to find one thread
        threadpoolctl.ThreadpoolController._load_libraries = NOTHING
    vars(os).update(cpu_count=lambda: 2, process_cpu_count=lambda: 2)
    multiprocessing.context.BaseContext.Lock = lambda context: threading.Lock()  # type: ignore[method-assign, assignment, return-value]
    multiprocessing.synchronize.SemLock.__init__ = refuse  # type: ignore[method-assign]
