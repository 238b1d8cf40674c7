"""Pairs from XML dumps. Dumps hold no language links, so pages are matched by title.

The Simple English dump goes into the state first. The English dump then streams past it, and only the pages
that are waited for are parsed. Titles that prove to be English redirects get a second pass.
"""

import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from summlab.base.errors import SummlabError
from summlab.base.files import StrPath
from summlab.base.folders import bundled
from summlab.corpora.wikipedia.dump_reader import RawPage, read_pages
from summlab.corpora.wikipedia.filters import Dropped, Page, screen, screen_title
from summlab.corpora.wikipedia.funnel import Scrape, conclude
from summlab.corpora.wikipedia.state import State, Waiting, open_state
from summlab.corpora.wikipedia.wikitext import is_disambiguation, read_lead

Dumps = StrPath | Sequence[StrPath]

_PAGES_PER_COMMIT = 100
_TO_SECTION = re.compile(r"[^\[]*\[\[[^\]|]*#")


def scrape_dumps(
    out: StrPath,
    english: Dumps | None = None,
    simple: Dumps | None = None,
    *,
    count: int | None = None,
    restart: bool = False,
    progress: bool = True,
) -> Scrape:
    """Write the pairs of two dumps to the JSON Lines file `out`, resuming an earlier call on them.

    Each dump is an `.xml`, `.xml.bz2` or `.xml.gz` file, or a list of its parts. With neither, the sample
    dumps are read. `count` stops the scrape at that many pairs.
    """
    if not english and not simple:
        english, simple = (bundled("data") / "wiki-dumps" / name for name in ("english.xml", "simple.xml"))
    if not english or not simple:
        raise SummlabError("A pair needs both wikis; give an English dump and a Simple English dump.")
    lists = ([dump] if isinstance(dump, str | os.PathLike) else dump for dump in (english, simple))
    english_parts, simple_parts = ([Path(part).expanduser() for part in parts] for parts in lists)
    for part in english_parts + simple_parts:
        if any(page.wiki == "simplewiki" for page in islice(read_pages(part), 1)) and part in english_parts:
            raise SummlabError(f"{part} is given as the English dump but is Simple English; swap the two.")
    source = {"english": list(map(_opening, english_parts)), "simple": list(map(_opening, simple_parts))}
    with open_state(out, source, restart, english_parts + simple_parts) as state:
        if not state.recall("simple"):
            for raw in _pages(state, simple_parts, progress):
                if state.add(raw.title):
                    state.hold(raw.title, raw.title, _screen(raw, simple=True))
            state.remember("simple", True)
            state.commit()
        for stage in (Waiting.LINKED, Waiting.REDIRECTED):
            if state.halves(stage, limit=1) and (count is None or state.kept < count):
                _read_english(state, english_parts, stage, count, progress)
                state.commit()
        return conclude(state)


def _read_english(state: State, parts: list[Path], stage: Waiting, count: int | None, progress: bool) -> None:
    for raw in _pages(state, parts, progress):
        for half in state.halves(stage, link=raw.title):
            # Like MediaWiki, follow one redirect only. One to a section leads to a wider subject.
            if raw.redirect and stage is Waiting.LINKED and not _TO_SECTION.match(raw.wikitext):
                state.hold(half.title, raw.redirect, half.page, Waiting.REDIRECTED)
            else:
                state.keep(half.title, _screen(raw, simple=False), half.page)
            if state.kept == count or not state.halves(stage, limit=1):
                return
    state.give_up(stage)


def _screen(raw: RawPage, *, simple: bool) -> Page | Dropped:
    if reason := screen_title(raw.title, raw.namespace, bool(raw.redirect)):
        return reason
    text, hole = read_lead(raw.wikitext)
    whole = Page(raw.id, raw.title, raw.revision, raw.url, text, is_disambiguation(raw.wikitext))
    page = screen(whole, simple=simple)
    return Dropped.FRAGMENT if isinstance(page, Page) and hole is not None and hole < len(page.text) else page


def _pages(state: State, parts: list[Path], progress: bool) -> Iterator[RawPage]:
    """A dump's pages, with the state committed between them."""
    for part in parts:
        for number, page in enumerate(read_pages(part, progress), 1):
            yield page
            if number % _PAGES_PER_COMMIT == 0:
                state.commit()


def _opening(path: Path) -> str:
    """Identifies a dump wherever it is moved to, without reading it all."""
    with path.open("rb") as file:
        return hashlib.sha256(file.read(2**16)).hexdigest()
