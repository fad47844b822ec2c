r"""# the loss

A prediction costs $-\log p$ if the bird migrates, and $-\log(1 - p)$ if it does not.
"""

import numpy as np
from hypothesis import strategies as st

from gdkit.authoring import examples, mistake


def log_loss(z, y):
    """Return the average cost, as one number.

    z  an array of scores, each from -8 to 8
    y  an array of the same length, of zeros and ones
    """
    return np.mean(np.logaddexp(0, z) - y * z)


@st.composite
def inputs(draw):
    bird = st.tuples(st.floats(-8, 8), st.integers(0, 1))
    birds = draw(st.lists(bird, min_size=1, max_size=6))
    scores, migrates = zip(*birds)
    return dict(z=np.array(scores), y=np.array(migrates))


EXAMPLES = examples(
    dict(z=np.array([2.0]), y=np.array([1])),
    dict(z=np.array([0.0, 1.0]), y=np.array([1, 0])),
    dict(z=np.array([-1.0, 0.5, 3.0]), y=np.array([0, 1, 0])),
)


@mistake
def migrants_only(z, y):
    """Birds that do not migrate cost nothing. They have a term of their own."""
    return np.mean(y * np.logaddexp(0, -z))
