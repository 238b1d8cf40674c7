"""`summlab train`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import summlab
from summlab.base.errors import SummlabError
from summlab.cli import options

_INTERRUPTED = 130


def train(
    data: Annotated[str, typer.Option(help="A corpus's name, file or folder.")],
    out: Annotated[Path, typer.Option(help="The folder for the run.")],
    preset: Annotated[str | None, typer.Option(help="Named settings; by default pointer-quick.")] = None,
    minutes: Annotated[float | None, typer.Option(help="The budget, in place of the preset's.")] = None,
    steps: Annotated[int | None, typer.Option(help="The budget in steps, which repeats exactly.")] = None,
    seed: Annotated[int | None, typer.Option(help="For the first weights, the order and dropout.")] = None,
    settings: options.Assignments = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the run in --out.")] = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the run in --out.")] = False,
    start_from: Annotated[str | None, typer.Option(help="A run, shipped model or hf:NAME.")] = None,
    model_class: options.ModelClass = None,
    device: options.Device = None,
    article_column: options.ArticleColumn = None,
    summary_column: options.SummaryColumn = None,
    encoding: options.Encoding = None,
) -> None:
    """Train a model, and print its folder."""
    budget: dict[str, Any] = {"minutes": minutes, "steps": steps, "seed": seed}
    changes = budget | options.assignments(settings)
    if (
        misplaced := changes.keys()
        & {"corpus", "preset", "out", *summlab.train.__kwdefaults__} - budget.keys()
    ):
        raise SummlabError(f"--set is for a preset's settings, and {min(misplaced)} is not one; see --help.")
    corpus = summlab.load_corpus(data, article=article_column, summary=summary_column, encoding=encoding)
    run = summlab.train(
        corpus,
        preset,
        out=out,
        resume=resume,
        overwrite=overwrite,
        start_from=start_from,
        model=model_class,
        device=device,
        **changes,
    )
    if run.interrupted:
        raise typer.Exit(_INTERRUPTED)
    print(run.folder)
