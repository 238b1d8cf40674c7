"""From a command line or a parameter file to the runs it asks for. Every mistake is found before any run."""

import hashlib
import itertools
import json
import math
import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import Any

import yaml

from summlab.base import user_code
from summlab.base.errors import SummlabError, unknown
from summlab.base.files import decode
from summlab.base.settings import convert
from summlab.reports import notebooks
from summlab.reports.notebooks import Notebook

MOST_RUNS = 1_000
CORPORA = ("data", "pairs", "corpus")  # the parameters that name a corpus
_KEYS = ("title", "notebook", "parameters", "grid")
Axis = list[tuple[str, dict[str, Any]]]  # of the grid: for each value or variant, its label and what it sets


@dataclass(frozen=True)
class Job:
    name: str  # of its folder
    notebook: Notebook
    parameters: dict[str, Any]  # those that the user set
    labels: dict[str, str]  # its place on each axis of the grid


@dataclass(frozen=True)
class Plan:
    jobs: list[Job]
    folder: Path  # where the reports go unless the user says
    title: str = ""  # the user's, from a parameter file
    sweep: bool = False

    @property
    def indexed(self) -> bool:
        return self.sweep or len(self.jobs) > 1


def plan(targets: Sequence[str], pairs: Sequence[tuple[str, str]] = ()) -> Plan:
    """`targets` are notebooks or one YAML file; `pairs` are the names and values given with `-p`."""
    options = [(name.replace("-", "_"), text) for name, text in pairs]
    if not any(Path(target).suffix.lower() in (".yaml", ".yml") for target in targets):
        paths = [path for target in targets or ["tour"] for path in notebooks.find(target)]
        return Plan(_jobs(paths, options, {}, {}, Path()), Path("runs", "reports"))
    if len(targets) > 1:
        raise SummlabError("A parameter file runs alone; name its notebooks inside it, under `notebook`.")
    file = Path(targets[0])
    fields = _mapping(_parse(decode(file.read_bytes(), str(file)), str(file)), str(file))
    for key in fields.keys() - _KEYS:
        raise unknown("key", key, _KEYS)
    if not (names := fields.get("notebook")):
        raise SummlabError(f"{file} names no notebook; add a line such as `notebook: 03_train_pointer`.")
    names = names if isinstance(names, list) else [names]
    paths = [path for name in names for path in notebooks.find(str(name), file.parent)]
    grid = {name: _axis(name, values) for name, values in _mapping(fields.get("grid"), "grid").items()}
    jobs = _jobs(paths, options, _mapping(fields.get("parameters"), "parameters"), grid, file.parent)
    return Plan(jobs, Path("runs", file.stem), str(fields.get("title", "")), sweep=bool(grid))


def _mapping(given: Any, name: str) -> dict[str, Any]:
    if not isinstance(given, dict) and _plain(given) is not None:
        raise SummlabError(f"{name} must be lines of `name: value`.")
    return {str(key): value for key, value in given.items()} if isinstance(given, dict) else {}


def _axis(name: str, given: Any) -> Axis:
    if not isinstance(given, list | dict) or not given:
        raise SummlabError(f"In the grid, {name} needs a list of values, or named variants.")
    if isinstance(given, dict):
        return [(str(label), _mapping(sets, f"The variant {label}")) for label, sets in given.items()]
    return [(str(x) if isinstance(x, str) else json.dumps(_plain(x)), {name: x}) for x in given]


def _jobs(
    paths: list[Path], options: list[tuple[str, str]], fixed: dict, grid: dict[str, Axis], folder: Path
) -> list[Job]:
    """`options` are from the command line. `fixed` and `grid` are from a parameter file in `folder`."""
    count = len(paths) * math.prod(map(len, grid.values()))
    if not 1 <= count <= MOST_RUNS:
        raise SummlabError(f"That makes {count:,} runs; ask for 1 to {MOST_RUNS:,}.")
    given = {*dict(options), *fixed, *(name for axis in grid.values() for _, sets in axis for name in sets)}
    # One notebook with the user's parameters is their own trial, and no longer a lesson.
    books = [notebooks.read(path, lesson=len(paths) > 1 or not given) for path in paths]
    for name in given - (declared := {name for book in books for name in book.defaults}):
        if not declared:
            raise SummlabError(f"{paths[0]} takes no parameters; tag the cell that sets them 'parameters'.")
        raise unknown("parameter", name, declared)
    jobs = []
    for book, choices in itertools.product(books, itertools.product(*grid.values())):
        labels = {"notebook": book.path.stem} if grid and len(books) > 1 else {}
        labels |= {axis: label for axis, (label, _) in zip(grid, choices, strict=True)}
        chosen = _values(book, options, None)
        for more in (_values(book, sets.items(), folder) for _, sets in choices):
            if _merged(chosen, more) != _merged(more, chosen):  # the run's label would not match its value
                both = ", ".join(sorted(chosen.keys() & more.keys()))
                raise SummlabError(f"The grid sets {both}, as does -p or another axis; set it once.")
            chosen = _merged(chosen, more)
        parameters = _merged(_values(book, fixed.items(), folder), chosen)
        jobs.append(Job(_name(labels) or book.path.stem, book, parameters, labels))
    for name, times in Counter(job.name.casefold() for job in jobs).items():
        if times > 1:
            raise SummlabError(f"{times} runs would be named {name}; remove or rename the repeated one.")
    return jobs


