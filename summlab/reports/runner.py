"""Carrying out a plan: a folder and a page for each run, and an index of them all."""

import logging
import os
import time
from collections.abc import Callable, Collection
from datetime import UTC, datetime
from functools import cache, partial
from pathlib import Path

from summlab.base.files import check_output
from summlab.base.identity import digest
from summlab.base.records import stamped
from summlab.evaluation.runner import EXPERIMENT, claimed
from summlab.reports import kernel, pages, recorded
from summlab.reports.outcome import Outcome, contents, leaves, load_outcome
from summlab.reports.plan import Job, Plan

log = logging.getLogger(__name__)

# Beside `out`, in the order in which it is set aside: the record last, as it marks the rest.
_WRITTEN = ("report.ipynb", "kernel.log", "report.html", "report.json")


def run(plan: Plan, folder: Path) -> dict[str, Outcome]:
    """Run every job, whatever becomes of the others. A sweep skips those that have finished."""
    look_up = cache(contents)
    intended = {job.name: _intended(job, plan, folder, look_up) for job in plan.jobs}
    found = {name: _finished(folder / name, intended[name]) for name in intended if plan.sweep}
    outcomes = {name: outcome for name, outcome in found.items() if outcome}
    inputs = {str(job.notebook.path) for job in plan.jobs}
    inputs |= {str(value) for each in intended.values() for value in each.parameters.values()}
    if plan.indexed:
        for name, ours in ({"index.html": pages.ours} | (pages.TABLES if plan.sweep else {})).items():
            check_output(folder / name, ours, inputs)
    for name in intended.keys() - outcomes.keys():
        _check(folder / name, inputs)
    for number, job in enumerate(plan.jobs, 1):
        label, home, wanted = f"[{number}/{len(plan.jobs)}] {job.name}", folder / job.name, intended[job.name]
        if job.name in outcomes:
            log.info("%s: finished earlier", label)
            continue
        with claimed(folder, home, partial(_resumable, home, wanted), _parts(home, wanted, plan)):
            if plan.indexed:
                pages.write_index(plan, outcomes, folder)
            log.info("%s", label)
            outcome = outcomes[job.name] = _execute(job, home, wanted, plan)
        log.info("%s: %s after %.0f s. %s", label, outcome.status, outcome.seconds, outcome.error or "")
    if plan.indexed:
        pages.write_index(plan, outcomes, folder)
    return outcomes


def _intended(job: Job, plan: Plan, folder: Path, look_up: Callable[[str, str], dict]) -> Outcome:
    book, parameters = job.notebook, job.notebook.defaults | job.parameters
    plain, named = dict(leaves(parameters | {"out": None})), dict[str, str | None]()  # `out` may move
    for name, value in plain.items():
        if isinstance(value, str) and (found := look_up(name, value)):
            plain[name], named = found, named | found
    whole = None if None in named.values() else digest(book.path.name, plain)
    if "out" in parameters:
        given, own = job.parameters.get("out"), job.name if plan.indexed else ""
        parameters["out"] = str(Path(given, own) if given else folder / job.name / "out")
    return Outcome(book.path.name, book.code, parameters, parameters.get("seed"), named, whole)


def _resumable(home: Path, intended: Outcome) -> bool:
    """Whether the notebook may go on from what is in the folder."""
    earlier = load_outcome(home)
    return earlier is None or (earlier.identity is not None and earlier.identity == intended.identity)


def _finished(home: Path, intended: Outcome) -> Outcome | None:
    earlier = load_outcome(home) if _resumable(home, intended) and (home / "report.html").exists() else None
    return earlier if earlier and (earlier.status, earlier.code) == ("finished", intended.code) else None


def _parts(home: Path, intended: Outcome, plan: Plan) -> list[Path]:
    """What a report wrote. An experiment in its `out` stays, and sets aside only the runs that changed."""
    outs = {home / "out"}
    if plan.indexed and "out" in intended.parameters:  # this run's subfolder of an `out` that the user gave
        outs.add(Path(intended.parameters["out"]))
    written = [path for out in outs if not (out / EXPERIMENT).exists() for path in out.glob("*")]
    return [path for path in written if not any(path.rglob(EXPERIMENT))] + [home / name for name in _WRITTEN]


def _check(home: Path, inputs: Collection[str]) -> None:
    """A notebook or a log could be anyone's, so they count as summlab's only beside its record or page."""
    check_output(home / "report.json", stamped("report"), inputs)
    page = check_output(home / "report.html", pages.ours, inputs)
    begun = load_outcome(home) is not None or page.exists()
    check_output(home / "report.ipynb", lambda path: begun and b'"papermill"' in path.read_bytes(), inputs)
    check_output(home / "kernel.log", lambda _: begun, inputs)


def _execute(job: Job, home: Path, outcome: Outcome, plan: Plan) -> Outcome:
    """The outcome is saved first as unfinished and last as finished, so a kill between them loses one run."""
    outcome.started = datetime.now(UTC).isoformat(timespec="seconds")
    outcome.save(home)
    channel, start = home / ".figures.jsonl", time.monotonic()
    channel.write_text("")
    (home / "report.html").unlink(missing_ok=True)
    injected = {name: value for name, value in outcome.parameters.items() if name in {*job.parameters, "out"}}
    notebook, outcome.error = kernel.execute(job.notebook.text, injected, home / "report.ipynb", channel)
    outcome.status = "failed" if outcome.error else "finished"
    outcome.seconds = round(time.monotonic() - start, 1)
    outcome.figures = recorded(channel)
    channel.unlink()
    if results := outcome.figures.pop("results", None):
        outcome.results = results.removeprefix(f"{home.resolve()}{os.sep}")
    pages.write("report.html", home, job=job, outcome=outcome, notebook=notebook, plan=plan)
    outcome.save(home)
    return outcome
