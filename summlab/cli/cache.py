"""`summlab cache`: embed a corpus once, so that training reads the vectors from disk."""

from functools import partial
from typing import Annotated

import typer

from summlab.base.errors import SummlabError
from summlab.cli.options import ArticleColumn, Device, Encoding, SummaryColumn


def cache(
    data: Annotated[str | None, typer.Option(help="cnn_dailymail, sample-news, a file or a folder.")] = None,
    embedder: Annotated[str | None, typer.Option(help="elmo-mini by default, a folder or hf:NAME.")] = None,
    split: Annotated[str | None, typer.Option(help="By default train and validation.")] = None,
    budget_gb: Annotated[float, typer.Option(help="Stop when this embedder's cache is so large.")] = 20,
    source_length: Annotated[int, typer.Option(min=1, help="Tokens of each article.")] = 400,
    limit: Annotated[int | None, typer.Option(min=1, help="Articles of each split.")] = None,
    estimate: Annotated[bool, typer.Option("--estimate", help="Only give the size and time.")] = False,
    show: Annotated[bool, typer.Option("--list", help="Show what is cached.")] = False,
    clear: Annotated[bool, typer.Option("--clear", help="Remove --embedder's vectors, or all.")] = False,
    precision: Annotated[str, typer.Option(help="float32, bfloat16 or fastest.")] = "float32",
    device: Device = None,
    article_column: ArticleColumn = None,
    summary_column: SummaryColumn = None,
    encoding: Encoding = None,
) -> None:
    """Store an embedder's layers for a corpus. Run it again to go on after a stop."""
    if (data is not None) + show + clear != 1 or (estimate and data is None):
        raise SummlabError("Give one of --data (with --estimate to write nothing), --list and --clear.")
    if clear and (split or limit):
        raise SummlabError("--clear removes all of an embedder's vectors; leave out --split and --limit.")

    from summlab.corpora import load_corpus
    from summlab.embeddings import FeatureCache, load_embedder
    from summlab.embeddings.cache import readable_size

    features = FeatureCache()
    if data is not None:
        corpus = load_corpus(data, article=article_column, summary=summary_column, encoding=encoding)
        encoder = load_embedder(embedder or "elmo-mini", device=device, precision=precision)
        work = features.estimate if estimate else partial(features.fill, budget_gb=budget_gb)
        typer.echo(work(encoder, corpus, split=split, source_length=source_length, limit=limit))
    elif clear:
        freed = features.clear(None if embedder is None else load_embedder(embedder, device="cpu"))
        typer.echo(f"Freed {readable_size(freed)} in {features.folder}")
    else:
        typer.echo("\n".join(map(str, features.contents())) or f"Nothing is cached in {features.folder}")
