"""The functions that the notebooks define, imported from the notebooks."""

import numpy as np
import pandas as pd
import pytest
import torch
from cells import definitions
from fairlearn.metrics import demographic_parity_difference, true_positive_rate
from methods.world import people
from pytest import approx
from scipy import sparse
from scipy.stats import ortho_group
from sklearn.metrics import accuracy_score, log_loss, roc_auc_score
from torch.nn.functional import binary_cross_entropy_with_logits as bce

from wagegap import measures
from wagegap.methods import leace
from wagegap.methods.base import documents
from wagegap.methods.freezing import freeze

game, probes, salary, erasure, claims = map(definitions, (4, 5, 6, "06a", "09_replication"))
SETTINGS = {"alpha": 1, "learning_rate": 1e-3, "batch_size": 256, "input_noise": 0.3, "decay": True}
N, WIDTH = 6000, 20


def best_auc(x, woman):
    n = x.shape[0] // 2
    found = probes.read_gender(x[:n], woman[:n], x[n:], woman[n:], np.arange(n) % 2 == 0, 0)
    return max(roc_auc_score(woman[n:], found[probe]) for probe in found)


def test_the_networks_are_the_papers():
    nets = game.networks(300, torch.full((21,), 0.1))
    shapes = [tuple(w.T.shape) for name, w in nets.named_parameters() if name.endswith("weight")]
    generator = [(300, 128), (128, 128), (128, 128), (128, 300)]
    assert shapes == [*generator, (300, 128), (128, 21), (300, 128), (128, 1)]


def test_each_side_descends_its_own_loss():
    torch.manual_seed(0)
    nets, alpha, beta = game.networks(5, torch.full((2,), 0.5)), 2.0, 3.0
    x, y, s = (torch.rand(8, width) for width in (5, 2, 1))
    game.step(game.equation_1(nets, x, y, s, alpha, beta), game.optimisers(nets, 0.0))
    z = nets.generator(x)
    l_cla, l_adv = bce(nets.classifier(z), y), bce(nets.adversary(z), s)
    ours = alpha * l_cla - beta * l_adv
    for net, loss in {nets.generator: ours, nets.classifier: ours, nets.adversary: l_adv}.items():
        expected = torch.autograd.grad(loss, list(net.parameters()), retain_graph=True)
        torch.testing.assert_close([w.grad for w in net.parameters()], list(expected))


def test_a_seed_fixes_a_run_and_the_input_is_left_alone():
    training = people(300, 0)
    before = training.resumes.vectors()
    runs = [
        game.train(training, game.equation_1, s, beta=1, epochs=2, **SETTINGS) for s in (0, 0, 1)
    ]
    first, again, other = (fit.resumes(training.resumes) for fit, _ in runs)
    assert np.array_equal(first, again) and not np.array_equal(first, other)
    np.testing.assert_array_equal(training.resumes.vectors(), before)


@pytest.mark.parametrize(
    "activation", [torch.nn.LeakyReLU(), torch.nn.LeakyReLU(0.3), torch.nn.Tanh()]
)
def test_a_frozen_generator_is_the_trained_one_whatever_its_shape(activation):
    nets, x = game.networks(5, torch.ones(1)), torch.randn(9, 5)
    nets.generator[1], centre, scale = activation, torch.randn(5), torch.tensor(3.0)
    expected = nets.generator((x - centre) / scale).detach()
    frozen = freeze(nets.generator, nets.adversary, centre, scale)
    np.testing.assert_allclose(frozen.move(x.numpy()), expected, atol=1e-6)


