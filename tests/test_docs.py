"""The manual's links lead somewhere, and its question file works as it says."""

import re

import pytest

from support import ROOT, gdlab, write

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def anchors_in(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for link in re.findall(r'(?:\]\(|src=")(?!https:)([^)"]+)', page.read_text()):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors_in(target), link


@pytest.mark.thorough
def test_the_audit_says_what_the_page_on_question_files_shows(tmp_path):
    page = (ROOT / "docs/questions.md").read_text()
    question, settings, answers, output, mistake, *_ = re.findall(r"(?ms)^```\w*\n(.*?)^```", page)
    write(tmp_path, {"clip.py": question, "otter_config.json": settings, "clip.txt": answers})
    assert gdlab("audit", cwd=tmp_path).stdout == output
    write(tmp_path, {"clip.py": question + mistake})
    assert "given a hint    1 of 1" in gdlab("audit", cwd=tmp_path).stdout


def test_the_law_on_the_page_on_question_files_gives_partial_credit(answer_to):
    page = (ROOT / "docs/questions.md").read_text()
    question, _, answers, _, _, law, *_ = re.findall(r"(?ms)^```\w*\n(.*?)^```", page)
    stretching = answers[answers.index("# %% wrong") :]
    verdicts = answer_to(question + law, stretching, "clip").final.verdicts
    assert {verdict.name for verdict in verdicts if verdict.passed} == {"keeps_its_signs", "arguments"}
