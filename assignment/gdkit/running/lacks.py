"""Tells an error that is the notebook's own from one that comes of what the grader lacks."""

import re

from gdkit.running.finder import NOT_FOUND

# Jupyter's kernel, or an extension, may have a magic that plain IPython does not.
UNKNOWN_MAGIC = re.compile(r"Line magic function `%\w+` not found|Cell magic `%%\w+` not found")
SQLITE_AND_THE_DISK = ("SQLITE_CANTOPEN", "SQLITE_FULL", "SQLITE_IOERR", "SQLITE_PERM")


def comes_from_a_lack(error: BaseException, is_from_a_library: bool) -> bool:
    """Say whether a library, a file, a program or a keyboard that the student may have had could prevent the error."""
    if any(map(is_about_the_machine, with_its_causes(error))):
        return True
    if not is_from_a_library:
        return False
    return names_a_missing_library(error) or bool(UNKNOWN_MAGIC.match(str(error)))


def with_its_causes(error: BaseException) -> list[BaseException]:
    """A library may raise an error of its own in the place of the first."""
    errors = [error]
    while (cause := errors[-1].__cause__ or errors[-1].__context__) and cause not in errors:
        errors.append(cause)
    return errors


def is_about_the_machine(error: BaseException) -> bool:
    if getattr(error, "sqlite_errorname", "").startswith(SQLITE_AND_THE_DISK):
        return True
    is_a_whole_library = isinstance(error, ModuleNotFoundError) and "." not in str(error.name)
    return is_a_whole_library or isinstance(error, OSError | EOFError)


def names_a_missing_library(error: BaseException) -> bool:
    """Recognise such errors as seaborn's "clustermap requires scipy", which come long after it looked for that."""
    words = re.findall(r"\w{4,}", str(error)[:300].lower())
    return isinstance(error, ImportError | RuntimeError | ValueError) and not set(words).isdisjoint(NOT_FOUND)
