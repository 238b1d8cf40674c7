"""Pairs from XML dumps. Dumps hold no language links, so pages are matched by title.

The Simple English dump goes into the state first. The English dump then streams past it, and only the pages
that are waited for are parsed. Titles that prove to be English redirects get a second pass.
"""

import bz2
import gzip
import hashlib
import os
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, urljoin

from lxml import etree
from tqdm import tqdm

from summlab.base.errors import SummlabError
from summlab.base.files import StrPath
from summlab.base.folders import bundled
from summlab.corpora.wikipedia.filters import Dropped, Page, screen, screen_title
from summlab.corpora.wikipedia.funnel import Scrape, conclude
from summlab.corpora.wikipedia.state import State, Waiting, open_state
from summlab.corpora.wikipedia.wikitext import is_disambiguation, read_lead

Dumps = StrPath | Sequence[StrPath]

_PAGES_PER_COMMIT = 100
_TO_SECTION = re.compile(r"[^\[]*\[\[[^\]|]*#")


class RawPage(NamedTuple):
    """A page's last revision in the dump, unparsed."""

    wiki: str  # such as `enwiki`
    id: int
    title: str
    namespace: int
    revision: int
    url: str
    wikitext: str
    redirect: str | None


def read_pages(path: Path, progress: bool = False) -> Iterator[RawPage]:
    if not path.is_file():
        raise SummlabError(f"There is no dump at {path}; check the path.")
    unpack: Any = {".bz2": bz2.open, ".gz": gzip.open}.get(path.suffix.lower(), nullcontext)
    bar: Any = {"total": path.stat().st_size, "desc": path.name, "disable": None if progress else True}
    try:
        with path.open("rb") as file, tqdm.wrapattr(file, "read", **bar) as watched, unpack(watched) as xml:
            yield from _parsed(xml)
    except (etree.XMLSyntaxError, EOFError, OSError, zlib.error, ValueError, TypeError) as error:
        raise SummlabError(
            f"{path} is cut short or is not a MediaWiki dump ({str(error)[:90]!r}); "
            "give a whole .xml, .xml.bz2 or .xml.gz dump, and the same scrape will resume."
        ) from None


def _parsed(xml: Any) -> Iterator[RawPage]:
    """lxml refuses a text of over 10 MB, so no one revision can fill the memory."""
    wiki = base = ""
    tags = ("{*}siteinfo", "{*}page", "{*}revision")
    for _, element in etree.iterparse(xml, tag=tags, resolve_entities=False):
        field, kind = element.findtext, etree.QName(element).localname
        if kind == "siteinfo":
            wiki, base = field("{*}dbname", ""), field("{*}base", "")
        elif kind == "page" and (revision := field("{*}revision/{*}id")):
            title, redirect = field("{*}title", ""), element.find("{*}redirect")
            url = base and urljoin(base, ".") + quote(title.replace(" ", "_"), safe="/:(),!*;@$")
            target = None if redirect is None else redirect.get("title")
            page = int(field("{*}id")), title, int(field("{*}ns", 0))
            yield RawPage(wiki, *page, int(revision), url, field("{*}revision/{*}text", ""), target)
        if (earlier := element.getprevious()) is not None and earlier.tag == element.tag:
            element.getparent().remove(earlier)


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
