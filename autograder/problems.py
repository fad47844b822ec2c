"""Holds errors whose message is meant for a person."""


class Problem(Exception):
    """The instructor has something to mend: a setting, a path, the machine."""


class Refusal(Exception):
    """An upload cannot be graded. The message tells the student what to upload instead."""
