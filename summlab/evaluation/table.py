"""Many systems, each with one seed or several, as the table of a paper."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from itertools import cycle
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from tabulate import tabulate

from summlab.base.errors import SummlabError, unknown
from summlab.evaluation.results import Results
from summlab.scoring import COLUMNS
from summlab.scoring.seeds import LEVEL, Estimate, holm
from summlab.scoring.tables import headlines, scoring_settings

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_LATEX = {c: f"\\{c}" for c in "&%$#_{}"} | {
    "†": r"$^\dagger$",
    "‡": r"$^\ddagger$",
    "±": r"$\pm$",
    "−": "$-$",
}
_LATEX |= {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"}


@dataclass(frozen=True, eq=False, repr=False)
class SeedTable:
    """Made by `compare`. Both frames have a row for each system and metric."""

    scores: pd.DataFrame  # runs, mean, sd between the runs, low, high
    differences: pd.DataFrame  # less `against`: difference, low, high, p, different, runs_differ
    against: str
    notes: list[str]  # how it was measured, and what it leaves out

    def to_markdown(self) -> str:
        return (
            "\n\n".join([*self._drawn("github", markdown_text), markdown_text(" ".join(self.notes))]) + "\n"
        )

    def to_latex(self) -> str:
        """A `table*` that needs the package booktabs."""
        rules = cycle([r"\toprule", r"\midrule", r"\bottomrule"])
        tables = re.sub(
            r"\\hline", lambda _: next(rules), "\n\n\\medskip\n".join(self._drawn("latex_raw", _latex))
        )
        caption = rf"\caption{{{_latex(' '.join(self.notes))}}}"
        return "\n".join(
            [
                r"\begin{table*}",
                r"\centering\footnotesize",
                re.sub(" +", " ", tables),
                caption,
                r"\end{table*}",
                "",
            ]
        )

    def plot(self) -> "Figure":
        """Each difference with its interval."""
        from summlab.analysis.plots import plot_differences

        return plot_differences(self.differences, self.against)

    def __repr__(self) -> str:
        return "\n\n".join([*self._drawn("simple"), "\n".join(self.notes)])

    def _repr_html_(self) -> str:
        return f"{''.join(self._drawn('html'))}<p><small>{escape(' '.join(self.notes))}</small></p>"

    def _drawn(self, style: str, text: Callable[[str], str] = str) -> list[str]:
        blocks = [[list(map(text, row)) for row in rows] for rows in self._blocks()]
        return [str(tabulate(rows, "firstrow", style, disable_numparse=True)) for rows in blocks]

    def _blocks(self) -> list[list[list[str]]]:
        metrics = list(self.scores.index.unique("metric"))
        scores, differences = [["System", "Runs", *metrics]], [[f"Less {self.against}", *metrics]]
        for name, rows in self.scores.groupby("system", sort=False):
            cells = [_fixed(row.mean) + f" ± {row.sd:.2f}" * (row.runs > 1) for row in rows.itertuples()]
            scores.append([name, str(rows["runs"].iloc[0]), *cells])
        for name, rows in self.differences.groupby("system", sort=False):
            differences.append([name, *map(_difference, rows.itertuples())])
        return [scores, differences] if differences[1:] else [scores]


def table_of(systems: Mapping[str, Sequence[Results]], measure: str, against: str | None) -> SeedTable:
    against = next(iter(systems)) if against is None else against
    if against not in systems:
        raise unknown("system", against, systems)
    every = [results for runs in systems.values() for results in runs]
    first, ids = every[0], _same_articles(systems)
    shared = [name for name in first.setup.columns if all(first.setup.agrees(r.setup, name) for r in every)]
    if not shared:
        raise SummlabError("The results have no metric in common; evaluate all with the same metrics.")
    values = {
        (name, metric): np.stack([r._rows.set_index("id").loc[ids, column].astype(float) for r in runs], 1)
        for name, runs in systems.items()
        for metric, column in headlines(shared, measure).items()
    }
    scores = _frame(
        {key: _spread(each) | _interval(Estimate.of(each), "mean") for key, each in values.items()}
    )
    gaps = {
        key: Estimate.of(each, values[against, key[1]]) for key, each in values.items() if key[0] != against
    }
    single = [name for name, runs in systems.items() if len(runs) == 1 and not runs[0].setup.is_baseline]
    rows = {}
    for (key, gap), p in zip(gaps.items(), holm([gap.p for gap in gaps.values()]), strict=True):
        lucky = key[0] in single or against in single
        rows[key] = _interval(gap, "difference") | {
            "p": p,
            "different": p < LEVEL and not lucky,
            "runs_differ": p < LEVEL,
        }

    methods = [first.setup.metrics.get(name, "") for name in shared]
    scoring = scoring_settings(first.setup.max_bytes, COLUMNS[0] in shared, methods, intervals=False)
    notes = [f"{len(ids):,} articles, in {measure}; {scoring}."]
    notes += ["± is the standard deviation between seeds."] * (len(every) > len(systems))
    if gaps:
        notes.append(
            "Brackets hold 95% intervals over articles, paired, and over seeds. "
            f"† marks a difference at the 5% level, after Holm's correction for {len(gaps)} comparisons."
        )
    if single:
        notes.append(
            f"With one run of {', '.join(single)}, the variance between seeds is left out: "
            "‡ says only that these runs differ, as two seeds of one model may."
        )
    if apart := {name for r in every for name in r.setup.columns}.difference(shared):
        notes.append(f"Left out, as not measured alike for all: {', '.join(headlines(sorted(apart)))}.")
    return SeedTable(scores, _frame(rows), against, notes)


def markdown_text(text: str) -> str:
    """Text that stays text in a cell."""
    return re.sub(r"[\\|<\[*`$&]", r"\\\g<0>", " ".join(text.split()))


def _same_articles(systems: Mapping[str, Sequence[Results]]) -> pd.Index:
    (leader, first), *others = [(name, results) for name, runs in systems.items() for results in runs]
    for name, results in others:
        if results.setup.max_bytes != first.setup.max_bytes:
            raise SummlabError(f"{leader} and {name} were scored with different max_bytes; use one.")
        if not first.shares_articles(results):
            raise SummlabError(
                f"{leader} and {name} were scored on different articles; "
                "evaluate all with the same data, split and sample."
            )
    return pd.Index(first._rows["id"])


def _spread(scores: np.ndarray) -> dict[str, float]:
    return {"runs": scores.shape[1], "sd": pd.DataFrame(scores).mean().std()}


def _interval(estimate: Estimate, name: str) -> dict[str, float]:
    margin = estimate.margin()
    return {name: estimate.mean, "low": estimate.mean - margin, "high": estimate.mean + margin}


def _frame(rows: Mapping[tuple[str, str], Mapping[str, object]]) -> pd.DataFrame:
    index = pd.MultiIndex.from_tuples(list(rows), names=["system", "metric"])
    return pd.DataFrame(list(rows.values()), index)


def _fixed(value: float, sign: str = "") -> str:
    return "" if np.isnan(value) else f"{value:{sign}z.2f}".replace("-", "−")


def _difference(row: pd.Series) -> str:
    mark = "†" if row.different else "‡" if row.runs_differ else ""
    interval = "" if np.isnan(row.low) else f" ({_fixed(row.low)}, {_fixed(row.high)})"
    return f"{_fixed(row.difference, '+')}{mark}{interval}"


def _latex(text: str) -> str:
    return "".join(_LATEX.get(character, character) for character in " ".join(text.split()))
