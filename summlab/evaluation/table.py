"""Many systems, each with one seed or several, as the table of a paper, on what their results share."""

import logging
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from html import escape
from itertools import chain, cycle
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from pylatexenc.latexencode import get_builtin_uni2latex_dict
from tabulate import tabulate

from summlab.base.errors import SummlabError, unknown
from summlab.evaluation.results import Results
from summlab.scoring import COLUMNS, MEASURES
from summlab.scoring.metrics import listed
from summlab.scoring.seeds import LEVEL, Estimate, holm
from summlab.scoring.tables import headlines, scoring_settings
from summlab.text.marks import unmarked

if TYPE_CHECKING:
    from matplotlib.figure import Figure

log = logging.getLogger(__name__)
MetricNames = str | Sequence[str] | None
Cell = tuple[str, str]  # a system and a metric
_TABLE = "\\begin{table*}\n\\centering\\footnotesize\\tabcolsep=3pt\n%s\n\\caption{%s}\n\\end{table*}\n"
# The commands for Cyrillic need a package, so those letters stay as they are, like those of Chinese.
_LATEX = {at: f"{{{tex}}}" for at, tex in get_builtin_uni2latex_dict().items() if "cyr" not in tex.lower()}
_LATEX |= str.maketrans({sign: f"\\{sign}" for sign in "&%$#_{}"} | {"±": r"$\pm$", "−": "$-$"})
_LATEX |= str.maketrans({"[": "{[}", "*": "{*}", "|": r"{\textbar}", "†": r"$^\dagger$", "‡": r"$^\ddagger$"})


