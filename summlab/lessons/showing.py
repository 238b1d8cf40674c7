"""Code, figures and findings, as a lesson shows them."""

import ast
import inspect
import textwrap
from typing import Any

from IPython.display import Code, Markdown, display
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from summlab.base.plotting import COLOURS, NotebookFigure

NOT_SO = "**Not so in this run.** On the defaults:"


class Listing(Code):
    def _repr_html_(self) -> str:
        """IPython's own would restyle every code block on a report's page, for a light theme."""
        return highlight(self.data, PythonLexer(), HtmlFormatter())


def source(*definitions: Any) -> Code:
    """The package's own lines, with no more of each docstring than its first paragraph."""
    parts = []
    for definition in definitions:
        lines = textwrap.dedent(inspect.getsource(definition)).splitlines()
        node: Any = ast.parse("\n".join(lines)).body[0]
        if "\n\n" in (text := ast.get_docstring(node) or ""):
            opening = " ".join(text.partition("\n\n")[0].split())
            lines[node.body[0].lineno - 1 : node.body[0].end_lineno] = [f'    """{opening}"""']
        parts.append("\n".join(lines))
    return Listing("\n\n\n".join(parts), language="python")


def finding(text: str, holds: Any = True) -> None:
    """A statement about a result, with the test of its wording. One that fails is shown as failing."""
    display(Markdown(f"> {'' if holds else NOT_SO} {' '.join(text.split())}"))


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
