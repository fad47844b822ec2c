"""Reads and checks otter_config.json."""

import json
import zipfile
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from autograder.problems import Problem
from gdkit.running.environment import RunLimits

PLUGIN = "autograder.plugin.Gdlab"

# They change only what `otter run` prints, or say what is so anyway.
PASSED_TO_OTTER = ("logo", "print_score", "print_summary", "log_level")
ALREADY_SO = {"lang": "python", "force_public_test_summary": True}
REFUSED = {
    "seed seed_variable": "gdlab seeds every answer itself; for other hidden inputs, set `seed` in the plugin's entry",
    "pdf pdf_via_html token course_id assignment_id filtering pagebreaks warn_missing_pdf use_submission_pdf "
    "submit_blank_pdf_on_export_failure": "the grader makes no PDF; written questions are collected in a sheet",
    "grade_from_log serialized_variables": "a student can write anything in Otter's log, so it is never read",
    "show_stdout debug": "what an answer prints could give hidden inputs away, so it is discarded",
    "show_all_public force_public_test_summary": "public results always show, and all questions have hidden checks",
    "assignment_name": "each notebook already records its course, and one from another course is flagged",
    "zips": "zips are always read; with `otter grade`, pass `--ext zip`",
    "lang autograder_dir miniconda_path": "gdlab sets up its own Python",
}


Seconds = Annotated[float, Meta(gt=0, le=3600)]
CALLS_IN_AN_ANSWER = 4  # the old default for a call was 5 seconds, and that for an answer is 20


class Limits(Struct, forbid_unknown_fields=True, frozen=True):
    seconds_per_statement: Seconds = RunLimits.seconds_per_statement
    seconds_per_answer: Seconds | None = None
    seconds_per_submission: Annotated[float, Meta(ge=10, le=86400)] = RunLimits.seconds_per_submission
    memory_mb: Annotated[int, Meta(ge=64, le=1_000_000)] = RunLimits.memory_mb
    file_mb: Annotated[int, Meta(ge=1, le=10_000)] = 100
    seconds_per_call: Seconds | None = None  # in settings from before 0.5.0

    @property
    def for_a_run(self) -> RunLimits:
        unless_set = max(RunLimits.seconds_per_answer, CALLS_IN_AN_ANSWER * (self.seconds_per_call or 0))
        per_answer = self.seconds_per_answer or unless_set
        return RunLimits(self.seconds_per_statement, per_answer, self.seconds_per_submission, self.memory_mb)


class PluginSettings(Struct, forbid_unknown_fields=True):
    questions: Annotated[list[str], Meta(min_length=1)] | None = None
    title: Annotated[str, Meta(min_length=1, pattern=r"^.*\Z")] | None = None
    preamble: str | None = None
    lesson: str | None = None
    notebook: str | None = None
    files: list[str] = []
    libraries: list[str] = []
    edition: str | int | None = None
    points: dict[str, Any] = {}
    one_edit_credit: Annotated[float, Meta(ge=0, lt=1)] = 0.5
    follow_through: bool = True
    limits: Limits = Limits()
    seed: int = 0


class OtterSettings(Struct, forbid_unknown_fields=True):
    """These are Otter's own keys that gdlab acts on."""

    show_hidden: bool = True
    points_possible: Annotated[float, Meta(gt=0, lt=1e6)] | None = None
    score_threshold: Annotated[float, Meta(ge=0, le=1)] | None = None


class Settings(PluginSettings):
    """This holds the plugin's entry and Otter's own keys side by side."""

    otter: OtterSettings = msgspec.field(default_factory=OtterSettings)
    document: dict[str, Any] = {}  # for Otter to read


def read_settings(path: Path | zipfile.Path | None, **more: Any) -> Settings:
    """Read the settings, or give the defaults if there is no path. `more` is added to the plugin's entry."""
    try:
        document = json.loads(path.read_bytes(), object_pairs_hook=without_repeats) if path else {}
        document = msgspec.convert(document, dict[str, Any])
        entry = plugin_entry(msgspec.convert(document.pop("plugins", []), list[str | dict[str, Any]]))
        otter = msgspec.convert(own_keys(document), OtterSettings)
        entry = msgspec.convert(entry, dict[str, Any]) | more
        plugin = msgspec.convert(entry, PluginSettings)
    except (ValueError, msgspec.ValidationError) as error:
        raise Problem(f"{path}: {str(error).replace('$.', '')}") from None
    return Settings(**msgspec.structs.asdict(plugin), otter=otter, document=document | {"plugins": [{PLUGIN: entry}]})


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    keys = [key for key, _ in pairs]
    if repeated := [key for key in keys if keys.count(key) > 1]:
        raise ValueError(f"`{repeated[0]}` is set twice")
    return dict(pairs)


def plugin_entry(plugins: list[str | dict[str, Any]]) -> Any:
    """Return gdlab's entry among the `plugins`, each of which is a name, or a dict from a name to its settings."""
    entries: list[tuple[str, Any]] = []
    for plugin in plugins:
        entries += [(plugin, {})] if isinstance(plugin, str) else plugin.items()
    for name, _ in entries:
        if name != PLUGIN:
            reason = "only `otter run` would run it, so routes would differ"
            raise ValueError(f"the plugin `{name}` is refused, because {reason}")
    if len(entries) > 1:
        raise ValueError(f"`{PLUGIN}` is listed twice")
    return entries[0][1] if entries else {}


def own_keys(document: dict[str, Any]) -> dict[str, Any]:
    """Return those of Otter's keys that gdlab acts on. Raises ValueError unless every other is harmless."""
    reasons = {key: reason for keys, reason in REFUSED.items() for key in keys.split()}
    kept = {}
    for key, value in document.items():
        if key in PASSED_TO_OTTER or (key, value) in ALREADY_SO.items():
            continue
        if key in reasons:
            is_off = value is None or value is False
            if is_off and key not in ALREADY_SO:
                continue
            raise ValueError(f"Otter's `{key}` is refused, because {reasons[key]}")
        if key in PluginSettings.__struct_fields__:
            raise ValueError(f'`{key}` belongs in the plugin\'s entry: "plugins": [{{"{PLUGIN}": {{"{key}": ...}}}}]')
        kept[key] = value
    return kept
