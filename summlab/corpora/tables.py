"""Table files as records: JSON, JSON Lines, parquet and Arrow here, CSV, TSV and xlsx in `spreadsheets`."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from summlab.base import limits
from summlab.base.errors import SummlabError
from summlab.base.files import StrPath, begins
from summlab.corpora.cnn_dailymail import chunk_records, story_record
from summlab.corpora.columns import ARTICLES, Record, as_text, find_column
from summlab.corpora.lines import check_size, read_start, read_text, stream_lines, suffix
from summlab.corpora.spreadsheets import delimited_records, sheet_records

_JSON = (".json", ".jsonl", ".ndjson", ".jl", ".dataset", ".data")  # the last two are Newsroom's
TABLES = (".csv", ".tsv", *_JSON, ".parquet", ".pq", ".xlsx", ".xlsm", ".bin")
PLAIN = ("", ".txt", ".text", ".tab", ".dat")  # endings that do not tell what a file holds


def records(path: Path, encoding: str | None = None, expected: Sequence[str] = ()) -> Iterator[Record]:
    """A table's rows, streamed where the format allows. `expected` column names help to find a header."""
    if not path.is_file():
        raise SummlabError(f"There is no file at {path}; check the path.")
    ending = suffix(path)
    if ending in (".parquet", ".pq", ".arrow") or begins("PAR1")(path):
        return _arrow(path)
    if ending in (".xlsx", ".xlsm") or begins("PK\x03\x04")(path):
        return sheet_records(path, expected)
    if ending in (".bin", ".story"):
        return chunk_records(path) if ending == ".bin" else iter([story_record(path, encoding)])
    if ending not in (*TABLES, *PLAIN):
        raise SummlabError(f"{path} is in no format that summlab reads; save it as .csv, .jsonl or .parquet.")
    if ending in _JSON or re.match(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:', read_start(path, encoding, 2**10)):
        return _json(path, encoding)
    return delimited_records(path, encoding, expected)


def read_table(path: StrPath, *, encoding: str | None = None) -> pd.DataFrame:
    """A CSV, TSV, JSON, JSON Lines, parquet or xlsx file as a DataFrame of text; a missing value is ""."""
    path = Path(path).expanduser()
    texts = [{as_text(name): as_text(cell) for name, cell in row.items()} for row in records(path, encoding)]
    table = pd.DataFrame(texts).fillna("")
    table.attrs["files"] = [str(path.absolute())]
    return table


def _json(path: Path, encoding: str | None) -> Iterator[Record]:
    """JSON Lines or one JSON document. Either is found under either ending."""
    start = read_start(path, encoding, 2 * limits.ARTICLE_CHARACTERS).lstrip()
    is_whole = suffix(path) == ".json" or re.match(r"\[|\{\s*\n", start)
    if not is_whole or re.match(r"\{.*\}[^\S\n]*\n\s*\S", start):
        lines = enumerate(stream_lines(path, encoding), 1)
        rows = ((f"line {at}", _parse(line, path, at)) for at, line in lines if line.strip())
    else:
        document = _parse(read_text(path, encoding, limits.WHOLE_FILE_BYTES) if start else "[]", path, 1)
        rows = ((f"item {at}", row) for at, row in enumerate(_rows_of(document), 1))
    for place, row in rows:
        if not isinstance(row, dict):
            raise SummlabError(f"{path}, {place} is not a JSON object; write an object for each row.")
        yield row


def _parse(text: str, path: Path, line: int) -> Any:
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        line, cause = line + error.lineno - 1, f"{error.msg.removesuffix(' at')} at column {error.colno}"
    except (RecursionError, ValueError):
        cause = "it nests too deeply or has too long a number"
    raise SummlabError(f"{path}, line {line} is not valid JSON ({cause}); mend or remove it.")


def _rows_of(value: Any) -> list[Any]:
    """The rows of a JSON document, in the shapes that pandas and scripts write."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    cells, article = list(value.values()), find_column(value, *ARTICLES)
    if not cells or (article and isinstance(value[article], str)):  # one record
        return [value]
    if not article and all(isinstance(cell, dict) and find_column(cell, *ARTICLES) for cell in cells):
        return [{"id": key} | record for key, record in value.items()]
    if len(wrapped := [cell for cell in cells if isinstance(cell, list) and dict in map(type, cell)]) == 1:
        return wrapped[0]  # {"data": [...]}
    if all(isinstance(cell, dict | list) and len(cell) == len(cells[0]) for cell in cells):  # columns
        return pd.DataFrame(value, dtype=object).to_dict("records")
    return [value]


def _arrow(path: Path) -> Iterator[Record]:
    """A parquet file, or a shard that Hugging Face's `save_to_disk` wrote."""
    try:
        with path.open("rb") as file:
            if suffix(path) == ".arrow":
                batches = pa.ipc.open_stream(file)
            else:  # without a buffer size Arrow reads a whole row group, which can be the whole file
                table = pq.ParquetFile(file, buffer_size=2**20, pre_buffer=False)
                size = sum(table.metadata.row_group(at).total_byte_size for at in range(table.num_row_groups))
                check_size(f"Unpacked, {path}", size, limits.DECOMPRESSED_BYTES, "split it")
                batches = table.iter_batches(256, use_threads=False)
            for batch in batches:
                yield from batch.to_pylist()
    except (pa.ArrowException, OSError, UnicodeError) as error:
        cause = " ".join(str(error).split())[:100]
        raise SummlabError(f"{path} cannot be read as parquet or Arrow ({cause}); fetch it again.") from None
