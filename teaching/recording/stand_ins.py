"""The playground and the formula box take input that no grid could hold. These plots stand in for them."""

from functools import lru_cache
from typing import Any

from ipywidgets import SelectionSlider

import course_lib as cl
from course_lib.lab.loading import TOYS
from course_lib.views.chart import Picture
from course_lib.views.formula_input import how_it_was_read, starting_values
from course_lib.views.playground_picture import picture_of
from course_lib.views.plots import value_and_slope

_EPOCHS = (0, 1, 2, 3, 5, 8, 12, 20, 30, 45, 60, 80, 100, 150)
# What the lessons suggest trying, as settings of the playground's controls.
_RUNS: dict[str, dict[str, Any]] = {
    **{name: {"kind0": name, "kind1": name} for name in ("psi", "identity", "sigmoid", "tanh", "relu")},
    "relu, then identity": {"kind0": "relu", "kind1": "identity"},
    "relu, at a learning rate of 3": {"kind0": "relu", "kind1": "relu", "rate": 3},
    "sin(x)": {"formula0": "sin(x)", "formula1": "sin(x)", "kind0": "typed", "kind1": "typed"},
}
_FORMULAS = ("x + sin(a x)^2", "max(x, a x)", "x tanh(softplus(a x))", "x if x > 0 else a (e^x - 1)")


def recorded_runs(playground: cl.Playground) -> cl.Live:
    start = playground.trainer.history.epochs if playground.trainer else 0
    epochs = sorted({*_EPOCHS, start})

    @lru_cache(maxsize=1)
    def pictures_of(data: str, run: str) -> dict[int, Picture]:
        fresh = cl.Playground(data)
        for name, value in _RUNS[run].items():
            fresh.controls[name].value = value
        trainer: Any = fresh.trainer
        points = cl.load_data(data)
        pictures = {}
        for epoch in epochs:
            while trainer.history.epochs < epoch and not trainer.history.diverged:
                trainer.epoch()
            pictures[epoch] = picture_of(trainer.net, points, trainer.history, fresh.values["rate"])
        fresh.close()
        return pictures

    return cl.Live(
        lambda data, run, epoch: pictures_of(data, run)[epoch],
        data=cl.choice("data", TOYS, playground.values["data"]),
        run=cl.choice("activation", _RUNS),
        epoch=SelectionSlider(options=epochs, value=start, description="epoch"),
    )


def examples(box: cl.FormulaBox) -> cl.Live:
    def scene(formula: str, parameter: float) -> Picture:
        activation = cl.Activation(formula, **dict.fromkeys(starting_values(formula), parameter))
        picture = value_and_slope({"the formula": activation})
        picture.note = how_it_was_read(activation)
        return picture

    return cl.Live(
        scene,
        formula=cl.choice("formula", [box.text.value, *_FORMULAS]),
        parameter=cl.slider("its parameter", 1, 0, 5, 0.25),
    )
