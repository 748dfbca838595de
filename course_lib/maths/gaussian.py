"""Gaussian averages: the gain of an activation, and what it predicts for a deep network."""

import math
from typing import NamedTuple

import numpy as np

from .activation import ActivationLike, as_activation
from .search import Curve
from .symbols import Array

# One fixed rule serves every variance, since its points crowd towards 0 at all scales. An adaptive
# integrator would cost a slider a hundred slow calls, and misses a narrow peak when the variance is large.
_STEPS = np.linspace(-1, 1, 12_000) * np.arcsinh(12 / 1e-4)
_POINTS = 1e-4 * np.sinh(_STEPS)
_WEIGHTS = np.exp(-(_POINTS**2) / 2) * np.cosh(_STEPS)
_WEIGHTS /= _WEIGHTS.sum()


class DepthProfile(NamedTuple):
    """Root-mean-square sizes, layer by layer. The gradient is relative to the last layer's."""

    signal: Array
    gradient: Array


@np.errstate(over="ignore", invalid="ignore")
def mean_square(function: Curve, variance: float = 1.0) -> float:
    """E[f(z)²] for z ~ N(0, variance)."""
    return float(_WEIGHTS @ np.square(function(math.sqrt(variance) * _POINTS)))


def gain(activation: ActivationLike) -> float:
    """1/√E[g(z)²]: weights of variance gain²/n hand a unit-sized signal on at unit size."""
    return gain_of(as_activation(activation))


def gain_of(function: Curve) -> float:
    moment = mean_square(function)
    if not 1e-100 < moment < 1e20:
        raise ValueError(f"There is no usable gain: the mean square on normal inputs is {moment:.3g}.")
    return moment**-0.5


@np.errstate(over="ignore", invalid="ignore")
def predict_depth(
    activation: ActivationLike, depth: int = 50, weight_gain: float | None = None
) -> DepthProfile:
    """The sizes in an infinitely wide network whose weights have variance `weight_gain`²/n."""
    act = as_activation(activation)
    scale = (gain(act) if weight_gain is None else weight_gain) ** 2
    moments, factors = [1.0], []
    for _ in range(depth - 1):
        moment = moments[-1] if math.isfinite(moments[-1]) else math.nan
        factors.append(scale * mean_square(act.derivative, moment))
        moments.append(scale * mean_square(act, moment))
    return DepthProfile(np.sqrt(moments), np.sqrt(np.cumprod([1.0, *factors[::-1]]))[::-1])
