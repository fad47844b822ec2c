from hypothesis import strategies as st

from gdkit.authoring import Case, listed


def total(v):
    """Return the sum."""
    return sum(v)


inputs = st.fixed_dictionaries(dict(v=st.lists(st.integers(1, 9), min_size=2, max_size=5)))
HINTS = {"negative": "It fails only on negative numbers."}


@listed(hidden=False)
def signs():
    """Handles negative numbers"""
    return [Case(dict(v=[-3, 7, 1]), traits=("negative",)), Case(dict(v=[-4, 9]), traits=("negative",))]
