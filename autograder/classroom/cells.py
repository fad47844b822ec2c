"""Reads the text, number or id in a cell, whatever a person or a spreadsheet has done to it."""

import re
import unicodedata

ZERO_WIDTH_SPACE = "\u200b"
MINUS_SIGN = "\u2212"
NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d\d?)?")
THOUSANDS_OR_DECIMALS = re.compile(r"[1-9]\d{0,2},\d{3}")
WHOLE_NUMBER = re.compile(r"'?(?P<digits>\d+|\d{1,3}(?:[,. ']\d{3})+)(?:[.,]0{1,2})?")


def folded(text: str) -> str:
    """Return the text without the differences that a person does not see or mean."""
    visible = unicodedata.normalize("NFKC", text).replace(ZERO_WIDTH_SPACE, "")
    return " ".join(visible.split()).casefold()


def as_number(text: str) -> float | None:
    """Read a number with a decimal point or comma. 1,000 could be one or a thousand, so it is neither."""
    text = folded(text).lstrip("'").replace(MINUS_SIGN, "-")
    if THOUSANDS_OR_DECIMALS.fullmatch(text) or not NUMBER.fullmatch(text):
        return None
    return float(text.replace(",", "."))


def as_id(text: str) -> str:
    """Return a whole number without the separators, decimals and zeros that spreadsheets add or drop.

    Any other text gives an empty id.
    """
    number = WHOLE_NUMBER.fullmatch(folded(text))
    if not number:
        return ""
    digits = re.sub(r"\D", "", number["digits"])
    return str(int(digits))
