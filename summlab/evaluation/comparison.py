"""Two systems on the same articles: by how much they differ, how surely, and where."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from html import escape
from typing import Any, overload

import numpy as np
import pandas as pd

from summlab import views
from summlab.base.errors import SummlabError, unknown
from summlab.base.files import StrPath
from summlab.evaluation.results import Results, browsed, load_results
from summlab.evaluation.table import SeedTable, table_of
from summlab.scoring import COLUMNS, MEASURES, bootstrap
from summlab.scoring.tables import ScoreTable, headlines, scoring_settings, stated
from summlab.text.marks import unmarked
from summlab.views.markup import SideBySide

log = logging.getLogger(__name__)
Saved = Results | StrPath


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """Made by `compare`. A difference is `a` minus `b`, so a win is a win for `a`."""

    a: Results
    b: Results
    measure: str
    scores: ScoreTable  # a row for each metric: a, b, difference, low, high, wins, ties, losses
    examples: pd.DataFrame  # a row for each article: both outputs, and the difference in every score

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

        self.a._refresh()
        differences = self.examples[["id", *self._columns]]
        examples = differences.merge(self.a.examples.drop(columns=self.a.setup.columns), on="id")
        caption = f"{self.a.setup.system} minus {self.b.setup.system}"
        source = Examples(
            lambda id: self.view(id).traces,
            lambda id: [self.a._text(id), self.b._text(id)],
            annotate=self.a._typed,
        )
        return views.browser(examples, source, caption, browsed(self._columns))

    @property
    def _columns(self) -> list[str]:
        return _shared_columns(self.a, self.b)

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
        ahead = sign * self.examples[column]
        rows = self.examples.loc[ahead[ahead > 0].nlargest(count).index]
        return rows[["id", column, "output_a", "output_b", "reference"]].rename(
            columns={column: "difference"}
        )


@overload
def compare(a: Saved, b: Saved, *, measure: str = "f1") -> Comparison: ...
@overload
def compare(
    a: Mapping[str, Saved | Sequence[Saved]], *, measure: str = "f1", against: str | None = None
) -> SeedTable: ...
def compare(
    a: Any, b: Any = None, *, measure: str = "f1", against: str | None = None
) -> Comparison | SeedTable:
    """`a` minus `b` on the articles that both have, with paired intervals; or a table of many systems.

    Each is a `Results` or the folder of one. For a table, map each system's name to its results,
    or to a list with one for each seed. `measure` is precision, recall or f1.
    """
    if measure not in MEASURES:
        raise unknown("measure", measure, MEASURES)
    if isinstance(a, Mapping) and a and b is None:
        return table_of({str(name): _seeds(str(name), runs) for name, runs in a.items()}, measure, against)
    if b is None or against is not None:
        raise SummlabError("Give compare two results, or one mapping from names to results and their seeds.")
    a, b = _opened(a), _opened(b)
    if a.setup.max_bytes != b.setup.max_bytes:
        raise SummlabError(
            f"The results were scored with max_bytes {a.setup.max_bytes} and {b.setup.max_bytes}; use one."
        )
    first, second = _shared_rows(a, b)
    if not (columns := _shared_columns(a, b)):
        raise SummlabError("The results have no metric in common; evaluate both with the same metrics.")
    if apart := [name for name in a.setup.metrics if name in b.setup.metrics and name not in columns]:
        log.warning(f"Leaving out {', '.join(apart)}, which the two results measured in different ways.")
    differences = (first[columns].astype(float) - second[columns].astype(float)).round(10)
    metrics = headlines(columns, measure)
    chosen = list(metrics.values())
    scored = differences[chosen].notna()  # a user's metric may leave an article out
    signs = np.sign(differences[chosen])
    table = pd.DataFrame(
        {
            "a": first[chosen].astype(float).where(scored).mean(),
            "b": second[chosen].astype(float).where(scored).mean(),
            **bootstrap(differences[chosen]).rename(columns={"mean": "difference"}),
            **{name: (signs == sign).sum() for name, sign in (("wins", 1), ("ties", 0), ("losses", -1))},
        }
    ).set_axis(list(metrics))
    texts = {"output_a": first["output"], "output_b": second["output"], "reference": first["reference"]}
    methods = [a.setup.metrics.get(name, "") for name in columns]
    scoring = scoring_settings(a.setup.max_bytes, COLUMNS[0] in columns, methods)
    settings = f"{len(first):,} articles, paired; {scoring}"
    if not (a.setup.is_baseline and b.setup.is_baseline):
        settings += "; these two runs only, so the variance between seeds is left out"
    return Comparison(a, b, measure, stated(table, settings), differences.assign(**texts).reset_index())


def by_recipe(every: Sequence[Results], taken: Iterable[str] = ()) -> dict[str, list[Results]]:
    """Runs that differ only in their seed as one system. Names that clash give way to the folders'."""
    groups: dict[object, list[Results]] = {}
    for results in every:
        setup = results.setup
        groups.setdefault((setup.recipe, repr(setup.decoding)) if setup.recipe else id(results), []).append(
            results
        )
    names = [_common_name({results.setup.system for results in runs}) for runs in groups.values()]
    counts = Counter([*names, *taken, ""])
    return {
        name if counts[name] == 1 else str(runs[0].folder): runs
        for name, runs in zip(names, groups.values(), strict=True)
    }


def _common_name(names: set[str]) -> str:
    """`pointer`, of `pointer-0` and `pointer-1`."""
    stems = {name.rstrip("-_ 0123456789" * (len(names) > 1)) for name in names}
    return stems.pop() if len(stems) == 1 else ""


def _seeds(name: str, runs: Any) -> list[Results]:
    opened = [_opened(each) for each in (runs if isinstance(runs, list | tuple) else [runs])]
    if not opened or len({each.setup.job or each.folder or id(each) for each in opened}) < len(opened):
        raise SummlabError(f"{name} has no results, or the same twice; give one for each seed.")
    return opened


def _opened(results: Results | StrPath) -> Results:
    if isinstance(results, Results):
        return results
    if not isinstance(results, str) and not hasattr(results, "__fspath__"):
        raise SummlabError(f"Cannot compare a {type(results).__name__}; give what summlab.evaluate returned.")
    return load_results(results)


def _shared_columns(a: Results, b: Results) -> list[str]:
    """The scores that both have, by the same method."""
    return [name for name in a.setup.columns if a.setup.agrees(b.setup, name)]


def _shared_rows(a: Results, b: Results) -> tuple[pd.DataFrame, pd.DataFrame]:
    first, second = (results._rows.set_index("id") for results in (a, b))
    ids = first.index[first.index.isin(second.index)]
    if ids.empty:
        raise SummlabError("The results have no id in common; evaluate both systems on the same split.")
    first, second = first.loc[ids], second.loc[ids]
    if a.setup.referenced and b.setup.referenced:
        text, differs = "reference", first["reference"] != second["reference"]
    else:  # a model keeps any marks that its articles have
        ours, theirs = (pd.Series(unmarked(list(rows["article"])), ids) for rows in (first, second))
        text, differs = "article", ours != theirs
    if differs.any():
        raise SummlabError(
            f"Id {differs.idxmax()!r} has another {text} in each result; evaluate both on the same data."
        )
    if len(ids) < max(len(a), len(b)):
        log.warning(f"Comparing the {len(ids):,} articles that both have, of {len(a):,} and {len(b):,}.")
    return first, second
