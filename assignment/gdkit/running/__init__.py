"""Runs a notebook in another process, for the grader and for the check cell alike.

The judge reads `cells` into `statements`, and a `run` sends them one by one, as `requests`, through a `client` that
keeps to a `budget`. In the worker, a `session` runs them with its `libraries` and `stand_ins`, and makes the
`calls` to an answer.
"""
