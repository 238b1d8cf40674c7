"""Several systems, each trained with several seeds and scored on the same articles."""

import hashlib
import logging
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

import summlab
from summlab.base import user_code
from summlab.base.errors import SummlabError
from summlab.base.files import StrPath
from summlab.corpora import Corpus, load_corpus
from summlab.evaluation.comparison import compare
from summlab.evaluation.evaluate import evaluate, job_of
from summlab.evaluation.results import Results, load_results
from summlab.evaluation.table import SeedTable
from summlab.scoring.metrics import Metrics, check_metrics, listed

if TYPE_CHECKING:
    from summlab.training import Run

log = logging.getLogger(__name__)


@dataclass(frozen=True, repr=False)
class Experiment:
    """By each system's name, a run and its results for each seed. A baseline has one result and no run."""

    runs: dict[str, list["Run"]]
    results: dict[str, list[Results]]
    table: SeedTable

    def __repr__(self) -> str:
        return repr(self.table)

    def _repr_html_(self) -> str:
        return self.table._repr_html_()


def experiment(
    corpus: Corpus | pd.DataFrame | StrPath,
    systems: Mapping[str, Mapping[str, Any]],
    *,
    out: StrPath,
    seeds: Sequence[int] = (0, 1, 2),
    baselines: Iterable[str | Callable[[str], str]] = ("lead-3",),
    against: str | None = None,
    split: str = "test",
    sample: int | None = None,
    metrics: Metrics | None = None,
    progress: bool = True,
) -> Experiment:
    """Train, score and compare. `systems` has a name for each, and its keywords for `train`.

    Every name and setting is checked first. The same call goes on from where an earlier one stopped.
    """
    from summlab.training.setup import check_recipe

    corpus = corpus if isinstance(corpus, Corpus) else load_corpus(corpus)
    frame, wanted = corpus[split], listed(metrics)
    fixed = {each.name: each for each in map(_baseline, baselines)}
    if not systems or not seeds or len(set(seeds)) < len(seeds) or fixed.keys() & systems.keys():
        raise SummlabError(
            "An experiment needs a system, seeds that differ, and a name for each that is its own."
        )
    if against is not None and against not in [*systems, *fixed]:
        raise SummlabError(f"against is {against}; choose from {', '.join([*systems, *fixed])}.")
    check_metrics(wanted, has_references=True)
    for name, recipe in systems.items():
        check_recipe(name, recipe, seeds)

    def scored(system: Any, folder: Path, name: str) -> Results:
        with suppress(SummlabError):
            kept = load_results(folder, model=getattr(system, "kind", None))
            if kept.setup.job and kept.setup.job == job_of(system, frame, sample, wanted):
                return kept
        results = evaluate(system, frame, sample=sample, metrics=wanted, name=name, progress=progress)
        results.save(folder)
        return results

    runs: dict[str, list[Run]] = {name: [] for name in systems}
    results: dict[str, list[Results]] = {name: [] for name in systems}
    for name, system in fixed.items():
        results[name] = [scored(system, Path(out, _folder(name), "results"), name)]
    for seed in seeds:  # in turns, so that the systems share any drift in the machine's speed
        for name, recipe in systems.items():
            home = Path(out, _folder(name), f"seed-{seed}")
            log.info("%s, seed %s", name, seed)
            run = summlab.train(corpus, out=home / "run", seed=seed, resume=True, progress=progress, **recipe)
            if run.interrupted:
                raise KeyboardInterrupt(f"Stopped in {name}, seed {seed}; the same call goes on from there.")
            runs[name].append(run)
            results[name].append(scored(summlab.load(run), home / "results", name))
    return Experiment(runs, results, compare(results, against=against))


def _baseline(given: str | Callable[[str], str]) -> Any:
    return summlab.load(
        user_code.defined(given, "function") if isinstance(given, str) and user_code.parted(given) else given
    )


def _folder(name: str) -> str:
    """Two names never share one, even where the file system ignores case."""
    safe = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:60]
    return safe if safe == name else f"{safe}-{hashlib.sha256(name.encode()).hexdigest()[:4]}"
