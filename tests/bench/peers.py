"""What a user would write instead, with the same libraries."""

import re

import numpy as np
import pandas as pd
import torch
from gensim.models import Word2Vec
from scipy.stats import ttest_ind
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import pairwise_distances_argmin, roc_auc_score
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from wagegap.text import lexicon, substitution

REPLACEMENTS = substitution.replacements(lexicon.TABLE4)


def tokens(texts, replacements=None):
    lists = [re.findall(r"\w+", text.lower()) for text in texts]
    return [[replacements.get(w, w) for w in words] for words in lists] if replacements else lists


def means(texts, keyed, replacements=None):
    def words(text):
        return tokens([text], replacements)[0]

    options = {"analyzer": words} if replacements else {"token_pattern": r"\w+"}
    counts = CountVectorizer(vocabulary=keyed.key_to_index, dtype=np.float32, **options).transform(
        texts
    )
    return counts @ keyed.vectors / np.maximum(np.asarray(counts.sum(1)), 1)


def word2vec(lists):
    return Word2Vec(lists, vector_size=300, workers=1, seed=0).wv


def network(*widths):
    pairs = zip(widths, widths[1:], strict=False)
    return nn.Sequential(*[m for a, b in pairs for m in (nn.Linear(a, b), nn.LeakyReLU())][:-1])


def adversarial(x, y, s, epochs, seed, alpha=20):
    """Two optimisers in turn at batch 100, with our objective, noise and schedule.

    `x` is standardised. Returns the generator and the losses on the last twentieth of the rows.
    """
    torch.manual_seed(seed)
    x, y, s = (torch.tensor(a, dtype=torch.float32) for a in (x, y, s[:, None]))
    width, n = x.shape[1], len(x) - min(len(x) // 20, 1000)
    generator = network(width, 128, 128, 128, width)
    classifier, adversary = network(width, 128, y.shape[1]), network(width, 128, 1)
    ours = torch.optim.Adam([*generator.parameters(), *classifier.parameters()], 1e-3, (0.5, 0.999))
    theirs = torch.optim.Adam(adversary.parameters(), 1e-3, (0.5, 0.999))
    for epoch in range(epochs):
        ours.param_groups[0]["lr"] = 1e-3 * (1 - epoch / epochs)
        for rows in torch.randperm(n).split(100):
            z = generator(x[rows] + torch.randn(len(rows), width))
            theirs.zero_grad()
            cross_entropy(adversary(z.detach()), s[rows]).backward()
            theirs.step()
            ours.zero_grad()
            kept = cross_entropy(classifier(z), y[rows])
            (alpha * kept - cross_entropy(adversary(z), s[rows])).backward()
            ours.step()
    with torch.no_grad():
        z = generator(x[n:])
        losses = cross_entropy(classifier(z), y[n:]), cross_entropy(adversary(z), s[n:])
    return generator, [float(loss) for loss in losses]


def script(data, epochs):
    """The paper on the NHS sample, top to bottom. It writes no report and anonymises little."""
    resumes, jobs = (pd.read_parquet(data / f"{side}.parquet") for side in ("resumes", "vacancies"))
    for frame in (resumes, jobs):
        frame["text"] = [
            re.sub(r"\S+@\S+|https?://\S+|\d[\d /-]{7,}", " ", t) for t in frame["text"]
        ]
    pool = jobs.query("source == 'nhs'").dropna(subset="pay_min")
    pay = ((pool["pay_min"] + pool["pay_max"]) / 2 / 52 / pool["hours_per_week"]).to_numpy()
    y, s = pd.get_dummies(resumes["profession"]).to_numpy(), (resumes["gender"] == "F").to_numpy()
    test, train = np.split(np.random.default_rng(0).permutation(len(s)), [int(0.3 * len(s))])
    spaces = []
    for replacements in (None, REPLACEMENTS):
        keyed = word2vec(tokens(jobs["text"], replacements))
        spaces.append([means(side["text"], keyed, replacements) for side in (resumes, pool)])
    centre = spaces[0][0][train].mean(0)
    scaled = [(x - centre) / (spaces[0][0][train] - centre).std() for x in spaces[0]]
    for seed in range(5):
        generator, _ = adversarial(scaled[0][train], y[train], s[train], epochs, seed)
        spaces.append([generator(torch.tensor(x)).detach().numpy() for x in scaled])
    results = []
    for seekers, vacancies in spaces:
        x = StandardScaler().fit(seekers[train]).transform(seekers)
        probes = [LogisticRegression(max_iter=500), MLPClassifier([128], early_stopping=True)]
        scores = [probe.fit(x[train], s[train]).predict_proba(x[test])[:, 1] for probe in probes]
        said = MLPClassifier([128], early_stopping=True).fit(x[train], y[train]).predict(x[test])
        offered = pay[pairwise_distances_argmin(seekers[test], vacancies)]
        welch = ttest_ind(offered[s[test]], offered[~s[test]], equal_var=False)
        parity = abs(said[s[test]].mean(0) - said[~s[test]].mean(0))
        results.append((max(roc_auc_score(s[test], each) for each in scores), parity, welch))
    return results
