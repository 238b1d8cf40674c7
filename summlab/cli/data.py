"""`summlab data`: what a corpus holds, or its pairs as JSON Lines."""

import json
from typing import Annotated

import typer

from summlab.cli.options import ArticleColumn, Encoding, SummaryColumn

FIELDS = ("id", "article", "query", "summary")
LEGEND = """
empty, duplicates: rows dropped (duplicates from training data only)
overlap: pairs whose article is also in another of these splits
words: medians"""


def data(
    source: Annotated[str, typer.Argument(help="cnn_dailymail, sample-news, a file or a folder.")],
    split: Annotated[str | None, typer.Option(help="train, validation or test; by default all.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print each pair as a line of JSON.")] = False,
    article_column: ArticleColumn = None,
    summary_column: SummaryColumn = None,
    encoding: Encoding = None,
) -> None:
    """Show a corpus's statistics and what was dropped from it."""
    from summlab.corpora import load_corpus

    corpus = load_corpus(source, article=article_column, summary=summary_column, encoding=encoding)
    splits = [split] if split else corpus.splits if corpus.presplit else ["whole"]
    if not as_json:
        table = corpus.statistics(*splits).rename_axis(None)
        typer.echo(f"{corpus.name}\n{table.to_string()}\n{LEGEND}")
        return
    for name in splits:
        for batch in corpus.batches(name):
            pairs = batch.select([name for name in FIELDS if name in batch.column_names]).to_pylist()
            # Typer ends quietly if the reader has gone, as under `| head`; echo flushes in time for that.
            typer.echo("\n".join(map(json.dumps, pairs)))
