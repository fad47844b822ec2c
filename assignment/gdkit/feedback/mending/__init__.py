"""Finds the faulty line: tries small edits to the student's own code, and sees whether one makes the checks pass.

`search` chooses among the `edits`, `patches` compiles each, and `testing` has a worker try it. The edits themselves
come from `blocks` (of statements), `expressions` (no longer than the code was) and `additions` (longer).
"""
