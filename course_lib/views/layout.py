"""Set a row of panels out on a matplotlib figure. Lengths are in inches."""

import math
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, FuncFormatter, MaxNLocator, NullLocator

from .artists import create
from .panels import Frame, Row
from .style import FAINT, GREY, INK

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_TEXT: dict[str, Any] = {"color": INK, "parse_math": False}  # a learner's $ is just a character


def lay_out(figure: Figure, picture: Row[Any]) -> list[Artist]:
    """Draw everything on an empty figure. Returns the artists that change: one for each mark."""
    charts = picture.charts
    shares = panel_widths(picture)
    width = sum(shares)

    # Legends go under the panels, where they cannot hide a curve. Panels with the same curves share one.
    is_shared = all(chart.labels == charts[0].labels for chart in charts)
    rooms = [width] if is_shared else shares
    legend_rows = max(_legend_rows(chart.labels, room) for chart, room in zip(charts, rooms))
    legend_top = 0.2 * legend_rows + 0.12 if legend_rows else 0

    with_axes = [chart.frame for chart in charts if not chart.frame.size]
    below = legend_top + (0.48 if any(frame.x for frame in with_axes) else 0.3)
    above = 0.12
    above += 0.22 if any(chart.frame.title for chart in charts) else 0
    above += 0.28 if picture.note else 0
    heights = [chart.frame.size[1] if chart.frame.size else below + picture.height for chart in charts]
    height = max(heights) + above
    figure.set_size_inches(width, height)

    artists: list[Artist] = []
    for place, chart in enumerate(charts):
        start = sum(shares[:place])
        bottom = (max(heights) - heights[place]) / 2
        if chart.frame.size:
            box = (start, bottom, *chart.frame.size)
        else:
            margin = left_margin(chart.frame)
            box = (start + margin, bottom + below, shares[place] - margin - 0.16, picture.height)
        axes = figure.add_axes(tuple(np.divide(box, (width, height, width, height))))
        marks = [create(axes, mark) for mark in chart.marks]
        _dress(axes, chart.frame)
        if chart.labels and place < len(rooms):
            labelled = [artist for artist, mark in zip(marks, chart.marks) if mark.look.get("label")]
            middle = start + rooms[place] / 2 + 0.2
            top = (middle / width, (bottom + legend_top) / height)
            _add_legend(figure, labelled, chart.labels, rooms[place], top)
        artists += marks
    note = _shortened(picture.note, width)
    figure.text(0.5, 1 - 0.07 / height, note, ha="center", va="top", size=10, **_TEXT)
    return artists


def panel_widths(picture: Row[Any]) -> list[float]:
    """A diagram has its own width, and the charts divide what is left."""
    frames = [chart.frame for chart in picture.charts]
    usual = 8.4 if len(frames) > 1 or frames[0].rows is not None else 6.2
    whole = picture.width or usual
    taken = [frame.size[0] for frame in frames if frame.size]
    each = (whole - sum(taken)) / max(len(frames) - len(taken), 1)
    if taken:
        each = max(each, 2.6)
    return [frame.size[0] if frame.size else each for frame in frames]


def left_margin(frame: Frame) -> float:
    """Room for the numbers on the vertical axis, or for the words that stand in their place."""
    return 0.72 if frame.rows is None else 0.2 + 0.072 * max(map(len, frame.rows), default=0)


def _legend_rows(labels: list[str], room: float) -> int:
    return math.ceil(len(labels) / _legend_columns(labels, room))


def _add_legend(
    figure: Figure, artists: list[Artist], labels: list[str], room: float, top: tuple[float, float]
) -> None:
    legend = figure.legend(
        artists, [_shortened(label, room) for label in labels], loc="upper center", bbox_to_anchor=top,
        ncols=_legend_columns(labels, room), frameon=False, fontsize=9, columnspacing=1.1, handlelength=2.4,
        handletextpad=0.5, labelspacing=0.35, borderaxespad=0.2,
    )  # fmt: skip
    for text in legend.get_texts():
        text.set(**_TEXT)


def _legend_columns(labels: list[str], room: float) -> int:
    for count in range(len(labels), 1, -1):
        groups = np.array_split([len(label) for label in labels], count)
        if sum(0.5 + 0.068 * group.max() for group in groups) < room - 0.3:
            return count
    return 1


def _shortened(label: str, room: float) -> str:
    most = int((room - 0.8) / 0.062)
    return label if len(label) <= most else label[: most - 1] + "…"


def _log_ticks(low: float, high: float) -> list[float]:
    """Evenly spaced powers of ten that include 1, with 2 and 5 between them if there is room."""
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    stride = next((step for step in (1, 2, 4, 5, 10, 20) if len(powers) <= 7 * step), 100)
    between = (1, 2, 5) if high < 200 * low else (1,)
    return [factor * 10.0**power for power in powers if power % stride == 0 for factor in between]


def _decade(value: float, _: int) -> str:
    power = round(math.log10(value))
    return f"{value:g}" if -3 <= power <= 3 else "10" + str(power).translate(_RAISED)


def _set_ticks(axis: Axis, log: bool, words: tuple[str, ...] | None, limits: tuple[float, float]) -> None:
    if words is not None:
        axis.set_ticks(range(len(words)), words, parse_math=False)
    elif log:
        axis.set_major_locator(FixedLocator(_log_ticks(min(limits), max(limits))))
        axis.set_major_formatter(FuncFormatter(_decade))
        axis.set_minor_locator(NullLocator())
    else:
        axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))


def _dress(axes: Axes, frame: Frame) -> None:
    axes.set_title(frame.title, size=10, y=1, **_TEXT)
    if frame.size:
        axes.set(xlim=frame.xlim, ylim=frame.ylim)
        axes.set_axis_off()
        return
    axes.set_xlabel(frame.x, size=10, labelpad=2, **_TEXT)
    axes.set_ylabel(frame.y, size=10, labelpad=3, **_TEXT)
    axes.set(xscale="log" if frame.xlog else "linear", yscale="log" if frame.ylog else "linear")
    _set_ticks(axes.xaxis, frame.xlog, frame.columns, frame.xlim or axes.get_xlim())
    _set_ticks(axes.yaxis, frame.ylog, frame.rows, frame.ylim or axes.get_ylim())
    if frame.xlim:
        axes.set_xlim(frame.xlim)
    if frame.ylim:
        axes.set_ylim(frame.ylim)
    if frame.square:
        axes.set_box_aspect(1)
    axes.tick_params(labelsize=9, labelcolor=INK, color=GREY, length=0 if axes.images else 3)
    axes.set(axisbelow=True, facecolor="white")
    if not axes.images:
        axes.grid(color=FAINT, lw=0.6)
    for side, spine in axes.spines.items():
        spine.set(color=GREY, visible=side in ("left", "bottom") and not axes.images)
