"""Decode a test set, or take another system's outputs for it, and score them."""

import logging
import operator
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

import summlab
from summlab.base import hub, identity, server
from summlab.base.errors import SummlabError
from summlab.base.files import StrPath
from summlab.base.identity import Identity
from summlab.corpora import Corpus, load_corpus
from summlab.corpora.columns import has_summaries
from summlab.evaluation import files
from summlab.evaluation.decoding import decode_rows
from summlab.evaluation.files import Setup
from summlab.evaluation.held_out import held_out
from summlab.evaluation.outputs import TABLE_SUFFIXES, Imported, Outputs, join, read_outputs
from summlab.evaluation.results import Results, load_results
from summlab.scoring import score
from summlab.scoring.alignment import check_alignment
from summlab.scoring.metrics import JUDGES, Metrics, listed, measure, open_metrics
from summlab.scoring.rouge import check_count, cut, reference_lists
from summlab.summarizer import System
from summlab.text.marks import unmarked

if TYPE_CHECKING:
    from summlab.training.distributed import Processes

log = logging.getLogger(__name__)
_RESERVED = "note", "tags", "ending", "prompt_tokens", "completion_tokens"  # columns that results may add
_STAND_INS = re.compile(r"(?i:\[unk\]|<unk>|-[lr][rsc]b-)|\bUNK\b")  # ROUGE takes these for words


def evaluate(
    model: System | Outputs | Callable[[str], str],
    frame: Any,
    *,
    metrics: Metrics | None = None,
    limit: int | None = None,
    sample: int | None = None,
    max_bytes: int | None = None,
    column: str | None = None,
    encoding: str | None = None,
    allow_misaligned: bool = False,
    name: str | None = None,
    save: StrPath | None = None,
    overwrite: bool = False,
    progress: bool = True,
    distributed: bool = False,
    **decoding: Any,
) -> Results:
    """Score a model (or its name or folder), a function from text to text, or another system's outputs.

    `frame` is a split, or anything that `load_corpus` takes. Articles that the model was trained on are left
    out. `limit` takes the first articles, and `sample` so many at random, with a fixed seed.

    Outputs are a file, a DataFrame, a Series, a mapping from ids or a list; `column` and `encoding` say how
    to read them. Texts that clearly belong to other articles are refused, unless `allow_misaligned`.
    `max_bytes` cuts outputs before scoring. Other keywords are decoding settings.

    `metrics` are added to ROUGE: "support", "entailment" and "bertscore", each with an optional `:MODEL`,
    and functions of `article`, `query`, `output` or `reference`. Articles alone get those and no ROUGE.

    `save` and `overwrite` are for `Results.save`. The folder is checked before anything is decoded.
    With `distributed`, the processes that accelerate launched share the articles, and each gets all results.
    """
    check_count(max_bytes, "bytes")
    wanted = listed(metrics)
    model = summlab.load(model) if callable(model) or _names_a_model(model) else model
    system = model if isinstance(model, System) else None
    frame, places, referenced = _chosen(frame, system, wanted, limit, sample)
    pairs, inputs = _scored_pairs(frame.iloc[places]), list(frame.attrs.get("files", ()))
    if not allow_misaligned:
        check_alignment(list(pairs["summary"]), list(pairs["article"]), list(pairs["id"]), "references")
    if system:
        if column is not None:
            raise SummlabError("A column is chosen from a table of outputs; leave it out for a model.")
        changes = (f"{key}={value!s:.60}".partition("\n")[0] for key, value in decoding.items())
        label, made_by = ", ".join([system.name, *changes]), system.identity(**decoding)
        setup = Setup(name or label, max_bytes, system.origin, asdict(system.settings(decoding)))
    else:
        if decoding:
            raise SummlabError(f"'{min(decoding)}' cannot apply to outputs; leave it out.")
        imported = read_outputs(model, column, encoding)
        pairs["article"] = unmarked(list(pairs["article"]))  # a model's trace is of the article as it is
        outputs = _joined(imported, frame, places, sample, pairs)
        if not allow_misaligned:
            sources = list(pairs["article"] + "\n" + pairs["summary"])
            check_alignment(outputs, sources, list(pairs["id"]), "outputs")
        inputs += [imported.path] if imported.path else []
        setup, made_by = Setup(name or imported.name, max_bytes), Identity(exact=identity.digest(outputs))
    setup = replace(setup, referenced=referenced, identity=made_by, data=_data(pairs), judge=_judge(wanted))
    if save is not None:
        texts = pairs[["article"]].assign(reference=pairs["summary"])
        files.check_replaceable(files.check_folder(save, inputs), texts, setup, overwrite)

    device, processes = system.device if system else None, None
    if distributed:
        from summlab.training.distributed import Processes

        processes = Processes(device)
    progress &= (is_main := processes is None or processes.is_main)
    opened, scoring = open_metrics(wanted, referenced, device), _scoring(wanted, max_bytes)
    queries = [each if isinstance(each, str) else None for each in pairs.get("query", [None] * len(pairs))]
    if system:
        given = list(pairs["article"]), list(pairs["summary"]) if referenced else None, queries
        written, discard = decode_rows(system, *given, decoding, progress, processes)
        written["output"] = outputs = unmarked(list(written["output"]))
    else:
        written, discard = pd.DataFrame({"output": outputs}), lambda: None
    if empty := sum(not text.strip() for text in outputs):
        log.warning(f"{empty:,} of {len(outputs):,} outputs are empty, and score 0.")
    if found := [hit[0] for hit in map(_STAND_INS.search, outputs) if hit]:
        log.info(f"{len(found):,} of {len(outputs):,} outputs hold a token such as {found[0]}.")
    references = pairs["references"] if "references" in pairs else [[text] for text in pairs["summary"]]
    scored = [text if max_bytes is None else cut(text, max_bytes) for text in outputs]
    texts = pairs[["id", "article"]].assign(output=scored, references=references)
    scores, methods = _measured(
        opened, texts.assign(query=pd.Series(queries, dtype=object)), progress, processes
    )
    if referenced:
        scores = score(outputs, list(references), max_bytes=max_bytes).join(scores)
    rows, setup = _rows(pairs, written, scores), replace(setup, metrics=methods, scoring=scoring)
    results = Results(rows, setup, system, progress=progress, inputs=inputs, on_save=discard)
    if save is not None and is_main:
        results.save(save, overwrite=overwrite)
    elif system and not system.sees_all_inputs and is_main:  # a file that a function reads may be edited
        discard()
    return results


