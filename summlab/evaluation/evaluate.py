"""Decode a test set, or take another system's outputs for it, and score them."""

import hashlib
import logging
import re
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import asdict, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

import summlab
from summlab.base import hub
from summlab.base.errors import SummlabError
from summlab.corpora import Corpus, load_corpus
from summlab.corpora.columns import has_summaries
from summlab.evaluation.decoding import decoded
from summlab.evaluation.joining import join
from summlab.evaluation.outputs import TABLE_SUFFIXES, Outputs, read_outputs
from summlab.evaluation.results import Results, Setup
from summlab.scoring import score
from summlab.scoring.alignment import AlignmentCheck
from summlab.scoring.metrics import Metrics, listed, measure, open_metrics
from summlab.scoring.rouge import check_count, cut, reference_lists
from summlab.text.marks import unmarked

if TYPE_CHECKING:
    from summlab.summarizer import Summarizer
    from summlab.training.distributed import Processes

log = logging.getLogger(__name__)
_STAND_INS = re.compile(r"(?i:\[unk\]|<unk>|-[lr][rsc]b-)|\bUNK\b")


def evaluate(
    model: "Summarizer | Outputs | Callable[[str], str]",
    frame: pd.DataFrame | Corpus,
    *,
    metrics: Metrics | None = None,
    limit: int | None = None,
    sample: int | None = None,
    max_bytes: int | None = None,
    column: str | None = None,
    encoding: str | None = None,
    name: str | None = None,
    progress: bool = True,
    distributed: bool = False,
    **decoding: Any,
) -> Results:
    """Score a model (or its name or folder), a function from text to text, or another system's outputs.

    `limit` takes the first articles, and `sample` so many at random, with a fixed seed.

    Outputs are a file, a DataFrame, a Series, a mapping from ids or a list; `column` and `encoding` say how
    to read them. `max_bytes` cuts outputs before scoring. Other keywords are decoding settings.

    `metrics` are added to ROUGE: "support", "entailment" and "bertscore", each with an optional `:MODEL`,
    and functions of `article`, `output` or `reference`. A table of articles alone gets those and no ROUGE.

    With `distributed`, the processes that accelerate launched share the articles, and each gets all results.
    """
    check_count(limit, "articles")
    check_count(sample, "articles")
    check_count(max_bytes, "bytes")
    if limit is not None and sample is not None:
        raise SummlabError("Give limit, for the first articles, or sample, for random ones; not both.")
    wanted = listed(metrics)
    referenced = not (wanted and isinstance(frame, pd.DataFrame)) or has_summaries(list(map(str, frame)))
    frame = _pairs(frame) if referenced else _articles(frame)
    places = drawn(len(frame), sample)[:limit]
    pairs, inputs = _scored_pairs(frame.iloc[places]), list(frame.attrs.get("files", ()))
    system: Any = summlab.load(model) if callable(model) or _names_a_model(model) else model
    processes = _processes(system) if distributed else None
    progress &= processes is None or processes.is_main
    with ExitStack() as unfinished:
        if hasattr(system, "traces"):
            if column is not None:
                raise SummlabError("A column is chosen from a table of outputs; leave it out for a model.")
            label = ", ".join([system.name, *(f"{key}={value}" for key, value in decoding.items())])
            setup = Setup(name or label, max_bytes, system.origin, asdict(system.settings(decoding)))
            setup = replace(setup, recipe=system.recipe, job=_job(system, pairs, wanted, decoding, max_bytes))
            opened = open_metrics(wanted, referenced, _device(system))
            given = list(pairs["summary"]) if referenced else None
            job = decoded(system, list(pairs["article"]), given, decoding, progress, processes)
            written = unfinished.enter_context(job)
            written["output"] = unmarked(list(written["output"]))
        else:
            if decoding:
                raise SummlabError(
                    f"Outputs are already written, so '{min(decoding)}' cannot apply; leave it out."
                )
            outputs, system = read_outputs(system, column, encoding), None
            pairs["article"] = unmarked(list(pairs["article"]))  # a model's trace is of the article as it is
            if sample and len(outputs.texts) >= len(frame) > sample:  # there is one for every article
                joined = pd.Series(join(outputs, frame, frame.reset_index(drop=True))).iloc[places]
            else:
                joined = join(outputs, frame.iloc[places] if sample else frame, pairs)
            written = pd.DataFrame({"output": list(joined)})
            inputs += [outputs.path] if outputs.path else []
            _describe(list(written["output"]))
            setup, opened = Setup(name or outputs.name, max_bytes), open_metrics(wanted, referenced)
        references = pairs["references"] if "references" in pairs else [[text] for text in pairs["summary"]]
        scored = [text if max_bytes is None else cut(text, max_bytes) for text in written["output"]]
        texts = pairs[["id", "article"]].assign(output=scored, references=references)
        scores, methods = _measured(opened, texts, progress, processes)
    if referenced:
        scores = score(list(written["output"]), list(references), max_bytes=max_bytes).join(scores)
    setup = replace(setup, metrics=methods, referenced=referenced)
    written = written.drop(columns=scores.columns, errors="ignore")
    return Results(_rows(pairs, written, scores), setup, system, progress=progress, inputs=inputs)