def _values(book: Notebook, pairs: Iterable[tuple[str, Any]], folder: Path | None) -> dict[str, Any]:
    """The values that this notebook declares, each as the type of its default."""
    own = ({name: _typed(name, x, book.defaults[name], folder)} for name, x in pairs if name in book.defaults)
    return reduce(_merged, own, {})


def _merged(earlier: Any, later: Any) -> Any:
    """Later values win, but mappings are joined, so that a variant can add to shared settings."""
    if isinstance(earlier, dict) and isinstance(later, dict):
        return earlier | {name: _merged(earlier.get(name), value) for name, value in later.items()}
    return later


def _name(labels: dict[str, str]) -> str:
    """A folder name that shows the labels and does not depend on the rest of the grid."""
    text = "_".join(f"{axis}-{label}" for axis, label in labels.items())
    safe = re.sub(r"[^A-Za-z0-9_.+-]+", "-", text)[:80].strip(".-")
    return safe if safe == text else f"{safe}-{hashlib.sha256(text.encode()).hexdigest()[:6]}"


class Scalar(str):
    """Text as written, with the `value` that it has where any type will do: `03` may be a notebook, or 3."""

    value: Any


class _Loader(yaml.SafeLoader):
    """Gives lists and mappings of scalars. In their values, numbers and `None` are read as in Python."""

    def compose_mapping_node(self, anchor: Any) -> Any:
        node = super().compose_mapping_node(anchor)
        if len({str(key.value) for key, _ in node.value}) < len(node.value):
            raise yaml.MarkedYAMLError(problem="a name is repeated", problem_mark=node.start_mark)
        return node

    def construct_object(self, node: Any, deep: bool = False) -> Any:
        if node.id != "scalar" or not node.tag.endswith(("str", "int", "float", "timestamp", "bool", "null")):
            return super().construct_object(node, deep=True)
        text = Scalar(node.value)
        text.value = super().construct_object(node) if node.tag.endswith(("bool", "null")) else node.value
        if not node.style and text in ("None", "none"):
            text.value = None
        elif not node.style and re.fullmatch(r"[-+]?(\d+(_\d+)*\.?\d*|\.\d+)([eE][-+]?\d+)?", text):
            text.value = float(text) if re.search("[.eE]", text) else int(text)
        return text


def _parse(text: str, name: str) -> Any:
    try:
        return yaml.load(text, _Loader)
    except (yaml.YAMLError, RecursionError, KeyError, ValueError) as error:
        cause = " ".join(str(error).replace('"<unicode string>", ', "").split())
        raise SummlabError(f"{name} is not plain YAML ({cause}); mend it, or put text in quotes.") from None


def _typed(name: str, given: Any, default: Any, folder: Path | None) -> Any:
    """`given` as the type of `default`. It is from a file in `folder`, or else text from the command line."""
    kind, is_path = type(default), name in (*CORPORA, "model")
    if kind is str and isinstance(given, str):
        return None if folder and given in ("", "~", "null") else _located(str(given), folder, is_path)
    value = _plain(given if folder else _parse(given, f"The value of {name}"), folder, is_path)
    if default is None or type(value) is kind or (value is None and given and kind is not bool):
        return value
    return convert(name, value, kind)


def _plain(given: Any, folder: Path | None = None, is_path: bool = False) -> Any:
    if isinstance(given, list):
        return [_plain(item, folder, is_path) for item in given]
    if isinstance(given, dict):
        return {str(key): _plain(item, folder, is_path) for key, item in given.items()}
    value = given.value if isinstance(given, Scalar) else None
    return _located(value, folder, is_path) if isinstance(value, str) else value


def _located(text: str, folder: Path | None, is_path: bool) -> str:
    """`~/` expanded, and a path in a parameter file taken from beside the file if it is there."""
    # A bare word such as "pointer" is a name, even where a folder of that name lies beside the file.
    if folder and text and (is_path or re.search(r"\w[/\\]|[/\\]\w|\w\.\w", text)):
        with suppress(OSError):  # the text may be too long for a path
            if (folder / (user_code.parted(text) or [text])[0]).exists():
                return os.path.normpath((folder / text).absolute())
    return str(Path(text).expanduser()) if text.startswith("~/") else text
