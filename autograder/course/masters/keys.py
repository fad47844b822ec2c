"""Says what gdlab does with every key that Otter reads: it is honoured, or it is harmless, or it stops the build.

A harmless key changes no grade and hides nothing. A key of a section is written as in `generate.seed`.
"""

from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Annotated, Any

import msgspec
from msgspec import Meta


@dataclass
class Keys:
    honoured: dict[str, Any]  # with the type of each
    harmless: str  # with spaces between
    refused: dict[str, str] = field(default_factory=dict)  # unless it is off, with the reason and what to do

    def sort(self, given: dict[str, Any]) -> tuple[dict[str, Any], list[str], list[str]]:
        """Return the values to honour, the keys that have no effect, and what is wrong with the others."""
        values, without_effect, faults = {}, [], []
        for key, value in given.items():
            if key in self.refused:
                if value:
                    faults.append(f"`{key}` is refused, because {self.refused[key]}.")
            elif key in self.harmless.split():
                without_effect.append(key)
            elif key not in self.honoured and (meant := nearly(key)):
                faults.append(f"Otter reads no `{key}` here. Is `{meant}` meant? Mend it, move it, or delete it.")
            elif key not in self.honoured:
                without_effect.append(str(key))
            elif value is not None:
                try:
                    values[key] = msgspec.convert(value, self.honoured[key], strict=False)
                except msgspec.ValidationError as error:
                    faults.append(f"`{key}` cannot be {value!r}. {error}.")
        return values, without_effect, faults


Seed = Annotated[int, Meta(ge=0, lt=2**32)]
Variable = Annotated[str, Meta(pattern=r"^\w+$")]
NO_PLUGINS = "a plugin may change a score, and gdlab runs none. Delete it"
ONLY_THE_NOTEBOOK = "students hand in the notebook alone. Have one of its cells write the file, and delete this key"

SECTIONS = ("export_cell", "export_cell.require_no_pdf_ack", "generate", "seed", "tests")
OF_THE_ASSIGNMENT = Keys(
    honoured={
        "config_file": str,
        "files": list[str],
        "autograder_files": list[str],
        "requirements": str | list[str],
        "environment": str,
        "strip_solutions_from_all_cells": bool,
        "export_cell.instructions": str,
        "tests.ok_format": bool,
        "seed.variable": Variable,
        "seed.autograder_value": Seed,
        "seed.student_value": Seed,
        "generate.seed": Seed,
        "generate.seed_variable": Variable,
        "generate.show_hidden": bool,
        "generate.score_threshold": Annotated[float, Meta(ge=0, le=1)],
        "generate.points_possible": Annotated[float, Meta(gt=0, lt=1e6)],
    },
    harmless="""
        name overwrite_requirements run_tests solutions_pdf template_pdf init_cell check_all_cell save_environment
        ignore_modules show_question_points runs_on python_version channel_priority_strict suppress_no_tests_warning
        tests.files tests.url_prefix
        export_cell.pdf export_cell.filtering export_cell.force_save export_cell.run_tests export_cell.ignore_log
        export_cell.require_no_pdf_ack.message
        generate.show_stdout generate.show_all_public generate.force_public_test_summary generate.serialized_variables
        generate.pdf generate.token generate.course_id generate.assignment_id generate.filtering generate.pagebreaks
        generate.warn_missing_pdf generate.submit_blank_pdf_on_export_failure generate.use_submission_pdf
        generate.pdf_via_html generate.debug generate.autograder_dir generate.miniconda_path generate.lang
        generate.logo generate.print_summary generate.print_score generate.log_level generate.zips
        generate.assignment_name
    """,
    refused={
        "student_files": ONLY_THE_NOTEBOOK,
        "export_cell.files": ONLY_THE_NOTEBOOK,
        "plugins": NO_PLUGINS,
        "generate.plugins": NO_PLUGINS,
        "generate.grade_from_log": "a student can write anything in Otter's log. Delete it, and the notebook is run",
    },
)
OF_A_QUESTION = Keys(dict(name=Any, points=Any, manual=bool, all_or_nothing=bool), harmless="check_cell export")
OF_A_TEST = Keys(dict(name=Any, points=Any, hidden=bool, failure_message=Any), harmless="success_message")


def nearly(unknown: Any) -> str:
    """Return the key that counts which this may be a misspelt or misplaced one of. Any other can change nothing."""
    tables = (OF_THE_ASSIGNMENT, OF_A_QUESTION, OF_A_TEST)
    keys = [*SECTIONS, *(key for table in tables for key in (*table.honoured, *table.refused))]
    by_last_part = {key.rpartition(".")[2]: key for key in reversed(keys)}
    close = get_close_matches(str(unknown).rpartition(".")[2].lower(), by_last_part, n=1, cutoff=0.8)
    return by_last_part[close[0]] if close else ""


def flattened(section: Any, prefix: str = "") -> dict[str, Any]:
    """Return the keys of an assignment's config by their dotted names. A section that is only on or off has none."""
    found: dict[str, Any] = {}
    for key, value in msgspec.convert(section or {}, dict).items():
        name = f"{prefix}{key}"
        if name not in SECTIONS:
            found[name] = value
        elif isinstance(value, dict):
            found |= flattened(value, f"{name}.")
        elif not isinstance(value, bool | None):
            raise ValueError(f"`{name}` should hold keys of its own, and not {value!r}.")
    return found
