"""Statistics of agreement between scores and people's judgements."""

from collections.abc import Callable, Iterable
from math import nan

import numpy as np
import pandas as pd
from scipy import stats

from summlab.scoring.intervals import RESAMPLES
from summlab.text.sentences import Span
from summlab.trace import Verdict

# Scores and labels. Summaries are compared only within a group, such as one system's.
Groups = list[tuple[np.ndarray, np.ndarray]]


def resampled(statistic: Callable[[np.ndarray], dict[str, float]], articles: pd.Series) -> dict[str, float]:
    """The first figure of a statistic of how often each summary counts, and its interval over articles."""
    codes, distinct = pd.factorize(articles)
    random, size = np.random.default_rng(0), len(distinct)
    name, value = next(iter(statistic(np.ones(len(codes), int)).items()))
    draws = (
        np.bincount(random.integers(size, size=size), minlength=size) for _ in range(RESAMPLES * bool(size))
    )
    low, high = pd.Series([statistic(times[codes])[name] for times in draws], dtype=float).quantile(
        [0.025, 0.975]
    )
    return {name: value, "low": low, "high": high}


def area(groups: Groups, times: np.ndarray) -> dict[str, float]:
    """Of the pairs of a faithful and an unfaithful summary, the share in the right order; a tie is half."""
    right = pairs = 0.0
    for scores, labels in _repeated(groups, times):
        good = int((labels == 1).sum())
        right += stats.rankdata(scores)[labels == 1].sum() - good * (good + 1) / 2
        pairs += good * (len(labels) - good)
    return {"auc": right / pairs if pairs else nan}


def correlations(groups: Groups, times: np.ndarray | None = None) -> dict[str, float]:
    """Each is a mean over the groups in which both the scores and the labels vary."""
    varied = [group for group in _repeated(groups, times) if all(len(set(side)) > 1 for side in group)]
    measures = {"kendall": stats.kendalltau} | ({"spearman": stats.spearmanr} if times is None else {})
    return {
        name: np.mean([measure(*group).statistic for group in varied]).item() if varied else nan
        for name, measure in measures.items()
    }


def span_agreement(
    verdicts: Iterable[list[Verdict] | None], marked: Iterable[list[Span]]
) -> dict[str, float]:
    """The share of doubts that overlap a span of people's, and of people's spans that overlap a doubt."""
    precise, recalled = [], []
    for own, theirs in zip(verdicts, marked, strict=True):
        doubts = [span for verdict in own or () for span in verdict.doubts]
        precise += [_overlaps(span, theirs) for span in doubts]
        recalled += [_overlaps(span, doubts) for span in theirs]
    return {"span_precision": pd.Series(precise).mean(), "span_recall": pd.Series(recalled).mean()}


def _repeated(groups: Groups, times: np.ndarray | None) -> Groups:
    if times is None:
        return groups
    counts = np.split(times, np.cumsum([len(scores) for scores, _ in groups])[:-1])
    return [
        (scores.repeat(own), labels.repeat(own)) for (scores, labels), own in zip(groups, counts, strict=True)
    ]


def _overlaps(span: Span, others: list[Span]) -> bool:
    return any(start < span[1] and span[0] < end for start, end in others)
