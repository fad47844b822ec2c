"""Lists the files and the libraries that a master notebook needs."""

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from autograder.course.masters import Master
from autograder.course.sources import Sources
from autograder.problems import Problem
from gdkit.running.libraries import COMPUTING, OTHERS
from gdkit.written import linked_files

FOR_JUPYTER = ("otter-grader", "jupyter", "jupyterlab", "notebook", "ipykernel", "nbconvert", "nbformat")


def files_of(master: Master, sources: Sources) -> list[str]:
    """Return those that it lists, and the pictures that its text links."""
    text = "\n".join(cell.for_students or "" for cell in master.cells if cell.kind == "markdown")
    return [*map(str, master.files), *filter(sources.has, linked_files(text))]


def libraries_of(master: Master, sources: Sources) -> list[str]:
    """Return its requirements, without those that every notebook has."""
    lines = master.requirements
    if isinstance(lines, str):
        lines = sources.file(lines).text.splitlines() if sources.has(lines) else []
    without_comments = [str(line).partition("#")[0].strip() for line in lines]
    usual = set(map(canonicalize_name, [*COMPUTING, *OTHERS, *FOR_JUPYTER]))
    try:
        return [line for line in without_comments if line and canonicalize_name(Requirement(line).name) not in usual]
    except InvalidRequirement as error:
        raise Problem(f"{master.path}: its requirements should be plain packages. {error}") from None
