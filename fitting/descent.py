"""The optimiser of every fit. Autograd finds the gradients, by following the very code that Tunekin runs."""

from collections.abc import Callable
from itertools import pairwise
from typing import TypeVar

import numpy as np
from autograd import grad
from autograd.misc import flatten

from similarity.alignment.network import Network

Weights = TypeVar("Weights")  # arrays, in any nest of lists, tuples and dictionaries


def new_network(sizes: list[int], random: np.random.Generator) -> Network:
    return [
        np.vstack([random.normal(0, inputs**-0.5, (inputs, outputs)), np.zeros(outputs)]).astype(np.float32)
        for inputs, outputs in pairwise(sizes)
    ]


def descend(
    loss: Callable[[Weights, int], float],
    weights: Weights,
    steps: int,
    rate: float,
    decay: float,
    warm_up: int = 20,
) -> Weights:
    """The weights after so many steps of Kingma and Ba's Adam. `loss` draws a batch for the step it is given.

    The rate rises during the `warm_up` steps and then falls to 0. Autograd's own Adam has neither this
    schedule nor weight decay.
    """
    flat, nested = flatten(weights)
    mean, square = np.zeros_like(flat), np.zeros_like(flat)
    for done in range(1, steps + 1):
        slope = flatten(grad(loss)(nested(flat), done - 1))[0]
        mean += 0.1 * (slope - mean)
        square += 0.01 * (slope**2 + 1e-20 - square)  # subnormal numbers would slow every step
        change = mean / (np.sqrt(square / (1 - 0.99**done)) + 1e-8) + decay * flat
        flat = flat - rate * min(done / warm_up, 1 - done / steps) * change
    return nested(flat)


def gradients(network: Network, values: list[np.ndarray], slope: np.ndarray) -> list[np.ndarray]:
    """From the network's `activations` and the loss's slope at its outputs."""
    result = []
    for layer, inputs in zip(reversed(network), reversed(values[:-1]), strict=True):
        result.append(np.vstack([inputs.T @ slope, slope.sum(0)]))
        if layer is not network[0]:
            slope = (slope @ layer[:-1].T) * (inputs > 0)
    return result[::-1]


class Adam:
    """Kingma and Ba's method, with weight decay. It changes the weights in place.

    The rate rises during the `warm_up` steps, and falls to 0 at the last of all `steps`. SciPy's optimisers
    need the whole data at each step, and scikit-learn's Adam is private and has neither schedule nor decay.
    """

    def __init__(
        self, weights: list[np.ndarray], steps: int, rate: float, decay: float = 0, warm_up: int = 20
    ) -> None:
        self.weights, self.steps, self.rate, self.decay = weights, steps, rate, decay
        self.warm_up, self.done = warm_up, 0
        self.moments = [(np.zeros_like(weight), np.zeros_like(weight)) for weight in weights]

    def step(self, slopes: list[np.ndarray]) -> None:
        self.done += 1
        rate = self.rate * min(self.done / self.warm_up, 1 - self.done / self.steps)
        for weight, slope, (mean, square) in zip(self.weights, slopes, self.moments, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 + 1e-20 - square)  # subnormal numbers would slow every step
            weight -= rate * (mean / (np.sqrt(square / (1 - 0.99**self.done)) + 1e-8) + self.decay * weight)
