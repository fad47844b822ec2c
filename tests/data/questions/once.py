from hypothesis import strategies as st


def once(v, xs):
    """Is v in xs exactly once?"""
    return xs.count(v) == 1


inputs = st.fixed_dictionaries(dict(v=st.integers(0, 3), xs=st.lists(st.integers(0, 3), max_size=5)))
