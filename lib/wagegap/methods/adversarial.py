"""The paper's generator, once trained. Applying it needs no torch."""

from dataclasses import dataclass

import numpy as np

from wagegap.methods.distance import Distance

HIDDEN = 128
LEAK = 0.01


def sizes(width: int, industries: int) -> dict[str, list[int]]:
    """The layers of Figure 1."""
    return {
        "generator": [width, HIDDEN, HIDDEN, HIDDEN, width],
        "classifier": [width, HIDDEN, industries],
        "adversary": [width, HIDDEN, 1],
    }


@dataclass(frozen=True)
class Network:
    """Linear layers with LeakyReLU between them. Each matrix has its biases as the last row."""

    layers: list[np.ndarray]

    def __call__(self, x: np.ndarray) -> np.ndarray:
        for number, layer in enumerate(self.layers):
            x = (np.maximum(x, LEAK * x) if number else x) @ layer[:-1] + layer[-1]
        return x


@dataclass(frozen=True)
class Adversarial(Distance):
    generator: Network
    adversary: Network
    """Kept only to be shown beside the fresh probes, as it is no judge of its own work."""

    def move(self, vectors: np.ndarray) -> np.ndarray:
        return self.generator(vectors)
