"""The sparsifying logistic of Ranzato, Poultney, Chopra and LeCun (2006)."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..maths.catalogue import sigmoid
from ..maths.symbols import Array


class SparsifyingLogistic:
    """For sample k: out(k) = η e^(βz(k)) / ζ(k), where ζ(k) = η e^(βz(k)) + (1 − η) ζ(k − 1).

    That is a logistic whose threshold follows each unit's past. Training moves ζ; a plain call leaves it frozen.
    """

    name = "sparsifying logistic"

    def __init__(self, eta: float = 0.05, beta: float = 1.0) -> None:
        if not (0 < eta < 1 and 0 < beta < np.inf):
            raise ValueError(f"The sparsifying logistic needs 0 < η < 1 and β > 0, not η={eta}, β={beta}.")
        self.eta, self.beta = eta, beta
        self.log_zeta: Array = np.zeros(())  # logarithms, because e^(βz) overflows

    def _respond(self, z: Array, log_zeta: Array) -> Array:
        threshold = log_zeta + np.log((1 - self.eta) / self.eta)
        return sigmoid(self.beta * z - threshold.astype(np.result_type(z, np.float32)))

    def __call__(self, z: ArrayLike) -> Array:
        return self._respond(np.asarray(z), self.log_zeta)

    def observe(self, z: Array) -> Array:
        """The outputs for samples (rows) taken in order, updating ζ."""
        # Dividing ζ(k) by (1 − η)^k turns the recurrence into a running sum.
        fade = np.log1p(-self.eta) * np.arange(len(z) + 1)[:, None]
        terms = np.vstack([np.broadcast_to(self.log_zeta, z.shape[1:]), np.log(self.eta) + self.beta * z])
        history = np.logaddexp.accumulate(terms - fade) + fade
        self.log_zeta, self._outputs = history[-1], self._respond(z, history[:-1])
        return self._outputs

    def kernel(self, dtype: np.dtype[Any]) -> Callable[[Array], tuple[Array, ...]]:
        return lambda z: (outputs := self.observe(z), self.beta * outputs)

    def through_memory(self, delta: Array) -> Array:
        """Correct a batch's gradient for this: a sample that fires raises the threshold for all that follow."""
        later = delta * self._outputs
        for k in range(len(delta) - 2, -1, -1):
            later[k] += (1 - self._outputs[k + 1]) * later[k + 1]
        return delta - later
