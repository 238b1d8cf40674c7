"""`summlab compare` and `agreement`, which compare systems with each other, and metrics with people."""

import json
import re
from collections import Counter
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import typer

import summlab
from summlab.base.errors import SummlabError
from summlab.cli.options import AsJson, metrics

_SEED, _PROMPT = r",? seed=\d+|[-_ ]*(seed[-_]?)?\d+$", r", (prompt|system)="  # as parts of a name


def compare(
    folders: Annotated[
        list[str],
        typer.Argument(metavar="[NAME=]DIR ...", help="Saved results, or a folder that holds them."),
    ],
    against: Annotated[str | None, typer.Option(help="The system to subtract; by default the first.")] = None,
    metric: Annotated[list[str] | None, typer.Option(help="A metric to show; may be repeated.")] = None,
    measure: Annotated[str | None, typer.Option(help="f1, precision or recall (under a byte limit).")] = None,
    shared_only: Annotated[
        bool, typer.Option("--shared-only", help="Use the articles that all have.")
    ] = False,
    latex: Annotated[bool, typer.Option("--latex", help="Print LaTeX.")] = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print Markdown.")] = False,
    as_json: AsJson = False,
) -> None:
    """Compare systems, with intervals over articles and seeds.

    Runs that differ only in their seed are one system. So are folders that are given one NAME.
    """
    if latex + markdown + as_json > 1:
        raise SummlabError("Give one of --latex, --markdown and --json.")
    options: Any = {"against": against, "metrics": metric, "measure": measure, "shared_only": shared_only}
    table = summlab.compare(_systems(folders), **options)
    if as_json:
        frames = {"scores": table.scores.reset_index(), "differences": table.differences.reset_index()}
        records = {name: json.loads(frame.to_json(orient="records")) for name, frame in frames.items()}
        print(json.dumps({"against": table.against, **records, "notes": table.notes}))
    else:
        print((table.to_latex() if latex else table.to_markdown() if markdown else repr(table)).rstrip())


def _systems(arguments: list[str]) -> dict[str, list[Any]]:
    from summlab.evaluation.notes import EXAMPLES
    from summlab.evaluation.runner import EARLIER

    systems: dict[str, list[Any]] = {}
    unnamed: dict[object, list[Any]] = {}
    for argument in arguments:
        is_path = Path(argument).expanduser().exists()
        name, _, place = ("", "", argument) if is_path else argument.rpartition("=")
        folder = Path(place).expanduser()
        inside = [] if (folder / EXAMPLES).exists() else sorted(folder.rglob(EXAMPLES))
        current = [path.parent for path in inside if EARLIER not in path.relative_to(folder).parts]
        for results in map(summlab.load_results, current or [folder]):
            group, key = (
                (systems, name) if name else (unnamed, results.setup.identity.shared or results.folder)
            )
            group.setdefault(key, []).append(results)
    # Each takes the first of its possible names that no other system could have.
    choices = [_names(runs) for runs in unnamed.values()]
    counts = Counter(chain(systems, *map(set, choices)))
    names = [next((name for name in own if counts[name] == 1), own[-1]) for own in choices]
    return systems | dict(zip(names, unnamed.values(), strict=True))


def _names(runs: list[Any]) -> list[str]:
    """The name that the runs were saved with, unless it holds a prompt; their folders' name; a whole path."""
    found = []
    for names in {each.setup.system for each in runs}, {each.folder.name for each in runs}:
        stems = {re.sub(_SEED, "", name) for name in names} if len(names) > 1 else names
        found += [stem for stem in stems if stem and len(stems) == 1 and not re.search(_PROMPT, stem)]
    return [*found, str(runs[0].folder)]


def agreement(
    files: Annotated[list[Path], typer.Argument(help="Tables with article, summary and label.")],
    metric: Annotated[
        list[str] | None,
        typer.Option(help="As for evaluate, or any column; may be repeated. By default support."),
    ] = None,
    label: Annotated[
        str, typer.Option(help="People's judgements: 1 for a faithful summary, or a rating.")
    ] = "label",
    split: Annotated[
        str | None, typer.Option(help="Of a table with a split column, only these rows.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Measure how well metrics or error labels agree with people's judgements."""
    wanted = metrics(metric) or ["support"]
    for file in files:
        table = summlab.agreement(file, wanted, label=label, split=split)
        if as_json:
            print(table.assign(file=str(file)).to_json(orient="records", lines=True), end="")
        else:
            print(
                file,
                table.to_string(index=False, float_format="{:.3f}".format),
                table.attrs["settings"],
                "",
                sep="\n",
            )
