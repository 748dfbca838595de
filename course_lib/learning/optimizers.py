"""Update rules. Each moves one long vector of parameters in place, and may overwrite the gradient."""

import math

import numpy as np

from ..maths.symbols import Array


class SGD:
    """velocity = momentum·velocity + gradient, then a step against it: PyTorch's convention."""

    def __init__(self, parameters: Array, rate: Array, batch_size: int, momentum: float) -> None:
        self.parameters, self.momentum = parameters, momentum
        self.rate = np.asarray(rate / batch_size, parameters.dtype)  # gradients arrive as sums over the batch
        self.velocity = np.zeros_like(parameters)

    def step(self, gradient: Array) -> None:
        direction = gradient
        if self.momentum:
            direction = self.velocity
            direction *= self.momentum
            direction += gradient
        self.parameters -= np.multiply(direction, self.rate, out=gradient)


class Adam:
    """Kingma and Ba (2015), with their default constants."""

    FIRST, SECOND, EPSILON = 0.9, 0.999, 1e-8

    def __init__(self, parameters: Array, rate: Array, batch_size: int) -> None:
        self.parameters, self.rate, self.batch_size = parameters, rate, batch_size
        self.sum, self.square_sum = np.zeros_like(parameters), np.zeros_like(parameters)
        self.steps = 0

    def step(self, gradient: Array) -> None:
        # Keep fading sums, not averages: dividing by their total weights is then arithmetic on two numbers.
        self.steps += 1
        weight = (1 - self.FIRST**self.steps) / (1 - self.FIRST)
        root_weight = math.sqrt((1 - self.SECOND**self.steps) / (1 - self.SECOND))
        self.sum *= self.FIRST
        self.sum += gradient
        self.square_sum *= self.SECOND
        self.square_sum += np.square(gradient, out=gradient)
        change = np.sqrt(self.square_sum, out=gradient)
        change += self.EPSILON * self.batch_size * root_weight
        np.divide(self.sum, change, out=change)
        change *= self.rate * (root_weight / weight)
        self.parameters -= change
