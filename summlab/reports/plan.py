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
from urllib.parse import quote

import yaml

from summlab.base.errors import SummlabError, unknown
from summlab.base.files import decode
from summlab.reports import notebooks
from summlab.reports.notebooks import Notebook
from summlab.reports.values import Given, Loader

MOST_RUNS = 1_000
_KEYS = {"title", "notebook", "parameters", "grid"}


@dataclass(frozen=True)
class Job:
    name: str  # of its folder
    notebook: Notebook
    parameters: dict[str, Any]  # those that the user set
    labels: dict[str, str]  # its place on each axis of the grid


@dataclass(frozen=True)
class Plan:
    title: str
    jobs: list[Job]
    folder: Path  # where the reports go unless the user says
    sweep: bool = False

    @property
    def indexed(self) -> bool:
        return self.sweep or len(self.jobs) > 1

    @property
    def pages(self) -> dict[str, str]:
        """For each notebook that is run once, by its file's name, its page as another page links to it."""
        counts = Counter(job.notebook.path.name for job in self.jobs)
        once = [job for job in self.jobs if counts[job.notebook.path.name] == 1]
        return {job.notebook.path.name: f"../{quote(job.name)}/report.html" for job in once}

    @property
    def shared(self) -> dict[str, Any]:
        """The parameters that the user set, and that have one value throughout."""
        given = {name: value for job in self.jobs for name, value in job.parameters.items()}
        used = [job.notebook.defaults | job.parameters for job in self.jobs]
        return {
            name: value
            for name, value in given.items()
            if all(each.get(name, value) == value for each in used)
        }


@dataclass(frozen=True)
class _Choice:
    """One value, or one named variant, on an axis of the grid."""

    axis: str
    label: str
    sets: list[Given]


def plan(targets: Sequence[str], pairs: Sequence[tuple[str, str]] = ()) -> Plan:
    """`targets` are notebooks or one YAML file; `pairs` are the names and values given with `-p`."""
    given = [Given(name.replace("-", "_"), text) for name, text in pairs]
    if any(Path(target).suffix.lower() in (".yaml", ".yml") for target in targets):
        if len(targets) > 1:
            raise SummlabError("A parameter file runs alone; name its notebooks inside it, under `notebook`.")
        return _from_file(Path(targets[0]), given)
    paths = [path for target in targets or ["tour"] for path in notebooks.find(target)]
    title = "The summlab tour" if paths == notebooks.shipped() else "Reports"
    return Plan(title, _jobs(paths, given, []), Path("runs", "reports"))


def _from_file(path: Path, overrides: list[Given]) -> Plan:
    try:
        root = yaml.compose(decode(path.read_bytes(), str(path)), Loader)
        fields = _mapping(root, path, "the file")
        for key in fields.keys() - _KEYS:
            raise _at(_place(fields[key], path), unknown("key", key, _KEYS))
        fixed = _settings(fields.get("parameters"), path, "parameters")
        axes = [_axis(*item, path) for item in _mapping(fields.get("grid"), path, "grid").items()]
    except (yaml.YAMLError, RecursionError) as error:
        raise SummlabError(f"{path} is not YAML ({' '.join(str(error).split())}); mend that line.") from None
    if "notebook" not in fields:
        raise SummlabError(f"{path} names no notebook; add a line such as `notebook: 03_train_pointer`.")
    listed = fields["notebook"]
    names = listed.value if isinstance(listed, yaml.SequenceNode) else [listed]
    paths = [
        found for node in names for found in notebooks.find(_given("notebook", node, path).text, path.parent)
    ]
    jobs = _jobs(paths, fixed + overrides, axes)
    for job in jobs:
        for name, value in _typed(job.notebook, overrides).items():
            if _merged(job.parameters, {name: value}) != job.parameters:
                raise SummlabError(f"The grid of {path} sets {name}; change it there, not with -p.")
    title = _given("title", fields["title"], path).text if "title" in fields else ""
    # A sweep that was begun beside its file goes on there, wherever the command is given.
    folder, beside = Path("runs", path.stem), path.parent / "runs" / path.stem
    return Plan(
        title or path.stem, jobs, beside if beside.is_dir() and not folder.exists() else folder, bool(axes)
    )


def _place(node: yaml.Node, path: Path) -> str:
    return f"{path}, line {node.start_mark.line + 1}"


def _at(place: str, error: SummlabError) -> SummlabError:
    return error if place == "-p" else SummlabError(f"{place}: {error}")


