"""Means with bootstrap intervals, in tables that say how they were scored.

ROUGE figures differ by points between settings, so the settings stay with them.
"""

import re
from collections.abc import Iterable
from html import escape
from importlib.metadata import version
from itertools import product

import numpy as np
import pandas as pd

from summlab.scoring.rouge import MEASURES

RESAMPLES = 1_000
_DRAWS_AT_ONCE = 2**21
_GAP = r"(?<= )NaN(?!\S)"


def resampled_means(values: pd.DataFrame) -> np.ndarray:
    """(resamples, columns): each column's mean over rows drawn with replacement, the same rows for all."""
    count, numbers = len(values), values.to_numpy(dtype=float)
    random = np.random.default_rng(0)  # the same table always gets the same interval
    step, means = max(1, _DRAWS_AT_ONCE // count), []
    for done in range(0, RESAMPLES, step):
        draws = random.integers(count, size=(min(step, RESAMPLES - done), count))
        times_drawn = np.array([np.bincount(rows, minlength=count) for rows in draws], dtype=float)
        means.append(times_drawn @ numbers / count)
    return np.concatenate(means)


def bootstrap(values: pd.DataFrame) -> pd.DataFrame:
    """For each column: its `mean`, and the 95% interval from `low` to `high`. One row gives no interval."""
    values, low, high = values.astype(float), np.nan, np.nan
    if values.isna().any(axis=None):
        return pd.concat([bootstrap(values[[name]].dropna()) for name in values])
    if len(values) > 1:
        low, high = np.percentile(resampled_means(values), [2.5, 97.5], axis=0)
    return pd.DataFrame({"mean": values.mean(), "low": low, "high": high})


class ScoreTable(pd.DataFrame):
    """A DataFrame that is shown to two decimals with its gaps blank, above its `attrs["settings"]`."""

    @property
    def _constructor(self) -> type["ScoreTable"]:
        return ScoreTable

    def __repr__(self) -> str:
        with pd.option_context("display.float_format", "{:.2f}".format):
            return f"{re.sub(_GAP, '   ', super().__repr__())}\n{self.attrs.get('settings', '')}"

    def _repr_html_(self) -> str:
        with pd.option_context("display.float_format", "{:.2f}".format):
            table = str(super()._repr_html_()).replace("<td>NaN</td>", "<td></td>")
        return f"{table}<p><small>{escape(self.attrs.get('settings', ''))}</small></p>"


def stated(table: pd.DataFrame, settings: str) -> ScoreTable:
    """The table with its settings attached."""
    table = ScoreTable(table)
    table.attrs["settings"] = settings
    return table


def scoring_settings(
    max_bytes: int | None = None, references: int = 1, methods: Iterable[str] = (), intervals: bool = True
) -> str:
    """How scores are computed, in words. With no references there is no ROUGE."""
    length = "full length" if max_bytes is None else f"outputs cut at {max_bytes} bytes"
    several = f", mean over up to {references} references" if references > 1 else ""
    rouge = f"rouge-score {version('rouge-score')} with stemming, {length}{several}, rougeLsum by sentence"
    means = "mean over articles" + f", 95% intervals from {RESAMPLES:,} bootstrap resamples" * intervals
    return "; ".join(filter(None, [rouge if references else length, *dict.fromkeys(methods), means]))


def score_rows(columns: Iterable[str]) -> dict[str, dict[str, str]]:
    """Each metric's columns by measure: its precision, recall and F1, or else its one `mean`."""
    present, rows = list(columns), dict[str, dict[str, str]]()
    for column in present:
        metric = column.rpartition("_")[0]
        parts = {measure: f"{metric}_{measure}" for measure in MEASURES}
        grouped = column in parts.values() and set(parts.values()) <= set(present)
        rows |= {metric: parts} if grouped else {column: {"mean": column}}
    return rows


def headlines(columns: Iterable[str], measure: str = "f1") -> dict[str, str]:
    """The one column that stands for each metric."""
    return {metric: parts.get(measure, metric) for metric, parts in score_rows(columns).items()}


def corpus_scores(scores: pd.DataFrame) -> pd.DataFrame:
    """A row for each metric: the mean of each of its measures, then the ends of their intervals."""
    estimates, rows = bootstrap(scores), {}
    for metric, parts in score_rows(scores).items():
        rows[metric] = {measure: estimates.at[column, "mean"] for measure, column in parts.items()}
        for (measure, column), end in product(parts.items(), ("low", "high")):
            rows[metric][f"{measure}_{end}"] = estimates.at[column, end]
    return pd.DataFrame(rows.values(), list(rows))
