from hypothesis import strategies as st


def frost(t):
    """Return "hard" at -2.5 degrees or below, else "none"."""
    return "hard" if t <= -2.5 else "none"


inputs = st.fixed_dictionaries(dict(t=st.floats(-20, 20)))
