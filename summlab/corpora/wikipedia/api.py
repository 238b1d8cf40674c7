"""Pairs from the MediaWiki API, matched by language links.

Titles are listed 500 a request, and each wiki gives 20 extracts a request. Pages wait in the state until a
request's worth has gathered, so what the filters drop leaves no request half full.
"""

import hashlib
import logging
import re
import time
import unicodedata
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import quote, urlsplit

import requests
from requests.adapters import HTTPAdapter
from tqdm import tqdm
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from summlab import __version__
from summlab.base.errors import SummlabError
from summlab.base.files import StrPath
from summlab.corpora.wikipedia.filters import Dropped, Page, screen, screen_title
from summlab.corpora.wikipedia.funnel import Scrape, conclude
from summlab.corpora.wikipedia.state import State, Waiting, open_state

ENGLISH_API = "https://en.wikipedia.org/w/api.php"
SIMPLE_API = "https://simple.wikipedia.org/w/api.php"
RATE = 180  # requests a minute; Wikimedia allows 200 to a client that gives a contact

_EXTRACTS = 20
_CATEGORY = 14  # the namespace
_ILLEGAL = re.compile(r"[#<>\[\]|{}\x00-\x1f]")  # a bar would split a title in two; a hash names a section
_RANDOM = {"list": "random", "rnnamespace": 0, "rnlimit": "max"}
_PAGES = {
    "prop": "extracts|info|pageprops",
    "exintro": 1,
    "explaintext": 1,
    "exlimit": _EXTRACTS,
    "inprop": "url",
    "ppprop": "disambiguation",
    "redirects": 1,
}
log = logging.getLogger(__name__)

_QUERY = {"action": "query", "format": "json", "maxlag": "5"}  # served only if replicas lag under 5 seconds
_PAUSE = 5  # seconds: the least that Wikimedia asks a refused client to wait
_LONGEST_PAUSE = 3600
_BUSY = (429, 500, 502, 503, 504)
_PATIENCE = 10  # refusals in a row
_TIMEOUT = (10, 60)
# The three forms in Wikimedia's User-Agent policy, and the domains that RFC 2606 keeps for examples.
_CONTACT = re.compile(r"https?://[^\s;()<>]+\.\w[^\s;<>]*|[\w.+'-]+@[\w.-]+\.\w+|[\w:.-]+; ?User:[^;()]+")
_PLACEHOLDER = re.compile(r"(?i)(?:[@./]example\.(?:com|org|net)|\.(?:example|invalid|test))(?![\w.-])")
_RESUME = "run the same scrape to resume"


class Client:
    """One connection pool and one pace for both wikis, since Wikimedia counts requests across its sites."""

    def __init__(self, contact: str, rate: float, *, only_mirrors: bool) -> None:
        contact = _reachable(contact, only_mirrors)
        if not rate > 0:
            raise SummlabError(f"The rate is {rate}; give a positive number of requests a minute.")
        self.requests, self._gap, self._next_turn = 0, 60 / rate, 0.0
        self.session = requests.Session()
        for scheme in ("http://", "https://"):  # for broken connections only; `query` takes refusals
            self.session.mount(scheme, HTTPAdapter(max_retries=Retry(2, respect_retry_after_header=False)))
        agent = f"summlab/{__version__} ({contact}) requests/{requests.__version__}"
        self.session.headers["User-Agent"] = agent

    def query(self, api: str, parameters: Mapping[str, Any]) -> dict[str, Any]:
        """One reply, after waiting out any request to slow down."""
        for _ in range(_PATIENCE):
            time.sleep(max(0.0, self._next_turn - time.monotonic()))
            self._next_turn, self.requests = time.monotonic() + self._gap, self.requests + 1
            try:
                response = self.session.get(api, params={**_QUERY, **parameters}, timeout=_TIMEOUT)
            except requests.RequestException as error:
                raise SummlabError(f"Cannot reach {api} ({type(error).__name__}); {_RESUME}.") from None
            refusal = f"HTTP {response.status_code}"
            if response.status_code not in _BUSY:
                if "error" not in (reply := _parse(api, response)):
                    return reply
                # Both of these arrive inside HTTP 200.
                if (refusal := reply["error"].get("code")) not in ("maxlag", "ratelimited"):
                    cause = f"{refusal}: {reply['error'].get('info')!r}"
                    raise SummlabError(f"{api} refused a query ({cause}); mend that, then {_RESUME}.")
            if (seconds := _retry_after(response)) > _LONGEST_PAUSE:
                raise SummlabError(f"{api} asks for a pause of over an hour ({refusal}); later, {_RESUME}.")
            log.warning("%s asks for a pause (%s); waiting %.0f s.", urlsplit(api).netloc, refusal, seconds)
            self._next_turn = time.monotonic() + seconds
        raise SummlabError(f"{api} is still busy ({refusal}) after {_PATIENCE} tries; later, {_RESUME}.")


