"""A progress bar that appears only if the work takes a while, and leaves nothing in a saved notebook."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

DELAY = 1.0  # seconds
# Some front ends keep no place for an empty output, and nbval would compare text. So a bar starts as this.
_CLEAR_PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAQAAAC1HAwCAAAAC0lEQVR4nGNgYAAAAAMAAbitOmMAAAAASUVORK5CYII="


class _LineInTheCell:
    """A file for tqdm to write to: each line replaces the last. It is no widget, so it cannot reopen as an error."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self._handle: Any = None

    def write(self, text: str) -> None:
        from IPython.display import display

        line = text.strip()
        if line and self._handle is None:
            self._handle = display({"image/png": _CLEAR_PIXEL}, raw=True, display_id=True)
        if line:
            self._handle.update({"text/plain": line}, raw=True)

    def close(self) -> None:
        if self._handle is not None:
            self._handle.update({"text/plain": ""}, raw=True)  # for front ends that ignore an empty update
            self._handle.update({}, raw=True)


def _in_a_notebook() -> bool:
    return "IPython" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")


@contextmanager
def bars() -> Iterator[Callable[..., Any]]:
    """Gives a maker of such bars, which takes tqdm's arguments."""
    from tqdm import tqdm

    line = _LineInTheCell()
    place: dict[str, Any] = {"file": line, "position": 0, "ncols": 72} if _in_a_notebook() else {}
    try:
        yield partial(tqdm, delay=DELAY, leave=False, **place)
    finally:
        line.close()


def progress[Item](
    items: Iterable[Item], unit: str = "step", total: int | None = None, done: int = 0
) -> Iterator[Item]:
    """Loop over `items`, and show how far the loop has got. `done` counts any that were finished earlier."""
    with bars() as make_bar, make_bar(items, total=total, initial=done, unit=unit) as bar:
        yield from bar
