"""Gathers the libraries and the data files that a notebook runs with."""

import sys
from dataclasses import dataclass

from autograder.course.complaints import Complaints
from autograder.course.data_files import data_files, holding_answers
from autograder.course.libraries import required
from autograder.course.masters.needs import files_of, imports_in, libraries_imported, libraries_listed
from autograder.course.sources import SourceFolder
from autograder.course.text import CourseText
from gdkit.running.environment import Environment, file_digest
from gdkit.running.libraries import COMPUTING, OTHERS, Library, installed, modules_in


@dataclass
class Supplies:
    files: dict[str, bytes]  # that students receive
    secret_files: dict[str, bytes]  # for the hidden tests alone
    libraries: list[Library]  # that the course adds
    importable: set[str]
    environment: Environment


def gather_supplies(text: CourseText, sources: SourceFolder, pinned: list[str], complaints: Complaints) -> Supplies:
    """`pinned` has the libraries' versions, if the course comes from a zip."""
    settings, master = text.settings, text.master
    files = files_at(settings.files + (files_of(master, sources) if master else []), sources, complaints)
    secret_files = files_at(master.config.autograder_files if master else [], sources, complaints)
    secret = [settings.lesson or "", *text.entries, *secret_files]
    if master:
        secret.append(master.config.config_file)
    for name in holding_answers(files, secret, may_be_python=bool(master)):
        complaints.refuse(f"`files` takes data, which students receive, and not {name}. Move it, or list less.")

    if sources.folder:
        names = libraries_asked_for(text, sources, files | secret_files, complaints)
    else:
        names = pinned or settings.libraries
    libraries = [required(name) for name in names]
    computing = list(dict.fromkeys([*map(installed, COMPUTING), *libraries]))
    importable = {*sys.stdlib_module_names, "gdkit", *modules_in([*computing, *map(installed, OTHERS)])}
    environment = Environment(
        given=text.outline.given,
        libraries=tuple((library.name, library.version) for library in computing),
        files=tuple((name, file_digest(contents)) for name, contents in files.items()),
        limits=settings.limits.for_a_run,
    )
    return Supplies(files, secret_files, libraries, importable, environment)


def files_at(entries: list[str], sources: SourceFolder, complaints: Complaints) -> dict[str, bytes]:
    missing = [entry for entry in entries if not all(map(sources.has, sources.files_at(entry)))]
    for entry in missing:
        complaints.refuse(f"There is no file {entry}. Paths in the settings start from the settings' own folder.")
    return data_files([entry for entry in entries if entry not in missing], sources)


def libraries_asked_for(
    text: CourseText, sources: SourceFolder, files: dict[str, bytes], complaints: Complaints
) -> list[str]:
    """Return those that are listed, and those that a master imports."""
    if not text.master:
        return text.settings.libraries
    listed, absent = libraries_listed(text.master, sources)
    if absent:
        names = ", ".join(absent)
        complaints.notices.append(f"These requirements are not installed, so no answer can use them: {names}.")
    imported = libraries_imported(imports_in(text.master, files), files)
    in_the_settings = [required(entry).name for entry in text.settings.libraries]
    return list(dict.fromkeys([*(in_the_settings or listed), *imported]))
