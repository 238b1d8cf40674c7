"""Imports point one way, and the light entry points stay light."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

import summlab

PACKAGE = Path(summlab.__file__).parent
# Each part may import only those before it.
ORDER = [
    *("base", "kernels", "text", "trace", "corpora", "embeddings", "search", "scoring", "models"),
    *("training", "analysis", "views", "summarizer", "evaluation", "lessons", "reports", "cli", "__main__"),
]
JUPYTER = {"IPython", "ipykernel", "ipywidgets", "anywidget", "jupyter_client", "nbformat", "papermill"}


def dotted_names(source, package):
    """What a module imports or reaches through `summlab.NAME`, inside functions too."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Import(names):
                yield from (alias.name for alias in names)
            case ast.ImportFrom(module, names, level):
                base = resolve_name("." * level + (module or ""), package)
                yield from (f"{base}.{alias.name}" for alias in names)
            case ast.Attribute(ast.Name("summlab"), name):
                yield f"summlab.{name}"


def upward(source, part):
    """The parts after `part` that the source uses."""
    names = {
        name.split(".")[1] for name in dotted_names(source, f"summlab.{part}") if name.startswith("summlab.")
    }
    return {summlab._HOMES.get(name, name).split(".")[0] for name in names} & set(
        ORDER[ORDER.index(part) + 1 :]
    )


def test_imports_point_one_way():
    wrong = {}
    for path in sorted(set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"}):
        part = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        assert part in ORDER, f"give summlab.{part} its place in ORDER"
        if later := upward(path.read_text("utf-8"), part):
            wrong[str(path.relative_to(PACKAGE))] = later
    assert wrong == {}


def test_no_modules_import_one_another_in_a_cycle():
    paths = {
        ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts): path
        for path in PACKAGE.rglob("*.py")
    }
    graph = {}
    for module, path in paths.items():
        names = set(dotted_names(path.read_text("utf-8"), module.rpartition(".")[0]))
        graph[module] = (names | {name.rpartition(".")[0] for name in names}) & paths.keys()
    assert "summlab.training.run" in graph["summlab.training.checkpoint"]
    TopologicalSorter(graph).prepare()  # raises CycleError


def test_only_models_test_a_models_class():
    trees = {path: ast.parse(path.read_text("utf-8")) for path in PACKAGE.rglob("*.py")}
    inside = {path for path in trees if path.is_relative_to(PACKAGE / "models")}
    classes = {
        node.name for path in inside for node in ast.walk(trees[path]) if isinstance(node, ast.ClassDef)
    }
    asking = {
        path
        for path, tree in trees.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Call | ast.Compare)
        and ast.unparse(node).startswith(("isinstance(", "issubclass(", "type("))
        and classes & {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
    }
    assert asking and asking <= inside


@pytest.mark.parametrize(
    "source",
    [
        "import summlab.training.loop",
        "from summlab import training",
        "from summlab import train",
        "from ..training import loop",
        "def later():\n    from summlab.training.train import train",
        "import summlab\nsummlab.train()",
    ],
)
def test_the_check_sees_each_way_of_importing(source):
    assert upward(source, "models") == {"training"}
    assert upward(source, "views") == set()


@pytest.mark.parametrize("module", ["summlab", "summlab.cli", "summlab.reports"])
def test_entry_points_load_nothing_heavy(module):
    script = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout.split()
    assert module in loaded
    assert set(loaded) & {"torch", "pandas", "matplotlib", *JUPYTER} == set()
