"""The page that joins several reports, and the tables that compare the runs of a sweep."""

from collections.abc import Collection, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

import summlab
from summlab.base.errors import SummlabError
from summlab.base.files import begins, check_output
from summlab.evaluation.exports import export
from summlab.evaluation.table import SeedTable
from summlab.reports import pages
from summlab.reports.outcome import Outcome
from summlab.reports.plan import Plan

_TABLES = {
    "runs.md": begins(r"# [^\n]*\s+\|[^\n]* status \| seconds \|"),
    "runs.csv": begins('\ufeff"[^\n]*,"status","seconds"'),
    "table.tex": begins("% Written by summlab"),
}


def check(plan: Plan, folder: Path, inputs: Collection[str]) -> None:
    """Refuse a folder in which `write` would replace a file of the user's."""
    for name, ours in ({"index.html": pages.ours} | (_TABLES if plan.sweep else {})).items():
        check_output(folder / name, ours, inputs)


def write(plan: Plan, outcomes: Mapping[str, Outcome], folder: Path) -> None:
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
    write_page = partial(pages.write, plan=plan, outcomes=outcomes, rows=rows, tables=tables, notes=notes)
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
