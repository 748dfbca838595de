"""The live-figure mechanism: controls in, a picture out."""

import asyncio
import html
import threading
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import ipywidgets as widgets
from IPython import get_ipython
from matplotlib.figure import Figure
from traitlets import Unicode

from course_saving import WIDGET_VIEW

from .canvas import Canvas
from .chart import Chart, Picture
from .controls import dispose, row
from .markup import alert

Scene = Callable[..., Chart | Picture | Iterator[Picture]]
_BY_CELL: dict[str, list["Live"]] = {}
_SMALLEST = 0.85  # of a picture's width. In a narrower window it scrolls, so that its text can still be read


class _NamedImage(widgets.Image):
    """An image widget has no alternative text, but a browser takes its tooltip for its name."""

    # The front end reads this before it sets a tooltip, and fails to draw a widget that has none.
    description = Unicode("").tag(sync=True)


class Live:
    """Shows `scene(**values)`, and again whenever a control moves.

    A scene that takes time may yield pictures as it goes: the first is shown at once, and the rest follow
    in the background until a control moves again. The controls stay the caller's, and outlive the plot.
    """

    def __init__(self, scene: Scene, **controls: widgets.Widget) -> None:
        self.scene, self.controls = scene, controls
        self.canvas = Canvas()
        self.image = _NamedImage(format="png", layout={"max_width": "100%", "height": "auto"})
        self.caption = widgets.HTML()  # the picture's note, as text
        self.message = widgets.HTML()
        self.panel = row(controls.values())
        self.view = widgets.VBox([self.caption, widgets.Box([self.image], layout={"overflow": "auto"})])
        self.widget = widgets.VBox([self.panel, self.view, self.message])
        self.widget.add_class("course-live")
        self.error: Exception | None = None
        self._values: dict[str, Any] = {}
        self._playing: Iterator[Picture] | None = None
        self._task: asyncio.Task[None] | None = None
        self._busy = threading.RLock()  # callbacks and cells may run in different threads
        self._watched: list[widgets.Widget] = []
        _belongs_to_this_cell(self)
        self._refresh(at_once=True)
        self._watched = list(dict.fromkeys(controls.values()))
        for control in self._watched:
            control.observe(self.changed, "value")

    def changed(self, _: object = None) -> None:
        if self.values != self._values:  # one linked slider may already have drawn for both
            self.guarded(self._refresh)

    @property
    def values(self) -> dict[str, Any]:
        return {name: control.value for name, control in self.controls.items()}

    def _refresh(self, at_once: bool = False) -> None:
        self.stop()
        self._values = self.values
        shown = self.scene(**self._values)
        if not isinstance(shown, Iterator):
            self.show(shown)
        elif at_once:
            *_, last = shown
            self.show(last)
        else:
            self.show(next(shown))
            self.play(shown)

    def show(self, shown: Chart | Picture) -> None:
        self.picture = shown if isinstance(shown, Picture) else Picture([shown])
        self.canvas.draw(replace(self.picture, note=""))
        with self.image.hold_sync():
            self.image.width = str(self.canvas.width)
            self.image.tooltip = self.canvas.description
            self.image.value = self.canvas.png()
        self.image.layout.min_width = f"{_SMALLEST * self.canvas.width:.0f}px"
        self.caption.value = _as_caption(self.picture.note)
        self.caption.layout.display = None if self.picture.note else "none"

    def figure(self) -> Figure:
        """The picture on show, as a new matplotlib figure."""
        return self.picture.figure()

    def save(self, path: str | Path) -> None:
        self.picture.save(path)

    def guarded(self, action: Callable[[], object]) -> None:
        """Run a callback. Jupyter would hide its exception, so show it under the last good picture."""
        with self._busy:
            try:
                action()
            except Exception as error:
                self.stop()
                self.error = error
                self.message.value = self.explain(error)
            else:
                self.error, self.message.value = None, ""

    def explain(self, error: Exception) -> str:
        return alert("This picture is out of date:", f"{type(error).__name__}: {error}")

    def play(self, pictures: Iterator[Picture]) -> None:
        """Show `pictures` one by one, leaving the kernel free in between. Without an event loop, show all now."""
        self._playing = pictures

        def advance() -> None:
            if self._playing is pictures:
                picture = next(pictures, None)
                if picture is None:
                    self.stop()
                else:
                    self.show(picture)

        async def run() -> None:
            while self._playing is pictures:
                self.guarded(advance)
                await asyncio.sleep(0.005)

        try:
            self._task = asyncio.get_running_loop().create_task(run())
        except RuntimeError:
            while self._playing is pictures:
                advance()

    @property
    def playing(self) -> bool:
        return self._playing is not None

    def stop(self) -> None:
        self._playing = None

    def close(self) -> None:
        with self._busy:
            self.stop()
            self._release_controls()
            dispose(self.widget)
            # IPython's output history may hold on to this object, so let the pixels go.
            self.canvas.figure.clear()
            self.canvas = Canvas()

    def _release_controls(self) -> None:
        for control in self._watched:
            control.unobserve(self.changed, "value")
        self._watched, self.panel.children = [], []

    def __repr__(self) -> str:
        return f"<Live plot: {self.canvas.description}>"

    def _repr_mimebundle_(self, **_: Any) -> Any:
        """The widget with its picture, which is what a saved notebook shows."""
        if self.widget.comm is None:
            return {"text/plain": "<This live plot was closed when its cell ran again.>"}
        data, metadata = self.picture._repr_mimebundle_() if self.picture.note else self.canvas.bundle("")
        # Written out, because a widget of ipywidgets 7 cannot be asked for its bundle.
        view = {"version_major": 2, "version_minor": 0, "model_id": self.widget.model_id}
        return data | {"text/plain": repr(self), WIDGET_VIEW: view}, metadata


class Explorer(Live):
    """A live plot that made its own controls, and so closes them too."""

    def _release_controls(self) -> None:
        """They stay in the panel, which is closed with all that it holds."""


def _as_caption(note: str) -> str:
    """MathJax, new or old, leaves the text alone, and runs of spaces keep its parts apart."""
    look = "white-space: pre-wrap; line-height: 1.5; overflow-wrap: anywhere"
    return f'<div class="mathjax_ignore tex2jax_ignore" style="{look}">{html.escape(note)}</div>'


def _current_cell() -> str:
    """As JupyterLab or Colab names it. Where the front end gives no name, the cell's code must do."""
    request = get_ipython().get_parent()
    metadata = request.get("metadata", {})
    name = metadata.get("cellId") or metadata.get("colab", {}).get("cell_id")
    return str(name or request.get("content", {}).get("code"))


def _close_this_cells_plots(_: object = None) -> None:
    for live in _BY_CELL.pop(_current_cell(), []):
        live.close()


def _belongs_to_this_cell(live: Live) -> None:
    """Arrange for `live` to be closed when the cell that made it runs again."""
    shell = get_ipython()
    if hasattr(shell, "get_parent"):
        shell.events.register("pre_run_cell", _close_this_cells_plots)  # registering twice does nothing
        _BY_CELL.setdefault(_current_cell(), []).append(live)
