"""Equation 1: a generator that serves a classifier and starves an adversary."""

from itertools import pairwise
from math import ceil

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from wagegap.errors import Refusal
from wagegap.methods.adversarial import LEAK, Adversarial, Network, sizes
from wagegap.methods.base import Training

STEPS = 700  # when no number of epochs is given, train at least this long
WATCHED = 1000  # rows kept out of training, to draw its curves


def perceptron(
    widths: list[int], random: torch.Generator, shares: Tensor | None = None
) -> nn.Sequential:
    """Layers drawn from `random` alone, as runs may share a process. Output starts at `shares`."""
    layers = [nn.Linear(a, b) for a, b in pairwise(widths)]
    for layer in layers:
        for weights in layer.parameters():
            bound = layer.in_features**-0.5  # torch's default
            nn.init.uniform_(weights, -bound, bound, random)
    if shares is not None:
        layers[-1].bias.data = torch.logit(shares, eps=1e-4)
    return nn.Sequential(*[part for a in layers for part in (a, nn.LeakyReLU(LEAK))][:-1])


class Game(nn.Module):
    """The three networks of Figure 1."""

    def __init__(self, width: int, label_shares: Tensor, random: torch.Generator):
        super().__init__()
        widths = sizes(width, len(label_shares))
        self.generator = perceptron(widths["generator"], random)
        self.classifier = perceptron(widths["classifier"], random, label_shares)
        self.adversary = perceptron(widths["adversary"], random)
        # From torch's smaller default, a fresh probe ends up reading more gender.
        self.generator.get_parameter("0.weight").data *= 3

    def forward(self, x: Tensor, y: Tensor, s: Tensor, beta: float = 0) -> tuple[Tensor, Tensor]:
        """The classifier's and the adversary's losses.

        The adversary's gradient reaches the generator times −β, so one backward pass serves both
        players: the adversary descends its loss and the generator climbs it.
        """
        z = self.generator(x)
        seen = z.view_as(z)
        if seen.requires_grad:
            seen.register_hook(lambda gradient: -beta * gradient)
        return cross_entropy(self.classifier(z), y), cross_entropy(self.adversary(seen), s)


def export(network: nn.Sequential) -> list[np.ndarray]:
    linear = [layer for layer in network if isinstance(layer, nn.Linear)]
    return [torch.vstack([a.weight.T, a.bias]).detach().cpu().double().numpy() for a in linear]


def train(
    training: Training,
    *,
    alpha: float,
    beta: float,
    learning_rate: float,
    batch_size: int,
    epochs: int | None,
    input_noise: float,
    decay: bool,
    seed: int,
) -> tuple[Adversarial, pd.DataFrame]:
    """One run, and its losses after each epoch on training rows that it did not learn from."""
    torch.set_num_threads(1)  # a second thread adds little, and runs go side by side instead
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    x, y, s = (  # the vectors are a copy, so they may be changed in place
        torch.as_tensor(part, dtype=torch.float32, device=device)
        for part in (
            training.resumes.vectors(np.float32),
            training.labels,
            training.is_woman[:, None],
        )
    )
    # One scale for all directions, so the geometry is kept. It is folded into the first layer.
    centre = x.mean(0)
    scale = x.sub_(centre).std().clamp(min=1e-12)
    x /= scale

    random = torch.Generator(device).manual_seed(seed)
    game = Game(x.shape[1], y.mean(0).cpu(), torch.Generator().manual_seed(seed)).to(device)
    order = torch.randperm(len(x), generator=random, device=device)
    watched, rows = order.tensor_split([min(max(len(x) // 20, 1), WATCHED)])
    ours = [*game.generator.parameters(), *game.classifier.parameters()]
    # Short momentum keeps the two players from chasing each other in circles.
    player, opponent = (
        torch.optim.Adam(weights, learning_rate, betas=(0.5, 0.999), fused=True)
        for weights in (ours, list(game.adversary.parameters()))
    )
    # Drawing noise afresh would cost a fifth of a step, so rows of it are drawn from a bank.
    bank = input_noise * torch.randn(8192, x.shape[1], generator=random, device=device)

    # Products in 16 bits, where the processor has them, save a third. Weights stay in 32.
    short_floats = bool(torch.cpu.get_capabilities().get("avx512_bf16"))

    batches = ceil(len(rows) / batch_size)
    epochs = epochs or max(ceil(STEPS / batches), 3)
    curve = []
    for epoch in range(epochs):
        shuffled = rows[torch.randperm(len(rows), generator=random, device=device)]
        for number, batch in enumerate(shuffled.tensor_split(batches)):
            if decay:  # the generator slows to a halt while the adversary keeps up
                done = (epoch + number / batches) / epochs
                player.param_groups[0]["lr"] = learning_rate * (1 - done)
            noise = bank[torch.randint(len(bank), batch.shape, generator=random, device=device)]
            with torch.autocast("cpu", torch.bfloat16, enabled=short_floats):
                classifier, adversary = game(x[batch] + noise, y[batch], s[batch], beta)
            (alpha * classifier + adversary).backward()
            for optimiser in (player, opponent):
                optimiser.step()
                optimiser.zero_grad()
        with torch.no_grad():
            curve.append([epoch + 1, *map(float, game(x[watched], y[watched], s[watched]))])
    if not np.isfinite(curve).all():
        raise Refusal("Adversarial training diverged. Lower learning_rate or beta.")

    layers = export(game.generator)
    layers[0][:-1] /= scale.item()
    layers[0][-1] -= centre.cpu().numpy() @ layers[0][:-1]
    fitted = Adversarial(Network(layers), Network(export(game.adversary)))
    return fitted, pd.DataFrame(curve, columns=["epoch", "classifier", "adversary"])
