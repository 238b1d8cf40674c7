"""CSV, TSV and xlsx: grids of cells, whose header may lie under a title and empty rows."""

import csv
import zipfile
import zlib
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from summlab.base import limits
from summlab.base.errors import SummlabError
from summlab.corpora.columns import ARTICLES, IDS, SUMMARIES, Record, as_text, plain
from summlab.corpora.lines import check_size, raw_lines, suffix

Line = tuple[int, list[str]]  # the line of the file on which a row starts, and its cells

_HEAD_ROWS = 30
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, SyntaxError, TypeError, ValueError)
_USUAL = (*IDS, *ARTICLES, *SUMMARIES, "output", "prediction")


def delimited_records(path: Path, encoding: str | None, expected: Sequence[str]) -> Iterator[Record]:
    """The rows of a file with commas, semicolons, tabs or bars between its cells, whatever it is called."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_BYTES))
    start = list(islice(raw_lines(path, encoding, ""), 1000))
    separators = "\t,;|" if suffix(path) == ".tsv" else ",;\t|"
    headers = {each: _header(_parse(start, path, delimiter=each), expected) for each in separators}
    delimiter = max(headers, key=lambda each: headers[each][0])
    header = headers[delimiter][1]
    # Spaces after a separator belong to the text, unless the header has them too.
    spaced = any(f"{delimiter} " in line for line in start[header - 1 : header])
    dialect: dict[str, Any] = {"delimiter": delimiter, "strict": True, "skipinitialspace": spaced}
    newline = "" if start and start[0].endswith("\r") else "\n"
    if delimiter == "\t":
        try:
            deque(_parse(raw_lines(path, encoding, newline), path, **dialect), maxlen=0)
        except SummlabError:  # spreadsheets quote their cells, but scripts write speech marks as they are
            dialect["quoting"] = csv.QUOTE_NONE
    rows = _parse(raw_lines(path, encoding, newline), path, **dialect)
    return _records(rows, header, f"{path}, line", padded="quoting" not in dialect)


def _parse(lines: Iterable[str], path: Path, **dialect: Any) -> Iterator[Line]:
    reader, start = csv.reader((line.rstrip("\r\n") + "\n" for line in lines), **dialect), 1
    try:
        for cells in reader:
            yield start, [cell.replace("\r", "\n") for cell in cells]
            start = reader.line_num + 1
    except csv.Error as error:
        cut = "new-line character" in str(error)
        fault = "is cut in two by a carriage return" if cut else "has a quotation mark that is not closed"
        raise SummlabError(
            f"{path}, line {start} {fault}; put such a cell in quotes, and double any quotes inside it."
        ) from None


def sheet_records(path: Path, expected: Sequence[str]) -> Iterator[Record]:
    """The rows of the workbook's sheet that looks most like a table of pairs; the first, of several."""
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
        check_size(f"Unpacked, {path}", size, limits.WHOLE_FILE_BYTES, "save it as CSV")
        with path.open("rb") as file:  # given a name, openpyxl would go by its ending
            book = pd.read_excel(file, None, header=None, dtype=object, na_filter=False, engine="openpyxl")
    except _DAMAGE as error:
        raise SummlabError(f"{path} is damaged or is not a workbook ({error}); save it as .xlsx.") from None
    cells = (sheet.map(lambda cell: as_text(cell).replace("_x000D_", "")) for sheet in book.values())
    sheets = [list(enumerate(sheet.to_numpy().tolist(), 1)) for sheet in cells]
    headers = [_header(rows, expected) for rows in sheets]
    best = max(range(len(sheets)), key=lambda at: (headers[at][0][0], headers[at][0][1] > 0))
    line = headers[best][1]
    width = _width(dict(sheets[best]).get(line, []))  # there may be notes beside the table
    return _records(((at, cells[:width]) for at, cells in sheets[best]), line, f"{path}, row")


def _width(cells: Sequence[str]) -> int:
    """How many cells there are up to the last one that holds something."""
    return max((index for index, cell in enumerate(cells, 1) if cell.strip()), default=0)


def _header(rows: Iterable[Line], expected: Sequence[str]) -> tuple[tuple[int, int], int]:
    """How much these rows look like a table, and its header's line.

    The header is the first row as wide as most, unless a row has two known names or an id. Tables compare by
    known names, and then by how many rows have the header's width.
    """
    head = list(islice((row for row in rows if _width(row[1])), _HEAD_ROWS)) or [(0, [])]
    known, widths = set(map(plain, (*_USUAL, *expected))), Counter(_width(cells) for _, cells in head)
    usual = max(widths, key=lambda width: (widths[width], width))
    names = {line: known.intersection(plain(cell[:100]) for cell in cells) for line, cells in head}

    def merit(row: Line) -> tuple[bool, bool]:
        sure = len(names[row[0]]) > 1 or ("id" in names[row[0]] and _width(row[1]) > 1)
        return sure, sure or _width(row[1]) >= usual

    line, header = max(head, key=merit)
    return (len(names[line]), widths[_width(header)] if _width(header) > 1 else 0), line


def _records(rows: Iterable[Line], header_line: int, place: str, padded: bool = True) -> Iterator[Record]:
    """The rows under the header. `padded` admits short rows."""
    names: list[str] = []
    for line, cells in rows:
        if line == header_line:
            names = [cell.strip() for cell in cells[: _width(cells)]]
            if repeated := [name for name, count in Counter(names).items() if name and count > 1]:
                raise SummlabError(f"{place} {line} names two columns '{repeated[0][:40]}'; rename one.")
        # In a table of one column, `""` is how an empty value differs from an empty row.
        elif names and ((width := _width(cells)) or (len(names) == 1 and cells == [""])):
            if width > len(names) or (len(cells) < len(names) and not padded):
                raise SummlabError(
                    f"{place} {line} has {len(cells)} cells under a header of {len(names)}; "
                    "put quotes around any cell that holds a separator or a line break."
                )
            filled = cells + [""] * (len(names) - len(cells))
            yield {name: cell for name, cell in zip(names, filled, strict=False) if name}
