"""`summlab agreement`."""

from pathlib import Path
from typing import Annotated

import typer

import summlab
from summlab.cli.options import AsJson, metrics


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
