"""CSV, TSV and xlsx: grids of cells, whose header may lie under a title and empty rows."""

import csv
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import Any

from summlab.base import limits
from summlab.base.errors import SummlabError
from summlab.corpora.columns import ARTICLES, IDS, SUMMARIES, Record, as_text, plain
from summlab.corpora.lines import raw_lines, size, suffix

Line = tuple[int, list[str]]  # the line of the file on which a row starts, and its cells

HEAD_ROWS = 30
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, SyntaxError, TypeError, ValueError)
_USUAL = frozenset(map(plain, (*IDS, *ARTICLES, *SUMMARIES, "output", "prediction")))


def delimited_records(path: Path, encoding: str | None, expected: Sequence[str]) -> Iterator[Record]:
    """The rows of a file with commas, semicolons, tabs or bars between its cells, whatever it is called."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_BYTES))
    lines = list(islice(raw_lines(path, encoding, ""), 1000))
    heads = {
        delimiter: _head(_parse(lines, path, delimiter, strict=False))
        for delimiter in ("\t,;|" if suffix(path) == ".tsv" else ",;\t|")
    }
    delimiter = max(heads, key=lambda delimiter: _header(heads[delimiter], expected)[0])
    literal = delimiter == "\t" and not _quotes_pair_up(path, encoding)
    rows = _parse(raw_lines(path, encoding, ""), path, delimiter, literal=literal)
    yield from _records(rows, _header(heads[delimiter], expected)[1], f"{path}, line", padded=not literal)


def _parse(
    lines: Iterable[str], path: Path, delimiter: str, *, strict: bool = True, literal: bool = False
) -> Iterator[Line]:
    last = ""

    def fed() -> Iterator[str]:
        nonlocal last
        for last in lines:
            yield last.rstrip("\r\n") + "\n"

    reader = csv.reader(
        fed(),
        delimiter=delimiter,
        strict=strict,
        skipinitialspace=True,
        quoting=csv.QUOTE_NONE if literal else csv.QUOTE_MINIMAL,
    )
    start, returns_end_rows, cut = 1, None, False
    try:
        for cells in reader:
            if strict and cut and cells:
                raise SummlabError(
                    f"{path}, line {start - 1} is cut in two by a carriage return; "
                    "remove it, or put its cell in quotes."
                )
            if returns_end_rows is None and cells:
                returns_end_rows = last.endswith("\r")
            cut = bool(cells) and last.endswith("\r") and not returns_end_rows
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise _Misquoted(
            f"{path}, line {start} has a quotation mark that is not closed where its cell ends ({error}); "
            "put such a cell in quotes and double the marks inside it."
        ) from None


class _Misquoted(SummlabError):
    """Quotation marks that break CSV's rules."""


def _quotes_pair_up(path: Path, encoding: str | None) -> bool:
    """Spreadsheets quote the cells of a TSV file, but scripts write speech marks as they are."""
    with suppress(_Misquoted):
        for _ in _parse(raw_lines(path, encoding, ""), path, "\t"):
            pass
        return True
    return False


def sheet_records(path: Path, expected: Sequence[str]) -> Iterator[Record]:
    """The rows of the workbook's sheet that looks most like a table of pairs; the first, of several."""
    import openpyxl  # a tenth of a second that the other formats need not wait

    try:
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked > limits.WHOLE_FILE_BYTES:
            raise SummlabError(
                f"{path} unpacks past the limit of {size(limits.WHOLE_FILE_BYTES)}; save it as CSV."
            )
        # Given a name, openpyxl would go by its ending.
        with (
            path.open("rb") as file,
            closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book,
        ):
            headers = {sheet: _header(_head(_cells(sheet)), expected) for sheet in book.worksheets}
            sheet = max(headers, key=lambda sheet: (headers[sheet][0][0], headers[sheet][0][1] > 0))
            yield from _records(_cells(sheet), headers[sheet][1], f"{path}, row", padded=True, ragged=True)
    except SummlabError:
        raise
    except _DAMAGE as error:
        raise SummlabError(f"{path} is damaged or is not a workbook ({error}); save it as .xlsx.") from None


def _cells(sheet: Any) -> Iterator[Line]:
    sheet.reset_dimensions()  # some writers state them wrongly
    for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
        yield number, [as_text(cell).replace("_x000D_", "").replace("\r\n", "\n") for cell in row]


def _width(cells: Sequence[str]) -> int:
    """How many cells there are up to the last one that holds something."""
    return max((index for index, cell in enumerate(cells, 1) if cell.strip()), default=0)


def _head(rows: Iterable[Line]) -> list[Line]:
    return list(islice((row for row in rows if _width(row[1])), HEAD_ROWS))


def _header(head: Sequence[Line], expected: Sequence[str]) -> tuple[tuple[int, int], int]:
    """How much these rows look like a table, and its header's line.

    The header is the first row as wide as most, unless a row has two known names or an id. Tables compare by
    known names, and then by how many rows have the header's width.
    """
    if not head:
        return (0, 0), 0
    known = _USUAL.union(map(plain, expected))
    widths = Counter(_width(cells) for _, cells in head)
    usual = max(widths, key=lambda width: (widths[width], width))

    def known_names(cells: Sequence[str]) -> list[str]:
        return [name for cell in cells if len(cell) < 100 and (name := plain(cell)) in known]

    def merit(row: Line) -> tuple[bool, bool]:
        names, width = known_names(row[1]), _width(row[1])
        sure = len(names) > 1 or ("id" in names and width > 1)
        return sure, sure or width >= usual

    line, header = max(head, key=merit)
    return (len(known_names(header)), widths[_width(header)] if _width(header) > 1 else 0), line


def _records(
    rows: Iterable[Line], header_line: int, place: str, *, padded: bool, ragged: bool = False
) -> Iterator[Record]:
    """The rows under the header. `padded` admits short rows, and `ragged` notes beside the table."""
    names: list[str] = []
    for line, cells in rows:
        if line == header_line:
            names = [cell.strip() for cell in cells[: _width(cells)]]
            if repeated := [name for name, count in Counter(names).items() if name and count > 1]:
                raise SummlabError(f"{place} {line} names two columns '{repeated[0][:40]}'; rename one.")
        # In a table of one column, `""` is how an empty value differs from an empty row.
        elif names and ((width := _width(cells)) or (len(names) == 1 and cells == [""])):
            if (width > len(names) and not ragged) or (len(cells) < len(names) and not padded):
                raise SummlabError(
                    f"{place} {line} has {len(cells)} cells under a header of {len(names)}; "
                    "put quotes around any cell that holds a separator or a line break."
                )
            filled = cells + [""] * (len(names) - len(cells))
            yield {name: cell for name, cell in zip(names, filled, strict=False) if name}
