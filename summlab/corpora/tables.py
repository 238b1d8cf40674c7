"""Table files as records: JSON, JSON Lines and parquet here, CSV, TSV and xlsx in `spreadsheets`."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from summlab.base import limits
from summlab.base.errors import SummlabError
from summlab.base.files import StrPath
from summlab.corpora.cnn_dailymail import chunk_records, story_record
from summlab.corpora.columns import ARTICLES, Record, as_text, find_column
from summlab.corpora.lines import read_start, read_text, size, stream_lines, suffix
from summlab.corpora.spreadsheets import delimited_records, sheet_records

JSON_LINES = (".jsonl", ".ndjson", ".jl", ".dataset", ".data")  # the last two are Newsroom's
TABLES = (".csv", ".tsv", ".json", *JSON_LINES, ".parquet", ".pq", ".xlsx", ".xlsm", ".bin")
PLAIN = ("", ".txt", ".text", ".tab", ".dat")  # endings that do not tell what a file holds

_JSON = r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:'
_SIGNATURES = {b"PAR1": ".parquet", b"PK\x03\x04": ".xlsx"}


def records(path: Path, encoding: str | None = None, expected: Sequence[str] = ()) -> Iterator[Record]:
    """A table's rows, streamed where the format allows. `expected` column names help to find a header."""
    if not path.is_file():
        raise SummlabError(f"{path} is not a file; check the path.")
    ending = evident_format(path, encoding) or suffix(path)
    if ending in (".csv", ".tsv", *PLAIN):
        return delimited_records(path, encoding, expected)
    if ending == ".json" or ending in JSON_LINES:
        return _json_lines(path, encoding) if _by_lines(path, encoding) else _json(path, encoding)
    if ending in (".parquet", ".pq"):
        return _parquet(path)
    if ending == ".arrow":
        return _arrow(path)
    if ending in (".xlsx", ".xlsm"):
        return sheet_records(path, expected)
    if ending == ".bin":
        return chunk_records(path)
    if ending == ".story":
        return iter([story_record(path, encoding)])
    raise SummlabError(
        f"{path} is in no format that summlab reads; save it as .csv, .tsv, .json, .jsonl, .parquet or .xlsx."
    )


def evident_format(path: Path, encoding: str | None) -> str | None:
    """The ending that a file should have, where its first bytes leave no doubt."""
    if suffix(path) not in (".csv", ".tsv", ".xls", *PLAIN):
        return None
    with suppress(OSError), path.open("rb") as file:  # the reader names the error
        if signed := _SIGNATURES.get(file.read(4)):
            return signed
    return ".json" if re.match(_JSON, read_start(path, encoding, 2**10)) else None


def read_table(path: StrPath, *, encoding: str | None = None) -> pd.DataFrame:
    """A CSV, TSV, JSON, JSON Lines, parquet or xlsx file as a DataFrame of text; a missing value is ""."""
    path = Path(path).expanduser()
    texts = [{as_text(name): as_text(cell) for name, cell in row.items()} for row in records(path, encoding)]
    table = pd.DataFrame(texts).fillna("")
    table.attrs["files"] = [str(path.absolute())]
    return table


def _by_lines(path: Path, encoding: str | None) -> bool:
    """Whether a JSON file has an object on each line, since either kind is found under either ending."""
    start = read_start(path, encoding, 2 * limits.ARTICLE_CHARACTERS).lstrip()
    if suffix(path) == ".json":
        return re.match(r"\{.*\}[^\S\n]*\n\s*\{", start) is not None
    return re.match(r"\[|\{\s*\n", start) is None


def _parse(text: str, path: Path, line: int) -> Any:
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        line, cause = line + error.lineno - 1, f"{error.msg.removesuffix(' at')} at column {error.colno}"
    except (RecursionError, ValueError):
        cause = "it nests too deeply or has too long a number"
    raise SummlabError(f"{path}, line {line} is not valid JSON ({cause}); mend or remove it.")


def _json_lines(path: Path, encoding: str | None) -> Iterator[Record]:
    for number, line in enumerate(stream_lines(path, encoding), 1):
        if line.strip():
            record = _parse(line.rstrip(), path, number)
            if not isinstance(record, dict):
                raise SummlabError(f"{path}, line {number} is not a JSON object; write one on each line.")
            yield record


def _json(path: Path, encoding: str | None) -> Iterator[Record]:
    text = read_text(path, encoding, limits.WHOLE_FILE_BYTES)
    rows = _rows_of(_parse(text, path, 1)) if text.strip() else []
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise SummlabError(f"{path} holds no table; write a list of objects, one for each row.")
    yield from rows


def _rows_of(value: Any) -> Any:
    """The rows of a JSON document, in the shapes that pandas and scripts write."""
    if not isinstance(value, dict) or not value:
        return value
    cells = list(value.values())
    article = find_column(value, *ARTICLES)
    if article and isinstance(value[article], str):  # one record
        return [value]
    if all(isinstance(cell, dict) for cell in cells):
        if not article and find_column(cells[0], *ARTICLES):  # records by id
            return [{"id": key} | record for key, record in value.items()]
        return [{name: column.get(key) for name, column in value.items()} for key in cells[0]]
    lists = [cell for cell in cells if isinstance(cell, list) and cell]
    if len(wrapped := [cell for cell in lists if isinstance(cell[0], dict)]) == 1:  # {"data": [...]}
        return wrapped[0]
    if len(lists) == len(cells) and len(set(map(len, lists))) == 1 and "columns" not in value:
        return [dict(zip(value, row, strict=True)) for row in zip(*lists, strict=True)]
    return None if lists else [value]


def _arrow(path: Path) -> Iterator[Record]:
    """A shard that Hugging Face's `save_to_disk` wrote."""
    try:
        with path.open("rb") as file:
            for batch in pa.ipc.open_stream(file):
                yield from batch.to_pylist()
    except (pa.ArrowException, OSError, UnicodeError):
        raise SummlabError(f"{path} cannot be read as an Arrow stream; fetch or save it again.") from None


def _parquet(path: Path) -> Iterator[Record]:
    try:
        # Without a buffer size Arrow reads a whole row group, which can be the whole file.
        with pq.ParquetFile(path, buffer_size=2**20, pre_buffer=False) as file:
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            if sum(group.total_byte_size for group in groups) > limits.DECOMPRESSED_BYTES:
                raise SummlabError(
                    f"{path} unpacks past the limit of {size(limits.DECOMPRESSED_BYTES)}; split it."
                )
            for batch in file.iter_batches(256, use_threads=False):
                yield from batch.to_pylist()
    except (pa.ArrowException, OSError, UnicodeError) as error:
        cause = " ".join(str(error).split())[:100]
        raise SummlabError(f"{path} cannot be read as parquet ({cause}); fetch or save it again.") from None
