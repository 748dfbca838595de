"""Limits, range, critical points, kinks, monotonicity and largest slope of any activation.

A numerical search over |x| ≤ 1000 finds each feature. SymPy then gets a fixed budget to state it exactly.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike
from sympy.core.relational import Relational

from .activation import Activation, ActivationLike, as_activation
from .budget import attempt
from .calculus import branch_at, differentiate, in_cases
from .search import GRID, Finding, crossings, curve, noise_floor
from .symbols import Array, x

Evaluate = Callable[[ArrayLike], Array]
_NUDGE = 1e-9


@dataclass(frozen=True)
class Analysis:
    limits: tuple[Finding, Finding]  # at −∞ and +∞
    range: tuple[Finding, Finding]  # the greatest lower and least upper bound
    critical_points: tuple[Finding, ...]  # isolated zeros of the slope; at most the 40 nearest to zero
    kinks: tuple[Finding, ...]  # the value is continuous and the slope is not
    jumps: tuple[Finding, ...]
    monotonicity: str  # increasing, non-decreasing, decreasing, non-increasing or not monotonic
    monotonicity_is_exact: bool
    largest_slope: Finding  # the least upper bound of |g′|


def analyse(activation: ActivationLike) -> Analysis:
    return _analyse(as_activation(activation))


@lru_cache(maxsize=64)
def _analyse(act: Activation) -> Analysis:
    slopes = act.derivative(GRID)
    floor = noise_floor(slopes, GRID)
    joints = _joints(act)
    steps = {joint: _step(act, joint) for joint in joints}
    jumps = [joint for joint in joints if steps[joint]]
    kinks = [joint for joint in joints if not steps[joint] and _step(act.derivative, joint)]

    steepest = _slope_extremes(act, slopes)
    zeros = crossings(act.derivative) + [z for z in steepest if abs(act.derivative(z)) <= 100 * floor]
    zeros += [joint.value for joint in joints if act.derivative(joint.value) == 0]
    isolated = sorted({round(z, 12): z for z in zeros if _is_isolated_zero(act, z, floor)}.values())
    critical = _named(isolated, act.derivative_expr)

    limits = (act.limit(-1), act.limit(1))
    heights = [*limits, *_values_at(act.expr, act, critical, joints)]
    low, high = (_extreme(heights, act(GRID), sign, limits) for sign in (-1, 1))

    peak = sorted(steepest, key=lambda z: (-round(abs(float(act.derivative(z))), 12), abs(z)))[:1]
    ends = (act.limit(-1, of_derivative=True), act.limit(1, of_derivative=True))
    second = attempt(lambda: differentiate(act.derivative_expr), 40_000)
    places = [Finding(z) for z in peak] if second is None else _named(peak, second, calls=40_000)
    candidates = [*ends, *_values_at(act.derivative_expr, act.derivative, places, joints)]
    sizes = [Finding(abs(c.value), None if c.exact is None else abs(c.exact)) for c in candidates]

    rises = bool((slopes > floor).any()) or any(step > 0 for step in steps.values())
    falls = bool((slopes < -floor).any()) or any(step < 0 for step in steps.values())
    if rises and falls:
        trend, proved = "not monotonic", any(point.exact is not None for point in (*critical, *kinks))
    else:
        flat = any(branch_at(act.derivative_expr, sp.Float(z)) == 0 for z in _between(joints))
        trend = [["increasing", "non-decreasing"], ["decreasing", "non-increasing"]][falls][flat]
        proved = bool(attempt(lambda: _keeps_sign(act, -1 if falls else 1), 150_000))
    steepness = _extreme(sizes, np.abs(slopes), 1, ends)
    return Analysis(
        limits, (low, high), tuple(critical), tuple(kinks), tuple(jumps), trend, proved, steepness
    )


def _joints(act: Activation) -> list[Finding]:
    """Where the formula changes from one case to another, or a root such as √(x²) touches zero."""
    gaps = {test.lhs - test.rhs for test in in_cases(act.expr).atoms(Relational)}
    found = {}
    for gap in sorted(gaps, key=str):
        for point in _named(crossings(curve(gap, {}), most=12), gap, calls=20_000):
            found[round(point.value, 10)] = point
    bases = {power.base for power in act.expr.atoms(sp.Pow) if not power.exp.is_Integer and power.has(x)}
    for base in sorted(bases, key=str):
        turns = crossings(curve(base, {}, x), most=12) if not base.is_positive else []
        for point in _named([z for z in turns if abs(curve(base, {})(np.array([z]))[0]) < 1e-12], base, 0):
            found.setdefault(round(point.value, 10), point)
    return [found[place] for place in sorted(found)]


def _between(joints: list[Finding]) -> list[float]:
    edges = [-2000.0, *map(float, joints), 2000.0]
    return [(left + right) / 2 for left, right in zip(edges, edges[1:])]


def _step(function: Evaluate, joint: Finding) -> float:
    """How far `function` jumps at `joint`. A gap that shrinks as we close in is no jump."""
    offsets = max(1, abs(joint.value)) * np.array([-1e-8, 1e-8, -1e-11, 1e-11])
    wide, narrow = np.diff(function(joint.value + offsets))[::2]
    return float(narrow) if abs(narrow) > max(0.9 * abs(wide), 1e-9) else 0.0


def _is_isolated_zero(act: Activation, point: float, floor: float) -> bool:
    near = np.abs(act.derivative(point + np.array([-_NUDGE, _NUDGE])))
    around = np.abs(act.derivative(point + np.array([-0.05, 0.05])))
    return bool((around > floor).all() and (near < 1e-3 * around.max()).all())


def _slope_extremes(act: Activation, slopes: Array) -> list[float]:
    """Where the slope turns round, from the sign changes of its differences."""
    if not np.ptp(slopes[np.isfinite(slopes)]):
        return []

    def bend(z: Array) -> Array:
        reach = 1e-6 * (1 + np.abs(z))
        before, after = act.derivative(z - reach), act.derivative(z + reach)
        with np.errstate(invalid="ignore"):
            return np.where(np.abs(after - before) > 1e-14 * np.abs(after), after - before, 0)

    return crossings(bend, most=12)


def _named(zeros: list[float], expr: sp.Expr, calls: int = 200_000) -> list[Finding]:
    """Zeros of `expr`, each with the exact form that SymPy confirms or solves for."""

    @cache
    def solutions(smooth: sp.Expr) -> list[sp.Expr]:
        found = attempt(
            lambda: sp.solve(sp.numer(sp.together(smooth)).expand(), x, simplify=False, check=False), calls
        )
        return [root for root in found or [] if root.is_number and root.is_finite and sp.count_ops(root) < 12]

    def name(zero: float) -> Finding:
        smooth = branch_at(expr, sp.Float(zero - _NUDGE))
        for unit in (sp.S.One, sp.pi):
            guess = sp.Rational(zero / float(unit)).limit_denominator(100) * unit
            if abs(guess - zero) < 1e-7 and smooth.subs(x, guess) == 0:
                return Finding.exactly(guess)
        roots = [root for root in solutions(smooth) if abs(complex(root) - zero) < 1e-9]
        return Finding(zero, roots[0] if roots and not smooth.has(sp.Float) else None)

    return [name(zero) for zero in zeros]


def _values_at(
    expr: sp.Expr, function: Evaluate, points: list[Finding], joints: list[Finding]
) -> list[Finding]:
    """The values at `points`, and on both sides of each joint."""
    values = []
    for point, side in [(point, 0) for point in points] + [(j, side) for j in joints for side in (-1, 0, 1)]:
        nearby = point.value + side * 1e-13 * max(1, abs(point.value))
        exact = None
        if point.exact is not None:
            exact = branch_at(expr, point.exact + side * sp.Rational(_NUDGE)).subs(x, point.exact)
        if exact is not None and exact.is_comparable:
            values.append(Finding.exactly(exact))
        elif exact is not None and exact.has(sp.zoo):
            values.append(Finding(math.inf))
        else:
            values.append(Finding(float(function(nearby))))
    return values


def _extreme(candidates: list[Finding], sampled: Array, sign: int, ends: tuple[Finding, Finding]) -> Finding:
    """The largest (`sign` +1) or smallest (−1) candidate, unless the samples go beyond it."""
    heights = np.nan_to_num(sign * sampled, nan=-math.inf, posinf=math.inf)
    known = [candidate for candidate in candidates if not math.isnan(candidate.value)]
    best = max(known, key=lambda c: (round(sign * c.value, 12), c.exact is not None), default=None)
    top, inner = float(heights.max()), float(heights[np.abs(GRID) < 100].max())
    if best is None or top > sign * best.value + 1e-9 * (1 + abs(best.value)):
        swings_ever_wider = any(math.isnan(end.value) for end in ends) and top > 1.2 * abs(inner) > 0
        return Finding(sign * (math.inf if swings_ever_wider else top))
    if best.exact is not None and sp.count_ops(best.exact) > 2:
        return Finding(best.value, attempt(lambda: sp.radsimp(sp.expand(best.exact)), 30_000) or best.exact)
    return best


def _keeps_sign(act: Activation, sign: int) -> bool:
    """Whether SymPy can prove that sign·g′ ≥ 0 on both sides of zero."""
    size = sp.Symbol("size", positive=True)
    for side in (-size, size):
        slope = sign * differentiate(act.fill_in(act.form.safest)).subs(x, side)
        cases = [case for case, _ in slope.args] if isinstance(slope, sp.Piecewise) else [slope]
        if not all(case.is_nonnegative or sp.factor(case.rewrite(sp.exp)).is_nonnegative for case in cases):
            return False
    return True
