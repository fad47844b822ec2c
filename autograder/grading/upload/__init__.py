"""From an upload to the one notebook or script that holds the answers. Nothing here runs student code."""

import ast
from collections.abc import Sequence
from contextlib import closing

from autograder.grading.upload.documents import UPLOAD_INSTEAD, Document, documents
from autograder.grading.upload.files import File
from autograder.problems import Refusal
from gdkit.cells import needed_by, statements_in
from gdkit.questions import NAMES


def answers_text(document: Document) -> list[str]:
    statements = statements_in(document.cells)
    real = [s for s in statements if not (s.node and "NotImplementedError" in s.mentions and len(s.node.body) == 2)]
    return [
        ast.dump(each.node) if each.node else each.source
        for each in needed_by(NAMES, [], real)
        if each.sets & set(NAMES)
    ]


def read_submission(files: Sequence[File], file_mb: int) -> tuple[Document, list[str]]:
    problems: list[str] = []
    best: Document | None = None
    rival = ""
    best_rank = (False, False, False)
    with closing(documents(files, file_mb, problems)) as found:
        for document in found:
            rank = (
                bool(answers_text(document)) and not document.is_checkpoint,
                not document.is_checkpoint,
                document.is_notebook,
            )
            if best is None or rank > best_rank:
                best, best_rank, rival = document, rank, ""
            elif rank == best_rank and answers_text(document) != answers_text(best):
                rival = document.name
    if best is None or (problems and not best_rank[0]):
        raise Refusal(" ".join(problems[:3] or ["No notebook was found in the upload."]) + f" {UPLOAD_INSTEAD}")
    if rival:
        raise Refusal(f"{best.name} and {rival} hold different answers. Upload only the one that should count.")
    return best, [f"Left aside: {problem}" for problem in problems[:3]]
