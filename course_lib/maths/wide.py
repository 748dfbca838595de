"""Single steps of a program in arithmetic that cannot overflow: on arrays, and as a last resort in mpmath."""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple

import mpmath
import numpy as np

from .operations import numpy_function
from .symbols import Array

_LARGE = 1e6  # rounding an exponent of this size changes the result in its tenth digit
TESTS = {"greater": operator.gt, "equal": operator.eq, "not_equal": operator.ne}
_ARITHMETIC: dict[str, Callable[..., Any]] = {
    "add": operator.add, "subtract": operator.sub, "multiply": operator.mul, "divide": operator.truediv,
    "negative": operator.neg, "absolute": abs, "maximum": max, "minimum": min, **TESTS,
}  # fmt: skip


class Scaled(NamedTuple):
    """digits · e^power. NaN digits mark, and follow, an entry that even this cannot get right."""

    digits: Array
    power: Any = 0.0
    rough_digits: Any = False  # a large sum may have lost a small term
    rough_power: Any = False  # so may the power, which is harmless until it cancels against another

    def plain(self) -> Array:
        return np.where(self.digits == 0, 0, self.digits * np.exp(self.power / 2) * np.exp(self.power / 2))


def scaled_step(operation: str, *operands: Scaled) -> Scaled:
    digits, power = _scaled(operation, *operands)
    a, b = operands[0], operands[-1]
    rough_digits, rough_power = a.rough_digits | b.rough_digits, a.rough_power | b.rough_power
    lost = ~np.isfinite(digits + power)
    if operation in ("add", "subtract"):
        rough_digits = rough_digits | (np.log(np.abs(digits)) + power > np.log(_LARGE))
    elif operation == "exp":
        rough_power = rough_digits & (np.abs(power) > _LARGE)
    elif operation in ("multiply", "divide"):
        size = np.abs(a.power)
        lost |= rough_power & (size > _LARGE) & (np.abs(power) < 1000 + size / _LARGE)
        added = b.power if operation == "multiply" else -b.power
        rounded = (power - a.power != added) | (power - added != a.power)
        rough_power = rough_power | (rounded & (np.abs(power) > _LARGE))
    return Scaled(np.where(lost, np.nan, digits), np.where(digits == 0, 0, power), rough_digits, rough_power)


def _scaled(operation: str, a: Scaled, b: Scaled | None = None) -> tuple[Array, Any]:
    function = numpy_function(operation)
    if b is None:
        if operation == "exp":
            return np.ones_like(a.digits), a.plain()
        if operation in ("log", "log1p"):
            large = (a.plain() > 1e17) | (operation == "log")
            return np.where(large, np.log(a.digits) + a.power, function(a.plain())), 0.0
        if operation in ("negative", "absolute", "sqrt"):
            return function(a.digits), a.power / 2 if operation == "sqrt" else a.power
        return function(a.plain()), 0.0
    if operation == "keep":
        return np.where(a.digits == 0, 0, a.digits * b.digits), b.power
    if operation in ("multiply", "divide"):
        return function(
            a.digits, b.digits
        ), a.power + b.power if operation == "multiply" else a.power - b.power
    if operation == "power":
        positive = a.digits > 0
        exponent = (np.log(a.digits) + a.power) * b.plain()
        return np.where(positive, 1, function(a.digits, b.plain())), np.where(positive, exponent, 0)
    top = np.maximum(a.power, b.power)
    first, second = (part.digits * np.exp(part.power - top) for part in (a, b))
    if operation in TESTS:
        return np.where(np.isnan(first + second), np.nan, function(first, second)), 0.0
    result = function(first, second)
    lost = (np.abs(result) <= 1e-6 * np.abs(first)) & (top > 10)  # two huge numbers all but cancelled
    return np.where(lost, np.nan, result), top


def mpmath_step(operation: str, *operands: Any) -> Any:
    if operation == "keep":
        return operands[0] * operands[1] if operands[0] else mpmath.mpf(0)
    if any(map(mpmath.isnan, operands)):
        return mpmath.nan
    if operation not in (*_ARITHMETIC, "log", "log1p", "sqrt"):
        # exp or sin of an astronomically large number would never finish.
        largest = 1e150 if operation in ("erf", "erfc") else mpmath.mpf("1e1000")
        *rest, last = operands
        operands = (*rest, last * mpmath.inf if abs(last) > largest else last)
    try:
        result = (_ARITHMETIC.get(operation) or getattr(mpmath, operation))(*operands)
    except ZeroDivisionError:
        return operands[0] * mpmath.inf if operation == "divide" else mpmath.inf
    return mpmath.nan if isinstance(result, mpmath.mpc) else mpmath.mpf(result)
