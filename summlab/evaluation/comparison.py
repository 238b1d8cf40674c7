"""Two systems on the same articles: by how much they differ, how surely, and where."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from html import escape
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from summlab import views
from summlab.base.errors import SummlabError, unknown
from summlab.evaluation.results import Results, browsed, load_results
from summlab.evaluation.table import MetricNames, SeedTable, paired_rows, shared_columns, shown_columns
from summlab.scoring import bootstrap
from summlab.scoring.tables import ScoreTable, headlines, scoring_settings, stated
from summlab.views.markup import SideBySide


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """Made by `compare`. A difference is `a` minus `b`, so a win is a win for `a`."""

    a: Results
    b: Results
    measure: str
    scores: ScoreTable  # a row for each metric: a, b, difference, low, high, wins, ties, losses
    examples: pd.DataFrame  # a row for each article: both outputs, and the difference in every score
    _columns: list[str]  # those of `examples` that hold differences

    def wins(self, count: int = 10, metric: str | None = None) -> pd.DataFrame:
        """The articles on which `a` is furthest ahead, by default in the first metric."""
        return self._extremes(count, metric, 1)

    def losses(self, count: int = 10, metric: str | None = None) -> pd.DataFrame:
        """The articles on which `a` is furthest behind."""
        return self._extremes(count, metric, -1)

    def view(self, id: str) -> SideBySide:
        """Both systems' summaries of one article, side by side in a notebook."""
        return SideBySide([replace(each._trace(id), system=each.setup.system) for each in (self.a, self.b)])

    def browse(self) -> Any:
        """A widget of `a`'s slices and examples with the differences as scores, and both systems' traces."""
        from summlab.views.browsing import Examples

        a, b = self.a, self.b
        a._refresh()
        differences = self.examples[["id", *self._columns]]
        examples = differences.merge(a.examples.drop(columns=a.setup.columns), on="id")
        source = Examples(
            lambda id: self.view(id).traces, lambda id: [a._text(id), b._text(id)], annotate=a._typed
        )
        return views.browser(
            examples, source, f"{a.setup.system} minus {b.setup.system}", browsed(self._columns)
        )

    def __repr__(self) -> str:
        return f"{self._title()}\n{self.scores!r}"

    def _repr_html_(self) -> str:
        return f"<p><b>{escape(self._title())}</b></p>{self.scores._repr_html_()}"

    def _title(self) -> str:
        return f"{self.a.setup.system} (a) against {self.b.setup.system} (b), in {self.measure}"

    def _extremes(self, count: int, metric: str | None, sign: int) -> pd.DataFrame:
        metric = metric or self.scores.index[0]
        column = headlines(self._columns, self.measure).get(metric, metric)
        if column not in self._columns:
            raise unknown("metric", metric, self.scores.index)
        rows = self.examples.rename(columns={column: "difference"})
        ahead = (sign * rows["difference"]).nlargest(count)
        return rows.loc[ahead[ahead > 0].index, ["id", "difference", "output_a", "output_b", "reference"]]


def compare(
    a: Any,
    b: Any = None,
    *,
    metrics: MetricNames = None,
    measure: str | None = None,
    against: str | None = None,
    shared_only: bool = False,
) -> Any:
    """A `Comparison` of `a` minus `b`, with paired intervals; or a `SeedTable` of many systems.

    Each is a `Results` or the folder of one. For a table, map each system's name to its results, or to a
    list with one for each seed. `metrics` names those to show. `measure` is precision, recall or f1; by
    default f1, or recall under a byte limit. Results of different articles are refused, unless
    `shared_only` asks for the articles that all have.
    """
    if isinstance(a, Mapping) and a and b is None:
        systems = {str(name): _opened(runs) for name, runs in a.items()}
        against = next(iter(systems)) if against is None else against
        return SeedTable(systems, against, measure, metrics, shared_only)
    if b is None or against is not None:
        raise SummlabError("Give compare two results, or one mapping from names to results and their seeds.")
    both = a, b = _opened([a, b])
    text = "reference" if a.setup.referenced and b.setup.referenced else "article"
    first, second = paired_rows(both, shared_only, [text])
    measure, columns = measure or a.setup.measure, shared_columns(both)
    shown = shown_columns(both, measure, metrics)
    differences = (first[columns].astype(float) - second[columns].astype(float)).round(10)
    gaps = differences[chosen := list(shown.values())]
    table = pd.DataFrame(
        {  # a metric may have no value for an article, which is then left out on both sides
            "a": first[chosen].astype(float).where(gaps.notna()).mean(),
            "b": second[chosen].astype(float).where(gaps.notna()).mean(),
            **bootstrap(gaps).rename(columns={"mean": "difference"}),
            **{
                name: (np.sign(gaps) == sign).sum()
                for name, sign in (("wins", 1), ("ties", 0), ("losses", -1))
            },
        }
    ).set_axis(list(shown))
    texts = {"output_a": first["output"], "output_b": second["output"], "reference": first["reference"]}
    methods = [a.setup.metrics.get(name, "") for name in chosen]
    scoring = scoring_settings(a.setup.max_bytes, text == "reference", methods)
    settings = f"{len(first):,} articles, paired; {scoring}"
    if not (a.setup.is_baseline and b.setup.is_baseline):
        settings += "; these two runs only, so the variance between seeds is left out"
    examples = differences.assign(**texts).reset_index()
    return Comparison(a, b, measure, stated(table, settings), examples, columns)


def _opened(given: Any) -> list[Results]:
    """One result or a list of them, with each folder opened."""
    every = given if isinstance(given, list | tuple) else [given]
    if wrong := [type(each).__name__ for each in every if not isinstance(each, Results | str | PathLike)]:
        raise SummlabError(f"Cannot compare a {wrong[0]}; give what summlab.evaluate returned.")
    return [each if isinstance(each, Results) else load_results(each) for each in every]
