"""Works out whose files are whose, in a folder or in a download from Canvas, Moodle or Gradescope."""

import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

import yaml

from autograder.classroom.sources import Source, sources_in
from autograder.grading.upload.files import CLUTTER, readable_name
from autograder.problems import Problem

# The lookahead keeps out the names that Otter's export makes, such as hw_2026_01_31T10_00_00_000000.zip.
CANVAS = re.compile(r"(?P<name>[^/]+?)(?P<late>_LATE|_late)?_(?!\d{4}_\d\d_\d\dT)(?P<id>\d+)_(?P<upload>\d+)_[^/]+")
MOODLE = re.compile(r"(?P<name>[^/]+?)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_?/|_).+")
GRADESCOPE = re.compile(r"submission_(?P<upload>\d+)/.+")
METADATA = "submission_metadata.yml"
NOT_SUBMISSIONS = re.compile(r"[^/]*\.(csv|xlsx|yml|md)|requirements\.txt")


@dataclass(frozen=True, slots=True)
class Student:
    name: str
    id: str
    platform: str
    email: str = ""


@dataclass(slots=True)
class Upload:
    name: str
    sources: list[Source] = field(default_factory=list)
    number: int = 0  # later uploads have higher numbers
    is_late: bool = False


@dataclass(slots=True)
class Entry:
    """All that one student or group handed in."""

    uploads: list[Upload]  # the one to try first comes first
    students: tuple[Student, ...] = ()
    name: str = ""
    stem: str = ""  # names its result and its feedback page


def find_entries(paths: Sequence[Path], out: Path) -> list[Entry]:
    loose: list[Source] = []
    uploads: list[tuple[tuple[Student, ...], Upload]] = []
    for path in {path.resolve(): path for path in paths}.values():
        if path.is_dir():
            sources = sources_in(path)
            if out.resolve() == path.resolve():
                raise Problem("--out must not be the folder that holds the submissions.")
            if out.resolve().is_relative_to(path.resolve()):
                sources = [source for source in sources if not source.path.resolve().is_relative_to(out.resolve())]
            uploads += recognise(unwrapped(sources, path.resolve().name))
        elif inside := bulk_download(path):
            uploads += inside
        else:
            loose.append(Source(readable_name(path.name), path))
    uploads += recognise(loose)
    return named(by_student(uploads))


def bulk_download(path: Path) -> list[tuple[tuple[Student, ...], Upload]]:
    """Nothing unless this is a zip with a platform's names in it. Any other zip is one student's upload."""
    if CANVAS.fullmatch(path.name) or MOODLE.fullmatch(path.name) or not zipfile.is_zipfile(path):
        return []
    try:
        found = recognise(unwrapped(sources_in(path)))
    except zipfile.BadZipFile:
        return []
    return found if any(students or GRADESCOPE.match(upload.sources[0].name) for students, upload in found) else []


def unwrapped(sources: list[Source], folder: str = "") -> list[Source]:
    """Without clutter, and without any folder that merely holds everything."""
    sources = [source for source in sources if not CLUTTER.search(source.name)]
    if sources and any(pattern.fullmatch(f"{folder}/x") for pattern in (MOODLE, GRADESCOPE)):
        return [replace(source, name=f"{folder}/{source.name}") for source in sources]
    while sources and len({source.name.partition("/")[0] for source in sources}) == 1:
        if "/" not in sources[0].name or MOODLE.fullmatch(sources[0].name) or GRADESCOPE.fullmatch(sources[0].name):
            break
        sources = [replace(source, name=source.name.partition("/")[2]) for source in sources]
    return sources


