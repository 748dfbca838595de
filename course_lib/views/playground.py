"""Watch a small network learn, with any activation in each layer."""

import html
import time
from collections.abc import Iterator
from typing import Any

import ipywidgets as widgets

from ..core.activation import Activation
from ..core.catalogue import catalogue
from ..core.training import Trainer
from ..lab.dataset import Dataset
from ..lab.fitting import check_epochs, divergence_advice, trainer_for
from ..lab.loading import TOYS, load_data
from ..lab.mlp import MLP
from .chart import Chart, Picture
from .controls import choice, log_slider, row, sized, slider
from .formula_input import FormulaInput
from .live import Explorer
from .markup import alert
from .playground_picture import LAST_EPOCH, LAYERS, UNITS, picture_of

BATCH = 10
_TYPED, _YOURS = "typed", "yours"


class _Layer:
    """The controls of one hidden layer."""

    def __init__(self, number: int, playground: "Playground") -> None:
        self.units = slider(f"layer {number + 1} units", 6, 1, UNITS, 1)
        self.kind = choice(f"layer {number + 1} activation", [*catalogue(), _TYPED], "psi")
        self.formula = FormulaInput("x + sin(x)^2", playground.changed, width=260, continuous_update=False)
        self.widget = row([self.units, self.kind, self.formula.widget])

    def activation(self) -> Activation:
        return self.formula.activation() if self.kind.value == _TYPED else catalogue()[self.kind.value]

    def code(self) -> str:
        if self.kind.value == _TYPED:
            settings = "".join(f", {name}={value!r}" for name, value in self.formula.parameters.items())
            return f"cl.Activation({self.formula.text.value!r}{settings})"
        is_family = bool(self.activation().parameters)
        return f"cl.{self.kind.value}()" if is_family else f"cl.{self.kind.value}"