def kept_results(
    folder: StrPath, system: System, frame: Any, /, metrics: Any, sample: int | None = None, **decoding: Any
) -> Results | None:
    """The results in the folder, if they are what `evaluate` would give with these arguments."""
    wanted = listed(metrics)
    frame, places, _ = _chosen(frame, system, wanted, None, sample)
    now = system.identity(**decoding).exact, _data(_scored_pairs(frame.iloc[places])), _scoring(wanted, None)
    with suppress(SummlabError):
        kept = load_results(folder, model=system.run.model_class if system.run else None)
        if None not in now and (kept.setup.identity.exact, kept.setup.data, kept.setup.scoring) == now:
            return kept
    return None


def drawn(count: int, sample: int | None, seed: int = 0) -> list[int]:
    """The places of a sample, in order: those of `frame.sample(sample, random_state=seed)`."""
    return sorted(np.random.RandomState(seed).permutation(count)[:sample].tolist())


def _chosen(
    source: Any, system: System | None, metrics: list[Any], limit: int | None, sample: int | None
) -> tuple[pd.DataFrame, list[int], bool]:
    """The split, the places in it of the articles to score, and whether it has references."""
    check_count(limit, "articles")
    check_count(sample, "articles")
    if limit is not None and sample is not None:
        raise SummlabError("Give limit, for the first articles, or sample, for random ones; not both.")
    source = source if isinstance(source, pd.DataFrame) else load_corpus(source)
    if referenced := isinstance(source, Corpus) or not metrics or has_summaries(list(map(str, source))):
        frame = _pairs(source)
    else:
        log.info("The data has no summary column with a usual name, so there is no ROUGE.")
        frame = _pairs(source.assign(summary="none")).assign(summary="")
    if system and system.run:
        frame = held_out(source, frame, system.run)
    return frame, drawn(len(frame), sample)[:limit], referenced