@dataclass(eq=False, repr=False)
class SeedTable:
    """Made by `compare`. Two frames have a row for each system and metric, and `notes` gives the method.

    `scores` has `runs`, `mean`, the `sd` between the runs, `low` and `high`. `differences`, from `against`,
    has `difference`, `low`, `high`, the corrected `p`, `different` and `runs_differ`.
    """

    systems: Mapping[str, Sequence[Results]]
    against: str
    measure: str | None = None
    metrics: MetricNames = None
    shared_only: bool = False

    def __post_init__(self) -> None:
        if self.against not in self.systems:
            raise unknown("system", self.against, self.systems)
        systems = {name: _distinct_runs(name, runs) for name, runs in self.systems.items()}
        given, kept = (list(chain(*each.values())) for each in (self.systems, systems))
        texts = ["article", "reference"] if all(each.setup.referenced for each in given) else ["article"]
        rows = dict(zip(given, paired_rows(given, self.shared_only, texts), strict=True))
        setup, measure = kept[0].setup, self.measure or kept[0].setup.measure
        columns = shown_columns(kept, measure, self.metrics)
        values = {  # each is (articles, seeds)
            (name, metric): np.stack([rows[each][column].astype(float) for each in runs], 1)
            for name, runs in systems.items()
            for metric, column in columns.items()
        }
        single = [name for name, runs in systems.items() if len(runs) == 1 and not runs[0].setup.is_baseline]
        spreads = {key: {"runs": v.shape[1], "sd": pd.DataFrame(v).mean().std()} for key, v in values.items()}
        self.scores = _frame({at: spreads[at] | _interval(Estimate.of(values[at]), "mean") for at in values})
        self.differences = _differences(values, self.against, single)

        methods = [setup.metrics.get(column, "") for column in columns.values()]
        scoring = scoring_settings(setup.max_bytes, bool({*columns.values()} & {*COLUMNS}), methods, False)
        missing = {key: np.isnan(each).any(1).sum() for key, each in values.items()}
        lacking = [
            f"{metric} of {name} lacks {count:,}" for (name, metric), count in missing.items() if count
        ]
        tests = len(self.differences)
        notes = {  # each with whether it applies
            f"{len(rows[kept[0]]):,} articles, in {measure}; {scoring}.": True,
            f"Articles with no score are left out: {', '.join(lacking)}.": lacking,
            "± is the standard deviation between seeds.": len(kept) > len(systems),
            "Brackets hold 95% intervals over articles, paired, and over seeds. † marks a difference at the "
            f"5% level, after Holm's correction for {tests} comparison{'s' * (tests > 1)}.": tests,
            f"With one run of {', '.join(single)}, the variance between seeds is left out: "
            "‡ says only that these runs differ, as two seeds of one model may.": single and tests,
        }
        self.notes = [note for note, applies in notes.items() if applies]

    def to_markdown(self, metrics: MetricNames = None) -> str:
        """As for `to_latex` and `plot`, `metrics` are those to show, and the correction is for them alone."""
        table = self._showing(metrics)
        blocks = [*table._drawn("github", markdown_text), markdown_text(" ".join(table.notes))]
        return "\n\n".join(blocks) + "\n"

    def to_latex(self, metrics: MetricNames = None) -> str:
        """A `table*` that needs the package booktabs."""
        table, rules = self._showing(metrics), cycle([r"\toprule", r"\midrule", r"\bottomrule"])
        body = re.sub(" +", " ", "\n\n\\medskip\n".join(table._drawn("latex_raw", _latex)))
        return _TABLE % (re.sub(r"\\hline", lambda _: next(rules), body), _latex(" ".join(table.notes)))

    def plot(self, metrics: MetricNames = None) -> "Figure":
        """Each difference with its interval."""
        from summlab.analysis.plots import plot_differences

        return plot_differences(self._showing(metrics).differences, self.against)

    def __repr__(self) -> str:
        return "\n\n".join([*self._drawn("simple"), "\n".join(self.notes)])

    def _repr_html_(self) -> str:
        return f"{''.join(self._drawn('html'))}<p><small>{escape(' '.join(self.notes))}</small></p>"

    def _showing(self, metrics: MetricNames) -> "SeedTable":
        return replace(self, metrics=metrics) if metrics else self

    def _drawn(self, style: str, text: Callable[[str], str] = str) -> list[str]:
        """The table of scores, and that of any differences, in one of tabulate's styles."""
        metrics = list(self.scores.index.unique("metric"))
        scores, differences = [["System", "Runs", *metrics]], [[f"Difference from {self.against}", *metrics]]
        for name, rows in self.scores.groupby("system", sort=False):
            cells = [_fixed(row.mean) + f" ± {row.sd:.2f}" * (row.runs > 1) for row in rows.itertuples()]
            scores.append([name, str(rows["runs"].iloc[0]), *cells])
        for name, rows in self.differences.groupby("system", sort=False):
            differences.append([name, *map(_difference, rows.itertuples())])
        blocks = [[list(map(text, row)) for row in rows] for rows in (scores, differences) if rows[1:]]
        return [str(tabulate(rows, "firstrow", style, disable_numparse=True)) for rows in blocks]


def paired_rows(every: Sequence[Results], shared_only: bool, texts: Sequence[str]) -> list[pd.DataFrame]:
    """Each result's rows by id, in one order. The columns `texts` must be the same in all."""
    if len(limits := dict.fromkeys(str(each.setup.max_bytes) for each in every)) > 1:
        raise SummlabError(f"The results were scored with max_bytes {' and '.join(limits)}; use one.")
    tables = [each._rows.set_index("id") for each in every]
    ids = pd.concat([table[[]] for table in tables], axis=1, join="inner").index
    if ids.empty:
        raise SummlabError("The results have no id in common; evaluate every system on the same split.")
    if len(ids) < (most := max(map(len, tables))) and not shared_only:
        raise SummlabError(
            f"The results are of different articles, and share {len(ids):,} of {most:,}; evaluate all with "
            "the same split and sample, or compare only those with shared_only=True (--shared-only)."
        )
    tables = [table.loc[ids] for table in tables]
    for text in texts:  # a model keeps any marks that its articles have
        found = pd.DataFrame([unmarked(list(table[text])) for table in tables], columns=ids)
        if (differs := (found != found.iloc[0]).any()).any():
            raise SummlabError(f"Id {differs.idxmax()!r} has another {text} in one result; use one corpus.")
    return tables


