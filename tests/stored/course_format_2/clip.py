r"""# clipping

A step that is too long can be **clipped**: $v \cdot \min(1, c / \lVert v \rVert)$.
"""

import numpy as np
import plotly.graph_objects as go
from hypothesis import strategies as st

from gdkit.authoring import Case, drawn, listed, mistake, picture


def clip(v, limit):
    """Return v, shortened to length `limit` if it is longer. v is a list of numbers, not all zero."""
    return np.array(v) * min(1, limit / np.linalg.norm(v))


vectors = st.lists(st.sampled_from([0.5, -2.0, 3.0, 0.1]), min_size=1, max_size=4)
inputs = st.fixed_dictionaries(dict(v=vectors, limit=st.sampled_from([1.0, 2.5])))


def is_short(case, value):
    assert np.linalg.norm(value) <= case.arguments["limit"] + 1e-9, "no longer than the limit"


@drawn(judge=is_short)
def never_too_long(draw):
    """Is never longer than the limit"""
    return Case(dict(v=draw(vectors), limit=0.3))


@listed(hidden=True)
def edge_cases():
    """Handles integers, and a vector that is exactly as long as the limit"""
    return [Case(dict(v=[3, 4], limit=5.0)), Case(dict(v=[7], limit=1.0))]


@mistake
def always_scaled(v, limit):
    """Short vectors are stretched too. Only one that is too long should change."""
    return np.array(v) * limit / np.linalg.norm(v)


@picture
def lengths(clip):
    """**Look for** the line levelling off at the limit."""
    return go.Figure(go.Scatter(y=[clip([k / 4], 1.0)[0] for k in range(1, 9)]))
