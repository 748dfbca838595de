"""Draw each panel of a picture as a file of its own, so that panels can stack on a phone."""

import hashlib
import io
import pickle
from collections import defaultdict
from copy import copy
from pathlib import Path
from typing import Any

from PIL import Image

from course_lib.views.canvas import CSS_DPI, Canvas
from course_lib.views.chart import Chart, Picture
from course_lib.views.layout import left_margin, panel_widths

_PHONE = 4.4  # inches. A panel this wide fits a phone, with text that can be read
_LETTER = 0.076  # inches, in a title


def store(data: bytes, suffix: str, folder: Path) -> str:
    """A file's name is the digest of its contents, so a picture that recurs is stored once."""
    name = hashlib.sha256(data).hexdigest()[:12] + suffix
    (folder / name).write_bytes(data)
    return name


class Panels:
    """All the panels that one figure can show. `table` describes them, and frames refer to it by position."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.table: list[dict[str, Any]] = []
        self._positions: dict[bytes, int] = {}
        self._canvases: dict[int, Canvas] = defaultdict(Canvas)  # each keeps its axes between frames

    def of(self, picture: Picture) -> list[int]:
        has_titles = any(chart.frame.title for chart in picture.charts)
        positions = []
        for place, (chart, width) in enumerate(zip(picture.charts, panel_widths(picture))):
            if has_titles and not chart.frame.title:
                chart = _with_blank_title(chart)
            alone = Picture([chart], height=picture.height, width=min(width, _width_needed(chart)))
            key = hashlib.sha256(pickle.dumps(alone)).digest()
            if key not in self._positions:
                self._positions[key] = len(self.table)
                self.table.append(self._draw(alone, self._canvases[place]))
            positions.append(self._positions[key])
        return positions

    def _draw(self, panel: Picture, canvas: Canvas) -> dict[str, Any]:
        canvas.draw(panel)
        return {
            "file": store(_as_webp(canvas.png()), ".webp", self.folder),
            "width": canvas.width,
            "height": round(canvas.figure.get_figheight() * CSS_DPI),
            "alt": canvas.description.strip("; "),
        }


def _as_webp(png: bytes) -> bytes:
    """The same pixels in two thirds of the bytes. More effort than this gains little."""
    file = io.BytesIO()
    Image.open(io.BytesIO(png)).save(file, "webp", lossless=True, method=1, quality=25)
    return file.getvalue()


def _with_blank_title(chart: Chart) -> Chart:
    """It keeps the chart level with neighbours that have a title."""
    titled = copy(chart)
    titled.frame = chart.frame._replace(title=" ")
    return titled


def _width_needed(chart: Chart) -> float:
    frame = chart.frame
    is_a_gallery = frame.rows is not None and any(mark.kind == "image" for mark in chart.marks)
    if frame.size or frame.columns or is_a_gallery:
        return float("inf")  # diagrams, images and a row of words cannot be squeezed
    longest = max(len(frame.title), len(frame.x))
    return max(_PHONE, left_margin(frame) + max(2.4, _LETTER * longest))
