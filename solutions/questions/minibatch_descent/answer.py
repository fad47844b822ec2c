"""# descent in minibatches

Your function is handed `batches`, which it calls to get one epoch's batches. It does not cut the data itself.
"""

from collections.abc import Callable

import numpy as np

MINUTES = 18
POINTS = dict(examples=1, whole_path=0.5, downhill=1, full_batch=1, arguments=0.5, reference=1.5, edge_cases=1.5)


def minibatch_descent(grad: Callable, w_0: np.ndarray, batches: Callable, lr: Callable, nepochs: int) -> np.ndarray:
    """Return w_0 and the weights after each epoch, in shape (nepochs + 1, len(w_0)).

    grad     grad(w, batch) returns the gradient at w for that batch, as a new array
    w_0      where to start: a float array of any length
    batches  batches() gives one epoch's batches, perhaps as a generator; call it once an epoch
    lr       lr(epoch) returns the step size (0 or more) for that whole epoch, for epoch = 0, 1, 2, ...
    nepochs  how many epochs to run, which may be 0

    Take one step for each batch, whatever its size, in the order that they come.
    """
    w = w_0
    path = [w]
    for epoch in range(nepochs):
        for batch in batches():
            w = w - lr(epoch) * grad(w, batch)
        path.append(w)
    return np.array(path)
