"""Runs a notebook in another process, for the grader and for the student's own checks alike.

The judge reads `cells` into `statements`. A `run` sends them one by one, as `requests`, through a `client` that
watches the `clock` and the `scratch` folder. In the worker, a `session` runs them in an IPython `shell` with the real
`libraries`, kept `quiet`, and makes the `calls` to an answer, whose `outcomes` go back.
"""
