"""The report card: what the course can say about an activation before any network is trained."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
import sympy as sp

from ..learning.measures import hoyer, silent_share
from ..maths.activation import ActivationLike, as_activation
from ..maths.analysis import analyse
from ..maths.catalogue import relu, tanh
from ..maths.gaussian import DepthProfile, gain, predict_depth
from ..maths.search import Finding
from .markup import literal
from .plots import plot_activations, plot_depth

DEPTH = 20


class Entry(NamedTuple):
    finding: str
    exact: bool
    meaning: str


def _listed(findings: Sequence[Finding]) -> str:
    nearest = sorted(sorted(findings, key=lambda finding: abs(finding.value))[:3], key=float)
    return ", ".join(map(_shown, nearest)) + ", …" * (len(findings) > 3) or "none found"


def _shown(finding: Finding) -> str:
    plain = finding.exact is None or finding.exact.is_Rational or not math.isfinite(finding.value)
    return (
        repr(finding)
        if plain or sp.count_ops(finding.exact) > 6
        else f"${sp.latex(finding.exact)}$ ≈ {finding}"
    )


def _exact(findings: Sequence[Finding]) -> bool:
    return bool(findings) and all(finding.exact is not None for finding in findings)


class ReportCard:
    """`entries` maps each property to its finding, whether that is exact, and what it means for training."""

    def __init__(self, activation: ActivationLike) -> None:
        self.activation = as_activation(activation)
        self.analysis = analyse(self.activation)
        self.entries = dict([*self._shape(), *self._depth(), *self._sparsity()])

    def _shape(self) -> Iterator[tuple[str, Entry]]:
        found = self.analysis
        level = [side for side, end in zip(("left", "right"), found.limits) if math.isfinite(end.value)]
        meaning = f"It levels off on the {' and the '.join(level)}: a unit driven far that way stalls."
        meaning = (
            meaning if level else "It settles on neither side, so large inputs do not silence its gradient."
        )
        limits = f"{_shown(found.limits[0])} at −∞, {_shown(found.limits[1])} at +∞"
        yield "Limits", Entry(limits, _exact(found.limits), meaning)

        bounded = all(math.isfinite(end.value) for end in found.range)
        meaning = "Bounded: signals cannot blow up, and as an output it reaches only these values."
        meaning = meaning if bounded else "Unbounded: large weights or steps can make signals blow up."
        yield "Range", Entry(" to ".join(map(_shown, found.range)), _exact(found.range), meaning)

        breaks = [*found.kinks, *found.jumps]
        meaning = "The slope is continuous, so a small enough fixed step can settle."
        if breaks:
            meaning = (
                "The slope jumps, and the left one is used. Descent with a fixed step can chatter there."
            )
        if found.jumps:
            meaning = f"The value itself jumps, at {_listed(found.jumps)}. A gradient cannot see a jump."
        yield "Kinks", Entry(_listed(breaks), _exact(breaks), meaning)

        turns = found.monotonicity == "not monotonic"
        meaning = "Different inputs give one output, which can add minima to the loss."
        meaning = (
            meaning if turns else "The gradient keeps one sign. That alone does not rule out several minima."
        )
        trend = found.monotonicity + f"; zero slope at {_listed(found.critical_points)}" * bool(
            found.critical_points
        )
        exact = found.monotonicity_is_exact and all(
            point.exact is not None for point in found.critical_points
        )
        yield "Monotonicity", Entry(trend, exact, meaning)

        steepest = found.largest_slope
        meaning = (
            "It multiplies a gradient by at most this; the steeper it is, the smaller the safe learning rate."
        )
        if steepest.value in (0, math.inf):
            meaning = (
                "No learning rate is safe everywhere." if steepest.value else "No gradient gets through."
            )
        yield "Largest slope", Entry(_shown(steepest), _exact([steepest]), meaning)

    @cached_property
    def _profile(self) -> DepthProfile | None:
        try:
            return predict_depth(self.activation, DEPTH)
        except ValueError:
            return None

    def _depth(self) -> Iterator[tuple[str, Entry]]:
        if self._profile is None:
            yield "Gain", Entry("none", False, "No scale of weights keeps its signals at unit size.")
            return
        meaning = "Start weights at this over √inputs, and the signal keeps unit size."
        yield "Gain", Entry(f"{gain(self.activation):.4g}", False, meaning)
        growth = self._profile.gradient[0]
        trend = "vanish" if growth < 0.1 else "keep their size" if growth < 10 else "explode"
        meaning = f"At that gain, gradients {trend} on the way back."
        nudged = predict_depth(self.activation, DEPTH, 1.02 * gain(self.activation)).signal[-1]
        if not nudged < 1.02 ** (DEPTH - 1) * 1.05:
            meaning += " The forward balance is unstable: an error in the gain feeds on itself."
        yield "Depth", Entry(f"gradient × {growth:.2g} over {DEPTH} layers", False, meaning)

    def _sparsity(self) -> Iterator[tuple[str, Entry]]:
        z = [NormalDist().inv_cdf(share) for share in (np.arange(2000) + 0.5) / 2000]
        scale = " and ".join(f"{act.name} has {hoyer(act(z)):.2f}" for act in (relu, tanh))
        responses = np.clip(self.activation(z) - self.activation(0.0), -1e300, 1e300)
        zeros, index = silent_share(responses), hoyer(responses)
        meaning = f"On normal inputs, measured from g(0). A higher index is a sparser code: {scale}."
        meaning += "" if zeros else " With no exact zeros, any count of silent units needs a threshold."
        yield "Sparsity", Entry(f"{zeros:.0%} exact zeros; Hoyer index {index:.2f}", False, meaning)

    def _repr_markdown_(self) -> str:
        act = self.activation
        rows = [
            f"| {name} | {entry.finding} | {'exact' if entry.exact else 'numerical'} | {entry.meaning} |"
            for name, entry in self.entries.items()
        ]
        table = "\n".join(["| | Finding | How found | For training |", "|:--|:--|:--|:--|", *rows])
        return f"**Report card for** {literal(act.name)}\n\n{act._repr_latex_()}\n\n{table}"

    def _ipython_display_(self) -> None:
        from IPython.display import Markdown, display

        display(Markdown(self._repr_markdown_()), plot_activations(self.activation))
        if self._profile is not None:
            display(replace(plot_depth({"predicted": self._profile}, decades=4), height=1.5))

    def __repr__(self) -> str:
        return "\n".join(f"{name}: {entry.finding}" for name, entry in self.entries.items())
