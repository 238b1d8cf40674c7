"""The pages of a report and of a sweep. Each is one file that asks nothing of the network."""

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
from summlab.evaluation.table import markdown_text
from summlab.reports.prose import markdown


def write(name: str, folder: Path, **values: Any) -> None:
    """Fill in the template of this name, as the file of that name in `folder`."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=jinja2.select_autoescape(),
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters.update(
        markdown=markdown,
        ansi=ansi2html,
        python=lambda code: pygments.highlight(code, PythonLexer(), HtmlFormatter()),
        base64=lambda data: base64.b64encode(data).decode(),
        cell=lambda value: markdown_text(shown(value)),
        shown=shown,
    )
    with atomic(folder / name) as scratch:
        scratch.write_text(environment.get_template(name).render(values), "utf-8", "replace")


def ours(path: Path) -> bool:
    """Whether a file is one of these pages."""
    with path.open("rb") as file:
        return re.search(rb'<body>\s*<nav class="bar">\s*<b>summlab</b>', file.read(2**16)) is not None


def shown(value: Any) -> str:
    """A figure or parameter as a table shows it."""
    if isinstance(value, float):
        return f"{value:,.2f}" if abs(value) >= 1 else f"{value:.3g}"
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
