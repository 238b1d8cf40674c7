"""A system's row for each article. What a model has finished is on disk until the whole evaluation is."""

import hashlib
import json
import logging
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
from tqdm.auto import tqdm

from summlab.analysis.traces import trace_columns
from summlab.base.folders import work_dir
from summlab.trace import Trace

if TYPE_CHECKING:
    from summlab.training.distributed import Processes

log = logging.getLogger(__name__)
VERSION = 1  # in each folder's name: raise it when a row's columns change
Rows = dict[int, dict[str, Any]]


@contextmanager
def decoded(
    system: Any,
    articles: Sequence[str],
    references: Sequence[str] | None,
    decoding: dict[str, Any],
    progress: bool,
    processes: "Processes | None",
) -> Iterator[pd.DataFrame]:
    """Until the block ends well, the same call goes on from where this one got to."""
    rank, size = (processes.rank, processes.size) if processes else (0, 1)
    identity = system.identity() if hasattr(system, "batches") else None
    job = [VERSION, identity, asdict(system.settings(decoding)), articles, references]
    folder = identity and work_dir("evaluations") / hashlib.sha256(json.dumps(job).encode()).hexdigest()[:24]
    rows = _kept(folder) if folder else {}
    if rows and not rank:
        log.info(f"Going on from the {len(rows):,} summaries that an unfinished evaluation left in {folder}.")
    wanted = [at for at in range(rank, len(articles), size) if at not in rows]
    texts = [articles[at] for at in wanted], references and [references[at] for at in wanted]
    if folder:
        share = len(range(rank, len(articles), size))
        shown = {"delay": 2, "leave": False, "disable": bool(rank) or not progress}
        with tqdm(desc="Decoding", total=share, initial=share - len(wanted), **shown) as bar:
            for batch in system.batches(*texts, **decoding):
                rows |= (new := {wanted[at]: _row(trace) for at, trace in batch.items()})
                folder.mkdir(exist_ok=True)
                with (folder / f"{rank}.jsonl").open("a", encoding="utf-8") as file:
                    file.write("\n" + json.dumps(list(new.items())))
                bar.update(len(new))
    else:
        traces = system.traces(*texts, progress=progress and not rank, **decoding)
        rows = dict(zip(wanted, map(_row, traces), strict=True))
    for theirs in processes.gather(rows) if processes else ():
        rows |= theirs
    yield pd.DataFrame([rows[at] for at in range(len(articles))])
    if folder:
        shutil.rmtree(folder, ignore_errors=True)


def _row(trace: Trace) -> dict[str, Any]:
    return {"output": trace.summary, **trace_columns(trace)}


def _kept(folder: Path) -> Rows:
    rows: Rows = {}
    for path in folder.glob("*.jsonl"):
        for line in path.read_bytes().splitlines():
            with suppress(ValueError):  # a kill may have cut it short
                rows.update(json.loads(line))
    return rows
