"""Metrics beyond ROUGE as columns: the judges of support, BERTScore, entities, and users' functions."""

import inspect
import json
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from math import isinf, nan
from numbers import Real
from typing import Any, NamedTuple, TypeAlias

import pandas as pd
from tqdm import tqdm

from summlab.base import identity
from summlab.base.errors import SummlabError, unknown
from summlab.scoring import COLUMNS, MEASURES, METRICS
from summlab.trace import Verdict

Metrics: TypeAlias = str | Callable[..., Any] | Iterable[str | Callable[..., Any]]

# Each judge, and its column that says whether every sentence passed.
JUDGES = {"support": "supported", "entailment": "entailed"}
EVIDENCE = [f"{name}_verdicts" for name in JUDGES]
NAMES = (*JUDGES, "bertscore", "entities")
# What a function's parameters may be called, and what each is given.
_TEXTS = {
    **dict.fromkeys(["article", "source", "document"], "article"),
    **dict.fromkeys(["output", "summary", "prediction"], "output"),
    **{name: name for name in ("reference", "references", "query")},
}
_TAKEN = {"id", "note", "tags", "truncated_at", "output_score", "reference_score", *_TEXTS.values()}


class Metric(NamedTuple):
    """`measure` takes rows of `id`, `article`, `output`, `references` and `query`, and `progress`."""

    method: str  # printed under a table; results are compared only where theirs agree
    measure: Callable[[pd.DataFrame, bool], pd.DataFrame]


def listed(metrics: Metrics | None) -> list[Any]:
    if isinstance(metrics, Iterable) and not isinstance(metrics, str):
        return list(metrics)
    return [] if metrics is None else [metrics]


def open_metrics(metrics: list[Any], has_references: bool, device: Any = None) -> list[Metric]:
    return [opener(device) for opener in check_metrics(metrics, has_references)]


def check_metrics(metrics: list[Any], has_references: bool) -> list[Callable[[Any], Metric]]:
    """Every name is checked before any model is opened."""
    return [_opener(metric, has_references) for metric in dict.fromkeys(metrics)]


def measure(metrics: list[Metric], rows: pd.DataFrame, progress: bool) -> tuple[pd.DataFrame, dict[str, str]]:
    """The metrics' columns, and the method of each that is a score."""
    table, methods = pd.DataFrame(index=rows.index), dict[str, str]()
    for metric in metrics:
        columns = metric.measure(rows, progress).set_axis(rows.index)
        if taken := {*_TAKEN, *COLUMNS, *METRICS, *table}.intersection(columns):
            raise SummlabError(f"Two columns would be named '{min(taken)}'; rename or drop one metric.")
        table = table.join(columns)
        methods |= dict.fromkeys(columns.select_dtypes(["number", "bool"]), metric.method)
    return table, methods


def stored_verdicts(row: pd.Series, methods: Mapping[str, str]) -> list[Verdict] | None:
    """What the first judge of an evaluation found in one example."""
    judge = next((name for name in methods if name in JUDGES and f"{name}_verdicts" in row), None)
    return None if judge is None else verdicts_of(row[f"{judge}_verdicts"])


def verdicts_of(cell: str) -> list[Verdict] | None:
    return None if (stored := json.loads(cell)) is None else [Verdict.of(*one) for one in stored]


def _opener(metric: object, has_references: bool) -> Callable[[Any], Metric]:
    if isinstance(metric, str):
        name = metric.partition(":")[0]
        if name not in NAMES:
            raise unknown("metric", name, NAMES)
        needs_references = name == "bertscore"
        opener = partial({"bertscore": _bertscore, "entities": _entities}.get(name, _judge), metric)
    elif callable(metric):
        name = getattr(getattr(metric, "func", metric), "__name__", type(metric).__name__).strip("<>")
        wanted = _parameters(name, metric)
        needs_references = not {"reference", "references"}.isdisjoint(wanted.values())
        opener = partial(_function, name, metric, wanted)
    else:
        raise SummlabError(f"{metric!r:.40} is not a metric; give a name, such as 'support', or a function.")
    if needs_references and not has_references:
        raise SummlabError(
            f"The metric {name} needs references, and the data has none; add a summary column."
        )
    return opener


