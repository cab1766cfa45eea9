import numpy as np
import pytest
import torch
from concept_erasure import LeaceEraser
from methods.world import leakage, people
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from wagegap.measures import probes
from wagegap.measures.auc import auc
from wagegap.measures.parity import industry_accuracy
from wagegap.methods import leace
from wagegap.methods.adversarial_training import Game, train
from wagegap.methods.distance import Distance

SETTINGS = {"alpha": 1, "learning_rate": 1e-3, "batch_size": 256, "input_noise": 0.3, "decay": True}


def test_leace_blinds_a_linear_probe_that_succeeded_before():
    training, test = people(3000, 0), people(2000, 1)
    assert leakage(Distance(), training, test)[0]["linear"] > 0.95
    assert leakage(leace.fit(training), training, test)[0]["linear"] == pytest.approx(0.5, abs=0.05)


def test_leace_is_concept_erasures_and_reaches_a_rare_group():
    training = people(3000, 0, female_shares=(0.004,) * 3, signal=0.1)
    x, women = training.resumes.vectors(), training.is_woman
    moved = leace.fit(training).move(x)
    np.testing.assert_allclose(moved[women].mean(0), moved[~women].mean(0), atol=1e-8)
    theirs = LeaceEraser.fit(torch.tensor(x), torch.tensor(women * 1.0), svd_tol=1e-8)
    np.testing.assert_allclose(moved, theirs(torch.tensor(x)), atol=1e-8)


def test_the_networks_are_the_papers():
    game = Game(300, torch.full((21,), 0.1), torch.Generator())
    shapes = [tuple(w.T.shape) for name, w in game.named_parameters() if name.endswith("weight")]
    generator = [(300, 128), (128, 128), (128, 128), (128, 300)]
    assert shapes == [*generator, (300, 128), (128, 21), (300, 128), (128, 1)]


def test_one_backward_pass_gives_each_player_its_own_gradient():
    random = torch.Generator().manual_seed(0)
    game, alpha, beta = Game(5, torch.full((2,), 0.5), random), 2.0, 3.0
    x, y, s = (torch.rand(8, width, generator=random) for width in (5, 2, 1))
    classifier, adversary = game(x, y, s, beta)
    (alpha * classifier + adversary).backward()

    z = game.generator(x)
    classifier = cross_entropy(game.classifier(z), y)
    adversary = cross_entropy(game.adversary(z), s)
    equation_1 = alpha * classifier - beta * adversary
    losses = {game.generator: equation_1, game.classifier: equation_1, game.adversary: adversary}
    for network, loss in losses.items():
        weights = list(network.parameters())
        expected = torch.autograd.grad(loss, weights, retain_graph=True)
        torch.testing.assert_close([w.grad for w in weights], list(expected))


def test_beta_is_what_starves_the_adversary_and_industry_survives():
    training, test = people(3000, 0, (0.5,) * 3), people(2000, 1, (0.5,) * 3)
    aucs = []
    for beta in (0, 1):
        fitted, _ = train(training, beta=beta, epochs=None, seed=0, **SETTINGS)
        x, new = fitted.resumes(training.resumes), fitted.resumes(test.resumes)
        aucs.append(auc(fitted.adversary(new)[:, 0], test.is_woman))
    assert aucs[1] < 0.6 < aucs[0]
    assert industry_accuracy(probes.industry_scores(x, training.labels, new), test.labels) > 0.95


def test_a_seed_fixes_a_run_and_the_input_is_left_alone():
    training = people(300, 0)
    before = training.resumes.vectors()
    runs = [train(training, beta=1, epochs=2, seed=seed, **SETTINGS)[0] for seed in (0, 0, 1)]
    first, again, other = (run.resumes(training.resumes) for run in runs)
    assert np.array_equal(first, again) and not np.array_equal(first, other)
    np.testing.assert_array_equal(training.resumes.vectors(), before)
