from numpy import array

from gdkit.checks import Case, drawn, examples
from gdkit.formulas import Formula
from gdkit.paths import goes_down, on_a_bowl, sets_out, sketch
from gdkit.strategies import Draw, constant_rate, shrinking_rate

__all__ = ["sketch"]

TOWARDS_MEAN = Formula("lambda w, batch: np.array(w) - np.mean(batch)")


def bowl_in_batches(draw: Draw, count: int) -> Case:
    """With batches that make no difference, an epoch is `count` steps of plain descent."""
    plain = on_a_bowl(draw)
    grad, w_0, lr, steps = plain.arguments.values()
    arguments = dict(
        grad=Formula(grad.source.replace("lambda w", "lambda w, batch")),
        w_0=w_0,
        batches=Formula(f"lambda: [np.array([1.0, 2.0])] * {count}"),
        lr=lr,
        nepochs=steps // count,
    )
    return Case(arguments, plain.expected[::count])


@drawn(judge=sets_out)
def whole_path(draw: Draw) -> Case:
    """Starts at w_0, moves, and has a row for every epoch"""
    return bowl_in_batches(draw, 2)


@drawn(1, 2, judge=goes_down)
def downhill(draw: Draw, count: int) -> Case:
    """Lowers the loss in every epoch on a bowl"""
    return bowl_in_batches(draw, count)


@drawn()
def full_batch(draw: Draw) -> Case:
    """Is plain gradient descent when there is one full batch"""
    return bowl_in_batches(draw, 1)


def example(start: list[float], batches: str, lr: Formula, nepochs: int) -> dict[str, object]:
    return dict(grad=TOWARDS_MEAN, w_0=array(start), batches=Formula(batches), lr=lr, nepochs=nepochs)


EXAMPLES = examples(
    example([8.0], "lambda: [np.array([4.0]), np.array([2.0])]", constant_rate(0.5), 1),
    example([8.0, 1.0], "lambda: [np.array([1.0, 3.0]), np.array([7.0])]", shrinking_rate(0.5), 2),
    example([0.3], "one_list_per_epoch([[1, 2], [6], [4]], [[6, 1], [4], [2]])", shrinking_rate(0.3), 3),
    example([1.0, 2.0], "lambda: [np.array([4.0])]", constant_rate(0.5), 0),
)
