from hypothesis import strategies as st


def some(v, xs):
    """Is v in xs at all?"""
    return v in xs


inputs = st.fixed_dictionaries(dict(v=st.integers(0, 3), xs=st.lists(st.integers(0, 3), max_size=5)))
