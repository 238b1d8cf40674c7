"""`summlab compare`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

import summlab
from summlab.base.errors import SummlabError
from summlab.cli.options import AsJson


def compare(
    folders: Annotated[
        list[str],
        typer.Argument(
            metavar="[NAME=]DIR ...",
            help="Saved results, or a folder of them. Runs that differ only in their seed, "
            "or are given one NAME, are one system.",
        ),
    ],
    against: Annotated[
        str | None, typer.Option(help="What the others are set against; by default the first.")
    ] = None,
    measure: Annotated[str, typer.Option(help="f1, recall or precision.")] = "f1",
    latex: Annotated[bool, typer.Option("--latex", help="Print LaTeX.")] = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print Markdown.")] = False,
    as_json: AsJson = False,
) -> None:
    """Compare systems, with intervals over articles and seeds."""
    if latex + markdown + as_json > 1:
        raise SummlabError("Give one of --latex, --markdown and --json.")
    table = summlab.compare(_systems(folders), against=against, measure=measure)
    if as_json:
        frames = {"scores": table.scores, "differences": table.differences}
        records = {
            name: json.loads(frame.reset_index().to_json(orient="records")) for name, frame in frames.items()
        }
        print(json.dumps({"against": table.against, **records, "notes": table.notes}))
    else:
        print((table.to_latex() if latex else table.to_markdown() if markdown else repr(table)).rstrip())


def _systems(arguments: list[str]) -> dict[str, list[Any]]:
    from summlab.evaluation.comparison import by_recipe
    from summlab.evaluation.notes import EXAMPLES

    systems: dict[str, list[Any]] = {}
    unnamed = []
    for argument in arguments:
        name, _, place = (
            ("", "", argument) if Path(argument).expanduser().exists() else argument.rpartition("=")
        )
        folder = Path(place).expanduser()
        inside = [] if (folder / EXAMPLES).exists() else sorted(folder.rglob(EXAMPLES))
        found = [summlab.load_results(path) for path in [path.parent for path in inside] or [folder]]
        if name:
            systems.setdefault(name, []).extend(found)
        else:
            unnamed += found
    return systems | by_recipe(unnamed, systems)
