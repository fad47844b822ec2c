"""Saves judging an outcome that has passed before, in this or another student's notebook."""

import hashlib
from functools import lru_cache

from msgspec.msgpack import encode

from gdkit.judging.cases import Case
from gdkit.judging.checks import Check
from gdkit.judging.questions import Question, Trial
from gdkit.running.outcomes import Outcome

CASES_REMEMBERED = 5000
OUTCOMES_REMEMBERED = 40  # for each case


@lru_cache(maxsize=CASES_REMEMBERED)
def digests_that_passed(check: Check, case: Case) -> set[bytes]:
    """Return the digests of the outcomes that have passed this case, as a set that `quick_trial` adds to."""
    return set()


def quick_trial(question: Question, check: Check, case: Case, outcome: Outcome) -> Trial:
    """Judge an outcome, unless the very same has passed before. Most right answers agree to the last bit."""
    digest = hashlib.blake2b(encode(outcome), digest_size=16).digest()
    passed_before = digests_that_passed(check, case)
    if digest in passed_before:
        return Trial(check, case, outcome, question)
    trial = question.trial(check, case, outcome)
    if not trial.is_flawed and len(passed_before) < OUTCOMES_REMEMBERED:
        passed_before.add(digest)
    return trial
