"""Notebooks run through papermill and exported as pages, singly or in sweeps (`summlab report`).

This file has `record`, by which a notebook hands figures to its report. It imports nothing of Jupyter's.
"""

import json
import os
from pathlib import Path
from typing import Any

from summlab.base.errors import SummlabError
from summlab.base.notebook import CHANNEL


def record(**figures: Any) -> None:
    """Hand numbers or short texts to the report's page and to the table of a sweep.

    A later call adds to the earlier ones. `results=` is the path of a saved `summlab.evaluate` result, from
    which a sweep computes paired intervals. Outside a report the values are checked and dropped.
    """
    plain = {name: _plain(name, value) for name, value in figures.items()}
    if channel := os.environ.get(CHANNEL):
        if "results" in plain:
            plain["results"] = str(Path(str(plain["results"])).resolve())
        with Path(channel).open("a", encoding="utf-8") as file:
            file.write(json.dumps(plain) + "\n")


def recorded(channel: Path) -> dict[str, Any]:
    """The last value that a notebook gave each figure."""
    lines = channel.read_text("utf-8").splitlines() if channel.exists() else []
    return {name: value for line in lines for name, value in json.loads(line).items()}


def _plain(name: str, value: Any) -> str | float | None:
    if isinstance(value, os.PathLike):
        return str(os.fspath(value))
    if getattr(value, "ndim", None) == 0:  # a NumPy or torch scalar
        value = value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    raise SummlabError(f"record({name}=...) got a {type(value).__name__}; give one number, text or path.")
