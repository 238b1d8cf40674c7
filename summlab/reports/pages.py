"""The HTML of a report and of an index. Each is one file that asks nothing of the network."""

import base64
import json
import re
from pathlib import Path
from typing import Any

import jinja2
import pygments
from nbconvert.filters import ansi2html
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from summlab.base.files import atomic
from summlab.reports.prose import markdown


def write(template: str, path: Path, **values: Any) -> None:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters.update(
        markdown=markdown,
        ansi=ansi2html,
        python=lambda code: pygments.highlight(code, PythonLexer(), HtmlFormatter()),
        base64=lambda text: base64.b64encode(text.encode()).decode(),
        shown=shown,
    )
    with atomic(path) as scratch:
        scratch.write_text(environment.get_template(f"{template}.html").render(values), "utf-8", "replace")


def ours(path: Path) -> bool:
    """Whether a file is one of these pages."""
    with path.open("rb") as file:
        return re.search(rb'<body>\s*<nav class="bar">\s*<b>summlab</b>', file.read(2**16)) is not None


def shown(value: Any) -> str:
    """A figure or parameter as a table shows it."""
    if isinstance(value, float):
        return f"{value:,.2f}" if abs(value) >= 1 else f"{value:.3g}"
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
