"""`summlab evaluate`."""

import inspect
import json
import os
from pathlib import Path
from typing import Annotated, Any

import typer

import summlab
from summlab.base.errors import SummlabError
from summlab.cli import options


def evaluate(
    data: Annotated[str, typer.Option(help="A corpus's name, file or folder.")],
    split: Annotated[str | None, typer.Option(help="By default test, or all of a single file.")] = None,
    model: Annotated[
        str | None,
        typer.Option(help="A shipped model, baseline, run, hf:NAME, openai:NAME or FILE.py:FUNCTION."),
    ] = None,
    outputs: Annotated[Path | None, typer.Option(help="Another system's: a table, or one a line.")] = None,
    column: Annotated[str | None, typer.Option(help="The column of --outputs to score.")] = None,
    metric: options.MetricNames = None,
    limit: Annotated[int | None, typer.Option(help="Score only the first articles.")] = None,
    sample: Annotated[int | None, typer.Option(help="Score so many, drawn with a fixed seed.")] = None,
    max_bytes: Annotated[int | None, typer.Option(help="Cut each output, as DUC does at 75.")] = None,
    save: Annotated[Path | None, typer.Option(help="A folder for the results and error labels.")] = None,
    export: Annotated[Path | None, typer.Option(help="A .csv or .xlsx file, a row an article.")] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace other results.")] = False,
    allow_misaligned: Annotated[
        bool, typer.Option("--allow-misaligned", help="Score texts that fit other articles.")
    ] = False,
    model_class: options.ModelClass = None,
    settings: options.Assignments = None,
    device: options.Device = None,
    article_column: options.ArticleColumn = None,
    summary_column: options.SummaryColumn = None,
    encoding: options.Encoding = None,
    as_json: options.AsJson = False,
) -> None:
    """Score a model, or another system's outputs, with ROUGE and any other metrics."""
    if (model is None) == (outputs is None):
        raise SummlabError("Give either --model or --outputs.")
    from summlab.corpora import read_table
    from summlab.evaluation import exports, files

    if outputs is not None and not outputs.is_file():
        raise SummlabError(f"There is no file of outputs at {outputs}; check the path.")
    decoding = options.assignments(settings)
    if misplaced := decoding.keys() & inspect.signature(summlab.evaluate).parameters:
        raise SummlabError(f"--set is for decoding settings, and {min(misplaced)} is not one; see --help.")
    wanted, path = options.metrics(metric), Path(data).expanduser()
    bare = wanted and not summary_column and _lacks_summaries(path, encoding)
    table = read_table(path, encoding=encoding).assign(summary="none") if bare else data
    corpus = summlab.load_corpus(table, article=article_column, summary=summary_column, encoding=encoding)
    frame = corpus.whole if split is None else corpus[split]
    source = frame.drop(columns="summary") if bare else frame if split else corpus
    # Decoding can take minutes, so the places to write to are checked first.
    inputs = [data, *frame.attrs.get("files", ()), *([outputs] if outputs else [])]
    if save is not None:
        files.check_folder(save, inputs)
    if export is not None:
        exports.check_export(export, inputs)
    launched = int(os.environ.get("WORLD_SIZE", "1")) > 1 and "RANK" in os.environ
    results = summlab.evaluate(
        outputs or options.summarizer(str(model), model_class, device),
        source,
        metrics=wanted,
        limit=limit,
        sample=sample,
        max_bytes=max_bytes,
        column=column,
        encoding=encoding,
        allow_misaligned=allow_misaligned,
        save=save,
        overwrite=overwrite,
        distributed=launched,
        **decoding,
    )
    if launched and os.environ["RANK"] != "0":
        return
    counts = {"counts": results.counts} if results.counts else {}
    print(json.dumps({"n": len(results), **_means(results.scores), **counts}) if as_json else results)
    if export is not None:
        results.export(export, overwrite=overwrite)


def _lacks_summaries(path: Path, encoding: str | None) -> bool:
    """Whether the path is a table whose first row has no references."""
    from summlab.corpora.columns import has_summaries
    from summlab.corpora.lines import suffix
    from summlab.corpora.tables import records
    from summlab.evaluation.outputs import TABLE_SUFFIXES

    is_table = path.is_file() and suffix(path) in TABLE_SUFFIXES
    return is_table and not has_summaries(list(map(str, next(records(path, encoding), ()))))


def _means(scores: Any) -> dict[str, dict[str, float | None]]:
    """Each metric's means. A judge's object also has the share of summaries that it passes."""
    from summlab.scoring import MEASURES
    from summlab.scoring.metrics import JUDGES

    means = {metric: row.dropna().to_dict() for metric, row in scores.filter([*MEASURES, "mean"]).iterrows()}
    for judge, passed in JUDGES.items():
        if {judge, passed} <= means.keys():
            means[judge]["supported"] = means.pop(passed)["mean"]
    return means