class Playground(Explorer):
    """`data` names a toy, or is any `Dataset` with two inputs. `code()` is Python that repeats the run so far.

    A new learning rate applies from the next epoch on. Any other change starts a new network.
    `epochs` trains the first network for that long before its first picture. Every later one starts at epoch 0.
    """

    def __init__(self, data: str | Dataset = "moons", *, epochs: int = 0) -> None:
        check_epochs(epochs)
        if epochs > LAST_EPOCH:
            raise ValueError(f"The playground stops at epoch {LAST_EPOCH}, so epochs cannot be {epochs}.")
        self._head_start = epochs
        self._given = data if isinstance(data, Dataset) else load_data(str(data))
        if self._given.inputs != 2:
            raise ValueError(
                f"The playground draws the plane, so it needs two inputs, not {self._given.inputs}."
            )
        name = _YOURS if isinstance(data, Dataset) else data.strip().lower()
        controls = {
            "data": choice("data", dict.fromkeys([*TOYS, name]), name),
            "depth": choice("hidden layers", range(1, LAYERS + 1), 2),
            "seed": widgets.BoundedIntText(0, min=0, max=9999, **sized("seed", 250)),
            "rate": log_slider("learning rate", 0.1, -3, 1),
        }
        settings = list(controls.values())
        self.layers = [_Layer(number, self) for number in range(LAYERS)]
        for number, layer in enumerate(self.layers):
            own = {"units": layer.units, "kind": layer.kind, "formula": layer.formula.text}
            controls |= {f"{name}{number}": control for name, control in own.items()}
        self.buttons = {
            name: widgets.Button(description=name, layout={"width": "72px"})
            for name in ("Play", "Pause", "Step", "Reset", "Code")
        }
        self.listing = widgets.HTML()
        self.trainer: Trainer | None = None
        self._stages: list[tuple[int, float]] = []  # the epoch at which each learning rate took over
        super().__init__(self._start, **controls)
        actions = {"Play": self._play, "Step": self._step, "Reset": self._refresh, "Code": self._list_code}
        for name, action in actions.items():
            self.buttons[name].on_click(lambda _, action=action: self.guarded(action))
        self.buttons["Pause"].on_click(lambda _: self.stop())  # it mends nothing, so it clears no message
        self.panel.children = [*settings, *self.buttons.values()]
        rows = [layer.widget for layer in self.layers]
        self.widget.children = [self.panel, *rows, self.view, self.message, self.listing]

    @property
    def values(self) -> dict[str, Any]:
        return super().values | {"parameters": [layer.formula.parameters for layer in self.layers]}

    def changed(self, _: object = None) -> None:
        only_the_rate = self.values == self._values | {"rate": self.values["rate"]}
        if only_the_rate and self.trainer and not self.trainer.history.diverged:
            self.guarded(self._change_rate)
        else:
            super().changed()

    def _start(self, data: str, depth: int, seed: int, rate: float, **_: Any) -> Picture:
        self.trainer, self.listing.value = None, ""
        for number, layer in enumerate(self.layers):
            layer.widget.layout.display = None if number < depth else "none"
            layer.formula.widget.layout.display = None if layer.kind.value == _TYPED else "none"
        hidden = self.layers[:depth]
        activations = [layer.activation() for layer in hidden]
        self._values = self.values  # a typed formula may just have added sliders
        self._data = self._given if data == _YOURS else load_data(data)
        widths = [layer.units.value for layer in hidden]
        self._net = MLP([2, *widths, self._data.outputs], activations, seed)
        self.trainer = trainer_for(self._net, self._data, rate, BATCH)
        self._stages = [(0, rate)]
        epochs, self._head_start = self._head_start, 0
        for _epoch in range(epochs):
            self._ready().epoch()
        return self._picture()

    def _picture(self) -> Picture:
        return picture_of(self._net, self._data, self._ready().history, self._values["rate"])

    def _change_rate(self) -> None:
        """As a further call of `train` would, so that `code` can repeat it."""
        self._values = self.values
        earlier = self._ready()
        self.trainer = trainer_for(self._net, self._data, self._values["rate"], BATCH)
        self.trainer.history = earlier.history
        self._stages.append((earlier.history.epochs, self._values["rate"]))
        self.show(self._picture())

    def _ready(self) -> Trainer:
        if self.trainer is None:
            raise self.error or ValueError("Mend the settings first.")
        if self.trainer.history.diverged:
            raise ValueError(divergence_advice(self.trainer))
        return self.trainer

    def _advance(self, epochs: int) -> Picture:
        trainer = self._ready()
        deadline = time.perf_counter() + 0.015  # short, so that Pause is prompt
        for _ in range(epochs):
            trainer.epoch()
            if trainer.history.diverged or time.perf_counter() > deadline:
                break
        return self._picture()

    def _pictures(self) -> Iterator[Picture]:
        while (done := self._ready().history.epochs) < LAST_EPOCH:
            yield self._advance(min(1 + done // 50, LAST_EPOCH - done))

    def _play(self) -> None:
        self.play(self._pictures())

    def _step(self) -> None:
        self.stop()
        self.show(self._advance(1))

    def show(self, shown: Chart | Picture) -> None:
        super().show(shown)
        if self.listing.value:
            self._write_listing()

    def code(self) -> str:
        trainer = self.trainer or self._ready()
        name = self.values["data"]
        activations = ", ".join(layer.code() for layer in self.layers[: self.values["depth"]])
        lines = [
            "import course_lib as cl\n",
            "# data is the Dataset that you gave the playground"
            if name == _YOURS
            else f"data = cl.load_data({name!r})",
            f"net = cl.MLP({self._net.sizes}, [{activations}], seed={self._net.seed})",
        ]
        ends = [start for start, _ in self._stages[1:]] + [trainer.history.epochs]
        runs = [(end - start, rate) for (start, rate), end in zip(self._stages, ends) if end > start]
        for epochs, rate in runs or [(0, self.values["rate"])]:
            lines.append(
                f"history = cl.train(net, data, epochs={epochs}, learning_rate={rate!r}, batch_size={BATCH})"
            )
        return "\n".join(lines) + "\n"

    def _list_code(self) -> None:
        self.stop()
        self._write_listing()

    def _write_listing(self) -> None:
        self.listing.value = f'<pre style="line-height: 1.4; overflow: auto">{html.escape(self.code())}</pre>'

    def explain(self, error: Exception) -> str:
        return alert("Stopped.", error)
