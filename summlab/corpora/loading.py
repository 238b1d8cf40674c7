"""From a name, a file, a folder, a DataFrame or a Hugging Face dataset to a corpus."""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from summlab.base.errors import SummlabError, unknown
from summlab.base.files import StrPath
from summlab.base.folders import bundled
from summlab.corpora.columns import USUAL, ReadOptions, Record, find_column, listing, peek
from summlab.corpora.corpus import Corpus
from summlab.corpora.folders import file_source, folder_sources
from summlab.corpora.marks import SPLITS, WHOLE, split_column, split_name
from summlab.corpora.sources import Aligned, Documents, Download, InMemory, Source

# `Any` stands for a Hugging Face `Dataset` or `DatasetDict`, whose library need not be installed.
CorpusSource: TypeAlias = StrPath | pd.DataFrame | Corpus | Any


def load_corpus(
    source: CorpusSource,
    *,
    article: str | None = None,
    summary: str | Sequence[str] | None = None,
    id: str | None = None,
    encoding: str | None = None,
    seed: int = 0,
) -> Corpus:
    """Open a corpus. Nothing is read or downloaded until a split is used.

    Args:
        source: `"cnn_dailymail"`, a shipped sample such as `"sample-news"`, a file, a folder, a DataFrame, or
            a Hugging Face `Dataset` or `DatasetDict`. A file or folder that exists wins over a name.
        article: The column of articles, if its name is unusual; for plain text, its file or folder.
        summary: The same for summaries. Several names give several references.
        id: The column of ids, if its name is unusual. Without one, a row's id is its position from 0.
        encoding: Of text files that are not UTF-8, UTF-16 or Windows-1252.
        seed: Draws the splits of a source that has none, in its files' names or in a column.
    """
    if isinstance(source, Corpus):
        return source
    summaries = (summary,) if isinstance(summary, str) else tuple(summary or ())
    options = ReadOptions(id, article, summaries, encoding)
    if isinstance(source, Mapping):
        splits = {split_name(name): _in_memory(table) for name, table in source.items()}
        if not splits or len(splits.keys() & SPLITS) < len(source):
            raise SummlabError(f"The splits are named {listing(source)}; keep train, validation and test.")
        return Corpus(type(source).__name__, splits, options, seed)
    if not isinstance(source, str | os.PathLike) or not source:
        return Corpus(type(source).__name__, {WHOLE: _in_memory(source)}, options, seed)
    path = Path(os.path.abspath(Path(source).expanduser()))  # noqa: PTH100 - a link keeps its own name
    if not os.path.exists(path):  # noqa: PTH110 - Path.exists raises on a name that is too long
        name = str(source).lower().replace("_", "-")
        if name in ("cnn-dailymail", "abisee/cnn-dailymail"):
            return Corpus("cnn_dailymail", {split: Download(split) for split in SPLITS}, options)
        samples = {file.parent.name: file.parent for file in bundled("data").glob("sample-*/*.jsonl")}
        if name not in samples:
            raise unknown("file, folder or corpus", str(source), ["cnn_dailymail", *samples])
        path = samples[name]
    sources = folder_sources(path, options) if path.is_dir() else {WHOLE: file_source(path, options)}
    if not sources:
        raise SummlabError(
            f"{source} holds no corpus; it needs tables such as train.csv, .story or .bin files, "
            "line-aligned text such as test.src and test.tgt, or folders such as articles and summaries."
        )
    if all(isinstance(found, Aligned | Documents) for found in sources.values()):
        options = options._replace(article=None, summaries=())  # they named files, which are now found
    return Corpus(path.name, sources, options, seed)


def read_rows(source: Any, *names: str) -> Iterator[Record]:
    """Stream the rows of any table, with its columns recognised as a corpus's are.

    The columns in `names` are found whatever their case and spacing, and `id`, `article`, `summary`, `query`
    and `split` by their usual names. A cell of `split` becomes train, validation or test if it means one.
    """
    is_file = isinstance(source, str | os.PathLike)
    table = Source([Path(source).expanduser()]) if is_file else _in_memory(source)
    columns, head, records = peek(table.records(ReadOptions(summaries=names)))
    wanted = {name: [name] for name in names} | USUAL | {"split": [split_column(columns, head) or "split"]}
    renamed: dict[str, str] = {}
    for name, aliases in wanted.items():
        if column := find_column([column for column in columns if column not in renamed], *aliases):
            renamed[column] = name
    for record in records:
        row = {renamed.get(column, column): cell for column, cell in record.items()}
        yield row | {"split": split_name(row["split"])} if "split" in row else row


def _in_memory(table: Any) -> Source:
    datasets = sys.modules.get("datasets")
    if datasets and isinstance(table, datasets.Dataset | datasets.IterableDataset):
        return InMemory(table.with_format(None))
    if not isinstance(table, pd.DataFrame):
        raise SummlabError(f"{table!r:.40} is not a corpus; give a name, a file, a folder or a DataFrame.")
    if len(repeated := table.columns[table.columns.duplicated()]):
        raise SummlabError(f"The DataFrame names two columns '{repeated[0]}'; rename one.")
    # A copy that later edits leave alone, with a named index as a column.
    copy = table.reset_index(drop=table.index.name is None or table.index.name in table.columns)
    rows = copy.astype(object).where(copy.notna(), None).rename(columns=str).to_dict("records")
    for row in rows:
        row |= {name: cell.tolist() for name, cell in row.items() if isinstance(cell, np.ndarray)}
    return InMemory(rows, table.attrs.get("files", ()))
