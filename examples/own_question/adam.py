r"""# Adam

**Adam** keeps running averages of the gradient $g$ and of its square, $m \leftarrow 0.9\,m + 0.1\,g$ and
$v \leftarrow 0.999\,v + 0.001\,g^2$. Both start at zero, so at step $t = 1, 2, \dots$ it uses
$\hat m = m / (1 - 0.9^t)$ and $\hat v = v / (1 - 0.999^t)$, and moves by
$-\alpha\, \hat m / (\sqrt{\hat v} + 10^{-8})$.
"""

import numpy as np
from hypothesis import strategies as st

from gdkit.authoring import Formula


def adam(grad, w_0, rate, steps):
    """Return the path of Adam, of shape (steps + 1, len(w_0)), with w_0 as its first row.

    grad(w) returns the gradient at w. w_0 is a float array, rate is α, and steps may be 0.
    """
    path, m, v = [w_0], 0, 0
    for t in range(1, steps + 1):
        g = grad(path[-1])
        m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g**2
        path.append(path[-1] - rate * (m / (1 - 0.9**t)) / (np.sqrt(v / (1 - 0.999**t)) + 1e-8))
    return np.array(path)


inputs = st.fixed_dictionaries(
    dict(
        grad=st.sampled_from([Formula("lambda w: 2 * w + 0.3"), Formula("lambda w: np.cos(w) + np.sum(w)")]),
        w_0=st.lists(st.integers(-30, 30), min_size=1, max_size=3).map(lambda tenths: np.array(tenths) / 10),
        rate=st.sampled_from([0.1, 0.5, 0.03]),
        steps=st.integers(0, 6),
    )
)
