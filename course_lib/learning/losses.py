"""The two losses, each with its gradient in the network's outputs."""

import numpy as np

from ..maths.symbols import Array


def softmax(scores: Array) -> Array:
    """Each row of scores as probabilities."""
    # Transposed, because NumPy is much quicker at combining long rows than at summing many short ones.
    columns = scores.T.copy()
    columns -= np.maximum.reduce(columns)
    np.exp(columns, out=columns)
    columns /= np.add.reduce(columns)
    return columns.T


class CrossEntropy:
    """Softmax cross-entropy, for targets given as one-hot rows."""

    @staticmethod
    def mean(scores: Array, targets: Array) -> float:
        columns = scores.T.copy()
        columns -= columns.max(axis=0)
        return float(np.log(np.exp(columns).sum(axis=0)).sum() - np.vdot(columns, targets.T)) / len(scores)

    @staticmethod
    def gradient(scores: Array, targets: Array) -> Array:
        """Of each example's own loss."""
        return softmax(scores) - targets


class SquaredError:
    """The squared error, averaged over outputs as well as examples."""

    @staticmethod
    def mean(outputs: Array, targets: Array) -> float:
        return float(np.square(outputs - targets).mean())

    @staticmethod
    def gradient(outputs: Array, targets: Array) -> Array:
        return (outputs - targets) * (2 / outputs.shape[1])


Loss = type[CrossEntropy] | type[SquaredError]