def drawn(count: int, sample: int | None, seed: int = 0) -> list[int]:
    """The places of a sample, in order: those of `frame.sample(sample, random_state=seed)`."""
    return sorted(np.random.RandomState(seed).permutation(count)[:sample].tolist())


def job_of(system: Any, frame: pd.DataFrame, sample: int | None, metrics: list[Any]) -> str | None:
    """The `job` that `evaluate` would record."""
    return _job(system, _scored_pairs(frame.iloc[drawn(len(frame), sample)]), metrics, {}, None)


def _job(
    system: Any, pairs: pd.DataFrame, metrics: list[Any], decoding: Any, max_bytes: int | None
) -> str | None:
    if not (identity := system.identity()) or not all(isinstance(metric, str) for metric in metrics):
        return None
    texts = pairs.filter(["id", "article", "summary", "references"]).to_dict("list")
    described = [identity, system.settings(decoding), texts, metrics, max_bytes]
    return hashlib.sha256(ascii(described).encode()).hexdigest()[:24]


def _device(system: Any) -> Any:
    return getattr(getattr(system, "model", None), "device", None)


def _processes(system: Any) -> "Processes":
    from summlab.training.distributed import Processes

    return Processes(_device(system))


def _measured(
    metrics: Any, texts: pd.DataFrame, progress: bool, processes: "Processes | None"
) -> tuple[pd.DataFrame, Any]:
    if processes is None or len(texts) < processes.size:
        return measure(metrics, texts, progress)
    own = texts.iloc[processes.rank :: processes.size]
    scores, methods = measure(metrics, own.reset_index(drop=True), progress)
    return pd.concat(processes.gather(scores.set_axis(own.index))).sort_index(), methods


def _names_a_model(model: object) -> bool:
    if not isinstance(model, str | PathLike):
        return False
    path = Path(model).expanduser()
    return (
        str(model).startswith(hub.PREFIX)
        or path.is_dir()
        or not (path.is_file() or path.suffix in (".txt", ".gz", *TABLE_SUFFIXES))
    )


def _pairs(frame: pd.DataFrame | Corpus) -> pd.DataFrame:
    """A split as a corpus gives it. Any other table is read as a corpus first."""
    if isinstance(frame, Corpus):
        return frame.whole
    if not isinstance(frame, pd.DataFrame):
        raise SummlabError(f"Cannot evaluate on a {type(frame).__name__}; give a split, as corpus.test.")
    if frame.empty:
        raise SummlabError("The table has no rows to evaluate on; check how it was filtered.")
    is_split = "rows_read" in frame.attrs and {"id", "article", "summary"} <= set(frame.columns)
    return frame if is_split and frame.index.inferred_type == "integer" else load_corpus(frame).whole


def _articles(frame: Any) -> pd.DataFrame:
    """Pairs with empty references, from a table that has none."""
    log.info("The data has no summary column with a usual name, so there is no ROUGE.")
    return _pairs(frame.assign(summary="none")).assign(summary="")


def _scored_pairs(frame: pd.DataFrame) -> pd.DataFrame:
    """The rows, which may have been edited since they were read, with references as they are scored."""
    pairs = frame.reset_index(drop=True)
    for key, *texts in zip(pairs["id"], pairs["article"], pairs["summary"], strict=True):
        if not all(isinstance(text, str) for text in texts):
            raise SummlabError(f"Id {key!r} has no text as its article or summary; mend or drop that row.")
    pairs["summary"] = unmarked(list(pairs["summary"]))
    if "references" in pairs:
        pairs["references"] = reference_lists(pairs["references"])
        if any(
            summary not in given for summary, given in zip(pairs["summary"], pairs["references"], strict=True)
        ):
            log.warning("The column 'references' is scored against; drop it to use 'summary', which differs.")
    last = pairs.tail(1000)  # a line lost from one of two files shifts all that follow it
    if (fit := AlignmentCheck(list(last["summary"]), list(last["article"]))).strays():
        log.warning(f"The references {fit.doubt(list(last['id']))}; check the data's files.")
    return pairs


def _describe(outputs: list[str]) -> None:
    if empty := sum(not text.strip() for text in outputs):
        log.warning(f"{empty:,} of {len(outputs):,} outputs are empty, and score 0.")
    if found := [hit[0] for hit in map(_STAND_INS.search, outputs) if hit]:
        log.info(
            f"{len(found):,} of {len(outputs):,} outputs hold a token such as {found[0]}, a word to ROUGE."
        )


def _rows(pairs: pd.DataFrame, written: pd.DataFrame, scores: pd.DataFrame) -> pd.DataFrame:
    """One table, in which the data's other fields stay so that they can be sliced by."""
    ids = pairs["id"].astype(str)
    earlier = ids.groupby(ids).cumcount()
    if earlier.any():
        log.warning(f"{(earlier > 0).sum():,} rows repeat an id; they are told apart as ID#2, ID#3.")
    ids = ids.where(earlier == 0, ids + "#" + (earlier + 1).astype(str))
    ours = pd.concat([ids, written, pairs["summary"].rename("reference"), scores], axis=1)
    theirs = pairs.drop(columns=["id", "summary"])
    clashes = {name: f"original_{name}" for name in [*ours.columns, "note", "tags"]}
    rows = pd.concat([ours, theirs.rename(columns=clashes)], axis=1)
    rows.attrs = {}
    return rows
