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
