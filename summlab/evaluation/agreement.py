"""How well a metric, a label or any column tells the summaries that people found faithful from the rest."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from summlab.base.errors import SummlabError, unknown
from summlab.base.files import StrPath
from summlab.corpora import read_table
from summlab.corpora.columns import as_text
from summlab.evaluation.results import Results, Setup
from summlab.scoring import COLUMNS, score
from summlab.scoring.intervals import RESAMPLES
from summlab.scoring.labels import LABELS
from summlab.scoring.metrics import NAMES, Metrics, listed, measure, open_metrics
from summlab.scoring.tables import ScoreTable, stated
from summlab.text import tokenize

ALL, WITHIN = "all", "within systems"
BASELINE = "copied_bigrams"


def agreement(
    judged: StrPath | pd.DataFrame,
    metrics: Metrics = "support",
    *,
    label: str = "label",
    split: str | None = None,
    progress: bool = True,
) -> ScoreTable:
    """The area under the ROC curve of each metric, and of the share of copied bigrams, on each dataset apart.

    `judged` has `article`, `summary` (a system's) and a `label` that is 1 where people found it faithful; and
    may have `dataset`, `system`, `split` and `reference`. A metric is one of `evaluate`'s, or a column of
    `judged` or of `results.examples`. Higher is read as more faithful, except in a column named `error_*`.
    """
    table = _table(judged, label, split)
    rows = table[["id", "article"]].assign(output=table["summary"], reference=table.get("reference", ""))
    rows = rows.assign(**{name: rows[name].map(as_text) for name in rows})
    wanted = listed(metrics)
    names = [one for one in wanted if isinstance(one, str) and one.partition(":")[0] not in NAMES]
    opened = [one for one in wanted if one not in names]
    scores = _columns(names, table, rows, progress)
    texts = rows.assign(references=[[text] for text in rows["reference"]])
    measured, methods = measure(open_metrics(opened, "reference" in table), texts, progress)
    scores = {BASELINE: list(map(copied_bigrams, rows["article"], rows["output"]))} | scores
    values = pd.DataFrame(scores | dict(measured[list(methods)].items()), dtype=float)
    values[values.filter(regex="^error_").columns] *= -1
    found = pd.DataFrame(_estimates(table, table[label] == 1, values))
    settings = (
        f"area under the ROC curve; 95% intervals from {RESAMPLES:,} bootstrap resamples of the articles"
    )
    settings = "; ".join(filter(None, [settings, *dict.fromkeys(methods.values())]))
    return stated(found, settings)


def copied_bigrams(article: str, summary: str) -> float:
    pairs, held = list(pairwise(tokenize(summary).words)), set(pairwise(tokenize(article).words))
    return sum(pair in held for pair in pairs) / max(1, len(pairs))


def _table(judged: StrPath | pd.DataFrame, label: str, split: str | None) -> pd.DataFrame:
    table = judged if isinstance(judged, pd.DataFrame) else read_table(Path(judged))
    for name in ("article", "summary", label):
        if name not in table:
            raise SummlabError(
                f"The judgements have no column '{name}'; they need article, summary, {label}."
            )
    if split is not None and "split" in table:
        if split not in set(table["split"]):
            raise unknown("split", split, map(str, set(table["split"])))
        table = table[table["split"] == split]
    table = table.assign(**{label: _numbers(table[label])}).dropna(subset=label).reset_index(drop=True)
    if (table[label] == 1).nunique() < 2 or not table[label].between(0, 1).all():
        raise SummlabError(
            f"Column '{label}' must be 1 for some summaries and from 0 to under 1 for the rest."
        )
    defaults = {"id": table.index, "dataset": "data", "system": "system"}
    table = table.assign(**{name: value for name, value in defaults.items() if name not in table})
    return table.fillna({"article": "", "dataset": "", "system": ""})


def _numbers(column: pd.Series) -> pd.Series:
    """A table from a file holds text."""
    cells = column.astype(object).map(
        lambda cell: {"true": 1, "false": 0, "": None}.get(str(cell).lower(), cell)
    )
    try:
        return pd.to_numeric(cells).astype(float)
    except (ValueError, TypeError):
        raise SummlabError(f"Column '{column.name}' does not hold numbers; name one that does.") from None


def _columns(names: list[str], table: pd.DataFrame, rows: pd.DataFrame, progress: bool) -> dict[str, Any]:
    """Each from the judgements' own table, or else from what an evaluation would say of the outputs."""
    examples = table
    if any(name not in table for name in names):
        if not set(names).isdisjoint(COLUMNS) and "reference" in table:
            rows = rows.join(score(list(rows["output"]), list(rows["reference"])))
        examples = Results(rows, Setup("", referenced="reference" in table), progress=progress).examples
    for name in names:
        if name not in table and name not in examples:
            if name.removeprefix("error_") in LABELS:
                raise SummlabError(
                    f"The texts alone do not give {name}; add it to the judgements as a column."
                )
            raise unknown("metric", name, map(str, {*NAMES, *table, *examples}))
    return {name: _numbers((table if name in table else examples)[name]) for name in names}


def _estimates(table: pd.DataFrame, faithful: pd.Series, values: pd.DataFrame) -> Iterator[dict[str, Any]]:
    for dataset, rows in table.groupby("dataset"):
        articles, distinct = pd.factorize(rows["article"])
        draws = np.random.default_rng(0).multinomial(
            len(distinct), [1 / len(distinct)] * len(distinct), RESAMPLES
        )
        # How often each summary counts: once, and then in each resample.
        times = pd.DataFrame(np.vstack([np.ones(len(distinct)), draws]).T[articles], rows.index)
        systems = {system: [own.index] for system, own in rows.groupby("system")}
        parts: dict[Any, list[pd.Index]] = {ALL: [rows.index]}
        if len(systems) > 1:
            parts |= {WITHIN: [index for (index,) in systems.values()], **systems}
        for system, indices in parts.items():
            for metric, column in values.items():
                scored = [column[index].dropna() for index in indices]
                right, pairs = np.sum([_ordered(own, faithful, times) for own in scored], axis=0)
                areas = pd.Series(right) / pairs
                low, high = areas[1:].quantile([0.025, 0.975])
                labels = faithful[pd.concat(scored).index]
                place = {"dataset": dataset, "system": system, "metric": metric}
                yield place | {
                    "n": len(labels),
                    "faithful": labels.mean(),
                    "auc": areas[0],
                    "low": low,
                    "high": high,
                }


def _ordered(values: pd.Series, faithful: pd.Series, times: pd.DataFrame) -> Any:
    """For each column of `times`: of the pairs of a faithful and an unfaithful summary, how many the values
    put in the right order, a tie being half; and how many there are."""
    counts, kept = times.loc[values.index], faithful[values.index]
    good, bad = (counts.mul(side, axis=0).groupby(values).sum().to_numpy() for side in (kept, ~kept))
    return np.array([(good * (bad.cumsum(0) - bad / 2)).sum(0), good.sum(0) * bad.sum(0)])
