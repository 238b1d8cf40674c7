"""Fit the head of the judge `support`. It takes about a quarter of an hour on one core.

python reports/judge.py JUDGED    # a folder with ragtruth, summedits, frank and xent as parquet files

The layer, the penalty, the features and the threshold were chosen by cross-validation on the same sentences.
"""

from bisect import bisect_right
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd
import torch
import typer
from judge_data import Labelled, labelled
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from summlab.base.records import write_record
from summlab.embeddings.embedder import batches
from summlab.scoring.head import Head, sentence_features, word_features
from summlab.scoring.judges import Entailment
from summlab.scoring.support import HEAD_VERSION, SUPPORT_MODEL

LAYER, PENALTY, FOLDS, THRESHOLD = 9, 0.1, 3, 0.8


def read(questions: list[tuple[str, str]]) -> dict:
    """For each question, the model's log-odds, and the last character and the state of each claim piece."""
    model, found = Entailment(SUPPORT_MODEL, layer=LAYER), {}
    numbered = [model._number(question) for question in questions]
    for batch in batches(list(map(len, numbered)), 2048):
        with torch.inference_mode():
            odds, states = model.read([numbered[at] for at in batch])
        for at, own, rows in zip(batch, odds.tolist(), states.cpu().numpy(), strict=True):
            pieces = zip(numbered[at], rows, strict=False)
            found[questions[at]] = own, [(last, row.copy()) for (*_, last), row in pieces if last is not None]
    return found


def word_rows(one: Labelled, pieces: list) -> np.ndarray:
    """(words, features + width): each word's features, and the mean state of its pieces."""
    states, counts = np.zeros((len(one.case.spans), len(pieces[0][1]))), np.zeros((len(one.case.spans), 1))
    for last, state in pieces:
        word = bisect_right(one.case.spans, last, key=lambda span: span[0]) - 1
        states[word] += state
        counts[word] += 1
    features = [list(each.values()) for each in word_features(one.case)]
    return np.hstack([features, states / counts.clip(1)]).astype(np.float32)


def logistic(rows: np.ndarray, labels: np.ndarray, penalty, bags: np.ndarray | None = None) -> np.ndarray:
    """Logistic regression. With `bags`, a label of 1 says that every row of the bag has it."""
    bags = np.arange(len(rows)) if bags is None else bags
    labels = pd.Series(labels).groupby(bags).all().to_numpy()

    def loss(weights):
        odds = rows @ weights.astype(rows.dtype)
        log_all = np.bincount(bags, log_expit(odds)).clip(max=-1e-12)
        slopes = np.where(labels, -1, 1 / np.expm1(-log_all))[bags] * expit(-odds)
        value = -np.where(labels, log_all, np.log(-np.expm1(log_all))).mean() + (penalty * weights**2).sum()
        return value, slopes.astype(rows.dtype) @ rows / len(labels) + 2 * penalty * weights

    return minimize(loss, np.zeros(rows.shape[1]), jac=True, method="L-BFGS-B", options={"maxiter": 80}).x


def fit_words(data: list[Labelled], rows: list[np.ndarray], count: int) -> np.ndarray:
    """On every marked sentence and a third of the true ones. The first `count` columns are features."""
    marked = {one.case.question: at for at, one in enumerate(data) if one.dataset != "frank"}.values()
    used = [at for order, at in enumerate(marked) if not data[at].supported or order % 3 == 0]
    table, labels = np.vstack([rows[at] for at in used]), np.concatenate([data[at].wrong for at in used])
    mean, deviation = table.mean(0), table.std(0)
    mean[:count], deviation[:count] = 0, 1
    penalty = np.where(np.arange(table.shape[1]) < count, 1e-4, PENALTY)
    weights = logistic((table - mean) / deviation, labels, penalty) / deviation
    weights[0] -= weights @ mean  # the first feature is the bias
    return weights


def f1(found: np.ndarray, wanted: np.ndarray) -> float:
    return 2 * (found & wanted).sum() / (found.sum() + wanted.sum())


def main(judged: Path, out: Path = Path("data/judge/head.json")) -> None:
    data = [one for one in labelled(judged) if one.case.needs_a_model]
    answers = read(list(dict.fromkeys(one.case.question for one in data)))
    rows = [word_rows(one, answers[one.case.question][1]) for one in data]
    names = list(word_features(data[0].case)[0])

    # The sentence's regression reads word scores from a fit that never saw its article.
    fits = []
    for fold in range(FOLDS):
        kept = [at for at, one in enumerate(data) if one.article % FOLDS != fold]
        fits.append(fit_words([data[at] for at in kept], [rows[at] for at in kept], len(names)))
    scored = [(one, own @ fits[one.article % FOLDS]) for one, own in zip(data, rows, strict=True)]
    scored = [(one, odds) for one, odds in scored if one.dataset != "xent"]  # it has only false sentences
    table = pd.DataFrame(
        sentence_features(one.case, answers[one.case.question][0], odds) for one, odds in scored
    ).astype(float)
    # Half of SummEdits is false by design, so it gets an intercept of its own, which is not shipped.
    edited = [one.dataset == "summedits" for one, _ in scored]
    bags = [one.summary_id if one.dataset == "frank" else at for at, (one, _) in enumerate(scored)]
    labels = np.array([one.supported for one, _ in scored])
    sentence = logistic(np.c_[table, edited], labels, 1e-4, pd.factorize(pd.Series(bags))[0])[:-1]

    fails = expit(table.to_numpy() @ sentence) < THRESHOLD
    failed = [pair for pair, fail in zip(scored, fails, strict=True) if fail and pair[0].dataset != "frank"]
    word_odds = np.concatenate([odds for _, odds in failed])
    wrong = np.concatenate([one.wrong for one, _ in failed])
    doubt = max(np.arange(-3, 1, 0.05), key=lambda least: f1(word_odds >= least, wrong))
    word = fit_words(data, rows, len(names))
    head = Head(
        threshold=THRESHOLD,
        word=dict(zip(names, word.round(3).tolist(), strict=False)),
        sentence=dict(zip(table, sentence.round(3).tolist(), strict=True)),
        doubt=round(float(doubt), 2),
        probe=word[len(names) :].round(5).tolist(),
        layer=LAYER,
    )
    write_record(out, "judge", HEAD_VERSION, asdict(head), indent=None)
    print(head.word, head.sentence, f"Words in doubt: {np.mean(word_odds >= doubt):.0%}", sep="\n")


if __name__ == "__main__":
    typer.run(main)
