"""Which libraries an answer may use. Those that only show things are replaced by stand-ins that do nothing."""

import builtins
import contextlib
import dis
import itertools
import logging
import os
import sys
import threading
import warnings
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from types import ModuleType
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd

PACKAGES = ("numpy", "pandas")  # that an answer may compute with, beside the standard library
COMPUTING = frozenset({*sys.stdlib_module_names, *PACKAGES, "__main__"})
SHOWING = frozenset(
    {"otter", "IPython", "ipywidgets", "matplotlib", "mpl_toolkits", "plotly", "seaborn", "rich", "tqdm"}
)
PANDAS_SHOWING = ("style", "plot", "hist", "boxplot", "to_markdown", "to_latex")


class Nothing:
    """Accepts whatever is done to a figure."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and name != "__version__":
            raise AttributeError(name)
        return NOTHING

    def absorb(self, *arguments: Any, **options: Any) -> Any:
        return NOTHING

    __call__ = __getitem__ = __setitem__ = __setattr__ = __neg__ = __next__ = absorb
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = absorb
    __all__ = ()

    def track(self, sequence: Iterable[Any] = (), *arguments: Any, **options: Any) -> Any:
        """Rich's progress bar."""
        return ProgressBar(sequence)

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *details: object) -> None:
        pass

    def __mro_entries__(self, bases: object) -> tuple[type]:
        return (ProgressBar,) if isinstance(self, Tqdm) else (Nothing,)

    def __format__(self, spec: str) -> str:
        return ""

    def __iter__(self) -> Iterator[Any]:
        """As many as are being unpacked, as in `figure, (left, right) = plt.subplots(1, 2)`."""
        caller = sys._getframe(1)
        operation, count = caller.f_code.co_code[caller.f_lasti : caller.f_lasti + 2]
        return iter([NOTHING] * count if dis.opname[operation] == "UNPACK_SEQUENCE" else [])


NOTHING = Nothing()


class ProgressBar(Nothing):
    n = 0

    def __init__(self, iterable: Iterable[Any] = (), *arguments: Any, **options: Any) -> None:
        vars(self)["iterable"] = iterable

    def __iter__(self) -> Iterator[Any]:
        return iter(self.iterable)

    def __len__(self) -> int:
        return len(self.iterable)

    write = pandas = Nothing.absorb


class Tqdm(Nothing):
    """The package, each module in it, and the class, which share their names."""

    def __getattr__(self, name: str) -> Any:
        loops: dict[str, Any] = dict(
            trange=range, tnrange=range, tenumerate=enumerate, tzip=zip, tmap=map, product=itertools.product
        )
        if name in loops:
            return lambda *arguments, **options: ProgressBar(loops[name](*arguments))
        return super().__getattr__(name) and self

    __call__ = ProgressBar
    __all__ = ("tqdm", "trange")  # type: ignore[assignment]


class Gdkit(Nothing):
    """In a worker, each of its modules has the names that the course gives, and nothing else that is real."""

    def __init__(self, given: Mapping[str, Any]) -> None:
        vars(self).update(given, __all__=list(given))

    def __getattr__(self, name: str) -> Any:
        return super().__getattr__(name) and self


def stand_in(library: str) -> Any:
    return Tqdm() if library == "tqdm" else NOTHING


_real_import = builtins.__import__


def importer(allowed: Container[str] | None, gdkit: Gdkit | None) -> Callable[..., Any]:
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
    notebook: dict[str, Any], allowed: Container[str] | None = None, gdkit: Gdkit | None = None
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
        stack.enter_context(quietly())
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
