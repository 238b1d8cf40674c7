"""Decode a test set, or take another system's outputs for it, and score them."""

import logging
import re
import textwrap
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

import summlab
from summlab.base import hub, identity
from summlab.base.errors import SummlabError
from summlab.base.files import StrPath
from summlab.corpora import Corpus, load_corpus
from summlab.corpora.columns import has_summaries
from summlab.evaluation.decoding import decode_rows
from summlab.evaluation.held_out import held_out
from summlab.evaluation.joining import join
from summlab.evaluation.outputs import TABLE_SUFFIXES, Outputs, read_outputs
from summlab.evaluation.results import Results, load_results
from summlab.evaluation.setup import Setup
from summlab.evaluation.traces import SERVER
from summlab.scoring import score
from summlab.scoring.alignment import check_alignment
from summlab.scoring.metrics import JUDGES, Metrics, listed, measure, open_metrics
from summlab.scoring.rouge import check_count, cut, reference_lists
from summlab.summarizer import System
from summlab.text.marks import unmarked

if TYPE_CHECKING:
    from summlab.training.distributed import Processes

log = logging.getLogger(__name__)
_STAND_INS = re.compile(r"(?i:\[unk\]|<unk>|-[lr][rsc]b-)|\bUNK\b")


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

    With `distributed`, the processes that accelerate launched share the articles, and each gets all results.
    """
    job = Evaluation(
        model, frame, metrics, limit, sample, max_bytes, column, encoding, allow_misaligned, name, decoding
    )
    results = job.run(progress, distributed)
    if job.system and not job.system.sees_all_inputs:  # a file that a function reads may be edited
        results._discard_cache()
    return results


def kept_results(
    folder: StrPath,
    system: System,
    frame: Any,
    /,
    *,
    metrics: Metrics | None = None,
    limit: int | None = None,
    sample: int | None = None,
    max_bytes: int | None = None,
    **decoding: Any,
) -> Results | None:
    """The results in the folder, if they are what `evaluate` would give with these arguments."""
    wanted = Evaluation(system, frame, metrics, limit, sample, max_bytes, decoding=decoding).setup
    with suppress(SummlabError):
        kept = load_results(folder)
        was, now = (identity.combine(s.identity.exact, s.data, s.scoring) for s in (kept.setup, wanted))
        if was and was == now:
            kept._traces.model = system
            return kept
    return None


class Evaluation:
    """The checked arguments of `evaluate`. `setup` and `pairs` say what will be done, before it is."""

    def __init__(
        self,
        model: Any,
        source: Any,
        metrics: Metrics | None = None,
        limit: int | None = None,
        sample: int | None = None,
        max_bytes: int | None = None,
        column: str | None = None,
        encoding: str | None = None,
        allow_misaligned: bool = False,
        name: str | None = None,
        decoding: dict[str, Any] | None = None,
    ) -> None:
        check_count(limit, "articles")
        check_count(sample, "articles")
        check_count(max_bytes, "bytes")
        if limit is not None and sample is not None:
            raise SummlabError("Give limit, for the first articles, or sample, for random ones; not both.")
        self.metrics, self.decoding = listed(metrics), decoding or {}
        source = source if isinstance(source, pd.DataFrame) else load_corpus(source)
        referenced = isinstance(source, Corpus) or not self.metrics or has_summaries(list(map(str, source)))
        frame = _pairs(source) if referenced else _articles(source)
        model = summlab.load(model) if callable(model) or _names_a_model(model) else model
        self.system = system = model if isinstance(model, System) else None
        if system and system.run:
            frame = held_out(source, frame, system.run)
        places = drawn(len(frame), sample)[:limit]
        self.pairs = pairs = _scored_pairs(frame.iloc[places])
        self.inputs, ids = list(frame.attrs.get("files", ())), list(pairs["id"])
        if not allow_misaligned:
            check_alignment(list(pairs["summary"]), list(pairs["article"]), ids, "references")
        plain = pairs.assign(article=unmarked(list(pairs["article"])))
        if system:
            if column is not None:
                raise SummlabError("A column is chosen from a table of outputs; leave it out for a model.")
            changes = (textwrap.shorten(f"{k}={v}", 60, placeholder=" ...") for k, v in self.decoding.items())
            label, settings = ", ".join([system.name, *changes]), asdict(system.settings(self.decoding))
            setup = Setup(
                name or label, max_bytes, system.origin, settings, identity=system.identity(**self.decoding)
            )
        else:
            if decoding:
                raise SummlabError(
                    f"Outputs are already written, so '{min(decoding)}' cannot apply; leave it out."
                )
            outputs, self.pairs = read_outputs(model, column, encoding), plain
            if sample and len(outputs.texts) >= len(frame) > sample:  # there is one for every article
                self.outputs = list(
                    pd.Series(join(outputs, frame, frame.reset_index(drop=True))).iloc[places]
                )
            else:
                self.outputs = join(outputs, frame.iloc[places] if sample else frame, plain)
            if not allow_misaligned:
                check_alignment(
                    self.outputs, list(plain["article"] + "\n" + plain["summary"]), ids, "outputs"
                )
            self.inputs += [outputs.path] if outputs.path else []
            setup = Setup(
                name or outputs.name,
                max_bytes,
                identity=identity.Identity(exact=identity.digest(self.outputs)),
            )
        judges = [each for each in self.metrics if str(each).partition(":")[0] in JUDGES]
        judge = judges[0] if judges and SERVER not in judges[0] else None
        data = identity.of_data(plain)
        self.setup = replace(
            setup, referenced=referenced, data=data, judge=judge, scoring=self._scoring(max_bytes)
        )

    def run(self, progress: bool, distributed: bool) -> Results:
        system, pairs, setup = self.system, self.pairs, self.setup
        device, processes, discard = system and system.device, None, lambda: None
        if distributed:
            from summlab.training.distributed import Processes

            processes = Processes(device)
            progress &= processes.is_main
        opened = open_metrics(self.metrics, setup.referenced, device)
        scoring = setup.scoring or self._scoring(setup.max_bytes)  # a model may only now have been downloaded
        queries = [
            each if isinstance(each, str) else None for each in pairs.get("query", [None] * len(pairs))
        ]
        if system:
            given = list(pairs["article"]), list(pairs["summary"]) if setup.referenced else None, queries
            written, discard = decode_rows(system, *given, self.decoding, progress, processes)
            written["output"] = unmarked(list(written["output"]))
        else:
            written = pd.DataFrame({"output": self.outputs})
        _describe(list(written["output"]))
        references = pairs["references"] if "references" in pairs else [[text] for text in pairs["summary"]]
        scored = [
            text if setup.max_bytes is None else cut(text, setup.max_bytes) for text in written["output"]
        ]
        texts = pairs[["id", "article"]].assign(output=scored, references=references)
        texts["query"] = pd.Series(queries, dtype=object)
        scores, methods = _measured(opened, texts, progress, processes)
        if setup.referenced:
            scores = score(list(written["output"]), list(references), max_bytes=setup.max_bytes).join(scores)
        rows = _rows(pairs, written.drop(columns=scores.columns, errors="ignore"), scores)
        results = Results(
            rows,
            replace(setup, metrics=methods, scoring=scoring),
            system,
            progress=progress,
            inputs=self.inputs,
        )
        results._discard_cache = discard
        return results

    def _scoring(self, max_bytes: int | None) -> str | None:
        each = (identity.of_name(m) if isinstance(m, str) else identity.of_code(m) for m in self.metrics)
        return identity.combine(*each, identity.digest(max_bytes, summlab.__version__))


def drawn(count: int, sample: int | None, seed: int = 0) -> list[int]:
    """The places of a sample, in order: those of `frame.sample(sample, random_state=seed)`."""
    return sorted(np.random.RandomState(seed).permutation(count)[:sample].tolist())


def job_of(*_: Any) -> None:
    return None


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
        str(model).startswith((hub.PREFIX, SERVER))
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
    clashes = {
        name: f"original_{name}"
        for name in [*ours.columns, "note", "tags", "ending", "prompt_tokens", "completion_tokens"]
    }
    rows = pd.concat([ours, theirs.rename(columns=clashes)], axis=1)
    rows.attrs = {}
    return rows
