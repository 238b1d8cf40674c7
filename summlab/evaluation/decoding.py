"""A system's row for each article. Finished rows are kept in the cache, so that no work is done twice."""

import json
import logging
import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
from tqdm import tqdm

from summlab.analysis.traces import trace_columns
from summlab.base.folders import work_dir
from summlab.base.identity import digest
from summlab.summarizer.system import System, Texts
from summlab.trace import Trace

if TYPE_CHECKING:
    from summlab.training.distributed import Processes

log = logging.getLogger(__name__)
Rows = dict[int, dict[str, Any]]


def decode_rows(
    system: System,
    articles: Sequence[str],
    references: Texts,
    queries: Texts,
    decoding: dict[str, Any],
    progress: bool,
    processes: "Processes | None",
) -> tuple[pd.DataFrame, Callable[[], None]]:
    """The rows, and a function that discards their copy in the cache. Until then the same call reuses it."""
    rank, size = (processes.rank, processes.size) if processes else (0, 1)
    texts = digest(articles, references, queries)

    def cached_at() -> Path | None:
        identity = system.identity(**decoding).exact
        return work_dir("evaluations") / digest(identity, texts) if identity else None

    folder = cached_at()
    rows: Rows = {}
    for path in folder.glob("*.jsonl") if folder else ():
        for line in path.read_bytes().splitlines():
            with suppress(ValueError):  # a kill may have cut it short
                rows.update(json.loads(line))
    if rows and not rank:
        log.info(f"Going on from the {len(rows):,} summaries that an unsaved evaluation left in {folder}.")
    share = range(rank, len(articles), size)
    wanted = [at for at in share if at not in rows]
    given: Any = [column and [column[at] for at in wanted] for column in (articles, references, queries)]
    shown = {"delay": 2, "leave": False, "disable": bool(rank) or not progress}
    try:
        with tqdm(desc="Decoding", total=len(share), initial=len(share) - len(wanted), **shown) as bar:
            for batch in system.batches(given[0], given[1], queries=given[2], **decoding):
                rows |= (new := {wanted[at]: _row(trace) for at, trace in batch.items()})
                _keep(new, folder, rank)
                bar.update(len(new))
    except BaseException:
        # A function may count its calls or fill a cache of its own. That is no edit, so it too may go on.
        if not system.sees_all_inputs and (changed := cached_at()) != folder:
            _keep(rows, changed, rank)
        raise
    for theirs in processes.gather(rows) if processes else ():
        rows |= theirs
    table = pd.DataFrame([rows[at] for at in range(len(articles))])
    return table, lambda: shutil.rmtree(folder, ignore_errors=True) if folder else None


def _row(trace: Trace) -> dict[str, Any]:
    prompt, completion = trace.usage or (None, None)
    more: dict[str, Any] = {"ending": trace.ending, "prompt_tokens": prompt, "completion_tokens": completion}
    more |= {"truncated_at": trace.truncated_at, "parts": trace.parts and len(trace.parts)}
    known = {name: value for name, value in more.items() if value is not None}
    return {"output": trace.summary, **known, **trace_columns(trace)}


def _keep(rows: Rows, folder: Path | None, rank: int) -> None:
    if folder and rows:
        folder.mkdir(exist_ok=True)
        with (folder / f"{rank}.jsonl").open("a", encoding="utf-8") as file:
            file.write("\n" + json.dumps(list(rows.items())))
