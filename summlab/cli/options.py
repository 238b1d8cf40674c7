"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

import summlab
from summlab.base import user_code
from summlab.base.errors import SummlabError

Assignments = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change a setting; may be repeated.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Device = Annotated[str | None, typer.Option(help="cpu, cuda or mps; by default the best one present.")]
MetricNames = Annotated[
    list[str] | None,
    typer.Option(
        "--metric",
        metavar="NAME",
        help="support, entailment, bertscore or FILE.py:FUNCTION; may be repeated.",
    ),
]
ModelClass = Annotated[
    str | None, typer.Option("--class", metavar="FILE.py:NAME", help="The class of a model of your own.")
]
ArticleColumn = Annotated[str | None, typer.Option(help="The column of articles, if its name is unusual.")]
SummaryColumn = Annotated[str | None, typer.Option(help="The column of summaries, if its name is unusual.")]
Encoding = Annotated[str | None, typer.Option(help="If not UTF-8, UTF-16 or Windows-1252.")]


def metrics(names: list[str] | None) -> list[Any]:
    """`--metric` options, with a function in place of each `FILE.py:FUNCTION`."""
    return [user_code.defined(name, "function") if ".py:" in name else name for name in names or []]


def summarizer(name: str, model_class: str | None, device: str | None) -> Any:
    """`--model`, which may also be a function. `--class` is for the runs that need one."""
    if user_code.parted(name):
        return summlab.load(user_code.defined(name, "function"))
    is_run = Path(name, "run.json").expanduser().exists()
    return summlab.load(name, device=device, model=model_class if is_run else None)


def assignments(pairs: list[str] | None) -> dict[str, str]:
    """`--set` options by key. The settings that receive them convert the text."""
    split = [pair.partition("=") for pair in pairs or []]
    if bare := [key for key, equals, _ in split if not equals]:
        raise SummlabError(f"--set {bare[0]} has no value; write --set {bare[0]}=VALUE.")
    return {key.strip().replace("-", "_"): value for key, _, value in split}
