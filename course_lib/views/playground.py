"""Watch a small network learn, with any activation in each layer."""

import html
import time
from collections.abc import Iterator
from typing import Any

import ipywidgets as widgets
import numpy as np

from ..learning.loading import TOYS, load_data
from ..learning.measures import unit_health
from ..learning.network import MLP
from ..learning.training import Trainer
from ..maths.activation import Activation
from ..maths.catalogue import catalogue
from .chart import Chart, Picture
from .controls import choice, log_slider, row, sized, slider
from .live import Live
from .markup import literal
from .plots import PLANE, plane_points, plot, plot_boundary, tint

LAYERS, UNITS, BATCH, LAST_EPOCH = 4, 8, 10, 5000
_TILE, _TYPED = 14, "typed"


class Playground(Live):
    """Changing any setting starts a new network. `code()` is Python that repeats the run so far."""

    def __init__(self, data: str = "moons") -> None:
        controls = {
            "data": choice("data", TOYS, data),
            "depth": choice("hidden layers", range(1, LAYERS + 1), 2),
            "seed": widgets.BoundedIntText(0, min=0, max=9999, **sized("seed", 250)),
            "rate": log_slider("learning rate", 0.1, -3, 1),
        }
        self.rows = []
        for layer in range(LAYERS):
            own = {
                f"units{layer}": slider(f"layer {layer + 1} units", 6, 1, UNITS, 1),
                f"kind{layer}": choice("", [*catalogue(), _TYPED], "psi", 120),
                f"formula{layer}": widgets.Text(
                    "x + sin(x)^2", continuous_update=False, **sized("g(x) =", 260)
                ),
            }
            controls |= own
            self.rows.append(own)
        self.buttons = {
            name: widgets.Button(description=name) for name in ("Play", "Pause", "Step", "Reset", "Code")
        }
        self.listing = widgets.HTML()
        self.trainer: Trainer | None = None
        super().__init__(self._start, **controls)
        actions = (self._play, self.stop, self._step, self._refresh, self._list_code)
        for button, action in zip(self.buttons.values(), actions):
            button.layout.width = "72px"
            button.on_click(lambda _, action=action: self.guarded(action))
        self.panel.children = [*list(controls.values())[:4], *self.buttons.values()]
        layers = [row(own.values()) for own in self.rows]
        self.widget.children = [self.panel, *layers, self.image, self.message, self.listing]

    def _start(self, data: str, depth: int, seed: int, rate: float, **layers: Any) -> Picture:
        self.trainer, self.listing.value = None, ""
        for layer, own in enumerate(self.rows):
            for name, control in own.items():
                hidden = layer >= depth or (name.startswith("formula") and layers[f"kind{layer}"] != _TYPED)
                control.layout.display = "none" if hidden else None
        activations, self._sources = [], []
        for kind, formula in ((layers[f"kind{i}"], layers[f"formula{i}"]) for i in range(depth)):
            act = Activation(formula) if kind == _TYPED else catalogue()[kind]
            activations.append(act)
            self._sources.append(
                f"cl.Activation({formula!r})"
                if kind == _TYPED
                else f"cl.{kind}" + "()" * bool(act.parameters)
            )
        net = MLP([2, *(layers[f"units{i}"] for i in range(depth)), 2], activations, seed)
        self.trainer = Trainer(net, load_data(data), rate, BATCH)
        return self._picture(self.trainer)

    def _ready(self) -> Trainer:
        if self.trainer is None:
            raise self.error or ValueError("Mend the settings first.")
        if self.trainer.history.diverged:
            raise ValueError(self.trainer.advice())
        return self.trainer

    def _advance(self, epochs: int) -> Picture:
        trainer, deadline = self._ready(), time.perf_counter() + 0.015  # short, so that Pause is prompt
        for _ in range(epochs):
            trainer.epoch()
            if trainer.history.diverged or time.perf_counter() > deadline:
                break
        return self._picture(self._ready())

    def _pictures(self) -> Iterator[Picture]:
        while (done := self._ready().history.epochs) < LAST_EPOCH:
            yield self._advance(min(1 + done // 50, LAST_EPOCH - done))

    def _play(self) -> None:
        self.play(self._pictures())

    def _step(self) -> None:
        self.stop()
        self.show(self._advance(1))

    def code(self) -> str:
        trainer = self.trainer or self._ready()
        return (
            "import course_lib as cl\n\n"
            f"data = cl.load_data({self.values['data']!r})\n"
            f"net = cl.MLP({trainer.net.sizes}, [{', '.join(self._sources)}], seed={trainer.net.seed})\n"
            f"history = cl.train(net, data, epochs={trainer.history.epochs}, "
            f"learning_rate={self.values['rate']!r}, batch_size={BATCH})\n"
        )

    def _list_code(self) -> None:
        self.stop()
        self.listing.value = f'<pre style="line-height: 1.4">{html.escape(self.code())}</pre>'

    def explain(self, error: Exception) -> str:
        return f"<b>Stopped.</b> {literal(error)}"

    def _picture(self, trainer: Trainer) -> Picture:
        net, data, history = trainer.net, trainer.data, trainer.history
        losses = {"training": history.train_loss, "validation": history.validation_loss}
        limits = {"xlim": (1, LAST_EPOCH), "ylim": (1e-3, 3), "xlog": True, "ylog": True}
        curves = plot(np.arange(history.epochs) + 1, losses, x="epoch", y="loss", title="Losses", **limits)
        note = f"learning rate {trainer.rates:.3g}     epoch {history.epochs}     "
        note += f"validation accuracy {net.accuracy(data.validation):.0%}"
        return Picture(
            [plot_boundary(net, data.train, "Decision", PLANE), curves, _units(net, data.train.x)], note
        )


def _units(net: MLP, examples: np.ndarray) -> Chart:
    """Each hidden unit's response over the plane: a column for each layer."""
    depth, pitch = len(net.activations), _TILE + 2
    mosaic = np.full((UNITS * pitch, 2 * depth * pitch, 4), 255, np.uint8)
    for layer, (_, responses) in enumerate(net.layers(plane_points(_TILE))[:-1]):
        tiles = tint((responses / np.maximum(np.abs(responses).max(axis=0), 1e-6)).T).reshape(
            -1, _TILE, _TILE, 4
        )
        for unit, tile in enumerate(tiles):
            top, left = unit * pitch, 2 * layer * pitch + pitch // 2
            mosaic[top : top + pitch - 1, left : left + pitch, :3] = 190
            mosaic[top + 1 : top + pitch - 2, left + 1 : left + pitch - 1] = tile[:-1]
    dead = [
        (i, unit)
        for i, health in enumerate(unit_health(net, examples))
        for unit in np.flatnonzero(health.dead)
    ]
    extent, centred = (
        (-0.5, depth - 0.5, UNITS - 0.5, -0.5),
        ((depth - LAYERS - 1) / 2, (depth + LAYERS - 1) / 2),
    )
    frame = {
        "columns": tuple(str(i + 1) for i in range(depth)),
        "rows": (),
        "xlim": centred,
        "ylim": extent[2:],
    }
    chart = Chart(x="layer", title="Hidden units", square=True, **frame).image(mosaic, extent)
    layers, units = np.array(dead).reshape(-1, 2).T
    return chart.points(layers, units, "dead", marker="x", ms=9, mec="black", mew=2)
