"""What takes the place of libraries that only show things. It draws nothing, and leaves the code around it to run."""

import dis
import itertools
import sys
from collections.abc import Iterable, Iterator, Mapping, Sized
from types import FunctionType
from typing import Any

NAMES_FOR_A_STAR = dict(
    IPython="clear_output display HTML Image Latex Markdown Math",
    matplotlib="axhline axvline contour figure grid hist legend plot scatter show subplot subplots title xlabel ylabel",
)


class Nothing:
    """Accepts whatever is done to a figure, or to a number that is read from one."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and name != "__version__":
            raise AttributeError(name)
        return NOTHING

    def __call__(self, /, *arguments: Any, **options: Any) -> Any:
        """As a decorator, it leaves the function as it is."""
        return arguments[0] if len(arguments) == 1 and isinstance(arguments[0], FunctionType) else NOTHING

    def absorb(self, /, *arguments: Any, **options: Any) -> Any:
        return NOTHING

    __getitem__ = __setitem__ = __setattr__ = __next__ = __array_ufunc__ = __array_function__ = absorb
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = absorb
    __floordiv__ = __mod__ = __pow__ = __neg__ = __abs__ = __round__ = absorb
    __lt__ = __le__ = __gt__ = __ge__ = lambda self, other: False
    __len__ = __int__ = lambda self: 1
    __bool__ = lambda self: True  # noqa: E731
    __float__ = lambda self: 1.0  # noqa: E731
    __all__ = ()
    xlim = ylim = get_xlim = get_ylim = lambda self, *arguments, **options: (0.0, 1.0)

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
        """Enough for what is being unpacked, as in `figure, (left, right) = plt.subplots(1, 2)`, and else none."""
        caller = sys._getframe(1)
        operation, count = caller.f_code.co_code[caller.f_lasti : caller.f_lasti + 2]
        return iter([NOTHING] * dict(UNPACK_SEQUENCE=count, UNPACK_EX=count + 9).get(dis.opname[operation], 0))


NOTHING = Nothing()


class LikeZip(type):
    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value, zip)


class Zip(metaclass=LikeZip):
    """The notebook's `zip`. A loop over data and their colours or axes runs as long as the data last."""

    def __new__(cls, *iterables: Any, strict: bool = False) -> Any:
        real = [each for each in iterables if type(each) not in (Nothing, Package)]
        if len(real) == len(iterables) or not any(isinstance(each, Sized) for each in real):
            return zip(*iterables, strict=strict)
        return zip(*(itertools.repeat(NOTHING) if type(each) in (Nothing, Package) else each for each in iterables))


class ProgressBar(Nothing):
    n = 0

    def __init__(self, iterable: Iterable[Any] = (), *arguments: Any, **options: Any) -> None:
        vars(self).update(iterable=iterable, total=options.get("total"))

    def __iter__(self) -> Iterator[Any]:
        return iter(self.iterable)

    def __len__(self) -> int:
        return len(self.iterable) if self.total is None else int(self.total)

    def update(self, n: float = 1) -> None:
        vars(self)["n"] = self.n + n

    write = pandas = Nothing.absorb


class Tqdm(Nothing):
    """The package, each module in it, and the class, which share their names."""

    def __getattr__(self, name: str) -> Any:
        loops: dict[str, Any] = dict(trange=range, tnrange=range, tzip=zip, tmap=map, product=itertools.product)
        if name in loops:
            return lambda *arguments, **options: ProgressBar(loops[name](*arguments))
        return super().__getattr__(name) and self

    def tenumerate(self, iterable: Iterable[Any], start: int = 0, **options: Any) -> Any:
        return enumerate(iterable, start)

    def thread_map(self, *arguments: Any, **options: Any) -> list[Any]:
        return list(map(*arguments))

    __call__ = ProgressBar
    __all__ = ("tqdm", "trange")  # type: ignore[assignment]


class Package(Nothing):
    """Each of its modules has these names, and nothing else that is real."""

    def __init__(self, names: Mapping[str, Any]) -> None:
        vars(self).update(names, __all__=list(names))

    def __getattr__(self, name: str) -> Any:
        return super().__getattr__(name) and self


def stand_in(library: str) -> Any:
    if library in NAMES_FOR_A_STAR:
        return Package(dict.fromkeys(NAMES_FOR_A_STAR[library].split(), NOTHING))
    return Tqdm() if library == "tqdm" else NOTHING
