"""An activation whose parameters a network learns by gradient, alongside its weights."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..maths.activation import Activation, ActivationLike, as_activation
from ..maths.form import compiled
from ..maths.symbols import Array, keyword, x

_REACH = 15.0  # within e^±15, a parameter can never round onto its floor


class Learnable:
    """Training moves the unconstrained numbers in `free`.

    A parameter with a floor is floor + e^free, so λ = e^a and μ = λ + e^b keep μ > λ > 0 at every step.
    """

    def __init__(self, activation: ActivationLike) -> None:
        self.start = as_activation(activation)
        self._symbols = self.start.form.parameters
        if not self._symbols:
            raise ValueError(f"{self.start.name} has no parameter to learn.")
        self._floors = dict(self.start.form.floors)
        values = dict(zip(self._symbols, self.start.parameters.values()))
        gaps = {symbol: values[symbol] - values.get(floor, 0.0) for symbol, floor in self._floors.items()}
        self.free = np.array([np.log(gaps[s]) if s in gaps else value for s, value in values.items()])
        self._sensitivities: list[Array] = []

    def _values(self) -> tuple[tuple[float, ...], Array]:
        """The parameters, and the matrix of their derivatives in `free`."""
        values: dict[Any, Any] = {}
        rows: dict[Any, Array] = {}
        for symbol, free, own in zip(self._symbols, self.free.tolist(), np.eye(len(self.free))):
            if symbol in self._floors:
                floor, gap = self._floors[symbol], float(np.exp(min(max(free, -_REACH), _REACH)))
                values[symbol], rows[symbol] = (
                    values.get(floor, 0.0) + gap,
                    rows.get(floor, 0) + gap * own,
                )
            else:
                values[symbol], rows[symbol] = free, own
        return tuple(values.values()), np.array(list(rows.values()))

    @property
    def parameters(self) -> dict[str, float]:
        return dict(zip(map(keyword, self._symbols), self._values()[0]))

    @property
    def current(self) -> Activation:
        """The shape learned so far, as an ordinary activation."""
        return self.start.with_parameters(**self.parameters)

    @property
    def name(self) -> str:
        return f"learnable {self.start.family}"

    def _run(self, z: ArrayLike, *outputs: Any) -> tuple[Array, ...]:
        array = np.asarray(z)
        return compiled(self.start.form, outputs).bind(self._values()[0], array.dtype)(array)

    def __call__(self, z: ArrayLike) -> Array:
        return self._run(z, None)[0]

    def kernel(self, dtype: np.dtype[Any]) -> Callable[[Array], tuple[Array, ...]]:
        def run(z: Array) -> tuple[Array, ...]:
            value, slope, *self._sensitivities = self._run(z, None, x, *self._symbols)
            return value, slope

        return run

    def gradient(self, delta: Array) -> Array:
        """The gradient in `free`, given the gradient `delta` in the outputs of the last batch."""
        return (
            np.array([np.vdot(delta, sensitivity) for sensitivity in self._sensitivities]) @ self._values()[1]
        )
