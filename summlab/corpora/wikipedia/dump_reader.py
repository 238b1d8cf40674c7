"""The pages of a MediaWiki XML dump, streamed in flat memory."""

import bz2
import gzip
import zlib
from collections.abc import Generator, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, urljoin

from lxml import etree
from tqdm import tqdm

from summlab.base.errors import SummlabError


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


def read_pages(path: Path, progress: bool = False) -> Generator[RawPage, None, None]:
    if not path.is_file():
        raise SummlabError(f"There is no dump at {path}; check the path.")
    unpack: Any = {".bz2": bz2.open, ".gz": gzip.open}.get(path.suffix.lower(), nullcontext)
    bar: Any = {"total": path.stat().st_size, "desc": path.name, "disable": None if progress else True}
    try:
        with path.open("rb") as file, tqdm.wrapattr(file, "read", **bar) as watched, unpack(watched) as xml:
            yield from _pages(xml)
    except (etree.XMLSyntaxError, EOFError, OSError, zlib.error, ValueError, TypeError) as error:
        raise SummlabError(
            f"{path} is cut short or is not a MediaWiki dump ({str(error)[:90]!r}); "
            "give a whole .xml, .xml.bz2 or .xml.gz dump, and the same scrape will resume."
        ) from None


def _pages(xml: Any) -> Iterator[RawPage]:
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
