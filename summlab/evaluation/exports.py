"""Tables for spreadsheets."""

import csv
import io
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from summlab.base.errors import SummlabError
from summlab.base.files import StrPath, atomic, begins, check_output, writing

EXPORTS = (".csv", ".xlsx")
_FORMULA = re.compile(r"[\t\r]|[\s\ufeff\u200b]*[-=+@＝＋－＠]")
_NOT_IN_XML = dict.fromkeys([*set(range(32)) - {9, 10, 13}, *range(0xD800, 0xE000), 0xFFFE, 0xFFFF], " ")
_XLSX_CELL = 32_767


def check_export(path: StrPath, inputs: Iterable[StrPath] = ()) -> Path:
    """Refuse a place to export examples where that would fail, or would replace anything but an export."""
    if Path(path).suffix.lower() not in EXPORTS:
        raise SummlabError(f"Cannot export to {path}; end the name in .csv or .xlsx.")
    return check_output(path, _is_export, inputs)


def _is_export(path: Path) -> bool:
    """Whether a file is as it was exported. One that a spreadsheet has saved since holds the user's work."""
    if path.suffix.lower() == ".csv":
        return begins('\ufeff"id","output",[^\n]*"(?:rouge1_precision|output_density_bin)"')(path)
    try:
        with pd.ExcelFile(path, engine="openpyxl") as file:
            is_untouched = file.sheet_names == ["examples"] and not file.book.properties.lastModifiedBy
            return is_untouched and list(pd.read_excel(file, nrows=0))[:2] == ["id", "output"]
    except Exception:  # whatever cannot be read as a workbook is no export
        return False


def export(table: pd.DataFrame, path: Path, overwrite: bool = True) -> None:
    """Write CSV or xlsx. Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    safe = table.astype(object).map(_cell).rename(columns=_cell)
    is_csv = path.suffix.lower() == ".csv"
    if not overwrite and path.exists() and path.stat().st_size:
        old = (pd.read_csv if is_csv else pd.read_excel)(path, dtype=str, keep_default_na=False)
        if not _outputs(old) <= _outputs(safe):
            raise SummlabError(
                f"{path} holds other results; name another file, or give overwrite=True (--overwrite)."
            )
    with writing(path), atomic(path) as scratch:
        if is_csv:
            # Text is always quoted, or a spreadsheet that splits at semicolons would start new cells in it.
            safe.to_csv(scratch, index=False, encoding="utf-8-sig", quoting=csv.QUOTE_NONNUMERIC)
        else:
            safe.to_excel(book := io.BytesIO(), sheet_name="examples", index=False, freeze_panes=(1, 1))
            scratch.write_bytes(book.getvalue())


def _outputs(table: pd.DataFrame) -> set[tuple[str, ...]]:
    return {(id, *output.split()) for id, output in zip(table["id"], table["output"], strict=True)}


def _cell(value: Any) -> Any:
    if isinstance(value, list | tuple | np.ndarray):
        value = " | ".join(map(str, value))
    if pd.isna(value) or (isinstance(value, int | float) and value != -np.inf):  # written "-inf", a formula
        return value
    text = str(value).translate(_NOT_IN_XML)
    return ("'" + text if _FORMULA.match(text) else text)[:_XLSX_CELL]
