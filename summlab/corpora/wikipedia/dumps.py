"""Pairs from XML dumps. Dumps hold no language links, so pages are matched by title.

The Simple English dump goes into the state first. The English dump then streams past it, and only the pages
that are waited for are parsed. Titles that prove to be English redirects get a second pass.
"""

import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from summlab.base.errors import SummlabError
from summlab.base.files import StrPath
from summlab.base.folders import bundled
from summlab.corpora.wikipedia.dump_reader import RawPage, database_name, read_pages
from summlab.corpora.wikipedia.filters import Dropped, Page, screen, screen_title
from summlab.corpora.wikipedia.funnel import Scrape, check_count, conclude
from summlab.corpora.wikipedia.state import Half, State, Waiting, open_state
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
    check_count(count)
    if not english and not simple:
        english, simple = (bundled("data") / "wiki-dumps" / name for name in ("english.xml", "simple.xml"))
    if not english or not simple:
        raise SummlabError("A pair needs both wikis; give an English dump and a Simple English dump.")
    english_parts, simple_parts = _parts(english), _parts(simple)
    for part in english_parts + simple_parts:
        if database_name(part) == "simplewiki" and part in english_parts:
            raise SummlabError(f"{part} is given as the English dump but is Simple English; swap the two.")
    source = {"english": list(map(_opening, english_parts)), "simple": list(map(_opening, simple_parts))}
    with open_state(out, source, restart, english_parts + simple_parts) as state:
        if not _was_read(state, "simple", simple_parts):
            _read_simple(state, simple_parts, progress)
        _was_read(state, "english", english_parts)
        for stage in (Waiting.LINKED, Waiting.REDIRECTED):
            if state.halves(stage, limit=1) and (count is None or state.kept < count):
                _read_english(state, english_parts, stage, count, progress)
                state.commit()
        return conclude(state)


def _read_simple(state: State, parts: list[Path], progress: bool) -> None:
    for raw in _pages(state, "simple", parts, progress):
        if state.add(raw.title):
            page = _screen(raw, simple=True)
            if isinstance(page, Dropped):
                state.settle(raw.title, page)
            else:
                state.hold(Half(raw.title, raw.title, page))
    state.commit()


def _read_english(state: State, parts: list[Path], stage: Waiting, count: int | None, progress: bool) -> None:
    for raw in _pages(state, "english", parts, progress):
        for half in state.halves(stage, link=raw.title):
            # Like MediaWiki, follow one redirect only. One to a section leads to a wider subject.
            if raw.redirect and stage is Waiting.LINKED and not _TO_SECTION.match(raw.wikitext):
                state.hold(replace(half, link=raw.redirect), Waiting.REDIRECTED)
            elif isinstance(page := _screen(raw, simple=False), Dropped):
                state.settle(half.title, page)
            else:
                state.keep(half.title, page, half.page)
            if state.kept == count or not state.halves(stage, limit=1):
                return
    state.give_up(stage)


def _screen(raw: RawPage, *, simple: bool) -> Page | Dropped:
    if raw.namespace != 0:
        return Dropped.NOT_ARTICLE
    if raw.redirect:
        return Dropped.REDIRECT
    if reason := screen_title(raw.title):
        return reason
    text, hole = read_lead(raw.wikitext)
    page = screen(
        Page(raw.id, raw.title, raw.revision, raw.url, text, is_disambiguation(raw.wikitext)), simple=simple
    )
    return Dropped.FRAGMENT if isinstance(page, Page) and hole is not None and hole < len(page.text) else page


def _pages(state: State, wiki: str, parts: list[Path], progress: bool) -> Iterator[RawPage]:
    """A dump's pages, with the state committed between them, and the dump noted as read after the last."""
    for part in parts:
        with closing(read_pages(part, progress)) as pages:
            for number, page in enumerate(pages, 1):
                yield page
                if number % _PAGES_PER_COMMIT == 0:
                    state.commit()
    state.remember(wiki, _sizes(parts))


def _was_read(state: State, wiki: str, parts: list[Path]) -> bool:
    """Whether a dump was read to its end. Until then it may grow, as a download that was cut short does."""
    sizes = state.recall(wiki)
    if sizes not in (None, _sizes(parts)):
        raise SummlabError(
            f"{parts[0]} has changed since {state.out} was made; name another file, or restart."
        )
    return sizes is not None


def _parts(dump: Dumps) -> list[Path]:
    return [Path(part).expanduser() for part in ([dump] if isinstance(dump, str | os.PathLike) else dump)]


def _sizes(parts: list[Path]) -> list[int]:
    return [part.stat().st_size for part in parts]


def _opening(path: Path) -> str:
    """Identifies a dump wherever it is moved to, without reading it all."""
    with path.open("rb") as file:
        return hashlib.sha256(file.read(2**16)).hexdigest()
