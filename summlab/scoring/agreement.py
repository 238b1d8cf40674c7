"""How well a metric, a label or any column agrees with people's judgements of summaries."""

import json
from collections.abc import Callable, Iterator
from itertools import pairwise, product
from math import nan
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from summlab.base.errors import SummlabError, unknown
from summlab.base.files import StrPath
from summlab.corpora import as_number, read_rows, split_name
from summlab.corpora.columns import as_text
from summlab.scoring import COLUMNS, score
from summlab.scoring.labels import LABELS, analyse
from summlab.scoring.metrics import JUDGES, NAMES, Metrics, listed, measure, open_metrics, verdicts_of
from summlab.scoring.tables import RESAMPLES, ScoreTable, stated
from summlab.text import tokenize

ALL, WITHIN = "all", "within systems"


def agreement(
    judged: StrPath | pd.DataFrame,
    metrics: Metrics = "support",
    *,
    label: str = "label",
    split: str | None = None,
    progress: bool = True,
) -> ScoreTable:
    """The agreement of each metric, and of the share of copied bigrams, with people, on each dataset apart.

    `judged` has `article`, `summary` (a system's) and `label`, and may have `dataset`, `system`, `split` and
    `reference`. A label from 0 to 1, where 1 is faithful, gives the area under the ROC curve. A graded one
    gives Kendall's and Spearman's correlations. People's `spans` are compared with a judge's doubts.

    A metric is one of `evaluate`'s, or a column of `judged` or of `results.examples`. Higher is read as
    better, except in a column named `error_*`.
    """
    wanted = listed(metrics)
    names = [one for one in wanted if isinstance(one, str) and one.partition(":")[0] not in NAMES]
    table = _table(judged, label, split, names)
    rows = table[["id", "article"]].assign(output=table["summary"], reference=table.get("reference", ""))
    rows = rows.assign(**{name: rows[name].map(as_text) for name in rows})
    scores = _columns(names, table, rows, progress)
    opened = open_metrics([one for one in wanted if one not in names], "reference" in table)
    texts = rows.assign(references=[[text] for text in rows["reference"]], query=table.get("query"))
    measured, methods = measure(opened, texts, progress)
    scores = {"copied_bigrams": list(map(copied_bigrams, rows["article"], rows["output"]))} | scores
    values = pd.DataFrame(scores | dict(measured[list(methods)].items()), dtype=float)
    values[values.filter(regex="^error_").columns] *= -1
    judges = [name for name in JUDGES if name in methods and "spans" in table]
    verdicts = {name: measured[f"{name}_verdicts"].map(verdicts_of) for name in judges}
    found = pd.DataFrame(_estimates(table, table[label], values, verdicts))
    statistic = "area under the ROC curve" if "auc" in found else "Kendall's tau-b"
    settings = f"{statistic}; 95% intervals from {RESAMPLES:,} bootstrap resamples of the articles"
    return stated(found, "; ".join(filter(None, [settings, *dict.fromkeys(methods.values())])))


def copied_bigrams(article: str, summary: str) -> float:
    pairs, held = list(pairwise(tokenize(summary).words)), set(pairwise(tokenize(article).words))
    return sum(pair in held for pair in pairs) / max(1, len(pairs))


def _table(judged: StrPath | pd.DataFrame, label: str, split: str | None, names: list[str]) -> pd.DataFrame:
    table = pd.DataFrame(read_rows(judged, label, "dataset", "system", "reference", "spans", *names))
    for name in ("article", "summary", label):
        if name not in table:
            raise SummlabError(
                f"The judgements have no column '{name}'; they need article, summary, {label}."
            )
    table[label] = _numbers(table[label])
    if split is not None and "split" in table:
        if split_name(split) not in set(table["split"]):
            raise unknown("split", split, map(str, set(table["split"])))
        table = table[table["split"] == split_name(split)]
    table = table.dropna(subset=label).reset_index(drop=True)
    if table[label].nunique() < 2:
        raise SummlabError(f"Column '{label}' is the same for every summary; name one that tells them apart.")
    defaults = {"id": table.index, "dataset": "data", "system": "system"}
    table = table.assign(**{name: value for name, value in defaults.items() if name not in table})
    return table.assign(**{name: _group_names(table[name]) for name in ("dataset", "system")})


def _group_names(cells: pd.Series) -> pd.Series:
    """Names that differ only in case or spacing take their first spelling."""
    names = cells.map(as_text).str.strip()
    return names.groupby(names.str.casefold()).transform("first")


def _numbers(column: pd.Series) -> pd.Series:
    numbers = []
    for row, cell in enumerate(column, 1):
        try:
            numbers.append(as_number(cell))
        except ValueError:
            raise SummlabError(
                f"Column '{column.name}' does not hold numbers: row {row} has {cell!r:.40}; mend or empty it."
            ) from None
    return pd.Series(numbers, column.index, float)