def _given(name: str, node: yaml.Node, path: Path) -> Given:
    return Given(name, node, _place(node, path), path.parent)


def _mapping(node: yaml.Node | None, path: Path, what: str) -> dict[str, yaml.Node]:
    if node is None or node.tag.endswith(":null"):
        return {}
    if not isinstance(node, yaml.MappingNode):
        raise SummlabError(f"{_place(node, path)}: {what} must be lines of `name: value`.")
    seen = set()
    for key, _ in node.value:
        if not isinstance(key, yaml.ScalarNode) or key.value in seen:
            raise SummlabError(f"{_place(key, path)}: a name is repeated or is not a word; mend it.")
        seen.add(key.value)
    merged = yaml.MappingNode(node.tag, list(node.value))
    Loader("").flatten_mapping(merged)  # follows `<<: *anchor`
    return {key.value: value for key, value in merged.value}


def _settings(node: yaml.Node | None, path: Path, what: str) -> list[Given]:
    return [_given(name, value, path) for name, value in _mapping(node, path, what).items()]


def _axis(name: str, node: yaml.Node, path: Path) -> list[_Choice]:
    if isinstance(node, yaml.ScalarNode) or not node.value:
        raise SummlabError(
            f"{_place(node, path)}: {name} needs a list of values, or named variants; "
            "a single value goes under `parameters`."
        )
    if isinstance(node, yaml.SequenceNode):
        values = [_given(name, item, path) for item in node.value]
        return [_Choice(name, given.text, [given]) for given in values]
    variants = _mapping(node, path, name)
    return [
        _Choice(name, label, _settings(body, path, f"variant '{label}'")) for label, body in variants.items()
    ]


def _jobs(paths: list[Path], fixed: list[Given], axes: list[list[_Choice]]) -> list[Job]:
    count = len(paths) * math.prod(map(len, axes))
    if not 1 <= count <= MOST_RUNS:
        raise SummlabError(f"That makes {count:,} runs; ask for 1 to {MOST_RUNS:,}.")
    books = [notebooks.read(path) for path in paths]
    declared = {name for book in books for name in book.defaults}
    for given in [*fixed, *(given for axis in axes for choice in axis for given in choice.sets)]:
        if not declared:
            raise SummlabError(
                f"{paths[0]} takes no parameters; set {given.name} in a cell tagged 'parameters'."
            )
        if given.name not in declared:
            raise _at(given.place, unknown("parameter", given.name, declared))
    jobs = []
    for book, choices in itertools.product(books, itertools.product(*axes)):
        labels = {choice.axis: choice.label for choice in choices}
        if choices and len(books) > 1:
            labels = {"notebook": book.path.stem} | labels
        parameters = _merged(_typed(book, fixed), _point(book, choices))
        jobs.append(Job(_name(labels) or book.path.stem, book, parameters, labels))
    for name, times in Counter(job.name.casefold() for job in jobs).items():
        if times > 1:
            raise SummlabError(f"{times} runs would be named {name}; remove or rename the repeated one.")
    return jobs


def _typed(book: Notebook, givens: list[Given]) -> dict[str, Any]:
    """The values that this notebook declares."""
    values: dict[str, Any] = {}
    for given in givens:
        if given.name in book.defaults:
            values = _merged(values, {given.name: given.like(book.defaults[given.name])})
    return values


def _point(book: Notebook, choices: Sequence[_Choice]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for choice in choices:
        chosen = _typed(book, choice.sets)
        # If the order of the axes mattered, a run would be labelled with a value that it did not use.
        if _merged(values, chosen) != _merged(chosen, values):
            both = ", ".join(sorted(values.keys() & chosen.keys()))
            raise SummlabError(f"Two axes of the grid set {both}; leave it to one.")
        values = _merged(values, chosen)
    return values


def _merged(earlier: dict[str, Any], later: dict[str, Any]) -> dict[str, Any]:
    """Later values win, but mappings are joined, so that a variant can add to shared settings."""
    return earlier | {
        name: _merged(earlier[name], value)
        if isinstance(value, dict) and isinstance(earlier.get(name), dict)
        else value
        for name, value in later.items()
    }


def _name(labels: dict[str, str]) -> str:
    """A folder name that shows the labels and does not depend on the rest of the grid."""
    text = "_".join(f"{axis}-{label}" for axis, label in labels.items())
    safe = re.sub(r"[^A-Za-z0-9_.+-]+", "-", text)[:80].strip(".-")
    return safe if safe == text else f"{safe}-{hashlib.sha256(text.encode()).hexdigest()[:6]}"