def shared_columns(every: Sequence[Results]) -> list[str]:
    """The scores that all have, by the same method."""
    first = every[0].setup
    return [name for name in first.columns if all(first.agrees(each.setup, name) for each in every)]


def shown_columns(every: Sequence[Results], measure: str, metrics: MetricNames) -> dict[str, str]:
    """The column for each of `metrics`; by default, for each metric that all measured in the same way."""
    if measure not in MEASURES:
        raise unknown("measure", measure, MEASURES)
    if not (shared := headlines(shared_columns(every), measure)):
        raise SummlabError("The results have no metric in common; evaluate all with the same metrics.")
    measured = headlines(column for each in every for column in each.setup.columns)
    apart = [name for name in measured if name not in shared]
    for name in (wanted := listed(metrics)):
        if name in apart:
            raise SummlabError(f"Not all results measured {name} in the same way; evaluate all with it.")
        if name not in shared:
            raise unknown("metric", name, shared)
    if apart and not wanted:
        log.warning(f"Leaving out {', '.join(apart)}, which not all results measured in the same way.")
    return {name: shared[name] for name in wanted or shared}


def _distinct_runs(name: str, runs: Sequence[Results]) -> list[Results]:
    """One result for each seed of a system. Of a run that was saved twice, the one with more metrics."""
    if not runs:
        raise SummlabError(f"{name} has no results; give one for each seed.")
    if len({each.setup.identity.shared for each in runs} - {None}) > 1:
        raise SummlabError(f"The results of {name} differ in more than their seed; give each its own name.")
    kept: dict[object, Results] = {}
    for each in sorted(runs, key=lambda each: -len(each.setup.columns)):
        shared, seed, _ = each.setup.identity
        written = each._rows.filter(["id", "output", "rouge1_f1"]).itertuples(index=False, name=None)
        kept.setdefault(seed if shared and seed is not None else frozenset(written), each)
    return list(kept.values())


def markdown_text(text: str) -> str:
    """Text that stays text in a cell."""
    return re.sub(r"[\\|<\[*`$&]", r"\\\g<0>", " ".join(text.split()))


def _differences(values: Mapping[Cell, np.ndarray], against: str, single: list[str]) -> pd.DataFrame:
    """A system that is `single` has one run, so nothing shows how much its other seeds would differ."""
    others = [(name, metric) for name, metric in values if name != against]
    gaps = [Estimate.of(values[name, metric], values[against, metric]) for name, metric in others]
    rows = {}
    for (name, metric), gap, p in zip(others, gaps, holm([gap.p for gap in gaps]), strict=True):
        different = p < LEVEL and name not in single and against not in single
        marks = {"p": p, "different": different, "runs_differ": p < LEVEL}
        rows[name, metric] = _interval(gap, "difference") | marks
    return _frame(rows)


def _interval(estimate: Estimate, name: str) -> dict[str, Any]:
    margin = estimate.margin()
    return {name: estimate.mean, "low": estimate.mean - margin, "high": estimate.mean + margin}


def _frame(rows: Mapping[Cell, Mapping[str, object]]) -> pd.DataFrame:
    index = pd.MultiIndex.from_tuples(list(rows), names=["system", "metric"])
    return pd.DataFrame(list(rows.values()), index)


def _fixed(value: float, sign: str = "") -> str:
    return "" if np.isnan(value) else f"{value:{sign}z.2f}".replace("-", "−")


def _difference(row: pd.Series) -> str:
    mark = "†" if row.different else "‡" if row.runs_differ else ""
    interval = "" if np.isnan(row.low) else f" ({_fixed(row.low)}, {_fixed(row.high)})"
    return f"{_fixed(row.difference, '+')}{mark}{interval}"


def _latex(text: str) -> str:
    return " ".join(text.split()).translate(_LATEX)