def hidden(how):
    random = np.random.default_rng(0)
    x, is_woman = random.normal(size=(N, WIDTH)), random.random(N) < 0.5
    sign = np.where(is_woman, 1, -1)
    if "scale" in how:
        x[:, 0] = 1e-4 * (x[:, 0] + 2 * sign)
    if "variance" in how:
        x[:, 0] *= np.where(is_woman, 5, 1)
    if "xor" in how:
        x[:, 1] = abs(x[:, 1]) * np.sign(x[:, 0]) * sign
    if "memorised" in how:
        x[N // 2 :, 0] += 2 * sign[N // 2 :]
    if "rotated" in how:
        x = x @ ortho_group.rvs(WIDTH, random_state=0)
    return x.astype(np.float32), is_woman


LEAST = {"scale": 0.98, "scale rotated": 0.98, "variance": 0.8, "xor": 0.9, "xor rotated": 0.9}


@pytest.mark.parametrize(("how", "least"), [*LEAST.items(), ("memorised", 0.98)])
def test_hidden_gender_is_found(how, least):
    assert best_auc(*hidden(how)) > least


def test_absent_gender_is_not_found():
    x, woman = hidden("")
    assert best_auc(x, woman) == approx(0.5, abs=0.03)
    assert best_auc(np.ones((N, 3), np.float32), woman) == approx(0.5, abs=0.03)


def test_parity_agrees_with_fairlearn():
    some = people(600, 0)
    said = 0.3 * some.labels + 0.7 * np.random.default_rng(1).random(some.labels.shape) > 0.5
    expected = [
        [
            demographic_parity_difference(true, guess, sensitive_features=some.is_woman),
            accuracy_score(true, guess),
            true_positive_rate(true, guess),
            accuracy_score(true, true & False),
        ]
        for true, guess in zip(some.labels.T, said.T, strict=True)
    ]
    table = probes.parity(pd.DataFrame(said), pd.DataFrame(some.labels), some.is_woman).to_numpy()
    assert table[1:] == approx(np.array(expected))
    assert table[0] == approx(np.average(expected, axis=0, weights=some.labels.sum(0)))


def test_table_2_by_hand_and_welch_against_the_intervals():
    columns = {"run": [0] * 4 + [1] * 4, "gender": ["women", "men"] * 4}
    industry = ["a", "a", "b", "a; b"] * 2
    matches = pd.DataFrame(columns).assign(industry=industry, pay=[10, 11, 26, 20, 10, 13, 26, 20])
    table = salary.table_2(matches)
    assert table["Wage gap"][["Mean", "a", "b"]].tolist() == [-2, 6, -6]
    assert table.loc["Standard deviation", "Female"] == approx(128**0.5)
    one = matches.drop(columns="run")
    assert salary.welch(one).tolist() == approx(measures.gap(one)[["gap_pct", "p"]].tolist())


def test_gender_is_found_in_a_column_that_sparse_vectors_main_directions_miss():
    woman = np.random.default_rng(0).random(600) < 0.5
    loud = 10 * sparse.random_array((600, 400), density=0.05, rng=0, dtype=np.float32)
    x = sparse.hstack([loud, sparse.csr_array(np.float32(0.05) * woman[:, None])], "csr")
    assert best_auc(x, woman) > 0.95


@pytest.mark.parametrize(("share", "expected"), [(0.5, 0.69), (0.82, 0.47)])
def test_the_loss_of_guessing_follows_the_balance(share, expected):
    woman = np.arange(100) < 100 * share
    assert game.loss_of_guessing(woman) == approx(expected, abs=0.005)
    assert game.loss_of_guessing(woman) == approx(log_loss(woman, np.full(100, share)))


@pytest.mark.parametrize("shape", [(500, 8), (20, 50)])
def test_plain_leace_is_the_librarys_even_with_a_constant_and_a_repeated_column(shape):
    random = np.random.default_rng(0)
    woman = random.random(shape[0]) < 0.3
    x = random.normal(size=shape) + woman[:, None]
    x = np.column_stack([x, 3 * x[:, 0], np.full(shape[0], 0.1)]).astype("f4").astype(float)
    eraser = leace.eraser(documents(x), np.column_stack([woman, ~woman]))
    np.testing.assert_allclose(erasure.plain_leace(x, woman), eraser.move(x), atol=1e-5)


def test_industries_alone_by_hand():
    """Three in four of one industry are women, and one in four of the other."""
    labels = np.tile(np.eye(2).repeat(4, axis=0), (2, 1))
    woman = np.tile(np.array([1, 1, 1, 0, 1, 0, 0, 0], bool), 2)
    assert claims.auc_of_industries(labels, woman, [(np.arange(8), np.arange(8, 16))]) == 0.75
