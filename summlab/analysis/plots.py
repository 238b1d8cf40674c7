"""Means with their intervals, and several runs' curves, as pictures."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from summlab.base.errors import SummlabError
from summlab.base.plotting import COLOURS, NotebookFigure

_BLUE, _GREY = COLOURS[0], "#777777"
_TITLES = {
    "nll": "Training loss",
    "validation_nll": "Validation loss",
    "coverage": "Coverage loss",
    "p_gen": "Mean p_gen",
}


def plot_intervals(
    ax: Axes, table: pd.DataFrame, value: str, mark: float | None = None, **labels: Any
) -> None:
    """A dot at each row's `value` and a line from `low` to `high`. `labels` are the title and axis labels."""
    rows = range(len(table))
    names = [str(name).replace("$", r"\$") for name in table.index]  # two dollars would start an equation
    if "count" in table:
        names = [f"{name} ({count:,})" for name, count in zip(names, table["count"], strict=True)]
    ax.hlines(rows, table["low"], table["high"], color=_BLUE, linewidth=2.5, alpha=0.5)
    ax.plot(table[value], rows, "o", color=_BLUE)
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
    figure.supxlabel(f"less {against}, with its 95% interval", fontsize="medium", parse_math=False)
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
    figure = NotebookFigure(figsize=(1.5 + 3.2 * len(panels), 3.2), layout="constrained")
    lines = {}
    for ax, (x, y) in zip(figure.subplots(1, len(panels), squeeze=False)[0], panels, strict=True):
        for number, (name, runs) in enumerate(systems.items()):
            for run in runs if isinstance(runs, list | tuple) else [runs]:
                history: Any = getattr(run, "history", run)
                if y in history and len(rows := history.dropna(subset=y)):
                    style = {"color": COLOURS[number % len(COLOURS)], "marker": "o" * (len(rows) < 30)}
                    (lines[name],) = ax.plot(rows[x], rows[y], linewidth=1, markersize=3, **style)
        if not ax.lines:
            raise SummlabError(f"No run has {y} in its history; choose among its columns.")
        ax.set(xlabel=x, title=_TITLES.get(y, y))
        ax.spines[["top", "right"]].set_visible(False)
    names = [name.replace("$", r"\$") for name in lines]
    figure.legend(lines.values(), names, loc="outside lower center", ncols=min(len(names), 3), frameon=False)
    return figure
