"""Runs inside a lesson's kernel, where it turns every picture that the lesson shows into a recording."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from IPython import get_ipython

import course_lib as cl
from course_lib.views.canvas import StillFigure
from course_lib.views.chart import Picture

from . import stand_ins
from .grid import MOST_PICTURES, allowed_settings, grid, kind_of
from .panels import Panels, store

RECORDING = "application/vnd.course.recording+json"
Recording = dict[str, Any]


class Recorder:
    def __init__(self, folder: str) -> None:
        self.folder = Path(folder)
        self.settings: dict[str, Any] = {}  # from the metadata of the cell that is running

    def listen(self) -> None:
        formatter = get_ipython().display_formatter.mimebundle_formatter
        for kind in (cl.Chart, Picture, cl.Live):
            formatter.for_type(kind, lambda shown: {RECORDING: self.record(shown)})

    def record(self, shown: cl.Chart | Picture | cl.Live) -> Recording:
        match shown:
            case cl.Playground():
                return self._live(stand_ins.recorded_runs(shown)) | {"kind": "playground"}
            case cl.FormulaBox():
                return self._live(stand_ins.examples(shown)) | {"kind": "formula box"}
            case cl.Live():
                return self._live(shown)
            case _:
                return self._still(_as_picture(shown))

    def _still(self, picture: Picture) -> Recording:
        panels = Panels(self.folder)
        frame = {"at": [], "panels": panels.of(picture), "note": picture.note}
        svg = self._svg(picture)
        return {
            "kind": "still",
            "controls": [],
            "start": 0,
            "frames": [frame],
            "panels": panels.table,
            "svg": svg,
        }

    def _live(self, live: cl.Live) -> Recording:
        most = self.settings.get("pictures", MOST_PICTURES)
        stops = grid(live.controls, self.settings.get("stops", {}), most)
        settings = allowed_settings(live, stops)
        reached = {name: each.only([setting[name] for setting in settings]) for name, each in stops.items()}
        panels = Panels(self.folder)
        frames = []
        for setting in settings:
            picture = _as_picture(live.scene(**setting))
            at = [reached[name].values.index(value) for name, value in setting.items()]
            frames.append({"at": at, "panels": panels.of(picture), "note": picture.note})
        controls = [
            {"name": control.description or name, "kind": kind_of(control), "labels": reached[name].labels}
            for name, control in live.controls.items()
        ]
        return {
            "kind": "live",
            "controls": controls,
            "start": settings.index(live.values),
            "frames": frames,
            "panels": panels.table,
            "svg": self._svg(live.picture),
        }

    def _svg(self, picture: Picture) -> str:
        return store(StillFigure(picture).encoded("svg"), ".svg", self.folder)


def _as_picture(shown: cl.Chart | Picture | Iterator[Picture]) -> Picture:
    if isinstance(shown, Iterator):
        *_, shown = shown
    return shown if isinstance(shown, Picture) else Picture([shown])
