"""Sliders for the parameters of any activation, and a box to type one in."""

import math
from typing import Any

import ipywidgets as widgets

from ..maths.activation import Activation, ActivationLike, as_activation, free_parameters
from ..maths.catalogue import phi, psi
from ..maths.formulas import as_text, parse
from ..maths.symbols import GREEK
from .chart import Picture
from .controls import dispose, log_slider, psi_sliders, sized, slider
from .live import Live
from .markup import literal
from .plots import value_and_slope


def _parameter_slider(name: str, value: float) -> widgets.Widget:
    reach = max(5.0, 2 * abs(value))
    return slider(GREEK.get(name, name), value, -reach, reach, step=0.01)


def explore(activation: ActivationLike) -> Live:
    """The curve and its derivative, with a slider for each parameter. Takes a family too: `explore(psi)`."""
    act = as_activation(activation)
    limits: dict[str, Any] = {}
    if act.form.floors == psi().form.floors:
        controls = psi_sliders(**act.parameters)
        limits = {"value": (-1.1, 1.1), "slope": (-0.6, 4.5)} if act.form == psi().form else {}
    elif act.form.floors == phi().form.floors:
        lam = act.parameters["lam"]
        controls = {"lam": log_slider("λ", lam, min(-1, math.log10(lam)), max(1.5, math.log10(lam)))}
    else:
        controls = {name: _parameter_slider(name, value) for name, value in act.parameters.items()}

    def scene(**parameters: float) -> Picture:
        return value_and_slope({act.family: act.with_parameters(**parameters)}, **limits)

    return Live(scene, **controls)


class FormulaBox(Live):
    """Type a formula and see it. `activation` is the last one that could be drawn."""

    activation: Activation

    def __init__(self, formula: str = "x * sigmoid(beta x)") -> None:
        self.text = widgets.Text(value=formula, placeholder="x * sigmoid(beta x)", **sized("g(x) =", 790))
        self.sliders: dict[str, widgets.Widget] = {}
        self._drawn: str | None = None
        self._remembered = {"mu": 2.0}  # so that a value survives its letter being deleted and typed again
        super().__init__(self._scene, formula=self.text)

    @property
    def values(self) -> dict[str, object]:
        return {"formula": self.text.value, "parameters": {name: s.value for name, s in self.sliders.items()}}

    def _scene(self, formula: str, parameters: dict[str, float]) -> Picture:
        self._remembered |= parameters
        if formula == self._drawn:
            self.activation = self.activation.with_parameters(**parameters)
        else:
            names = free_parameters(parse(formula))
            values = {name: self._remembered.get(name, 1.0) for name in names}
            self._drawn = None
            self._offer_sliders(values)  # first, since other values may cure a formula that is refused
            self.activation = Activation(formula, **values)
            self._drawn = formula
        return value_and_slope({f"read as {as_text(self.activation.form.textbook)}": self.activation})

    def _offer_sliders(self, values: dict[str, float]) -> None:
        spare, self.sliders = self.sliders, {}
        for name, value in values.items():
            if name in spare:
                self.sliders[name] = spare.pop(name)
            else:
                self.sliders[name] = _parameter_slider(name, value)
                self.sliders[name].observe(self.changed, "value")
        self.panel.children = [self.text, *self.sliders.values()]
        for control in spare.values():
            dispose(control)

    def explain(self, error: Exception) -> str:
        return f"Still showing the last formula that worked. {literal(error)}"
