"""What several results have in common, and so can be compared on: their articles and their metrics."""

import logging
from collections.abc import Sequence

import pandas as pd

from summlab.base.errors import SummlabError, unknown
from summlab.evaluation.results import Results
from summlab.scoring import MEASURES
from summlab.scoring.metrics import listed
from summlab.scoring.tables import headlines
from summlab.text.marks import unmarked

log = logging.getLogger(__name__)
MetricNames = str | Sequence[str] | None


def paired_rows(every: Sequence[Results], shared_only: bool, texts: Sequence[str]) -> list[pd.DataFrame]:
    """Each result's rows by id, in one order. The columns `texts` must be the same in all."""
    if len(limits := dict.fromkeys(str(each.setup.max_bytes) for each in every)) > 1:
        raise SummlabError(f"The results were scored with max_bytes {' and '.join(limits)}; use one.")
    tables = [each._rows.set_index("id") for each in every]
    ids = pd.concat([table[[]] for table in tables], axis=1, join="inner").index
    if ids.empty:
        raise SummlabError("The results have no id in common; evaluate every system on the same split.")
    if len(ids) < (most := max(map(len, tables))) and not shared_only:
        raise SummlabError(
            f"The results are of different articles, and share {len(ids):,} of {most:,}; evaluate all with "
            "the same split and sample, or compare only those with shared_only=True (--shared-only)."
        )
    tables = [table.loc[ids] for table in tables]
    for text in texts:  # a model keeps any marks that its articles have
        found = pd.DataFrame([unmarked(list(table[text])) for table in tables], columns=ids)
        if (differs := (found != found.iloc[0]).any()).any():
            raise SummlabError(f"Id {differs.idxmax()!r} has another {text} in one result; use one corpus.")
    return tables


def shared_columns(every: Sequence[Results]) -> list[str]:
    """The scores that all have, by the same method."""
    first = every[0].setup
    return [name for name in first.columns if all(first.agrees(each.setup, name) for each in every)]


def shown_columns(every: Sequence[Results], measure: str, metrics: MetricNames) -> dict[str, str]:
    """The column for each of `metrics`; by default, for each metric that all measured in the same way."""
    if measure not in MEASURES:
        raise unknown("measure", measure, MEASURES)
    if not (shared := headlines(shared_columns(every), measure)):
        raise SummlabError("The results have no metric in common; evaluate all with the same metrics.")
    measured = headlines(column for each in every for column in each.setup.columns)
    apart = [name for name in measured if name not in shared]
    for name in (wanted := listed(metrics)):
        if name in apart:
            raise SummlabError(f"Not all results measured {name} in the same way; evaluate all with it.")
        if name not in shared:
            raise unknown("metric", name, shared)
    if apart and not wanted:
        log.warning(f"Leaving out {', '.join(apart)}, which not all results measured in the same way.")
    return {name: shared[name] for name in wanted or shared}


def distinct_runs(name: str, runs: Sequence[Results]) -> list[Results]:
    """One result for each seed of a system. Of a run that was saved twice, the one with more metrics."""
    if not runs:
        raise SummlabError(f"{name} has no results; give one for each seed.")
    if len({each.setup.identity.shared for each in runs} - {None}) > 1:
        raise SummlabError(f"The results of {name} differ in more than their seed; give each its own name.")
    kept: dict[object, Results] = {}
    for each in sorted(runs, key=lambda each: -len(each.setup.columns)):
        shared, seed, _ = each.setup.identity
        written = each._rows.filter(["id", "output", "rouge1_f1"]).itertuples(index=False, name=None)
        kept.setdefault(seed if shared and seed is not None else frozenset(written), each)
    return list(kept.values())
