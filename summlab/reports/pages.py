"""The pages of a report and of a sweep. Each is one file that asks nothing of the network."""

import base64
import json
import re
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd
import pygments
from nbconvert.filters import ansi2html
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

import summlab
from summlab.base.errors import SummlabError
from summlab.base.files import atomic, begins
from summlab.evaluation.exports import export
from summlab.evaluation.table import SeedTable, markdown_text
from summlab.reports.outcome import Outcome
from summlab.reports.plan import Plan
from summlab.reports.prose import markdown

# How each table of a sweep begins, which tells it from a file of the user's.
TABLES = {
    "runs.md": begins(r"# [^\n]*\s+\|[^\n]* status \| seconds \|"),
    "runs.csv": begins('\ufeff"[^\n]*,"status","seconds"'),
    "table.tex": begins("% Written by summlab"),
}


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


def write_index(plan: Plan, outcomes: Mapping[str, Outcome], folder: Path) -> None:
    """Write `index.html`, and a sweep's tables. A job with no outcome is waiting."""
    finished = {name: outcome for name, outcome in outcomes.items() if outcome.status == "finished"}
    figures = list(dict.fromkeys(name for outcome in finished.values() for name in outcome.figures))
    rows: list[list[Any]] = [[*plan.jobs[0].labels, "status", "seconds", *figures]]
    for job in plan.jobs:
        outcome, values = outcomes.get(job.name), finished[job.name].figures if job.name in finished else {}
        state = [outcome.status, round(outcome.seconds or 0)] if outcome else ["waiting", ""]
        rows.append([*job.labels.values(), *state, *(values.get(name, "") for name in figures)])
    is_complete = plan.sweep and len(outcomes) == len(plan.jobs)
    tables, notes = _compared(plan, finished if is_complete else {}, folder)
    write_page = partial(write, plan=plan, outcomes=outcomes, rows=rows, tables=tables, notes=notes)
    write_page("index.html", folder)
    if plan.sweep:
        write_page("runs.md", folder)
        export(pd.DataFrame(rows[1:], columns=rows[0], dtype=object), folder / "runs.csv")
        (folder / "table.tex").unlink(missing_ok=True)
    if tables:
        write_page("table.tex", folder)


def _compared(plan: Plan, finished: Mapping[str, Outcome], folder: Path) -> tuple[list[SeedTable], list[str]]:
    """A table for each set of articles that the runs saved results for, and notes on runs that have none."""
    groups: dict[object, dict[str, list[Any]]] = {}
    tables, notes = [], []
    for job in plan.jobs:
        if job.name in finished and (saved := finished[job.name].results):
            system = ", ".join(label for axis, label in job.labels.items() if axis != "seed") or "all seeds"
            try:
                results = summlab.load_results(folder / job.name / saved)
                groups.setdefault(results.setup.data, {}).setdefault(system, []).append(results)
            except SummlabError as error:
                notes.append(f"{job.name} is not compared. {error}")
    for systems in groups.values():
        try:
            tables.append(summlab.compare(systems))
        except SummlabError as error:
            notes.append(f"No table compares {'; '.join(systems)}. {error}")
    return tables, notes
