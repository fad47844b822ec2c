"""What the judge tells a new server."""

from dataclasses import dataclass
from pathlib import Path

from gdkit.running.environment import Environment


@dataclass
class Orders:
    environment: Environment
    modules: list[str]  # to import before any worker starts
    paths: list[Path]  # of the course's libraries, which workers may read
    memory_mb: int
    throwaway_container: bool
    allow_unconfined: bool = False
