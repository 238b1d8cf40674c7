"""The attention heatmap, as a figure for a paper."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, PowerNorm
from matplotlib.figure import Figure

from summlab.base.errors import SummlabError
from summlab.base.plotting import NotebookFigure
from summlab.trace import Floats, Trace
from summlab.views.payload import clipped

_POINTS = 7.5
_LINE = 0.135  # inches that a label needs
_WIDE, _IGNORED = 150, 0.05  # of more columns than the first, those whose attention stays under the second go
_BLUE, _TEAL, _GREY = "#3b7dd8", "#1b9e8f", "#596273"
_AMBER = LinearSegmentedColormap.from_list("amber", ["#ffffff", "#fdd08a", "#f08c1a", "#a8400a", "#4a1a05"])
_LABEL: dict[str, Any] = {"fontsize": _POINTS, "parse_math": False}  # a dollar sign is not TeX


def heatmap(
    trace: Trace,
    *,
    source: slice = slice(None),
    output: slice = slice(None),
    width: float | None = None,
    cmap: str | None = None,
    title: str | None = None,
) -> Figure:
    """Attention with a row for each output token, p_gen beside it and the final coverage above it.

    `source` and `output` pick a part, such as `slice(0, 60)`. `width` is in inches. Of a long
    source, only the words that were attended to are drawn.
    """
    if trace.attention is None:
        raise SummlabError("This trace has no attention to draw; use a model that attends.")
    steps, units = np.arange(len(trace.output))[output], np.arange(len(trace.source))[source]
    if not len(steps) or not len(units):
        raise SummlabError("There are no words to draw; check `source`, `output` and the summary.")
    asked, peaks = len(units), trace.attention[np.ix_(steps, units)].max(axis=0)
    if asked > _WIDE and (peaks >= _IGNORED).any():
        units = units[peaks >= _IGNORED]
    attention = trace.attention[np.ix_(steps, units)]
    width = width or float(np.clip(2.6 + _LINE * 1.2 * len(units), 5, 12))
    height = float(np.clip(_LINE * 1.1 * len(steps), 1.2, 15))
    figure = NotebookFigure(figsize=(width, height + 2.1), layout="constrained")
    figure.alt = f"A heatmap of the attention that {len(steps)} words gave to each source {trace.unit}"
    axes = figure.subplot_mosaic(
        [["coverage", "scale"], ["attention", "p_gen"]],
        height_ratios=[0.55, height],
        width_ratios=[max(width - 2, 1), 0.85],
    )
    main = axes["attention"]
    image = main.imshow(attention, cmap or _AMBER, PowerNorm(0.5, 0, 1), aspect="auto", interpolation="none")
    rows = range(0, len(steps), int(np.ceil(_LINE * len(steps) / height)))
    main.set_yticks(rows, [_short(trace.summary, trace.output_spans[steps[row]]) for row in rows], **_LABEL)
    main.grid(axis="y", color="#00000010", linewidth=0.4)
    for gap in np.flatnonzero(np.diff(units) > 1) if len(units) < asked else ():
        main.axvline(gap + 0.5, color=_GREY, linewidth=0.4, alpha=0.5)
    _coverage_strip(axes["coverage"], trace.attention.sum(axis=0)[units], units)
    note = f"; {asked - len(units):,} with little attention are left out at the lines" * (len(units) < asked)
    axes["coverage"].set_title(f"source {trace.unit}{note}", fontsize=_POINTS + 1)
    _gate_strip(axes["p_gen"], None if trace.p_gen is None else trace.p_gen[steps])
    axes["scale"].set_axis_off()
    bar = figure.colorbar(image, axes["scale"].inset_axes((0, 0.35, 1, 0.18)), orientation="horizontal")
    bar.set_ticks([0, 0.25, 1], labels=["0", ".25", "1"])
    bar.ax.set_title("attention", fontsize=_POINTS + 1, pad=3)
    for part in (*axes.values(), bar.ax):
        part.tick_params(labelsize=_POINTS, length=2, color=_GREY)
        part.spines[:].set(color=_GREY, linewidth=0.5)
    if title:
        figure.suptitle(title, fontsize=11, parse_math=False)
    figure.draw_without_rendering()  # the rows' labels decide how much room the columns have
    names = [_short(trace.article, trace.spans[unit]) for unit in units]
    _name_columns(main, names, attention.max(axis=0), room=int(main.get_position().width * width / _LINE))
    return figure


def _name_columns(axes: Axes, names: Sequence[str], peaks: Floats, room: int) -> None:
    """Name every column if there is room; else the most attended, spread out and joined to their columns."""
    if len(names) <= room:
        axes.set_xticks(range(len(names)), names, rotation=90, **_LABEL)
        return
    best = np.argsort(-peaks, kind="stable")[: max(room, 1)]
    columns = np.sort(best[peaks[best] >= 0.1 * peaks.max()])
    places = _spread(columns, len(names) / max(room, 1), len(names) - 1)
    axes.set_xticks(places, [names[column] for column in columns], rotation=90, **_LABEL)
    axes.tick_params(axis="x", bottom=False, pad=24)
    edge = axes.get_xaxis_transform()
    line = {"arrowstyle": "-", "color": _GREY, "linewidth": 0.4, "shrinkA": 0, "shrinkB": 0}
    for column, place in zip(columns, places, strict=True):
        axes.annotate("", (column, 0), (place, -24), edge, ("data", "offset points"), line)


def _spread(wanted: np.ndarray, gap: float, last: float) -> np.ndarray:
    """Places in 0..last, in order and `gap` apart, near those wanted: the mean of packing right and left."""
    steps = gap * np.arange(len(wanted))
    slack = wanted - steps
    middle = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    return middle.clip(0, max(0, last - gap * (len(wanted) - 1))) + steps


def _coverage_strip(axes: Axes, total: Floats, units: np.ndarray) -> None:
    axes.stairs(total, np.arange(len(units) + 1) - 0.5, fill=True, color=_TEAL)
    axes.axhline(1, color=_GREY, linewidth=0.5, linestyle="--")
    axes.set(xlim=(-0.5, len(units) - 0.5), ylim=(0, 1.08 * max(1, np.nan_to_num(total).max())))
    ticks = np.unique(np.linspace(0, len(units) - 1, 7).round().astype(int))
    axes.set_xticks(ticks, [str(units[tick] + 1) for tick in ticks])
    axes.xaxis.tick_top()
    axes.set_ylabel("coverage", fontsize=_POINTS + 1, rotation=0, ha="right", va="center")


def _gate_strip(axes: Axes, p_gen: Floats | None) -> None:
    if p_gen is None:
        axes.set_axis_off()
        return
    axes.barh(range(len(p_gen)), p_gen, color=_BLUE)
    axes.set(xlim=(0, 1), ylim=(len(p_gen) - 0.5, -0.5), yticks=[])
    axes.set_xticks([0, 0.5, 1], ["0", ".5", "1"])
    axes.set_xlabel(r"$p_\mathrm{gen}$", fontsize=_POINTS + 2)


def _short(text: str, span: tuple[int, int]) -> str:
    words = " ".join(text[slice(*span)].split())
    return words if len(words) <= 18 else f"{clipped(words, 17)}…"