def _judge(name: str, device: Any) -> Metric:
    from summlab.scoring.support import open_judge, overall

    judge = open_judge(name, device)
    passed = JUDGES[judge.name]
    columns = [f"{passed}_share", judge.name, passed, f"{judge.name}_doubts", f"{judge.name}_verdicts"]

    def judged(rows: pd.DataFrame, progress: bool) -> pd.DataFrame:
        """A summary on which a server gave no verdict has missing values."""
        found, records = judge(list(rows["article"]), list(rows["output"]), progress), []
        for output, verdicts in zip(rows["output"], found, strict=True):
            failed = [output[slice(*verdict.span)] for verdict in verdicts or () if not verdict.supported]
            share = 1 - len(failed) / len(verdicts) if verdicts else 0.0
            scores = (nan, nan, nan) if verdicts is None else (share, *overall(verdicts))
            records.append((*scores, "\n".join(failed), json.dumps(verdicts)))
        return pd.DataFrame(records, columns=columns).astype({passed: float if None in found else bool})

    return Metric(judge.method, judged)


def _bertscore(name: str, device: Any) -> Metric:
    from summlab.scoring.bertscore import MODEL, BertScore

    scorer = BertScore(_model(name) or MODEL, device)

    def matched(rows: pd.DataFrame, progress: bool) -> pd.DataFrame:
        """Each measure's best over an output's references, as in the bert-score package."""
        pairs = rows[["output", "references"]].explode("references")
        scores = scorer(list(zip(pairs["output"], pairs["references"], strict=True)), progress)
        table = pd.DataFrame(scores, pairs.index, [f"bertscore_{name}" for name in MEASURES])
        return table.groupby(level=0, sort=False).max()

    method = f"bertscore by layer {scorer.layer} of {scorer.name}, best reference, no idf, not rescaled"
    return Metric(method, matched)


def _entities(name: str, device: Any) -> Metric:
    from summlab.scoring.entities import MODEL, Tagger

    tagger = Tagger(_model(name) or MODEL, device)
    return Metric(f"entities by {tagger.name}", tagger.unsupported)


def _model(name: str) -> str:
    return name.partition(":")[2].removeprefix("hf:")


def _parameters(name: str, function: Callable[..., Any]) -> dict[inspect.Parameter, str]:
    """The text that each parameter without a default asks for. A lone one of another name gets the output."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:
        raise SummlabError(f"Cannot tell what the metric {name} takes; wrap it in a function.") from None
    named = [one for one in parameters if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)]
    needed = [one for one in named if one.default is one.empty or one.name in _TEXTS]
    if not needed or (len(needed) > 1 and any(one.name not in _TEXTS for one in needed)):
        raise SummlabError(
            f"Cannot tell which texts the metric {name} takes; name its parameters from article, output, "
            "reference, references and query."
        )
    return {one: _TEXTS.get(one.name, "output") for one in needed}


def _function(
    name: str, function: Callable[..., Any], wanted: dict[inspect.Parameter, str], _device: Any
) -> Metric:
    def answer(row: Mapping[str, Any]) -> dict[str, Any]:
        texts = {"query": None, **row, "reference": row["references"][0]}
        placed = [texts[text] for one, text in wanted.items() if one.kind is one.POSITIONAL_ONLY]
        named = {one.name: texts[text] for one, text in wanted.items() if one.kind is not one.POSITIONAL_ONLY}
        try:
            given = function(*placed, **named)
            if isinstance(given, Mapping):
                return {f"{name}_{key}": _number(value) for key, value in given.items()}
            return {name: _number(given)}
        except Exception as error:
            cause = f"{type(error).__name__}: {error}".partition("\n")[0]
            raise SummlabError(f"The metric {name} failed on id {row['id']!r} ({cause}); mend it.") from error

    def answers(rows: pd.DataFrame, progress: bool) -> pd.DataFrame:
        shown = tqdm(rows.to_dict("records"), name, delay=2, leave=False, disable=not progress)
        table = pd.DataFrame([answer(row) for row in shown])
        return table.astype(dict.fromkeys(table.select_dtypes(exclude=["number", "bool"]), float))

    code = identity.of_code(function)  # two functions of one name are not one metric
    return Metric(f"{name} by its code {code[:8]}" if code else "", answers)


def _number(value: Any) -> Real | float:
    value = value.item() if getattr(value, "ndim", None) == 0 else value  # a NumPy or torch scalar
    if value is not None and (not isinstance(value, Real) or isinf(value)):
        raise TypeError(f"it gave {value!r:.40}, not a finite number, None or a dict of them")
    return nan if value is None else value
