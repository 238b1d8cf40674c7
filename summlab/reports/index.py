"""The page that joins several reports, and the tables that compare the runs of a sweep."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from summlab.base.files import atomic, begins, check_output
from summlab.evaluation.files import export
from summlab.evaluation.table import SeedTable, markdown_text
from summlab.reports import notebooks, pages
from summlab.reports.intervals import Paired, over_seeds, paired
from summlab.reports.outcome import Outcome, load_outcome
from summlab.reports.plan import Job, Plan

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
    figures = list(dict.fromkeys(name for job in plan.jobs for name in _figures(outcomes.get(job.name))))
    complete = plan.sweep and len(outcomes) == len(plan.jobs)
    pairing = paired(plan, outcomes, folder) if complete else None
    seeds = over_seeds(plan, outcomes, folder) if complete else None
    for name, ours in _TABLES.items():  # an earlier plan's
        if (folder / name).is_file() and ours(folder / name):
            (folder / name).unlink()
    shown = {"plan": plan, "outcomes": outcomes, "figures": figures, "pairing": pairing, "seeds": seeds}
    pages.write("index", folder / "index.html", **shown)
    if plan.sweep:
        _write_tables(plan, outcomes, figures, pairing, seeds, folder)


def refresh(folder: Path) -> None:
    """After a lone report, an index of other runs in its folder lists them all as they now stand."""
    if not (folder / "index.html").is_file() or not pages.ours(folder / "index.html"):
        return
    homes = [
        path.parent for path in sorted(folder.glob("*/report.html")) if path.with_suffix(".ipynb").exists()
    ]
    outcomes = {home.name: outcome for home in homes if (outcome := load_outcome(home))}
    jobs = [
        Job(name, notebooks.read(folder / name / "report.ipynb"), each.parameters, {})
        for name, each in outcomes.items()
    ]
    write(Plan("Reports", jobs, folder), outcomes, folder)


def _figures(outcome: Outcome | None) -> dict[str, Any]:
    """What a failed run recorded on its way is left out of a comparison."""
    return outcome.figures if outcome and outcome.status == "finished" else {}


def _write_tables(
    plan: Plan,
    outcomes: Mapping[str, Outcome],
    figures: list[str],
    pairing: Paired | None,
    seeds: SeedTable | None,
    folder: Path,
) -> None:
    header = [*plan.jobs[0].labels, "status", "seconds", *figures]
    rows: list[list[Any]] = []
    for job in plan.jobs:
        outcome = outcomes.get(job.name)
        state = [outcome.status, round(outcome.seconds or 0)] if outcome else ["waiting", ""]
        rows.append([*job.labels.values(), *state, *(_figures(outcome).get(name, "") for name in figures)])
    text = f"# {markdown_text(plan.title)}\n\n{_markdown(header, rows)}"
    if seeds:
        text += f"\n## Over the seeds\n\n{seeds.to_markdown()}"
        with atomic(folder / "table.tex") as scratch:
            scratch.write_text(f"% Written by summlab\n{seeds.to_latex()}", "utf-8", "replace")
    elif pairing:
        differences = [
            [name, *(f"{d.mean:+.2f} ({d.low:+.2f} to {d.high:+.2f})" for d in row)]
            for name, row in pairing.rows.items()
        ]
        text += f"\n## Differences from {markdown_text(pairing.first)}\n\n"
        text += _markdown(["run", *pairing.metrics], differences) if differences else ""
        text += "".join(f"\n{markdown_text(note)}\n" for note in pairing.notes)
    if pairing:
        header += [f"{metric}_{part}" for metric in pairing.metrics for part in ("difference", "low", "high")]
        for job, row in zip(plan.jobs, rows, strict=True):
            row += [end for d in pairing.rows.get(job.name, []) for end in (d.mean, d.low, d.high)]
            row += [""] * (len(header) - len(row))
    with atomic(folder / "runs.md") as scratch:
        scratch.write_text(text, "utf-8", "replace")
    export(pd.DataFrame(rows, columns=header, dtype=object), folder / "runs.csv")


def _markdown(header: Sequence[str], rows: Sequence[Sequence[Any]]) -> str:
    lines = [
        [markdown_text(pages.shown(cell)) for cell in row] for row in [header, ["---"] * len(header), *rows]
    ]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)
