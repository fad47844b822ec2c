"""Runs student code in confined processes. docs/safety.md says what that guarantees.

The judge (`client`, `launch`) starts one clean process (`server`), which locks itself in (`confinement`) and then
forks a new worker for each run of a notebook. None of those ever imports the reference or the hidden checks.
"""
