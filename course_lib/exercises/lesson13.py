"""Exercises for lesson 13."""

import math
from typing import Any

import sympy as sp

from ..maths.activation import as_activation
from ..maths.analysis import analyse
from .checking import Exercise
from .judges import Condition, Formula

silu_depth = Exercise(
    "silu_depth",
    Formula(
        "x + 1",
        [
            (
                "x sigmoid(x)",
                r"That is SiLU anywhere. Use the zero of the derivative to get rid of $\sigma$.",
            ),
            ("x - 1", "Check a sign: the depth is about −0.278."),
        ],
        also=["-exp(x)"],
    ),
    r"The derivative is $\sigma + x\sigma(1 - \sigma)$. Divide by $\sigma$, and solve for $x\sigma$.",
    "answer = x + 1",
    r"At the minimum, $1 + x - x\sigma = 0$. So the value is $x^* + 1 \approx -0.278$.",
)

free_gradient = Exercise(
    "free_gradient",
    Formula(
        "lam (dl + dm)",
        [
            (
                "lam dl",
                r"$u$ reaches the loss by two routes, since $\mu = \lambda + e^v$ contains $\lambda$ too.",
            ),
            ("dl + dm", r"The chain rule's factor $d\lambda/du$ is missing."),
        ],
    ),
    r"Find $\partial\lambda/\partial u$ and $\partial\mu/\partial u$, then sum over the routes, as in lesson 04.",
    "answer = lam * (dl + dm)",
    r"Both $\lambda$ and $\mu$ change at the rate $e^u = \lambda$. As $\lambda$ nears 0 its steps shrink, so it never "
    "crosses.",
)

leaky = Exercise(
    "leaky",
    Formula(
        "max(0.1x, x)",
        [
            ("max(0, x) - 0.1 min(0, x)", "On the left it should be negative, with a positive slope."),
            ("max(0.1, x)", "The left side should be $0.1x$, not the constant 0.1."),
        ],
        starter="max(0, x) + 0.1x",
    ),
    "Look at the slope on the right.",
    'formula = "max(0, x) + 0.1 min(0, x)"',
    "The leak was added on both sides, which made the right-hand slope 1.1. `max(0.1x, x)` works too.",
)


def _meets_the_order(formula: Any) -> str | None:
    act = as_activation(formula)
    if act.expr.has(sp.Piecewise, sp.Max, sp.Min, sp.Abs):
        return "Write it with no cases, and no max, min or absolute value."
    if abs(act(0.0)) > 1e-3 or abs(act.derivative(0.0) - 1) > 1e-3:
        return f"At zero its value is {act(0.0):.3g} and its slope is {act.derivative(0.0):.3g}."
    found = analyse(act)
    if found.monotonicity != "increasing":
        return f"It is {found.monotonicity}, not strictly increasing."
    if found.kinks or found.jumps:
        return f"It has a kink at {[*found.kinks, *found.jumps][0]}."
    if not math.isfinite(found.range[0].value) or math.isfinite(found.range[1].value):
        return f"Its range is {found.range[0]} to {found.range[1]}."
    return "Its slope grows without bound." if math.isinf(found.largest_slope.value) else None


to_order = Exercise(
    "to_order",
    Condition(
        _meets_the_order,
        [
            ("softplus(x)", "At zero"),
            ("tanh(x)", "range"),
            ("e^x - 1", "without bound"),
            ("2 silu(x)", "not monotonic"),
        ],
    ),
    "Softplus has the right general shape. Shift it and stretch it.",
    'formula = "2 (softplus(x) - ln(2))"',
    "A shift and a stretch can give any smooth activation the value 0 and the slope 1 at the origin.",
)
