"""Writes a small question file."""

LIST = "st.lists(st.integers(1, 9), min_size=2, max_size=4)"


def question(body, inputs=LIST, more="", name="f"):
    head = "import numpy as np\nfrom hypothesis import strategies as st\nfrom gdkit.authoring import *\n"
    return f'{head}def {name}(v):\n    "Do it."\n    {body}\ninputs = st.fixed_dictionaries(dict(v={inputs}))\n{more}'
