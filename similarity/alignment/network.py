"""The small neural networks that hold what was fitted, and the file they ship in.

`python -m fitting search` makes `weights.json` from the Meertens Tune Collections
(Meertens Institute, www.liederenbank.nl/mtc, CC BY-NC-SA 3.0).
"""

import json
from functools import cache
from pathlib import Path

import numpy as np

WEIGHTS = Path(__file__).with_name("weights.json")

# Each layer is a matrix whose last row is its bias.
Network = list[np.ndarray]


@cache
def fitted(name: str) -> Network:
    return [np.array(layer) for layer in json.loads(WEIGHTS.read_text("utf-8"))[name]]


def dense(layer: np.ndarray, inputs: np.ndarray) -> np.ndarray:
    return inputs @ layer[:-1] + layer[-1]


def rectified(values: np.ndarray) -> np.ndarray:
    return values * (values > 0)


def predict(network: Network, inputs: np.ndarray) -> np.ndarray:
    """A row of outputs for each row of inputs. All layers but the last are rectified."""
    for layer in network[:-1]:
        inputs = rectified(dense(layer, inputs))
    return dense(network[-1], inputs)