def _spans(cell: Any) -> list[tuple[int, int]]:
    """A list of [start, end], or of records with those two fields; in a text file, as JSON."""
    try:
        marked = json.loads(cell or "[]") if isinstance(cell, str) else cell if np.iterable(cell) else []
        ends = [(one["start"], one["end"]) if isinstance(one, dict) else one for one in marked]
        return [(int(start), int(end)) for start, end in ends]
    except (ValueError, TypeError, LookupError):
        raise SummlabError(f"Column 'spans' has {cell!r:.40}; give a list of [start, end].") from None


def _columns(names: list[str], table: pd.DataFrame, rows: pd.DataFrame, progress: bool) -> dict[str, Any]:
    """Each from the judgements' own table, or else from what an evaluation would say of the outputs."""
    examples = table
    if any(name not in table for name in names):
        if not set(names).isdisjoint(COLUMNS) and "reference" in table:
            rows = rows.join(score(list(rows["output"]), list(rows["reference"])))
        examples = analyse(rows, progress)
    for name in [name for name in names if name not in table and name not in examples]:
        if name.removeprefix("error_") in LABELS:
            raise SummlabError(f"The texts alone do not give {name}; add it to the judgements as a column.")
        raise unknown("metric", name, map(str, {*NAMES, *table, *examples}))
    return {name: _numbers((table if name in table else examples)[name]) for name in names}


def _estimates(
    table: pd.DataFrame, labels: pd.Series, values: pd.DataFrame, verdicts: dict[str, pd.Series]
) -> Iterator[dict[str, Any]]:
    is_binary = labels.between(0, 1).all() and labels.max() == 1
    for dataset, rows in table.groupby("dataset"):
        # Summaries are compared only with those that have the same group number.
        together, systems = pd.Series(0, rows.index), rows.groupby("system")
        parts = {ALL: together}
        if len(systems) > 1:
            parts |= {WITHIN: systems.ngroup(), **{name: together[own.index] for name, own in systems}}
        for (system, groups), (metric, scores) in product(parts.items(), values.items()):
            index = scores[groups.index].dropna().index
            judged = np.c_[scores[index], labels[index], groups[index]]
            row = {"dataset": dataset, "system": system, "metric": metric, "n": len(index)}
            row |= {"faithful": (labels[index] == 1).mean()} if is_binary else {}
            name, statistic = ("auc", area) if is_binary else ("kendall", _correlation)
            row |= {name: statistic(judged)} | interval(statistic, judged, table["article"][index])
            if labels.nunique() > 2:
                row |= {"kendall": _correlation(judged), "spearman": _correlation(judged, stats.spearmanr)}
            if metric in verdicts:
                row |= _span_agreement(verdicts[metric][index], table["spans"][index].map(_spans))
            yield row


def interval(statistic: Callable, judged: np.ndarray, articles: pd.Series) -> dict[str, float]:
    """Of a statistic of rows of a score, a label and a group. One resample is held at a time."""
    codes, distinct = pd.factorize(articles)
    random, size = np.random.default_rng(0), len(distinct)
    draws = (np.bincount(random.integers(size or 1, size=size), minlength=size) for _ in range(RESAMPLES))
    found = pd.Series([statistic(judged.repeat(times[codes], 0)) for times in draws])
    return {"low": found.quantile(0.025), "high": found.quantile(0.975)}


def area(judged: np.ndarray) -> float:
    """Of the pairs of a faithful and an unfaithful summary, the share in the right order; a tie is half."""
    right = pairs = 0.0
    for scores, labels in _groups(judged):
        good = int((labels == 1).sum())
        right += stats.rankdata(scores)[labels == 1].sum() - good * (good + 1) / 2
        pairs += good * (len(labels) - good)
    return right / pairs if pairs else nan


def _correlation(judged: np.ndarray, measure: Callable = stats.kendalltau) -> float:
    """The mean over the groups in which both the scores and the labels vary."""
    found = [measure(*group).statistic for group in _groups(judged) if np.ptp(group, axis=1).all()]
    return sum(found) / len(found) if found else nan


def _groups(judged: np.ndarray) -> list[np.ndarray]:
    return [judged[judged[:, 2] == group, :2].T for group in np.unique(judged[:, 2])]


def _span_agreement(verdicts: pd.Series, marked: pd.Series) -> dict[str, float]:
    """The share of doubts that overlap a span of people's, and of people's spans that overlap a doubt."""
    precise, recalled = [], []
    for own, theirs in zip(verdicts, marked, strict=True):
        doubts = [span for verdict in own or () for span in verdict.doubts]
        precise += [overlaps(span, theirs) for span in doubts]
        recalled += [overlaps(span, doubts) for span in theirs]
    return {"span_precision": pd.Series(precise).mean(), "span_recall": pd.Series(recalled).mean()}


def overlaps(span: tuple[int, int], others: list[tuple[int, int]]) -> bool:
    return any(start < span[1] and span[0] < end for start, end in others)
