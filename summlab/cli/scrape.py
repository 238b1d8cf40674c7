"""`summlab scrape`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from summlab.base.errors import SummlabError
from summlab.base.files import check_output

log = logging.getLogger(__name__)

Parts = Annotated[list[Path] | None, typer.Option(help="An .xml, .xml.bz2 or .xml.gz dump, or its parts.")]
Api = Annotated[str | None, typer.Option(metavar="URL", help="A mirror's api.php, in place of Wikipedia's.")]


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
