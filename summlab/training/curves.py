"""A run's loss curves."""

import pandas as pd

from summlab.base.plotting import NotebookFigure

_PANELS = {"nll": "Loss (nats a token)", "coverage": "Coverage loss", "p_gen": "Mean p_gen"}


def curves(history: pd.DataFrame) -> NotebookFigure:
    names = [name for name in _PANELS if name in history] or ["step"]
    figure = NotebookFigure(figsize=(1 + 3 * len(names), 2.8), layout="constrained")
    for name, axes in zip(names, figure.subplots(1, len(names), squeeze=False)[0], strict=True):
        axes.plot(history["step"], history[name], color="#0072B2", linewidth=0.8, label="training")
        if (column := f"validation_{name}") in history:
            checked = history.dropna(subset=column)
            axes.plot(
                checked["step"], checked[column], "o-", color="#D55E00", markersize=4, label="validation"
            )
        for number, phase in enumerate(coverage_phases(history)):
            axes.axvspan(*phase, color="0.92", zorder=0, label=None if number else "coverage phase")
        axes.set(title=_PANELS.get(name), xlabel="step")
        axes.spines[["top", "right"]].set_visible(False)
    figure.axes[0].legend(frameon=False)
    return figure


def coverage_phases(history: pd.DataFrame) -> list[tuple[int, int]]:
    """From step to step. A row is of the steps since the row before, and a resumed run may have two."""
    if "coverage_weight" not in history:
        return []
    rows = history.assign(since=history["step"].shift(fill_value=0)).dropna(subset="coverage_weight")
    covering = rows["coverage_weight"] > 0
    phases = rows[covering].groupby((~covering).cumsum())
    return [(phase["since"].iloc[0], phase["step"].iloc[-1]) for _, phase in phases]
