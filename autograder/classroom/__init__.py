"""Grades a whole class into an output folder, which remembers what it was `given`.

A `run` has three jobs, each with a folder here: it finds who `handed_in` what, applies people's `marks`, and writes
what is `going_back`. In between, a `pool` gives each submission to a `job`, here or in a `container`.
"""

from autograder.building import draw_the_solution
from autograder.classroom.container import grade_in_container
from autograder.classroom.folder import locked
from autograder.classroom.given import GradeOptions, given_so_far
from autograder.classroom.run import grade_here
from autograder.course import Course

__all__ = ["GradeOptions", "grade_class"]


def grade_class(course: Course, options: GradeOptions) -> tuple[str, int]:
    """Bring the output folder up to date. Return a summary, and how many submissions the grader could not score."""
    with locked(options.out):
        given = given_so_far(options)
        draw_the_solution(course)
        if options.image:
            return grade_in_container(course, options, given)
        return grade_here(course, options, given)
