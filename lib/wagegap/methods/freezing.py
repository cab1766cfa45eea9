"""From a trained torch generator to a matcher that needs no torch."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from wagegap.errors import Refusal
from wagegap.methods.adversarial import LEAK, Adversarial, Network


@dataclass(frozen=True)
class Wrapped:
    """A network of some other shape. It is evaluated like the rest, but is not deployed."""

    module: nn.Module

    def __call__(self, x: np.ndarray) -> np.ndarray:
        return self.module(torch.from_numpy(x).double()).detach().numpy()


def freeze(
    generator: nn.Module, adversary: nn.Module, centre: Tensor, scale: Tensor
) -> Adversarial:
    """A matcher that takes x itself, from a generator that was trained on (x − centre) / scale.

    Args:
        generator: On any device. It is moved to the processor, as is the adversary.
        adversary: The one that it was trained against.
        centre: The mean of the training vectors.
        scale: One number.
    """
    if not all(weights.isfinite().all() for weights in generator.parameters()):
        raise Refusal("Adversarial training diverged. Lower learning_rate or beta.")
    standardise = nn.Linear(len(centre), len(centre))
    standardise.weight.data = torch.eye(len(centre), dtype=torch.float64) / scale.item()
    standardise.bias.data = -centre.cpu().double() / scale.item()
    return Adversarial(_frozen(generator, standardise), _frozen(adversary))  # type: ignore[arg-type]


def _frozen(module: nn.Module, before: nn.Linear | None = None) -> Network | Wrapped:
    module = module.cpu().double().eval()
    if not _is_perceptron(module):
        return Wrapped(module if before is None else nn.Sequential(before, module))
    layers = [_matrix(layer) for layer in module.modules() if isinstance(layer, nn.Linear)]
    if before is not None:  # two linear layers in a row are one
        weights = layers[0][:-1]
        biases = layers[0][-1]
        layers[0] = _matrix(before) @ weights
        layers[0][-1] += biases
    return Network(layers)


def _is_perceptron(module: nn.Module) -> bool:
    """Whether it is linear layers with the default LeakyReLU between them, as `Network` is."""
    if not isinstance(module, nn.Sequential) or len(module) % 2 == 0:
        return False
    layers = list(module)
    linear = all(type(layer) is nn.Linear and layer.bias is not None for layer in layers[::2])
    leaky = all(getattr(layer, "negative_slope", 0) == LEAK for layer in layers[1::2])
    return linear and leaky


def _matrix(layer: nn.Linear) -> np.ndarray:
    return torch.vstack([layer.weight.T, layer.bias]).detach().numpy()
