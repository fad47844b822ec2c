"""Where a written answer goes in a notebook, and how it is found again."""

import re
from collections.abc import Iterable

PLACEHOLDER = "*Double-click here, and write your answer in place of this line.*"
END = "<!-- end of the answer -->"
NEXT_PART = re.compile(rf"\s*({END}|### Question \d+: .* points?\)|## Hand it in)")


def marker(name: str) -> str:
    return f"<!-- answer: {name} -->"


def written_answer(cells: Iterable[str], name: str) -> str:
    """All from the first marker to the next heading of ours. Students add cells, and overwrite markers."""
    parts: list[str] = []
    for source in cells:
        if parts and NEXT_PART.match(source):
            break
        if parts or marker(name) in source:
            parts.append(source if parts else source.partition(marker(name))[2])
    return "\n\n".join(parts).replace(marker(name), "").replace(PLACEHOLDER, "").strip()
