"""erf and erfc for arrays. SciPy's work one entry at a time, which would halve the speed of a GELU network."""

from functools import cache

import numpy as np
from scipy import special

from .symbols import Array


@cache
def _coefficients() -> Array:
    """Of a polynomial p with erfc(a) = t·p(t)·e^(−a²), where t = 2/(2 + a), to float32's precision."""
    fitted = np.polynomial.Chebyshev.interpolate(lambda t: special.erfcx(2 / t - 2) / t, 9, domain=[0, 1])
    return fitted.convert(kind=np.polynomial.Polynomial).coef[::-1].astype(np.float32)


def _tail(z: Array) -> Array:
    """erfc(|z|)."""
    size = np.minimum(np.abs(z), 20)
    t = 2 / (2 + size)
    first, *rest = _coefficients()
    result = first * t
    for coefficient in rest:
        result += coefficient
        result *= t
    result *= np.exp(-size * size)
    return result


def _worth_it(z: Array) -> bool:
    return z.dtype == np.float32 and z.size > 2000


def erf(z: Array, out: Array | None = None) -> Array:
    return np.copysign(1 - _tail(z), z, out=out) if _worth_it(z) else special.erf(z, out=out)


def erfc(z: Array, out: Array | None = None) -> Array:
    if not _worth_it(z):
        return special.erfc(z, out=out)
    return np.add(np.copysign(_tail(z), z), 2 * np.signbit(z).astype(z.dtype), out=out)
