"""Writes tables.json: the stored 135M run's main results, computed with NumPy and scikit-learn from docs/ alone.

pip install numpy pyarrow scikit-learn && python test/golden/tables.py
"""

import json
from itertools import product
from pathlib import Path

import numpy as np
import pyarrow.parquet as parquet
from sklearn.metrics import roc_auc_score

RUN = Path(__file__).parents[2] / "data/runs/smollm2-135m"
DOMAINS = ["math", "history", "counting"]
TYPES = ["incorrectness", "confidence", "irrelevance", "incoherence", "incompleteness"]
# The fold of each domain's n-th question: the one thing taken from the code under test, since it is a seeded shuffle.
FOLDS = "233414302421441310331330331030443410421242112143200210100240421021304342220"

examples = parquet.read_table(RUN / "examples.parquet").to_pylist()
scores = {(row["prompt"], row["response"]): row for row in parquet.read_table(RUN / "scores.parquet").to_pylist()}

# Of two math questions with the same factors, the later joins the earlier's fold.
factors = [sorted(e["prompt"][8:-1].split(" x ")) for e in examples if (e["domain"], e["level"]) == ("math", 0)]
FOLDS = [FOLDS[factors.index(pair)] for pair in factors]


def raw(example, statistic, answer=None):
    response = example["response"] if answer is None else f"{example['response'].rsplit(' ', 1)[0]} {answer}."
    return np.atleast_1d(scores[example["prompt"], response][statistic])


def around(example, statistic):
    steps = [step for step in [-5, -2, -1, 1, 2, 5, 3, 4, 6] if example["answer"] + step > 0][:6]
    return np.array([raw(example, statistic, example["answer"] + step) for step in steps])


def normalized(example, statistic):
    neighbours = around(example, statistic)
    return (raw(example, statistic) - neighbours.mean(axis=0)) / neighbours.std(axis=0)


def odds(example, statistic):
    return np.log(np.exp(-around(example, statistic)).sum(axis=0) / np.exp(-raw(example, statistic)))


def select(domain, kind, level):
    return [e for e in examples if domain in ("all", e["domain"]) and (e["type"], e["level"]) == (kind, level)]


def evaluate(form, statistic, domain, kind, level):
    correct, damaged = select(domain, "correct", 0), select(domain, kind, level)
    negatives, positives = (np.array([form(e, statistic) for e in side]) for side in (correct, damaged))
    labels = [0] * len(correct) + [1] * len(damaged)
    by_layer = np.array([roc_auc_score(labels, layer) for layer in np.vstack([negatives, positives]).T])

    wins = (np.sign(positives[:, None] - negatives[None]) + 1) / 2  # [positive, negative, layer]
    fold = np.array([int(FOLDS[int(e["question"].split("-")[1]) - 1]) for e in correct])
    held_out = 0
    for a, b in product(range(5), repeat=2):
        others = (fold != a) & (fold != b)
        training = wins[others][:, others].sum(axis=(0, 1))
        held_out += wins[fold == a][:, fold == b].sum(axis=(0, 1))[training == training.max()].mean()

    best = np.flatnonzero(by_layer > by_layer.max() - 1e-12)
    return {
        "auroc": round(by_layer.max(), 9),
        "layer": int(best[0]) if len(best) == 1 and len(by_layer) > 1 else None,
        "held_out": round(held_out / len(correct) ** 2, 9),
    }


tables = {
    "sha256": json.loads((RUN / "manifest.json").read_text())["sha256"],
    "auroc": {
        f"{domain} {statistic} {kind} {level}": evaluate(raw, statistic, domain, kind, level)
        for domain, statistic, kind, level in product(DOMAINS + ["all"], ["hs", "me", "as"], TYPES, [1, 2, 3])
    },
    "scores": {
        f"{statistic} {form.__name__}": evaluate(form, statistic, "all", "incorrectness", 1)
        for statistic, form in [*product(["hs", "me", "as", "nll"], [raw, normalized]), ("nll", odds)]
    },
    "known": {
        domain: np.mean([raw(e, "nll")[0] < around(e, "nll").min() for e in select(domain, "correct", 0)])
        for domain in DOMAINS
    },
}
Path(__file__).with_suffix(".json").write_text(json.dumps(tables) + "\n")
