"""Says where the student's computer differs from the grader, so that no check promises too much."""

from gdkit.jupyter import FOLDER
from gdkit.running.environment import Environment, file_digest
from gdkit.running.libraries import with_their_needs

CANNOT_SPEAK = "This cannot speak for the grader"


def differences_from_the_grader(environment: Environment) -> list[str]:
    """Describe each library that has another major version here, and each data file that was changed."""
    found = []
    versions = dict(environment.libraries)
    for library in with_their_needs(environment.library_names):
        theirs = versions.get(library.name, library.version)
        if theirs.partition(".")[0] != library.version.partition(".")[0]:
            advice = f"To be sure, run `%pip install {library.name}=={theirs}` and restart the kernel."
            found.append(f"{CANNOT_SPEAK}, which has {library.name} {theirs}. You have {library.version}. {advice}")
    for name, digest in environment.files:
        if not (FOLDER / name).is_file() or file_digest((FOLDER / name).read_bytes()) != digest:
            found.append(f"{CANNOT_SPEAK}, which has {name} as it was handed out. Yours differs, so put that one back.")
    return found