def _joined(
    imported: Imported, frame: pd.DataFrame, places: list[int], sample: int | None, pairs: pd.DataFrame
) -> list[str]:
    if sample and len(imported.texts) >= len(frame) > sample:  # there is an output for every article
        return list(pd.Series(join(imported, frame, frame.reset_index(drop=True))).iloc[places])
    return join(imported, frame.iloc[places] if sample else frame, pairs)


def _data(pairs: pd.DataFrame) -> str:
    return identity.of_data(pairs.assign(article=unmarked(list(pairs["article"]))))


def _scoring(metrics: list[Any], max_bytes: int | None) -> str | None:
    each = (identity.of_name(one) if isinstance(one, str) else identity.of_code(one) for one in metrics)
    return identity.combine(*each, identity.digest(max_bytes, summlab.__version__))


def _judge(metrics: list[Any]) -> str | None:
    first = next((one for one in metrics if str(one).partition(":")[0] in JUDGES), None)
    return None if server.PREFIX in str(first) else first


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
        str(model).startswith((hub.PREFIX, server.PREFIX))
        or path.is_dir()
        or not (path.is_file() or path.suffix in (".txt", ".gz", *TABLE_SUFFIXES))
    )


def _pairs(frame: pd.DataFrame | Corpus) -> pd.DataFrame:
    """A split as a corpus gives it. Any other table is read as a corpus first."""
    if isinstance(frame, Corpus):
        return frame.whole
    if frame.empty:
        raise SummlabError("The table has no rows to evaluate on; check how it was filtered.")
    is_split = "rows_read" in frame.attrs and {"id", "article", "summary"} <= set(frame.columns)
    return frame if is_split and frame.index.inferred_type == "integer" else load_corpus(frame).whole


def _scored_pairs(frame: pd.DataFrame) -> pd.DataFrame:
    """The rows, which may have been edited since they were read, with references as they are scored."""
    pairs = frame.reset_index(drop=True)
    for key, *texts in zip(pairs["id"], pairs["article"], pairs["summary"], strict=True):
        if not all(isinstance(text, str) for text in texts):
            raise SummlabError(f"Id {key!r} has no text as its article or summary; mend or drop that row.")
    pairs["summary"] = unmarked(list(pairs["summary"]))
    if "references" in pairs:
        pairs["references"] = reference_lists(pairs["references"])
        if not all(map(operator.contains, pairs["references"], pairs["summary"])):
            log.warning("The column 'references' is scored against; drop it to use 'summary', which differs.")
    return pairs


def _rows(pairs: pd.DataFrame, written: pd.DataFrame, scores: pd.DataFrame) -> pd.DataFrame:
    """One table, in which the data's other fields stay so that they can be sliced by."""
    ids = pairs["id"].astype(str)
    earlier = ids.groupby(ids).cumcount()
    if earlier.any():
        log.warning(f"{(earlier > 0).sum():,} rows repeat an id; they are told apart as ID#2, ID#3.")
    ids = ids.where(earlier == 0, ids + "#" + (earlier + 1).astype(str))
    written = written.drop(columns=scores.columns, errors="ignore")
    ours = pd.concat([ids, written, pairs["summary"].rename("reference"), scores], axis=1)
    theirs = pairs.drop(columns=["id", "summary"])
    clashes = {name: f"original_{name}" for name in [*ours.columns, *_RESERVED]}
    rows = pd.concat([ours, theirs.rename(columns=clashes)], axis=1)
    rows.attrs = {}
    return rows
