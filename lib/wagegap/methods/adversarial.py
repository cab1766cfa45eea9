"""The paper's generator, once trained. Applying it needs no torch."""

from dataclasses import dataclass

import numpy as np

from wagegap.methods.distance import Distance

LEAK = 0.01  # torch's default slope for LeakyReLU


@dataclass(frozen=True)
class Network:
    """Linear layers with LeakyReLU between them. Each matrix has its biases as the last row."""

    layers: list[np.ndarray]

    def __call__(self, x: np.ndarray) -> np.ndarray:
        for number, layer in enumerate(self.layers):
            if number > 0:
                x = np.maximum(x, LEAK * x)
            weights = layer[:-1]
            biases = layer[-1]
            x = x @ weights + biases
        return x


@dataclass(frozen=True)
class Adversarial(Distance):
    generator: Network
    adversary: Network
    """Kept only to be shown beside the fresh probes, as it is no judge of its own work."""

    def move(self, vectors: np.ndarray) -> np.ndarray:
        return self.generator(vectors)
