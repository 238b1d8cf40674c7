"""The commands that describe, embed and collect corpora: `summlab data`, `cache` and `scrape`."""

import json
import logging
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from summlab.base.errors import SummlabError
from summlab.base.files import check_output
from summlab.cli.options import ArticleColumn, Device, Encoding, SummaryColumn

FIELDS = ("id", "article", "query", "summary")
LEGEND = """
empty, duplicates: rows dropped (duplicates from training data only)
overlap: pairs whose article is also in another of these splits
words: medians"""
log = logging.getLogger(__name__)

Parts = Annotated[list[Path] | None, typer.Option(help="An .xml, .xml.bz2 or .xml.gz dump, or its parts.")]
Api = Annotated[str | None, typer.Option(metavar="URL", help="A mirror's api.php, in place of Wikipedia's.")]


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


def scrape(
    out: Annotated[Path, typer.Option(help="The .jsonl file of pairs. Its resume state is kept beside it.")],
    count: Annotated[int | None, typer.Option(help="Stop at this many pairs; alone, random pages.")] = None,
    title: Annotated[list[str] | None, typer.Option(help="A page to scrape; may be repeated.")] = None,
    titles: Annotated[Path | None, typer.Option(help="A text file of titles, one a line.")] = None,
    category: Annotated[str | None, typer.Option(help="Scrape the pages of this category.")] = None,
    depth: Annotated[int, typer.Option(min=0, help="Levels of subcategories to include.")] = 0,
    from_english: Annotated[
        bool, typer.Option("--from-english", help="The pages named are English, not Simple English.")
    ] = False,
    contact: Annotated[
        str, typer.Option(envvar="SUMMLAB_CONTACT", help="Your e-mail address or web page, for Wikimedia.")
    ] = "",
    rate: Annotated[float | None, typer.Option(help="Requests a minute; 180 by default.")] = None,
    english_api: Api = None,
    simple_api: Api = None,
    english_dump: Parts = None,
    simple_dump: Parts = None,
    sample: Annotated[bool, typer.Option("--sample", help="Read the model-written sample dumps.")] = False,
    restart: Annotated[bool, typer.Option("--restart", help="Replace the scrape in --out.")] = False,
) -> None:
    """Collect Wikipedia pairs from the API or from dumps. Run the same command again to resume."""
    from summlab.corpora.lines import stream_lines
    from summlab.corpora.wikipedia import scrape_api, scrape_dumps

    if sample and (english_dump or simple_dump):
        raise SummlabError("--sample names its own dumps; leave out either it or yours.")
    if sample or english_dump or simple_dump:
        if title or titles or category or depth or from_english or english_api or simple_api:
            raise SummlabError("Titles, categories and addresses are for the API; with dumps, use --count.")
        result = scrape_dumps(out, english_dump, simple_dump, count=count, restart=restart)
    else:
        check_output(out, ours=Path.exists, inputs=[titles] if titles else [])  # the scrape checks the rest
        result = scrape_api(
            out,
            contact,
            count=count,
            titles=[*(title or []), *stream_lines(titles.expanduser())] if titles else title or None,
            category=category,
            depth=depth,
            from_english=from_english,
            english_api=english_api,
            simple_api=simple_api,
            rate=rate,
            restart=restart,
        )
        log.info("Sent %d requests.", result.requests)
    shown = result.funnel.query("removed > 0 or step in ('all pages', 'pairs')")
    typer.echo(shown.reset_index().to_string(index=False))
    log.info("%s", result)
