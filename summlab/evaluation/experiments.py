"""Several systems, each trained or sampled with several seeds and scored on the same articles."""

import hashlib
import logging
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain, product
from pathlib import Path
from typing import Any

import pandas as pd

import summlab
from summlab.base import user_code
from summlab.base.errors import SummlabError, unknown
from summlab.base.files import StrPath
from summlab.corpora import Corpus, load_corpus
from summlab.evaluation.evaluate import evaluate, kept_results
from summlab.evaluation.held_out import held_out
from summlab.evaluation.notes import EXAMPLES
from summlab.evaluation.results import Results
from summlab.evaluation.runner import EARLIER, EXPERIMENT, claimed
from summlab.evaluation.table import SeedTable
from summlab.scoring.metrics import Metrics, check_metrics, listed
from summlab.summarizer.system import System
from summlab.training import Run
from summlab.training.resuming import is_run_of
from summlab.training.setup import check_recipe

log = logging.getLogger(__name__)


@dataclass(frozen=True, repr=False)
class Experiment:
    """By each system's name, its results for each seed and, if it was trained, its runs."""

    runs: dict[str, list[Run]]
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
    seeds: Iterable[int] = (0, 1, 2),
    baselines: Iterable[str | Callable[[str], str]] = ("lead-3",),
    against: str | None = None,
    split: str = "test",
    sample: int | None = None,
    metrics: Metrics | None = None,
    progress: bool = True,
) -> Experiment:
    """Train or sample each system with each seed, score all on the same articles, and compare them.

    `systems` has a name for each, and its keywords for `train`. A system whose `model` is not a class, but
    something that `load` opens, is not trained, and its other keywords are decoding settings.

    Everything is checked first. Finished work is reused; that of an edited system moves to `out/earlier`.
    """
    corpus, root = load_corpus(corpus), Path(out).expanduser()
    given = pd.Index(seeds if isinstance(seeds, Iterable) else [])
    if given.empty or given.inferred_type != "integer" or given.has_duplicates:
        raise SummlabError(f"seeds is {seeds!r}; give a list of seeds that differ, such as [0, 1, 2].")
    frame, wanted, numbers = corpus[split], listed(metrics), given.tolist()
    load_once = cache(summlab.load)  # several prompts share one copy of their model
    named = [(str(name), recipe) for name, recipe in systems.items()] + _baselines(listed(baselines))
    if not systems or len(recipes := dict(named)) < len(named):
        raise SummlabError("An experiment needs a system, and a different name for each system and baseline.")
    if (against := next(iter(recipes)) if against is None else str(against)) not in recipes:
        raise unknown("system", against, recipes)
    check_metrics(wanted, has_references=True)
    ready = {name: _checked(name, recipe, numbers, load_once) for name, recipe in named}
    root.mkdir(parents=True, exist_ok=True)
    (root / EXPERIMENT).touch()

    runs: dict[str, list[Run]] = {name: [] for name in recipes if not ready[name]}
    for seed, name in product(numbers, runs):  # in turns, so that all share any drift in the machine's speed
        log.info("Training %s, seed %s", name, seed)
        home, recipe = root / _folder(name) / f"seed-{seed}" / "run", {**recipes[name], "seed": seed}
        with claimed(root, home, partial(is_run_of, home, corpus, **recipe)):
            runs[name].append(summlab.train(corpus, out=home, resume=True, progress=progress, **recipe))
        if runs[name][-1].interrupted:
            raise KeyboardInterrupt(f"Stopped in {name}, seed {seed}; the same call goes on from there.")
    for run in chain(*runs.values(), (system.run for system in ready.values() if system and system.run)):
        frame = frame.loc[held_out(frame, frame, run).index]  # what one was trained on is left out for all

    results: dict[str, list[Results]] = {name: [] for name in recipes}
    for name, recipe in named:
        for place, system, decoding in _variants(ready[name], recipe, numbers, runs.get(name, [])):
            home = root / _folder(name) / place / "results"
            options = {"sample": sample, "metrics": wanted, **decoding}
            kept = partial(kept_results, home, system, frame, **options)
            with claimed(root, home, kept, [home / EXAMPLES]) as found:  # the user's notes stay
                if not found:
                    found = evaluate(system, frame, name=name, progress=progress, **options)
                    found.save(home)
            results[name].append(found)
    return Experiment(runs, results, SeedTable(results, against))


def _variants(system: System | None, recipe: Any, seeds: list[int], runs: list[Run]) -> Iterable[tuple]:
    """The subfolder, the system and the decoding settings of each result that a recipe gives."""
    if system is None:
        return ((f"seed-{seed}", summlab.load(run), {}) for seed, run in zip(seeds, runs, strict=True))
    decoding = {key: value for key, value in recipe.items() if key != "model"}
    if system.settings(decoding).samples:
        return ((f"seed-{seed}", system, decoding | {"seed": seed}) for seed in seeds)
    return [("", system, decoding)]


def _baselines(baselines: list[Any]) -> list[tuple[str, Any]]:
    """Each under its own name. Those that share one are named as they were given, or else numbered."""
    systems, named = [summlab.load(_defined(given)) for given in baselines], []
    for number, (given, system) in enumerate(zip(baselines, systems, strict=True), 1):
        apart = f"{system.name} ({number})" if callable(given) else str(given)
        is_shared = [each.name for each in systems].count(system.name) > 1
        named.append((apart if is_shared else system.name, {"model": system}))
    return named


def _checked(name: str, recipe: Any, seeds: list[int], load: Callable[[str], System]) -> System | None:
    """The system, if it needs no training. Keywords that it would refuse are refused now."""
    model = _defined(recipe.get("model")) if isinstance(recipe, Mapping) and "seed" not in recipe else None
    if model is None or isinstance(model, type):
        check_recipe(name, recipe, seeds)
        return None
    try:
        if not isinstance(model, System):
            model = load(model) if isinstance(model, str) else summlab.load(model)
        model.settings({key: value for key, value in recipe.items() if key != "model"})
    except SummlabError as error:
        raise SummlabError(f"{name}: {error}") from None
    return model


def _defined(model: Any) -> Any:
    return user_code.defined(model, "class or function") if user_code.parted(model) else model


def _folder(name: str) -> str:
    """Two names never share one, even where the file system ignores case."""
    safe = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:60]
    return safe if safe == name != EARLIER else f"{safe}-{hashlib.sha256(name.encode()).hexdigest()[:4]}"
