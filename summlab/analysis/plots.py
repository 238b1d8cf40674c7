"""Plots of scores with their intervals, of source positions, and of several runs' curves."""

import math
from collections.abc import Mapping, Sequence
from itertools import cycle, repeat
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from summlab.analysis.traces import source_positions
from summlab.base.errors import SummlabError
from summlab.base.plotting import COLOURS, NotebookFigure
from summlab.scoring import bootstrap
from summlab.text.articles import main_text

_BLUE, _GREY = COLOURS[0], "#777777"
_PANELS_IN_A_ROW = 4
_TITLES = {
    "nll": "Training loss",
    "validation_nll": "Validation loss",
    "coverage": "Coverage loss",
    "p_gen": "Mean p_gen",
}


def plot_intervals(
    ax: Axes, table: pd.DataFrame, value: str, mark: float | None = None, **labels: Any
) -> None:
    """A tick at each row's `value` on a bar from `low` to `high`. `labels` are the title and axis labels."""
    rows, names = range(len(table)), [*map(_plain, table.index)]
    if "count" in table:
        names = [f"{name} ({count:,})" for name, count in zip(names, table["count"], strict=True)]
    ax.hlines(rows, table["low"], table["high"], color=_BLUE, linewidth=5, alpha=0.4)
    ax.plot(table[value], rows, "|", color=_BLUE, markersize=11, markeredgewidth=1.5)  # a dot would hide it
    if mark is not None:
        ax.axvline(mark, color=_GREY, linestyle="--", linewidth=1, zorder=0)
    ax.set_yticks(rows, names)
    ax.set(ylim=(len(table) - 0.5, -0.5), **labels)
    ax.tick_params(axis="y", length=0)
    ax.grid(axis="x", alpha=0.25)
    ax.spines[["top", "right", "left"]].set_visible(False)


def plot_differences(differences: pd.DataFrame, against: str) -> Figure:
    """A panel for each metric of a table's `differences`."""
    if differences.empty:
        raise SummlabError("A table of one system has no differences to draw; add another.")
    metrics, systems = (differences.index.unique(level) for level in ("metric", "system"))
    figure = NotebookFigure(figsize=(2 + 2 * len(metrics), 1.1 + 0.35 * len(systems)), layout="constrained")
    for ax, metric in zip(
        figure.subplots(1, len(metrics), sharey=True, squeeze=False)[0], metrics, strict=True
    ):
        plot_intervals(ax, differences.xs(metric, level="metric"), "difference", 0, title=metric)
    figure.supxlabel(f"Difference from {against}, with its 95% interval", fontsize="medium", parse_math=False)
    return figure


def plot_positions(systems: Mapping[str, Any], bins: int = 10) -> Figure:
    """Where in the article each system's copied words come from, and the first system's references' too.

    A system is its results, or a table with `article` and `output`. Every article weighs the same.
    """
    tables = {name: getattr(system, "examples", system) for name, system in systems.items()}
    if not tables or bins < 2 or not all({"article", "output"} <= set(table) for table in tables.values()):
        raise SummlabError("Give named results, such as {'news': results}, and 2 or more bins.")
    lines = [(name, table["article"], table["output"], "o-") for name, table in tables.items()]
    if "reference" in (first := next(iter(tables.values()))) and first["reference"].any():
        lines.append(("references", first["article"], first["reference"], "o--"))
    figure = NotebookFigure(figsize=(7, 3.6), layout="constrained")
    ax, middles = figure.subplots(), 100 * (np.arange(bins) + 0.5) / bins
    for (name, articles, texts, style), colour in zip(lines, cycle(COLOURS)):
        shares = pd.DataFrame(map(source_positions, articles.map(main_text), texts.fillna(""), repeat(bins)))
        mean, low, high = (100 * bootstrap(shares := shares.dropna())).to_numpy().T
        ax.plot(middles, mean, style, color=colour, label=f"{_plain(name)} ({len(shares):,} articles)")
        ax.fill_between(middles, low, high, color=colour, alpha=0.15, linewidth=0)
    ax.axhline(100 / bins, color=_GREY, linestyle=":", linewidth=1, label="spread evenly")
    ax.set(xlabel="position in the article (%)", ylabel="copied words (%)", xlim=(0, 100), ylim=(0, None))
    ax.spines[["top", "right"]].set_visible(False)
    ax.legend(frameon=False)
    return figure


def plot_runs(
    systems: Mapping[str, Any],
    columns: str | Sequence[str] = "validation_nll",
    across: Sequence[str] = ("step",),
) -> Figure:
    """A line for each run, and a colour for each system. A system is a run or its history, or a list of them.

    There is a panel for each of the history's `columns` against each of `across`, such as "minutes".
    """
    panels = [(x, y) for y in ([columns] if isinstance(columns, str) else columns) for x in across]
    wide, high = min(len(panels), _PANELS_IN_A_ROW), math.ceil(len(panels) / _PANELS_IN_A_ROW)
    figure = NotebookFigure(figsize=(min(1.5 + 3.2 * wide, 11), 0.6 + 2.6 * high), layout="constrained")
    lines = {}
    for place, (x, y) in enumerate(panels, 1):
        ax = figure.add_subplot(high, wide, place, xlabel=x, title=_TITLES.get(y, y))
        for (name, runs), colour in zip(systems.items(), cycle(COLOURS)):
            for run in runs if isinstance(runs, list | tuple) else [runs]:
                history: Any = getattr(run, "history", run)
                if y in history and len(rows := history.dropna(subset=y)):
                    style = "o-" if len(rows) < 30 else "-"
                    (lines[name],) = ax.plot(rows[x], rows[y], style, color=colour, linewidth=1, markersize=3)
        if not ax.lines:
            raise SummlabError(f"No run has {y} in its history; choose among its columns.")
        ax.spines[["top", "right"]].set_visible(False)
    names = [*map(_plain, lines)]
    figure.legend(lines.values(), names, loc="outside lower center", ncols=min(len(names), 3), frameon=False)
    return figure


def _plain(name: object) -> str:
    """Two dollar signs would start an equation."""
    return str(name).replace("$", r"\$")
