"""What the shipped notebooks teach with. None of it is needed to use summlab."""

import inspect
import textwrap
from html import escape
from typing import Any, Literal

import pandas as pd
from IPython.display import HTML, Markdown, display
from pygments import formatters, highlight, lexers

import summlab
from summlab.base.plotting import COLOURS, NotebookFigure
from summlab.base.settings import names
from summlab.evaluation.evaluate import drawn
from summlab.lessons.stored import StoredExperiment as real  # noqa: F401
from summlab.lessons.stored import data_file, keeper  # noqa: F401
from summlab.scoring.rouge import check_count
from summlab.summarizer import Summarizer
from summlab.training.setup import check_recipe

_BOX = "flex:0 1 230px;padding:10px 8px;border:1px solid #888;border-radius:7px"


def articles(split: pd.DataFrame, limit: int | None, seed: int = 0) -> pd.DataFrame:
    """With seed 0, the very articles of `summlab evaluate --sample LIMIT`."""
    check_count(limit, "articles")
    return split.iloc[drawn(len(split), limit, seed)]


def need(name: str, what: Literal["attention", "layers", "pointer", "heads"], model_class: str = "") -> Any:
    """The summarizer, if it has what the notebook is about."""
    system = summlab.load(name, model=model_class or None)
    if isinstance(system, Summarizer):
        trace = system.summarize("The ferry sank. All were saved.", min_length=1, max_length=4).trace
        has = {
            "attention": trace.attention is not None,
            "layers": "gamma" in system.model.logged(),
            "pointer": system.model.copies and trace.unit == "word" and trace.head_units is None,
            "heads": trace.head_units is not None,
        }
        if has[what]:
            return system
    raise summlab.SummlabError(f"{name} has no {what}, which this notebook is about; name another model.")


def need_preset(preset: str, settings: dict[str, Any], having: str | None = None) -> None:
    """Refuse a recipe that gives no summarizer, or whose model lacks the setting that the notebook varies."""
    checked = check_recipe(preset, {"preset": preset, **settings}, [0])
    if having is not None and having not in names(checked.model):
        raise summlab.SummlabError(f"{preset} has no {having}, which this notebook is about; name another.")


def diagram(*rows: str) -> HTML:
    """Each row is boxes separated by `|`, and leads to the next row. A box that ends in `*` is learned."""

    def box(label: str) -> str:
        colour = "#3b7dd844" if label.endswith("*") else "#8881"
        return f'<div style="{_BOX};background:{colour}">{escape(label.rstrip("*"))}</div>'

    boxes = ("".join(map(box, row.split(" | "))) for row in rows)
    flow = "↓".join(f'<div style="display:flex;gap:12px;justify-content:center">{row}</div>' for row in boxes)
    return HTML(f'<div style="max-width:460px;font:13px/1.6 sans-serif;text-align:center">{flow}</div>')


def source(definition: Any) -> HTML:
    """The package's own lines. IPython's `Code` would restyle every code block on a report's page."""
    code = textwrap.dedent(inspect.getsource(definition))
    return HTML(highlight(code, lexers.PythonLexer(), formatters.HtmlFormatter()))


def finding(text: str, holds: Any = True) -> None:
    """A statement about a result, with the test of its wording. One that fails is shown as failing."""
    warning = "" if holds else "**Not so in this run.** On the defaults:"
    display(Markdown(f"> {warning} {' '.join(text.split())}"))


def overruled(trace: summlab.Trace) -> None:
    """Show the likeliest word that the rule against splicing barred, if there is one."""
    barred = [
        (chance, rival, step, dict(alternatives)[trace.output[step]])
        for step, alternatives in enumerate(trace.alternatives or ())
        for rival, chance in alternatives
        if step and trace.reasons and rival.isalpha() and "splicing" in trace.reasons[step].get(rival, "")
    ]
    if barred:
        chance, rival, step, written_chance = max(barred)
        words = " ".join(trace.summary[: trace.output_spans[step][1]].split()[-7:])
        finding(f"""`{trace.system}` wrote "… {words}". The model gave that last word {written_chance:.0%},
            and "{rival}" {chance:.0%}, but the rule against splicing barred "{rival}".""")


def versus(low: float, high: float) -> str:
    """What an interval of a difference says, to stand between the two things' names."""
    return "is above" if low > 0 else "is below" if high < 0 else "cannot be told from"


def panels(alt: str, rows: int = 1, columns: int = 1, height: float = 2.8, **options: Any) -> tuple[Any, Any]:
    """A figure and its axes. `alt` says what it shows, to a reader who cannot see it."""
    figure = NotebookFigure(figsize=(min(8, 3 + 2.5 * columns), height), layout="constrained")
    figure.alt, axes = alt, figure.subplots(rows, columns, **options)
    for ax in figure.axes:
        ax.spines[["top", "right"]].set_visible(False)
        ax.set_prop_cycle(color=COLOURS)
    return figure, axes
