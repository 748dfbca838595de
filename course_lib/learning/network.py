"""A multilayer perceptron: lesson 04's forward and backward passes, for any number of layers."""

from collections.abc import Sequence
from copy import deepcopy
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from ..maths import gaussian
from ..maths.activation import Activation, ActivationLike, as_activation
from ..maths.catalogue import identity
from ..maths.symbols import Array
from .dataset import Split
from .learnable import Learnable
from .losses import CrossEntropy, Loss, SquaredError
from .sparsifying_logistic import SparsifyingLogistic

Unit = Activation | Learnable | SparsifyingLogistic
UnitLike = ActivationLike | Unit


class MLP:
    """Layer l computes `a @ weights[l] + biases[l]`, then its activation. Examples are rows.

    `init` is "gain" (normal weights, scaled by the gain of the activation that feeds them), a number to
    use as that gain, or "uniform" (PyTorch's default: weights and biases within ±1/√inputs).
    """

    def __init__(
        self,
        sizes: Sequence[int],
        activation: UnitLike | Sequence[UnitLike],
        seed: int = 0,
        *,
        output: ActivationLike = identity,
        init: str | float = "gain",
        dtype: DTypeLike = np.float32,
    ) -> None:
        if len(sizes) < 2 or not all(isinstance(size, Integral) and size > 0 for size in sizes):
            raise ValueError(
                f"sizes lists positive whole numbers, inputs first and outputs last, not {sizes}."
            )
        given = activation if isinstance(activation, list | tuple) else [activation] * (len(sizes) - 2)
        if len(given) != len(sizes) - 2:
            raise ValueError(f"There are {len(sizes) - 2} hidden layers but {len(given)} activations.")
        if init not in ("gain", "uniform") and (isinstance(init, str) or not 0 <= init < np.inf):
            raise ValueError(f"init is 'gain', 'uniform' or a number from 0 up, not {init!r}.")
        self.sizes, self.dtype, self.seed = list(sizes), np.dtype(dtype), seed
        if self.dtype not in (np.float32, np.float64):
            raise ValueError(f"dtype is float32 or float64, not {self.dtype}.")
        self.activations = [_own(unit) for unit in given]
        self.output = as_activation(output)
        self.classes: Array | None = None  # these two are set by training
        self.target_shape: tuple[int, ...] | None = None
        self.weights: list[Array] = []
        self.biases: list[Array] = []

        rng = np.random.default_rng(seed)
        for inputs, outputs, feeding in zip(sizes, sizes[1:], [None, *self.activations]):
            if init == "uniform":
                weights, biases = rng.uniform(-1, 1, (inputs, outputs)), rng.uniform(-1, 1, outputs)
            else:
                gain = (
                    1.0 if feeding is None else gaussian.gain_of(feeding) if init == "gain" else float(init)
                )
                weights, biases = gain * rng.standard_normal((inputs, outputs)), np.zeros(outputs)
            self.weights.append((weights / np.sqrt(inputs)).astype(self.dtype))
            self.biases.append((biases / np.sqrt(inputs)).astype(self.dtype))

    def layers(self, x: ArrayLike) -> list[tuple[Array, Array]]:
        """The forward pass: the pre-activations z and activations a of every layer, the output last."""
        a = np.asarray(x, dtype=self.dtype)
        if a.ndim != 2 or a.shape[1] != self.sizes[0]:
            raise ValueError(
                f"The network takes rows of {self.sizes[0]} inputs, not an array of shape {a.shape}."
            )
        passes = []
        with np.errstate(over="ignore", invalid="ignore"):
            for weights, biases, unit in zip(self.weights, self.biases, [*self.activations, self.output]):
                z = a @ weights
                z += biases
                a = z if unit is identity else unit(z)
                passes.append((z, a))
        return passes

    def forward(self, x: ArrayLike) -> Array:
        """The outputs: class scores, or predicted values."""
        return self.layers(x)[-1][1]

    def backpropagate(
        self, x: Array, targets: Array, loss: Loss, into: Sequence[Array], l1: float = 0.0
    ) -> Array:
        """Write the gradients of the batch's *summed* loss `into` arrays shaped like `parameters`.

        Returns the outputs. `l1` adds that multiple of every hidden activation's size to the loss.
        """
        weights, depth = self.weights, len(self.weights)
        a, inputs, slopes = x, [x], []
        for layer, unit in enumerate(self.activations):
            z = a.dot(weights[layer])
            z += self.biases[layer]
            a, slope = unit.kernel(self.dtype)(z)
            inputs.append(a)
            slopes.append(slope)
        outputs = a.dot(weights[-1])
        outputs += self.biases[-1]
        if self.output is identity:
            delta = loss.gradient(outputs, targets)
        else:
            outputs, slope = self.output.kernel(self.dtype)(outputs)
            delta = loss.gradient(outputs, targets) * slope

        ones = np.ones(len(x), self.dtype)  # a product with ones is the quickest sum over the batch
        for layer in range(depth - 1, -1, -1):
            # Here delta is the gradient in this layer's z.
            inputs[layer].T.dot(delta, out=into[layer])
            ones.dot(delta, out=into[depth + layer])
            if layer:
                delta = delta.dot(weights[layer].T)
                if l1:
                    delta += l1 * np.sign(inputs[layer])
                if isinstance(unit := self.activations[layer - 1], Learnable):
                    into[2 * depth + layer - 1][:] = unit.gradient(delta)
                elif isinstance(unit, SparsifyingLogistic):
                    delta = unit.through_memory(delta)
                delta *= slopes[layer - 1]
        return outputs

    @property
    def parameters(self) -> list[Array]:
        """The weights, the biases, then each hidden layer's shape parameters (empty unless learnable)."""
        shapes = [unit.free if isinstance(unit, Learnable) else np.empty(0) for unit in self.activations]
        return [*self.weights, *self.biases, *shapes]

    def gradients(self, x: ArrayLike, y: ArrayLike, l1: float = 0.0) -> list[Array]:
        """The gradients of the mean loss, in the order of `parameters`."""
        rows = np.asarray(x, dtype=self.dtype)
        sums = [np.zeros(np.shape(parameter), self.dtype) for parameter in self.parameters]
        deepcopy(self).backpropagate(rows, *self.encode(y), sums, l1)  # a copy, as a unit may have a memory
        return [total / len(rows) for total in sums]

    def encode(self, y: ArrayLike) -> tuple[Array, Loss]:
        """Targets as rows that match the outputs, and the loss that goes with them."""
        values, classes = np.asarray(y), self._labels()
        if classes is None or (self.target_shape is None and values.ndim == 2):
            return values.reshape(len(values), self.sizes[-1]).astype(self.dtype, copy=False), SquaredError
        one_hot = values.reshape(-1, 1) == classes
        if np.count_nonzero(one_hot) != len(values):
            raise ValueError(f"Some labels are not among the network's classes, {classes.tolist()}.")
        return one_hot.astype(self.dtype), CrossEntropy

    def _labels(self) -> Array | None:
        untrained = self.target_shape is None
        return np.arange(self.sizes[-1]) if untrained and self.sizes[-1] > 1 else self.classes

    def predict(self, x: ArrayLike) -> Array:
        """Labels, or values, of the kind that the network was trained on."""
        outputs, classes = self.forward(x), self._labels()
        if not np.isfinite(outputs).all():
            raise ValueError(
                "The outputs are not finite: training diverged, or an input is missing or infinite."
            )
        if classes is None:
            return outputs.reshape(len(outputs), *self.target_shape or ())
        return classes[outputs.argmax(axis=1)]

    def loss(self, split: Split) -> float:
        targets, loss = self.encode(split.y)
        with np.errstate(over="ignore", invalid="ignore"):
            return loss.mean(self.forward(split.x), targets)

    def accuracy(self, split: Split) -> float:
        """The share of examples labelled correctly."""
        if self._labels() is None:
            raise ValueError("Accuracy is for classification. For regression, use net.loss(split).")
        return float(np.mean(self.predict(split.x) == split.y))

    def __repr__(self) -> str:
        units = ", ".join(dict.fromkeys(unit.name for unit in self.activations)) or "no hidden layer"
        return f"<MLP {'-'.join(map(str, self.sizes))}: {units}>"


def _own(unit: Any) -> Unit:
    """A unit that changes as it learns is copied, so that no two layers or networks share one."""
    return deepcopy(unit) if isinstance(unit, Learnable | SparsifyingLogistic) else as_activation(unit)