def recognise(sources: list[Source]) -> list[tuple[tuple[Student, ...], Upload]]:
    """Each file at the top is an upload, and so is each folder there."""
    submitters = gradescope_submitters(sources)
    is_canvas = is_canvas_download([m for source in sources if (m := CANVAS.fullmatch(source.name))])
    found: dict[object, tuple[tuple[Student, ...], Upload]] = {}
    for source in sources:
        top, is_folder, _ = source.name.partition("/")
        students: tuple[Student, ...] = ()
        upload = Upload(top)
        if match := MOODLE.fullmatch(source.name):
            students = (Student(match["name"], match["id"], "Moodle"),)
            upload = Upload(f"{match['name']}_{match['id']}")
        elif match := GRADESCOPE.fullmatch(source.name):
            students, upload = submitters.get(top, ()), Upload(top, number=int(match["upload"]))
        elif is_canvas and (match := CANVAS.fullmatch(source.name)):
            students = (Student(match["name"], match["id"], "Canvas"),)
            upload = Upload(top, number=int(match["upload"]), is_late=bool(match["late"]))
        elif top.startswith(".") and not top.lower().endswith(".ipynb") or NOT_SUBMISSIONS.fullmatch(source.name):
            continue
        key = upload.name if is_folder or upload.name != top else source
        found.setdefault(key, (students, upload))[1].sources.append(source)
    return list(found.values())


def is_canvas_download(matches: list[re.Match[str]]) -> bool:
    """Other names have two numbers in them too. Canvas's never repeat an upload's, or give an id two names."""
    has_one_name_each = len({(m["id"], m["name"]) for m in matches}) == len({m["id"] for m in matches})
    return has_one_name_each and len({(m["id"], m["upload"]) for m in matches}) == len({m[0] for m in matches})


def gradescope_submitters(sources: list[Source]) -> dict[str, tuple[Student, ...]]:
    metadata = next((source for source in sources if source.name == METADATA), None)
    if not metadata:
        return {}
    try:
        with metadata.file().open() as stream:
            # The base loader builds no objects, and keeps an id's leading zeros.
            table = yaml.load(stream, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        return {
            folder: tuple(
                Student(each.get(":name", ""), each.get(":sid", ""), "Gradescope", each.get(":email", ""))
                for each in details[":submitters"]
            )
            for folder, details in table.items()
        }
    except (yaml.YAMLError, AttributeError, KeyError, TypeError) as error:
        raise Problem(f"{METADATA} in {metadata.path} is damaged ({error}). Download it again.") from None


def by_student(uploads: Iterable[tuple[tuple[Student, ...], Upload]]) -> list[Entry]:
    grouped = defaultdict(list)
    seen: set[tuple[Path, int | None]] = set()
    for position, (students, upload) in enumerate(uploads):
        first = upload.sources[0].path.resolve(), upload.sources[0].member
        if first not in seen:  # named twice, as by a folder and a file in it
            seen.add(first)
            grouped[students, 0 if students else position].append(upload)

    def preference(upload: Upload) -> tuple[bool, int]:
        return upload.name.lower().endswith((".pdf", ".html", ".docx", ".png", ".jpg")), -upload.number

    return [Entry(sorted(group, key=preference), students) for (students, _), group in grouped.items()]


def named(entries: list[Entry]) -> list[Entry]:
    """No two entries share a name or a stem, even on a disk that ignores case."""
    names = Counter(entry.uploads[0].name for entry in entries)
    taken: Counter[str] = Counter()
    for entry in entries:
        upload = entry.uploads[0]
        entry.name, source = upload.name, upload.sources[0]
        if names[upload.name] > 1:
            home = source.path if source.member is not None else source.path.parents[source.name.count("/")]
            entry.name = f"{readable_name(home.as_posix())}/{upload.name}"
        stem = PurePosixPath(upload.name).stem if upload.name == source.name else upload.name
        stem = re.sub(r'[\x00-\x1f\x7f/\\:*?"<>|]|^\.', "_", stem).encode()[:200].decode(errors="ignore") or "_"
        entry.stem = stem
        while taken[entry.stem.casefold()]:
            taken[stem.casefold()] += 1
            entry.stem = f"{stem}-{taken[stem.casefold()]}"
        taken[entry.stem.casefold()] += 1
    return entries
