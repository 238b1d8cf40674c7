"""Carrying out a plan: a folder and a page for each run, and an index of them all."""

import itertools
import logging
import shutil
import time
from collections.abc import Callable, Collection
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

import filelock

from summlab.base.errors import SummlabError
from summlab.base.files import check_output
from summlab.base.records import stamped
from summlab.reports import index, kernel, pages
from summlab.reports.figures import recorded
from summlab.reports.inputs import digests, fingerprints, same_inputs
from summlab.reports.outcome import Outcome, load_outcome, versions
from summlab.reports.plan import Job, Plan

log = logging.getLogger(__name__)

# Beside `out`, in the order in which it is set aside: the record last, as it marks the rest.
_WRITTEN = ("report.ipynb", "kernel.log", "report.html", "report.json")


def run(plan: Plan, folder: Path) -> dict[str, Outcome]:
    """Run every job, whatever becomes of the others. A sweep skips those that have finished."""
    known = cache(digests)
    intended = {job.name: _intended(job, plan, folder, known) for job in plan.jobs}
    found = {name: _finished(folder / name, intended[name]) for name in intended if plan.sweep}
    outcomes = {name: outcome for name, outcome in found.items() if outcome}
    inputs = {str(job.notebook.path) for job in plan.jobs}
    inputs |= {str(value) for each in intended.values() for value in each.parameters.values()}
    if plan.indexed:
        index.check(plan, folder, inputs)
    for job in plan.jobs:
        if job.name not in outcomes:
            _check(folder / job.name, inputs)
    folder.mkdir(parents=True, exist_ok=True)
    for number, job in enumerate(plan.jobs, 1):
        label, home = f"[{number}/{len(plan.jobs)}] {job.name}", folder / job.name
        if job.name in outcomes:
            log.info("%s: finished earlier", label)
            continue
        try:
            with filelock.FileLock(folder / f".{job.name}.lock", timeout=0):
                if plan.indexed:
                    index.write(plan, outcomes, folder)
                log.info("%s", label)
                _set_aside(home, intended[job.name], plan.indexed)
                outcome = outcomes[job.name] = _execute(job, home, intended[job.name], plan)
        except filelock.Timeout:
            raise SummlabError(
                f"Another report is writing {home}; wait for it, or give another --out."
            ) from None
        cause = f": {outcome.error}" if outcome.error else ""
        log.info("%s: %s after %.0f s%s", label, outcome.status, outcome.seconds, cause)
    if plan.indexed:
        index.write(plan, outcomes, folder)
    else:
        index.refresh(folder)
    return outcomes


def _intended(job: Job, plan: Plan, folder: Path, known: Callable[[str, bool], dict[str, str]]) -> Outcome:
    parameters = job.notebook.defaults | job.parameters
    if "out" in parameters and job.parameters.get("out") is None:
        parameters["out"] = str(folder / job.name / "out")
    elif "out" in parameters and plan.indexed:
        parameters["out"] = str(Path(parameters["out"], job.name))
    return Outcome(
        notebook=job.notebook.path.name,
        code=job.notebook.code,
        parameters=parameters,
        seed=parameters.get("seed"),
        data=fingerprints(parameters, known),
        versions=versions(),
        started="",
    )


def _finished(home: Path, intended: Outcome) -> Outcome | None:
    earlier = load_outcome(home)
    if earlier and earlier.status == "finished" and (home / "report.html").exists():
        return earlier if same_inputs(earlier, intended) and earlier.code == intended.code else None
    return None


def _check(home: Path, inputs: Collection[str]) -> None:
    """A notebook or a log could be anyone's, so they count as summlab's only beside its record or page."""
    check_output(home / "report.json", stamped("report"), inputs)
    page = check_output(home / "report.html", pages.ours, inputs)
    begun = load_outcome(home) is not None or page.exists()
    check_output(home / "report.ipynb", lambda path: begun and b'"papermill"' in path.read_bytes(), inputs)
    check_output(home / "kernel.log", lambda _: begun, inputs)


def _set_aside(home: Path, intended: Outcome, indexed: bool) -> None:
    """Files made with other parameters or data must neither be lost nor be resumed from."""
    earlier = load_outcome(home)
    if not earlier or same_inputs(earlier, intended):
        return
    # Of an `out` that the user gave for several runs, each run's subfolder is ours too.
    out = Path(intended.parameters["out"]) if indexed and "out" in intended.parameters else home / "out"
    if not (written := [path for path in dict.fromkeys([home / "out", out]) if path.exists()]):
        return
    places = (home.parent / "earlier" / f"{home.name}.{number}" for number in itertools.count(1))
    place = next(place for place in places if not place.exists())
    place.mkdir(parents=True)
    for path in [*written, *(home / name for name in _WRITTEN if (home / name).exists())]:
        shutil.move(path, place / (path.name if path.parent == home else "given-out"))
    log.warning("%s had other parameters or data; that run is now in %s.", home, place)


def _execute(job: Job, home: Path, intended: Outcome, plan: Plan) -> Outcome:
    """The outcome is saved first as unfinished and last as finished, so a kill between them loses one run."""
    outcome = replace(intended, started=datetime.now(UTC).isoformat(timespec="seconds"))
    outcome.save(home)
    channel = home / ".figures.jsonl"
    for stale in (channel, home / "report.html"):
        stale.unlink(missing_ok=True)
    injected = {name: value for name, value in outcome.parameters.items() if name in {*job.parameters, "out"}}
    start = time.monotonic()
    notebook, error = kernel.execute(job.notebook.text, injected, home / "report.ipynb", channel)
    figures = recorded(channel)
    channel.unlink(missing_ok=True)
    results = figures.pop("results", None)
    if results and Path(results).is_relative_to(home.resolve()):
        results = Path(results).relative_to(home.resolve()).as_posix()
    outcome = replace(
        outcome,
        status="failed" if error else "finished",
        seconds=round(time.monotonic() - start, 1),
        error=error,
        figures=figures,
        results=results,
    )
    pages.write("report", home / "report.html", job=job, outcome=outcome, notebook=notebook, plan=plan)
    outcome.save(home)
    return outcome
