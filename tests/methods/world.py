"""Small labour markets. In vectors, industry lies in some directions and gender in another."""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from wagegap.methods.base import Training, documents

WIDTH = 24
CENTRES = 5 * np.eye(WIDTH)[:3]
SKILLS = {
    "care": ["wards", "patients", "medication", "wounds"],
    "finance": ["ledgers", "audits", "taxes", "budgets"],
    "teaching": ["pupils", "lessons", "classroom", "homework"],
}
JOBS = {
    "ward nurse": "care",
    "theatre nurse": "care",
    "payroll accountant": "finance",
    "tax accountant": "finance",
    "school teacher": "teaching",
    "music teacher": "teaching",
    "school nurse": "care",  # no training résumé has this title
}


def people(n, seed, female_shares=(0.75, 0.5, 0.25), signal=3.0):
    random = np.random.default_rng(seed)
    industry = random.integers(3, size=n)
    is_woman = random.random(n) < np.array(female_shares)[industry]
    vectors = CENTRES[industry] + random.normal(size=(n, WIDTH))
    vectors[:, -1] += signal * is_woman
    labels = np.eye(3, dtype=bool)[industry]
    return Training(documents(vectors.astype(np.float32)), is_woman, labels, ["a", "b", "c"])


def jobs(rates=(20, 22, 24), n=600):
    random = np.random.default_rng(7)
    industry = np.arange(n) % 3
    vectors = CENTRES[industry] + random.normal(size=(n, WIDTH))
    pay = np.array(rates)[industry] * random.uniform(0.7, 1.4, n)
    return documents(vectors.astype(np.float32)), pay, industry


def resume(title, years, hobby="walking"):
    skills = ", ".join(SKILLS[JOBS[title]])
    return f"{title}. {skills}. {years} years of experience. I like {hobby}."


def careers(n, seed):
    """In words. Pay grows by 5% a year, and theatre nurses and dancers are mostly women."""
    random = np.random.default_rng(seed)
    titles, years = random.choice(list(JOBS)[:-1], n), random.integers(1, 21, n)
    is_woman = random.random(n) < np.where(titles == "theatre nurse", 0.9, 0.5)
    hobbies = np.where(random.random(n) < np.where(is_woman, 0.4, 0.05), "ballet", "walking")
    texts = list(map(resume, titles, years, hobbies, strict=False))
    labels = np.array([[JOBS[title] == field for field in SKILLS] for title in titles])
    return Training(documents(texts=texts), is_woman, labels, list(SKILLS), None, 15 * 1.05**years)


def adverts(each=40):
    titles = [title.capitalize() for title in JOBS for _ in range(each)]
    texts = [f"{title}. {', '.join(SKILLS[JOBS[title.lower()]])}." for title in titles]
    towns = ["Driver, Charlotte"] * 5
    pay = np.r_[np.tile(np.geomspace(12, 60, each), len(JOBS)), [20] * 5]
    return documents(texts=texts + towns, titles=titles + towns), pay


def leakage(matcher, train, test):
    """Each fresh probe's AUC, overall and within industry."""
    x, new = matcher.resumes(train.resumes), matcher.resumes(test.resumes)
    network = MLPClassifier([32], learning_rate_init=0.01, early_stopping=True, random_state=0)
    overall, within = {}, {}
    for name, probe in {"linear": LogisticRegression(), "network": network}.items():
        fitted = make_pipeline(StandardScaler(), probe).fit(x, train.is_woman)
        scores = fitted.predict_proba(new)[:, 1]
        overall[name] = roc_auc_score(test.is_woman, scores)
        within[name] = np.mean([roc_auc_score(test.is_woman[i], scores[i]) for i in test.labels.T])
    return overall, within
