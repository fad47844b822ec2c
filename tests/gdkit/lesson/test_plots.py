import numpy as np
import pandas as pd
from pytest import approx

from gdkit import plots
from solutions import (
    avg_sq_loss,
    gradient,
    gradient_descent,
    grid_search,
    linear_gradient,
    minibatch_descent,
    minibatches,
    momentum_descent,
    partial_derivative,
)

MINIMUM = [2.21, 1.78]


def lowest(sheet):
    """As Plotly draws it: z[i][j] is at x[j], y[i]."""
    i, j = np.unravel_index(np.argmin(sheet.z), np.shape(sheet.z))
    return [sheet.x[j], sheet.y[i]]


def test_surface_contours_and_path_agree_on_the_minimum():
    grid = grid_search, avg_sq_loss, np.linspace(0, 3, 30)
    run = gradient_descent, gradient, avg_sq_loss, [3, 0], lambda t: (t + 1) ** -0.5, 100
    for figure in (
        plots.loss_surface(*grid),
        plots.loss_contours(*grid),
        plots.descent_on_contours(*run),
        plots.descent_on_surface(*run),
    ):
        sheet, marks = figure.data[:2]
        assert lowest(sheet) == approx(MINIMUM, abs=0.1)
        assert [marks.x[-1], marks.y[-1]] == approx(MINIMUM, abs=0.1)


def test_momentum_escapes_where_plain_descent_sticks():
    figure = plots.momentum(momentum_descent, gradient, avg_sq_loss, [3.75, 0.5], 0.9)
    assert {trace.name: round(trace.y[-1], 2) for trace in figure.data if trace.name} == {
        "β = 0.9": 0.03,
        "β = 0": 0.78,
    }


def test_each_slider_position_shows_its_own_run():
    figure = plots.step_sizes(gradient_descent, gradient, avg_sq_loss, [0.01, 0.1])
    shown = [list(step.args[0]["visible"]) for step in figure.layout.sliders[0].steps]
    assert shown == [[True, True, True, False, False], [True, False, False, True, True]]


def test_a_diverging_run_is_labelled_and_quiet(recwarn):
    np.random.seed(0)
    figure = plots.batch_sizes(minibatch_descent, minibatches, linear_gradient, [(10, 0.001), (1, 0.01)], 20)
    assert ["diverges" in trace.name for trace in figure.data] == [False, True]
    assert not recwarn


def test_batches_may_be_any_table():
    def as_frames(dataset, size):
        return map(pd.DataFrame, minibatches(dataset, size))

    figure = plots.batch_sizes(minibatch_descent, as_frames, linear_gradient, [(10, 0.001)], 3)
    assert figure.data[0].y[-1] < figure.data[0].y[0]


def test_a_faulty_answer_gives_advice_and_no_traceback(capsys):
    def avg_sq_loss(w, x, y):
        return 1 / 0

    assert plots.guesses(avg_sq_loss, [[1, 1]]) is None
    assert "this cell passes in: avg_sq_loss" in capsys.readouterr().out


def test_a_picture_says_what_went_wrong(capsys, monkeypatch):
    def bowl(x, y):
        return x**2 + y**2

    def descent(answer, lr):
        return plots.bowl_descent(answer, partial_derivative, bowl, [2.5, 2], lr)

    assert "diverges" in descent(gradient_descent, lambda t: 1.1).layout.title.text
    descent(gradient_descent, 0.5)
    assert capsys.readouterr().out.startswith("`lr` should be a function, such as `lambda t: 0.5`")
    descent(lambda *arguments: print(arguments), lambda t: 0.1)
    assert "returned None" in capsys.readouterr().out
    monkeypatch.setattr("gdkit.jupyter.guard.SECONDS", 0.2)
    exec("def endless(*arguments):\n    while True: pass", notebook := {"__name__": "__main__"})
    descent(notebook["endless"], lambda t: 0.1)
    assert "still running after 0.2 seconds" in capsys.readouterr().out
