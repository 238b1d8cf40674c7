"""From a name, file, folder or DataFrame to a corpus."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import chain, islice
from pathlib import Path

import pandas as pd

from summlab.base.errors import SummlabError
from summlab.base.files import StrPath
from summlab.base.folders import bundled
from summlab.corpora.columns import ARTICLES, IDS, QUERIES, SUMMARIES, Record, find_column
from summlab.corpora.corpus import Corpus
from summlab.corpora.folders import file_source, folder_sources
from summlab.corpora.marks import SPLITS, WHOLE, split_name
from summlab.corpora.sources import Aligned, Documents, Download, Files, Frame, ReadOptions


def load_corpus(
    source: StrPath | pd.DataFrame | Corpus,
    *,
    article: str | None = None,
    summary: str | Sequence[str] | None = None,
    id: str | None = None,
    encoding: str | None = None,
    seed: int = 0,
) -> Corpus:
    """Open a corpus. Nothing is read or downloaded until a split is used.

    Args:
        source: `"cnn_dailymail"`, a shipped sample such as `"sample-news"`, a file, a folder or a DataFrame.
            A file or folder that exists wins over a name.
        article: The column of articles, if its name is unusual; for plain text, its file or folder.
        summary: The same for summaries. Several names give several references.
        id: The column of ids, if its name is unusual. Without one, a row's id is its position from 0.
        encoding: Of text files that are not UTF-8, UTF-16 or Windows-1252.
        seed: Draws the splits of a source that has none, in its files' names or in a column.
    """
    if isinstance(source, Corpus):
        return source
    reading = ReadOptions(
        id, article, (summary,) if isinstance(summary, str) else tuple(summary or ()), encoding
    )
    if isinstance(source, pd.DataFrame):
        return Corpus("DataFrame", {WHOLE: _frame(source)}, reading, seed)
    if not isinstance(source, str | os.PathLike) or not source:
        raise SummlabError(f"{source!r:.40} is not a corpus; give a name, a file, a folder or a DataFrame.")
    path = Path(os.path.abspath(Path(source).expanduser()))  # noqa: PTH100 - a link keeps its own name
    if not os.path.exists(path):  # noqa: PTH110 - Path.exists raises on a name that is too long
        name = str(source).lower().replace("_", "-")
        if name in ("cnn-dailymail", "abisee/cnn-dailymail"):
            return Corpus("cnn_dailymail", {split: Download(split) for split in SPLITS}, reading)
        path = _sample(name, str(source))
    sources = folder_sources(path, reading) if path.is_dir() else {WHOLE: file_source(path, reading)}
    if not sources:
        raise SummlabError(
            f"{source} holds no corpus; it needs tables such as train.csv, .story or .bin files, "
            "line-aligned text such as test.src and test.tgt, or folders such as articles and summaries."
        )
    if all(isinstance(found, Aligned | Documents) for found in sources.values()):
        reading = replace(reading, article=None, summaries=())  # they named files, which are now found
    return Corpus(path.name, sources, reading, seed)


def read_rows(source: StrPath | pd.DataFrame, *names: str) -> Iterator[Record]:
    """Stream the rows of any table, with its columns recognised as a corpus's are.

    The columns in `names` are found whatever their case and spacing, and `id`, `article`, `summary`, `query`
    and `split` by their usual names. A cell of `split` becomes train, validation or test if it means one.
    """
    table = _frame(source) if isinstance(source, pd.DataFrame) else Files((Path(source).expanduser(),))
    _, records = next(table.tables(ReadOptions(summaries=names)))
    head = list(islice(records, 20))  # a JSON record may leave a field out
    present, renamed = list(dict.fromkeys(chain.from_iterable(head))), {}
    usual = {
        "id": IDS,
        "article": ARTICLES,
        "summary": SUMMARIES,
        "query": QUERIES,
        "split": ("split", "data_split"),
    }
    for name, aliases in ({name: (name,) for name in names} | usual).items():
        if column := find_column([column for column in present if column not in renamed], *aliases):
            renamed[column] = name
    for record in chain(head, records):
        row = {renamed.get(column, column): cell for column, cell in record.items()}
        if "split" in row:
            row["split"] = split_name(row["split"])
        yield row


def _frame(frame: pd.DataFrame) -> Frame:
    """A copy that later edits leave alone, with a named index as a column."""
    if frame.columns.has_duplicates:
        repeated = frame.columns[frame.columns.duplicated()][0]
        raise SummlabError(f"The DataFrame names two columns '{repeated}'; rename one.")
    copy = frame.reset_index(drop=frame.index.name is None or frame.index.name in frame.columns)
    return Frame(copy, tuple(map(Path, frame.attrs.get("files", ()))))


def _sample(name: str, written: str) -> Path:
    folders = bundled("data").glob("sample-*")
    samples = {folder.name: folder for folder in sorted(folders) if any(folder.glob("*.jsonl"))}
    if name not in samples:
        names = ["cnn_dailymail", *samples]
        nearest = get_close_matches(name, names, n=1)
        mend = f"did you mean '{nearest[0]}'?" if nearest else f"check the path, or use {', '.join(names)}."
        raise SummlabError(f"There is no file, folder or corpus named '{written}'; {mend}")
    return samples[name]
