"""Fresh classifiers that try to read gender, or industry, from a frozen representation."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from wagegap.methods.adversarial import HIDDEN
from wagegap.methods.adversarial_training import perceptron

SAMPLE = 50_000  # training rows for a probe
BATCH = 256
STEPS = 3000  # enough for a probe to converge on any corpus; early stopping usually ends it sooner
CHECK_EVERY = 50
PATIENCE = 6

Probe = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Whitening:
    """Gives every direction unit variance, so that shrinking or rotating hides nothing."""

    mean: np.ndarray
    scale: np.ndarray
    rotation: np.ndarray

    @classmethod
    def fit(cls, x: np.ndarray) -> "Whitening":
        mean, spread = x.mean(0, dtype=np.float64), x.std(0, dtype=np.float64)
        scale = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 0)
        scaled = (x - mean) * scale
        variances, axes = np.linalg.eigh(scaled.T @ scaled / len(x))
        # Directions below float32's rounding hold noise alone; the largest is always kept.
        keep = variances >= 1e-11 * variances[-1]
        rotation = axes[:, keep] / np.sqrt(np.maximum(variances[keep], 1e-30))
        return cls(mean, scale, rotation)

    def scaled(self, x: np.ndarray) -> np.ndarray:
        return ((x - self.mean) * self.scale).astype(np.float32)

    def whitened(self, x: np.ndarray) -> np.ndarray:
        return (((x - self.mean) * self.scale) @ self.rotation).astype(np.float32)


def each_block(function: Probe, x: np.ndarray) -> np.ndarray:
    """So that no transformed copy of all the test rows is ever held."""
    return np.concatenate([function(block) for block in np.array_split(x, len(x) // 10_000 + 1)])


def logistic(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Weights, with the intercept last, of a lightly penalised logistic regression.

    Newton's method, which needs only a few steps on whitened input.
    """
    x = np.column_stack([x, np.ones(len(x), np.float32)])
    weights = np.zeros(x.shape[1], np.float32)
    penalty = 10 * np.eye(x.shape[1], dtype=np.float32)
    for _ in range(6):
        p = (1 + np.tanh(x @ weights / 2)) / 2
        weighted = x * np.sqrt(p * (1 - p))[:, None]
        slope = x.T @ (p - y.astype(np.float32)) + penalty @ weights
        weights -= np.linalg.solve(weighted.T @ weighted + penalty, slope)
    return weights


def network(view: Probe, x: np.ndarray, y: np.ndarray, seed: int) -> Probe:
    """Logits from the paper's classifier, one hidden layer of 128, trained afresh on `view(x)`.

    It stops early on a tenth of the training rows, never on the rows it is asked about.
    """
    torch.set_num_threads(1)  # results would otherwise depend on the number of cores
    random = torch.Generator().manual_seed(seed)
    inputs, targets = torch.from_numpy(each_block(view, x)), torch.from_numpy(y.astype(np.float32))
    order = torch.randperm(len(x), generator=random)
    held, rest = order.tensor_split([min(max(len(x) // 10, 1), 2000)])
    model = perceptron([inputs.shape[1], HIDDEN, y.shape[1]], random, targets.mean(0))
    optimiser = torch.optim.AdamW(model.parameters(), 3e-3, weight_decay=0.1, fused=True)
    best, best_step, best_state = np.inf, 0, model.state_dict()
    for step in range(1, STEPS + 1):
        rows = rest[torch.randint(len(rest), (BATCH,), generator=random)]
        optimiser.zero_grad()
        cross_entropy(model(inputs[rows]), targets[rows]).backward()
        optimiser.step()
        if step % CHECK_EVERY == 0:
            with torch.no_grad():
                loss = cross_entropy(model(inputs[held]), targets[held]).item()
            if loss < best - 1e-4:
                best, best_step = loss, step
                best_state = {k: w.clone() for k, w in model.state_dict().items()}
            elif step - best_step >= PATIENCE * CHECK_EVERY:
                break
    model.load_state_dict(best_state)
    return lambda new: model(torch.from_numpy(view(new))).detach().numpy()


def linear(view: Probe, x: np.ndarray, is_woman: np.ndarray) -> Probe:
    weights = logistic(each_block(view, x), is_woman)
    return lambda new: view(new) @ weights[:-1] + weights[-1]


def cross_fitted(view: Probe, x: np.ndarray, is_woman: np.ndarray, twins: np.ndarray) -> np.ndarray:
    """Log odds for each half of the test rows from a linear probe trained on the other half.

    A method can memorise its training rows and hide gender in those alone, which would fool every
    probe that learns from them.
    """
    scores, half = np.zeros(len(x), np.float32), twins % 2 == 0
    for held in (half, ~half):
        learn = np.flatnonzero(~held)[:SAMPLE]
        scores[held] = each_block(linear(view, x[learn], is_woman[learn]), x[held])
    return scores


def gender_scores(
    train: np.ndarray,
    is_woman: np.ndarray,
    test: np.ndarray,
    test_is_woman: np.ndarray,
    twins: np.ndarray,
    seed: int = 0,
) -> dict[str, np.ndarray]:
    """Each probe's log odds that a test row is a woman's."""
    whitening, y = Whitening.fit(train), is_woman[:, None]
    white, scaled = whitening.whitened, whitening.scaled
    return {
        "linear": each_block(linear(white, train, is_woman), test),
        "linear, cross-fitted": cross_fitted(white, test, test_is_woman, twins),
        "network, scaled": each_block(network(scaled, train, y, seed), test)[:, 0],
        "network, whitened": each_block(network(white, train, y, seed), test)[:, 0],
    }


def industry_scores(
    train: np.ndarray, labels: np.ndarray, test: np.ndarray, seed: int = 0
) -> np.ndarray:
    """The probability of each industry for each test row."""
    logits = each_block(network(Whitening.fit(train).scaled, train, labels, seed), test)
    return (1 + np.tanh(logits / 2)) / 2
