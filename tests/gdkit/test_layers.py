"""Imports between gdkit's folders run one way."""

import re

import pytest

from support import ROOT

LAYERS = ["values", "running", "written", "judging", "feedback", "authoring", "passes", "jupyter", "lesson"]


@pytest.mark.parametrize("layer", [layer for layer in LAYERS if layer not in ("written", "authoring")])
def test_a_folder_imports_only_those_listed_before_it(layer):
    texts = [path.read_text() for path in (ROOT / "assignment/gdkit" / layer).rglob("*.py")]
    imported = {name for text in texts for name in re.findall(r"(?m)^ *(?:from|import) gdkit\.(\w+)", text)}
    assert texts and imported <= set(LAYERS[: LAYERS.index(layer) + 1])