def _reachable(contact: str, only_mirrors: bool) -> str:
    """The addresses in a contact, as a header can carry them. Mirrors are not bound by Wikimedia's policy."""
    found = [address for address in _CONTACT.findall(contact) if not _PLACEHOLDER.search(address)]
    if not found or not contact.isprintable():
        problem = (
            f"Wikimedia asks who is scraping, and {contact[:60]!r} reaches nobody; give your own e-mail "
            "address or web page as the contact, or a wiki account as 'wikipedia:en; User:Name'."
        )
        if not (only_mirrors and contact.strip() and contact.isprintable()):
            raise SummlabError(problem)
        log.warning(problem)
    return quote("; ".join(found or [contact.strip()]), safe="@:/+;,?=&%#~' ")


def _retry_after(response: requests.Response) -> float:
    try:
        return max(_PAUSE, Retry().parse_retry_after(response.headers.get("Retry-After", "")))
    except (InvalidHeader, ValueError):
        return _PAUSE


def _parse(api: str, response: requests.Response) -> dict[str, Any]:
    if not response.ok:
        raise SummlabError(f"{api} answered HTTP {response.status_code}; check the address and your contact.")
    with suppress(ValueError, AttributeError):
        if isinstance((reply := response.json()).get("error", reply.get("query")), dict):
            return reply
    raise SummlabError(f"{api} did not answer as a MediaWiki API does; its address should end in api.php.")


class _Wiki(NamedTuple):
    client: Client
    api: str
    simple: bool


def scrape_api(
    out: StrPath,
    contact: str,
    *,
    count: int | None = None,
    titles: Iterable[str] | None = None,
    category: str | None = None,
    depth: int = 0,
    from_english: bool = False,
    english_api: str | None = None,
    simple_api: str | None = None,
    rate: float | None = None,
    restart: bool = False,
    progress: bool = True,
) -> Scrape:
    """Write pairs to the JSON Lines file `out`, resuming an earlier call with the same pages.

    The pages are `titles`, or those of `category` and `depth` levels of subcategories, or else random ones,
    until there are `count` pairs. They are Simple English pages, which nearly all have a twin, unless
    `from_english`. `contact` is your own e-mail address or web page, and `rate` is in requests a minute.
    """
    names = [_spelling(title) for title in ([titles] if isinstance(titles, str) else titles or [])]
    if titles is not None and category:
        raise SummlabError("Titles and a category were both given; scrape each into its own file.")
    if (titles is None and not category and count is None) or (count is not None and count < 1):
        raise SummlabError("Say which pages to scrape: titles, a category, or a count of one pair or more.")
    only_mirrors = all(api and "wikipedia.org" not in api.lower() for api in (english_api, simple_api))
    client = Client(contact, RATE if rate is None else rate, only_mirrors=only_mirrors)
    wikis = _Wiki(client, simple_api or SIMPLE_API, True), _Wiki(client, english_api or ENGLISH_API, False)
    first, second = reversed(wikis) if from_english else wikis
    if category:
        category = "Category:" + re.sub(r"(?i)^category: ?", "", _spelling(category))
    digest = None if titles is None else hashlib.sha256(ascii(names).encode()).hexdigest()
    source = {"apis": [first.api, second.api], "titles": digest, "category": category or None, "depth": depth}
    with client.session, open_state(out, source, restart) as state:
        if state.recall("listings") is None:
            for name in filter(None, names):
                state.add(name, screen_title(name) or Waiting.LISTED)
            listing = _members(category, depth) if category else {"query": _RANDOM, "depth": 0}
            state.remember("listings", [listing] if titles is None else [])
            state.remember("categories", [category])
            state.commit()
        with tqdm(total=count, initial=state.kept, unit="pair", disable=None if progress else True) as bar:
            while (count is None or state.kept < count) and _advance(state, first, second, count):
                state.commit()
                bar.update(state.kept - bar.n)
        return conclude(state, client.requests)


