"""The pages of a MediaWiki XML dump, streamed in flat memory."""

import bz2
import gzip
import zlib
from collections.abc import Generator, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote, urljoin
from xml.etree.ElementTree import ParseError

import mwxml
from mwxml.element_iterator import ElementIterator
from mwxml.errors import MalformedXML
from tqdm import tqdm

from summlab.base.errors import SummlabError
from summlab.base.limits import LINE_BYTES

# mwxml meets a missing title, or text where a number belongs, with one of the last three.
_DAMAGE = (ParseError, MalformedXML, EOFError, OSError, zlib.error, ValueError, TypeError, AttributeError)


@dataclass(frozen=True)
class RawPage:
    """A page's last revision in the dump, unparsed."""

    id: int
    title: str
    namespace: int
    revision: int
    wikitext: str
    redirect: str | None
    base: str  # the address of the wiki's main page, if the dump gives it

    @property
    def url(self) -> str:
        name = quote(self.title.replace(" ", "_"), safe="/:(),!*;@$")
        return self.base and urljoin(self.base, ".") + name


class _Metered:
    """A stream that refuses to fill memory with one endless element."""

    def __init__(self, stream: Any) -> None:
        self.stream, self.unused = stream, 0

    def read(self, size: int) -> bytes:
        data = self.stream.read(size)
        self.unused += len(data)
        if self.unused > LINE_BYTES:
            raise MalformedXML(f"a revision is over the limit of {LINE_BYTES // 2**20} MiB")
        return data


def database_name(path: Path) -> str | None:
    """The name in a dump's header, such as `enwiki`."""
    with _open(path, progress=False) as (_, root):
        return mwxml.Dump.from_element(root).site_info.dbname


def read_pages(path: Path, progress: bool = False) -> Generator[RawPage, None, None]:
    with _open(path, progress) as (stream, root):
        dump = mwxml.Dump.from_element(root)
        for page in dump.pages:
            last = None
            for revision in page:
                last, stream.unused = revision, 0
            root.element.clear()  # mwxml empties each page's element, but leaves it hanging from the root
            if last is not None:
                text, base = last.text or "", dump.site_info.base or ""
                yield RawPage(page.id, page.title, page.namespace, last.id, text, page.redirect, base)


@contextmanager
def _open(path: Path, progress: bool) -> Iterator[tuple[_Metered, ElementIterator]]:
    if not path.is_file():
        raise SummlabError(f"There is no dump at {path}; check the path.")
    unpack: Any = {".bz2": bz2.open, ".gz": gzip.open}.get(path.suffix.lower(), nullcontext)
    size, hidden = path.stat().st_size, None if progress else True
    try:
        with (
            path.open("rb") as file,
            tqdm.wrapattr(file, "read", total=size, desc=path.name, disable=hidden) as watched,
            unpack(watched) as xml,
        ):
            stream = _Metered(xml)
            yield stream, ElementIterator.from_file(stream)
    except _DAMAGE as error:
        raise SummlabError(
            f"{path} is cut short or is not a MediaWiki dump ({str(error)[:90]!r}); "
            "give a whole .xml, .xml.bz2 or .xml.gz dump, and the same scrape will resume."
        ) from None
