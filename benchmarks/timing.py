"""Time rivals side by side, so that a busy moment slows them all alike."""

import statistics
import time
from collections.abc import Callable, Mapping
from typing import NamedTuple


class Row(NamedTuple):
    what: str
    ours: str
    beside: str
    result: str
    goal: str
    holds: bool | None  # None where the figure is only reported


def interleaved(contestants: Mapping[str, Callable[[], object]], rounds: int = 7) -> dict[str, float]:
    """The median seconds of each, after one untimed round."""
    seconds: dict[str, list[float]] = {name: [] for name in contestants}
    for _ in range(rounds + 1):
        for name, run in contestants.items():
            start = time.perf_counter()
            run()
            seconds[name].append(time.perf_counter() - start)
    return {name: statistics.median(times[1:]) for name, times in seconds.items()}


def duration(seconds: float) -> str:
    scale, unit = (1e6, "µs") if seconds < 1e-3 else (1e3, "ms") if seconds < 1 else (1, "s")
    return f"{seconds * scale:.3g} {unit}"


def speedup(what: str, ours: float, rival: str, theirs: float, goal: float | None) -> Row:
    ratio = theirs / ours
    holds = None if goal is None else ratio >= goal
    return Row(
        what,
        duration(ours),
        f"{rival} {duration(theirs)}",
        f"{ratio:.2f}×",
        f"{goal}×" if goal else "",
        holds,
    )


def within(what: str, seconds: float, limit: float) -> Row:
    return Row(what, duration(seconds), "", "", f"under {duration(limit)}", seconds < limit)
