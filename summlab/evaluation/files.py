"""A folder of results, and tables for spreadsheets.

The folder holds `examples.parquet`, with the setup in its metadata, and `notes.json`. Notes have a file of
their own so that each is written at once, and so that saving new results into the folder keeps them.
"""

import csv
import json
import re
import zipfile
from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from summlab.base.errors import SummlabError
from summlab.base.files import StrPath, atomic, begins, check_output
from summlab.base.records import check_stamp, stamp, stamped
from summlab.evaluation.notes import EXAMPLES, NOTES, read_notes

VERSION = 3
_EXPORTS = (".csv", ".xlsx")
_FORMULA = re.compile(r"[\t\r]|[\s\ufeff\u200b]*[-=+@＝＋－＠]")
_NOT_IN_XML = dict.fromkeys([*set(range(32)) - {9, 10, 13}, *range(0xD800, 0xE000), 0xFFFE, 0xFFFF], " ")
_XLSX_CELL = 32_767


def check_folder(path: StrPath, inputs: Iterable[StrPath] = ()) -> Path:
    """Refuse a place to save results where that would fail, or would replace anything but results."""
    folder = Path(path).expanduser().resolve()
    if folder.suffix.lower() in _EXPORTS or folder.is_file():
        raise SummlabError(f"Results are saved to a folder, not to {folder.name}; export writes a table.")
    check_output(folder / EXAMPLES, _is_saved, inputs)
    check_output(folder / NOTES, stamped("notes"))
    read_notes(folder)
    return folder


def _is_saved(path: Path) -> bool:
    try:
        return b"summlab" in (pq.read_schema(path).metadata or {})
    except (pa.ArrowException, OSError):  # a damaged one is known by the notes that were saved with it
        return (notes := path.with_name(NOTES)).is_file() and stamped("notes")(notes)


def as_table(examples: pd.DataFrame, setup: Mapping[str, Any]) -> pa.Table:
    try:
        table = pa.Table.from_pandas(examples, preserve_index=False)
    except (pa.ArrowException, ValueError) as error:
        raise SummlabError(f"Cannot save a column ({error.args[-1]}); make it text or drop it.") from None
    record = json.dumps(
        stamp("results", VERSION) | {"setup": setup}, default=lambda v: np.asarray(v).tolist()
    )
    return table.replace_schema_metadata(table.schema.metadata | {b"summlab": record})


def write_examples(folder: Path, table: pa.Table) -> None:
    with atomic(folder / EXAMPLES) as scratch:
        pq.write_table(table, scratch, compression="zstd")


def read_examples(folder: Path) -> tuple[pd.DataFrame, dict[str, Any]]:
    path = folder / EXAMPLES
    if not path.is_file():
        raise SummlabError(f"{folder} holds no saved results; give the folder that they were saved to.")
    try:
        table = pq.read_table(path)
        record = json.loads((table.schema.metadata or {}).get(b"summlab", "null"))
    except (pa.ArrowException, OSError, ValueError):
        raise SummlabError(f"{path} is damaged; evaluate and save again, which keeps the notes.") from None
    check_stamp(record, "results", VERSION, path)
    return table.to_pandas(), record.get("setup")


def check_export(path: StrPath, inputs: Iterable[StrPath] = ()) -> Path:
    """Refuse a place to export examples where that would fail, or would replace anything but an export."""
    if Path(path).suffix.lower() not in _EXPORTS:
        raise SummlabError(f"Cannot export to {path}; end the name in .csv or .xlsx.")
    return check_output(path, _is_export, inputs)


def _is_export(path: Path) -> bool:
    """Whether a file is as it was exported. One that a spreadsheet has saved since holds the user's work."""
    if path.suffix.lower() == ".csv":
        return begins('\ufeff"id","output",[^\n]*"(?:rouge1_precision|output_density_bin)"')(path)
    import openpyxl  # a tenth of a second that the other formats need not wait

    try:
        with closing(openpyxl.load_workbook(path, read_only=True)) as book:
            header = next(book.active.values, ())
            untouched = book.sheetnames == ["examples"] and not book.properties.lastModifiedBy
            return (
                untouched
                and header[:2] == ("id", "output")
                and not {"rouge1_precision", "output_density_bin"}.isdisjoint(header)
            )
    except (zipfile.BadZipFile, OSError, LookupError, SyntaxError, TypeError, ValueError):
        return False


def export(table: pd.DataFrame, path: Path) -> None:
    """Write CSV or xlsx. Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    safe = table.astype(object).map(_cell).rename(columns=_cell)
    with atomic(path) as scratch:
        if path.suffix.lower() == ".csv":
            # Text is always quoted, or a spreadsheet that splits at semicolons would start new cells in it.
            safe.to_csv(scratch, index=False, encoding="utf-8-sig", quoting=csv.QUOTE_NONNUMERIC)
        else:
            with scratch.open("wb") as file:
                safe.to_excel(file, sheet_name="examples", index=False, freeze_panes=(1, 1))


def _cell(value: Any) -> Any:
    if isinstance(value, list | tuple | np.ndarray):
        value = " | ".join(map(str, value))
    if pd.isna(value) or (isinstance(value, int | float) and value != -np.inf):  # written "-inf", a formula
        return value
    text = str(value).translate(_NOT_IN_XML)
    return ("'" + text if _FORMULA.match(text) else text)[:_XLSX_CELL]
