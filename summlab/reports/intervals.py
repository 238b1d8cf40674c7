"""The saved results of a sweep's runs, compared run by run, or system by system over their seeds."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import summlab
from summlab.base.errors import SummlabError
from summlab.evaluation.table import SeedTable
from summlab.reports.outcome import Outcome
from summlab.reports.plan import Plan


class Difference(NamedTuple):
    mean: float
    low: float
    high: float


@dataclass(frozen=True)
class Paired:
    first: str
    rows: dict[str, list[Difference]]  # for each later run, itself minus the first in each metric
    notes: list[str]
    metrics: tuple[str, ...] = ()  # those that every row has

    def reach(self, column: int) -> float:
        """The furthest that any end lies from zero. One article gives no interval, and so NaN."""
        return max(0.01, *(abs(end) for row in self.rows.values() for end in row[column]))


def paired(plan: Plan, outcomes: Mapping[str, Outcome], folder: Path) -> Paired | None:
    """None unless two runs saved results. A run that cannot be paired with the first gets a note instead."""
    if len(saved := _saved(plan, outcomes, folder)) < 2:
        return None
    first, *later = saved
    try:
        baseline = summlab.load_results(saved[first])
    except SummlabError as error:
        return Paired(first, {}, [f"Nothing is compared. {error}"])
    measure = baseline.setup.measure
    tables, notes = {}, []
    for name in later:
        try:
            if not (results := summlab.load_results(saved[name])).shares_articles(baseline):
                raise SummlabError(f"It was scored on other articles than {first}; give both the same.")
            scores = summlab.compare(results, baseline, measure=measure).scores
        except SummlabError as error:
            notes.append(f"{name} is not compared. {error}")
            continue
        tables[name] = scores[["difference", "low", "high"]]
        notes.append(f"Each run minus {first}, in {measure}: {scores.attrs['settings']}.")
    named = dict.fromkeys(metric for table in tables.values() for metric in table.index)
    metrics = tuple(metric for metric in named if all(metric in table.index for table in tables.values()))
    rows = {
        name: [Difference(*map(float, table.loc[metric])) for metric in metrics]
        for name, table in tables.items()
    }
    return Paired(first, rows, list(dict.fromkeys(notes)), metrics)


def over_seeds(plan: Plan, outcomes: Mapping[str, Outcome], folder: Path) -> SeedTable | None:
    """For a grid with the axis `seed`, if its runs can be compared. `paired` says why they cannot."""
    saved, systems = _saved(plan, outcomes, folder), dict[str, list[Path]]()
    for job in plan.jobs:
        if job.name in saved and "seed" in job.labels:
            others = [label for axis, label in job.labels.items() if axis != "seed"]
            systems.setdefault(", ".join(others) or plan.title, []).append(saved[job.name])
    try:
        first = summlab.load_results(next(iter(saved.values()))) if systems else None
        return first and summlab.compare(systems, measure=first.setup.measure)
    except SummlabError:
        return None


def _saved(plan: Plan, outcomes: Mapping[str, Outcome], folder: Path) -> dict[str, Path]:
    return {
        job.name: folder / job.name / outcome.results
        for job in plan.jobs
        if (outcome := outcomes[job.name]).results and not outcome.error
    }
