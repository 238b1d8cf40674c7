"""Queries to the MediaWiki Action API, one at a time, within Wikimedia's rules for clients."""

import logging
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import quote, urlsplit

import requests
from requests.adapters import HTTPAdapter
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from summlab import __version__
from summlab.base.errors import SummlabError

log = logging.getLogger(__name__)

_QUERY = {"action": "query", "format": "json", "maxlag": 5}  # served only if replicas lag under 5 seconds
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
