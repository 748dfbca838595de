"""The NumPy function behind each step of a program."""

from collections.abc import Callable
from functools import cache

import numpy as np

from .symbols import Array


def _log1p(u: Array, out: Array | None = None) -> Array:
    """ln(1 + u), corrected for the rounding of 1 + u. Without AVX-512, NumPy's own is three times as slow."""
    if u.dtype != np.float32 or u.size < 1000:
        return np.log1p(u, out=out)
    total = 1 + u
    return np.add(np.log(total), (u - (total - 1)) / total, out=out)


@cache
def numpy_function(operation: str) -> Callable[..., Array]:
    if operation in ("erf", "erfc"):
        from . import error_function

        return getattr(error_function, operation)
    if operation == "log1p":
        return _log1p
    # Multiplying by 0 or 1 is many times faster than np.where on a random mask.
    return getattr(np, "multiply" if operation == "keep" else operation)
