"""What a picture shows, as plain data. The same description serves a still figure and a live one."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..formulas.symbols import Array

Limits = tuple[float, float] | None


class Mark(NamedTuple):
    kind: str  # line, band, image, text, shape or edges
    data: tuple[Array, ...]
    look: dict[str, Any]


class Frame(NamedTuple):
    """Everything about a panel that is slow to draw, and so is kept from one live picture to the next."""

    x: str = "x"
    y: str = ""
    title: str = ""
    xlim: Limits = None
    ylim: Limits = None
    xlog: bool = False
    ylog: bool = False
    square: bool = False
    columns: tuple[str, ...] | None = None  # words in place of numbers, at x = 0, 1, 2 …
    rows: tuple[str, ...] | None = None  # and at y = 0, 1, 2 …
    size: tuple[float, float] | None = None  # a diagram's width and height in inches. It has no axes


class Panel:
    def __init__(self, **frame: Any) -> None:
        self.frame = Frame(**frame)
        self.marks: list[Mark] = []

    @property
    def labels(self) -> list[str]:
        return [look["label"] for look in self.legend]

    @property
    def legend(self) -> list[dict[str, Any]]:
        return [mark.look for mark in self.marks if mark.look.get("label")]

    def describe(self) -> str:
        frame = self.frame
        axes = " against ".join(name for name in (frame.y, frame.x) if name)
        names = self.labels or [*(frame.rows or ()), *(frame.columns or ())]
        parts = (frame.title, axes or "images", ", ".join(filter(None, names)))
        return "; ".join(part for part in parts if part)


@dataclass(repr=False)
class Row[AnyPanel: Panel]:
    """Panels side by side, under an optional line of text."""

    charts: list[AnyPanel] = field(default_factory=list)
    note: str = ""
    height: float = 2.3  # of the panels, in inches
    width: float | None = None  # of the whole row, if not the usual

    def describe(self) -> str:
        """The alternative text. It leaves out the note, whose digits may depend on the processor."""
        return " | ".join(chart.describe() for chart in self.charts)
