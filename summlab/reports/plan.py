"""From a command line or a parameter file to the runs it asks for. Every mistake is found before any run."""

import hashlib
import itertools
import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from summlab.base.errors import SummlabError, unknown
from summlab.base.files import decode
from summlab.reports import notebooks
from summlab.reports.notebooks import Notebook
from summlab.reports.values import Given, Loader

MOST_RUNS = 1_000
_KEYS = ("title", "notebook", "parameters", "grid")
Axis = list[tuple[str, list[Given]]]  # of the grid: for each value or variant, its label and what it sets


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

    @property
    def sweep(self) -> bool:
        return bool(self.jobs[0].labels)

    @property
    def indexed(self) -> bool:
        return self.sweep or len(self.jobs) > 1

    @property
    def shared(self) -> dict[str, Any]:
        """The parameters that the user set, and that have one value throughout."""
        given = {name: value for job in self.jobs for name, value in job.parameters.items()}
        used = [job.notebook.defaults | job.parameters for job in self.jobs]
        return {
            name: value for name, value in given.items() if all(u.get(name, value) == value for u in used)
        }


def plan(targets: Sequence[str], pairs: Sequence[tuple[str, str]] = ()) -> Plan:
    """`targets` are notebooks or one YAML file; `pairs` are the names and values given with `-p`."""
    typed = [Given(name.replace("-", "_"), yaml.ScalarNode("", text)) for name, text in pairs]
    if not any(Path(target).suffix.lower() in (".yaml", ".yml") for target in targets):
        paths = [path for target in targets or ["tour"] for path in notebooks.find(target)]
        return Plan(_jobs(paths, [], typed, {}), Path("runs", "reports"))
    if len(targets) > 1:
        raise SummlabError("A parameter file runs alone; name its notebooks inside it, under `notebook`.")
    try:
        return _from_file(Path(targets[0]), typed)
    except (yaml.YAMLError, RecursionError) as error:
        raise SummlabError(f"{targets[0]} is not YAML ({' '.join(str(error).split())}); mend it.") from None


def _from_file(path: Path, typed: list[Given]) -> Plan:
    root = yaml.compose(decode(path.read_bytes(), str(path)), Loader)
    fields = {field.name: field for field in Given("the file", root, path).entries()} if root else {}
    for key in fields.keys() - _KEYS:
        raise SummlabError(f"{fields[key].place}: {unknown('key', key, _KEYS)}")
    if "notebook" not in fields:
        raise SummlabError(f"{path} names no notebook; add a line such as `notebook: 03_train_pointer`.")
    paths = [found for name in fields["notebook"].items() for found in notebooks.find(name.text, path.parent)]
    fixed, grid = (fields[key].entries() if key in fields else [] for key in ("parameters", "grid"))
    jobs = _jobs(paths, fixed, typed, {axis.name: _axis(axis) for axis in grid})
    return Plan(jobs, Path("runs", path.stem), fields["title"].text if "title" in fields else "")


def _axis(axis: Given) -> Axis:
    if axis.node.id == "scalar" or not axis.node.value:
        raise SummlabError(f"{axis.place}: {axis.name} needs a list of values, or named variants.")
    if axis.node.id == "sequence":
        return [(value.text, [value]) for value in axis.items()]
    return [(variant.name, variant.entries()) for variant in axis.entries()]


def _jobs(paths: list[Path], fixed: list[Given], typed: list[Given], grid: dict[str, Axis]) -> list[Job]:
    count = len(paths) * math.prod(map(len, grid.values()))
    if not 1 <= count <= MOST_RUNS:
        raise SummlabError(f"That makes {count:,} runs; ask for 1 to {MOST_RUNS:,}.")
    # One notebook with the user's parameters is their own trial, and no longer a lesson.
    books = [notebooks.read(path, lesson=len(paths) > 1 or not (fixed or typed or grid)) for path in paths]
    declared = {name for book in books for name in book.defaults}
    for given in itertools.chain(fixed, typed, *(sets for axis in grid.values() for _, sets in axis)):
        if not declared:
            raise SummlabError(f"{paths[0]} takes no parameters; tag the cell that sets them 'parameters'.")
        if given.name not in declared:
            raise SummlabError(f"{given.place}: {unknown('parameter', given.name, declared)}")
    jobs = []
    for book, *choices in itertools.product(books, *grid.values()):
        labels = {"notebook": book.path.stem} if grid and len(books) > 1 else {}
        labels |= {axis: label for axis, (label, _) in zip(grid, choices, strict=True)}
        chosen = _chosen(book, [typed, *(sets for _, sets in choices)])
        jobs.append(Job(_name(labels) or book.path.stem, book, _merged(_values(book, fixed), chosen), labels))
    for name, times in Counter(job.name.casefold() for job in jobs).items():
        if times > 1:
            raise SummlabError(f"{times} runs would be named {name}; remove or rename the repeated one.")
    return jobs


def _values(book: Notebook, givens: list[Given]) -> dict[str, Any]:
    """The values that this notebook declares."""
    values: dict[str, Any] = {}
    for given in givens:
        if given.name in book.defaults:
            values = _merged(values, {given.name: given.like(book.defaults[given.name])})
    return values


def _chosen(book: Notebook, groups: list[list[Given]]) -> dict[str, Any]:
    """What `-p` and each axis set. If their order mattered, a run's label could differ from its value."""
    values: dict[str, Any] = {}
    for chosen in (_values(book, group) for group in groups):
        if _merged(values, chosen) != _merged(chosen, values):
            both = ", ".join(sorted(values.keys() & chosen.keys()))
            raise SummlabError(f"An axis of the grid sets {both}, as does -p or another axis; set it once.")
        values = _merged(values, chosen)
    return values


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