def _advance(state: State, first: _Wiki, second: _Wiki, count: int | None) -> bool:
    """Make the next request, a full one if possible, and say whether there was one to make."""
    wanted = _EXTRACTS if count is None else min(_EXTRACTS, count - state.kept)
    halves = state.halves(Waiting.LINKED, limit=wanted)
    titles = [listed.title for listed in state.halves(Waiting.LISTED, limit=_EXTRACTS)]
    if len(halves) < wanted and len(titles) < _EXTRACTS and state.recall("listings"):
        _list_titles(state, first)
    elif len(halves) < wanted and titles:
        _fetch_first_halves(state, first, titles)
    elif halves:
        found = _fetch(second, [half.link for half in halves], _PAGES)
        for half in halves:
            page = _screen(second, found[half.link]) if found[half.link] else Dropped.UNMATCHED
            state.keep(half.title, *((half.page, page) if second.simple else (page, half.page)))
    else:
        return False
    return True


def _list_titles(state: State, wiki: _Wiki) -> None:
    """Take one reply from the listing at the head of the queue. Subcategories join its tail, once each."""
    (listing, *queue), seen = state.recall("listings"), set(state.recall("categories"))
    reply = wiki.client.query(wiki.api, listing["query"] | listing.get("continue", {}))
    for member in reply["query"].get(listing["query"]["list"], []):
        title = member["title"]
        if member["ns"] != _CATEGORY:
            state.add(title, screen_title(title) or Waiting.LISTED)
        elif title not in seen:
            seen.add(title)
            queue.append(_members(title, listing["depth"] - 1))
    unfinished = [listing | {"continue": reply["continue"]}] if "continue" in reply else []
    state.remember("listings", unfinished + queue)
    state.remember("categories", list(seen))


def _members(category: str, depth: int) -> dict[str, Any]:
    namespaces = f"0|{_CATEGORY}" if depth > 0 else "0"
    query = {"list": "categorymembers", "cmtitle": category, "cmnamespace": namespaces, "cmlimit": "max"}
    return {"query": query, "depth": depth}


def _fetch_first_halves(state: State, wiki: _Wiki, titles: list[str]) -> None:
    # The default limit is ten links for the whole request.
    links = {"prop": f"{_PAGES['prop']}|langlinks", "lllang": "en" if wiki.simple else "simple"}
    for title, found in _fetch(wiki, titles, _PAGES | links | {"lllimit": "max"}).items():
        page = _screen(wiki, found) if found else Dropped.MISSING
        link = found["langlinks"][0]["*"] if found.get("langlinks") else ""
        state.hold(title, link, page if link or isinstance(page, Dropped) else Dropped.UNMATCHED)


def _fetch(wiki: _Wiki, titles: list[str], parameters: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """Each title's page as the API describes it, merged over continuations; empty if there is none."""
    legal = [name for name in titles if 0 < len(name.encode()) <= 255 and not _ILLEGAL.search(name)]
    pages: dict[str, dict[str, Any]] = {}
    moves: dict[str, dict[str, str]] = {}
    continuation: dict[str, Any] | None = {} if legal else None
    while continuation is not None:
        reply = wiki.client.query(wiki.api, {**parameters, "titles": "|".join(legal), **continuation})
        query, continuation = reply["query"], reply.get("continue")
        moves |= {move["from"]: move for move in query.get("normalized", []) + query.get("redirects", [])}
        for page in query.get("pages", {}).values():
            if "pageid" in page:  # missing, invalid and special titles have none
                pages.setdefault(page["title"], {}).update(page)
    found = {}
    for title in titles:
        target, unused = title, dict(moves)
        while (move := unused.pop(target, None)) and "tofragment" not in move:
            target = move["to"]
        # A redirect to a section ends at a page about something wider.
        found[title] = {"redirect": True} if move else pages.get(target, {})
    return found


# TextExtracts may drop the line break after a paragraph that ends in a footnote: "by the sea.It has".
_PARAGRAPH_END = re.compile(r"\n|(?<=[a-z\d][a-z\d)][.!?])(?=[A-Z][a-z]*[ ,])")


def _screen(wiki: _Wiki, found: dict[str, Any]) -> Page | Dropped:
    if reason := screen_title(found.get("title", ""), found.get("ns", 0), "redirect" in found):
        return reason
    if "extract" not in found:
        raise SummlabError(f"{wiki.api} lacks the TextExtracts extension; scrape its dumps instead.")
    text = _PARAGRAPH_END.split(found["extract"].strip(), maxsplit=1)[0]
    facts = found["pageid"], found["title"], found["lastrevid"], found["fullurl"]
    return screen(Page(*facts, text, "disambiguation" in found.get("pageprops", {})), simple=wiki.simple)


def _spelling(title: str) -> str:
    """A title as the filters expect it. The API would also echo one that is not NFC in another form."""
    return " ".join(unicodedata.normalize("NFC", title).replace("_", " ").split())
