"""Makes a master's `Config` from its assignment config, and the file of further keys that this may name."""

from typing import Any

import msgspec
import yaml

from autograder.course.masters import Config, Fault
from autograder.course.masters.keys import OF_THE_ASSIGNMENT, flattened
from autograder.course.settings import Settings
from autograder.course.sources import SourceFolder
from gdkit.running.seeds import Seeding


def config_from(cells: dict[int, str], sources: SourceFolder) -> Config:
    """Read the text of each config cell, by its number. A later key replaces an earlier one."""
    given: dict[str, Any] = {}
    faults = []
    for number, text in cells.items():
        try:
            own = flattened(yaml.full_load(text))
            given |= keys_in_the_file(own.get("config_file"), sources) | own
        except (ValueError, msgspec.ValidationError, yaml.YAMLError) as error:
            faults.append(Fault(number, f"the assignment's config cannot be read. {error}"))
    values, without_effect, wrong = OF_THE_ASSIGNMENT.sort(given)
    config = Config(
        files=values.get("files", []),
        autograder_files=values.get("autograder_files", []),
        config_file=values.get("config_file", ""),
        requirements=values.get("requirements") or Config.requirements,
        environment=values.get("environment", ""),
        tests_are_functions=values.get("tests.ok_format") is False,
        strips_every_cell=values.get("strip_solutions_from_all_cells", False),
        show_hidden=values.get("generate.show_hidden"),
        score_threshold=values.get("generate.score_threshold"),
        points_possible=values.get("generate.points_possible"),
        instructions=values.get("export_cell.instructions", ""),
        cell=min(cells, default=1),
        without_effect=without_effect,
    )
    set_the_seeds(config, values)
    if not sources.folder:  # 0.5.0 handed these out, so notebooks for its zips rely on them
        config.files += given.get("student_files") or []
    config.faults = faults + [Fault(config.cell, message) for message in wrong]
    return config


def keys_in_the_file(path: str | None, sources: SourceFolder) -> dict[str, Any]:
    if not path:
        return {}
    if sources.has(str(path)):
        return flattened(yaml.full_load(sources.file(str(path)).text))
    if sources.folder:
        raise ValueError(f"There is no `config_file` {path}. Its path starts from the master's folder.")
    return {}  # 0.5.0 did not read it, so its zips lack it


def set_the_seeds(config: Config, values: dict[str, Any]) -> None:
    seed = values.get("seed.autograder_value", values.get("generate.seed"))
    variable = values.get("seed.variable") or values.get("generate.seed_variable", "")
    config.seeding = Seeding(each_cell=seed, variable=variable)
    if variable and ("seed.variable" in values or "seed.student_value" in values):
        config.students_seed = variable, values.get("seed.student_value")


def with_its_keys(settings: Settings, config: Config) -> tuple[Settings, list[Fault]]:
    """Return the settings with the master's own keys for scoring, and a fault for each that the two set differently."""
    otter = msgspec.structs.replace(settings.otter)
    faults = []
    for key in ("show_hidden", "score_threshold", "points_possible"):
        own, in_the_settings = getattr(config, key), settings.document.get(key)
        if own is not None and in_the_settings not in (None, own):
            faults.append(Fault(config.cell, f"otter_config.json sets `{key}` differently. Delete one of the two."))
    if "show_hidden" not in settings.document:
        otter.show_hidden = bool(config.show_hidden)
    if otter.score_threshold is None:
        otter.score_threshold = config.score_threshold
    return msgspec.structs.replace(settings, otter=otter), faults
