"""Two wikis behind a loopback server that keeps the Action API's limits and the shapes of its replies."""

import json
import random
import re
import threading
from collections import deque
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, quote, urlsplit

from summlab.corpora.wikipedia import api

MAXLAG = {
    "error": {
        "code": "maxlag",
        "info": "Waiting for db: 7.5 seconds lagged.",
        "host": "db",
        "lag": 7.5,
        "type": "db",
    },
    "servedby": "loopback",
}


class Clock:
    """Stands in for the `time` module, so that waiting costs nothing and the server can see it."""

    now = 0.0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


@dataclass
class Entry:
    id: int
    text: str = ""
    links: dict = field(default_factory=dict)  # language to title
    redirect: str = ""
    disambiguation: bool = False


class Wiki:
    def __init__(self, language):
        self.language, self.pages, self.categories = language, {}, {}
        self.extracts_per_reply = 20

    def add(self, title, text="", **details):
        self.pages[title] = Entry(len(self.pages) + 1, text, **details)

    def answer(self, asked):
        if "list" in asked:
            return self._listing(asked)
        titles = asked["titles"].split("|")
        if len(titles) > 50:
            return {"error": {"code": "toomanyvalues", "info": "The limit is 50."}}
        query = {}
        titles = list(dict.fromkeys(self._resolve(title, query, "redirects" in asked) for title in titles))
        present = sorted((title for title in titles if title in self.pages), key=lambda t: self.pages[t].id)
        pages = {
            title: {"pageid": self.pages[title].id, "ns": _namespace(title), "title": title}
            for title in present
        }
        finished = asked.get("continue", "").partition("||")[2].split("|")
        props, more = asked["prop"].split("|"), {}
        for prop in props:
            if prop not in finished and (rest := getattr(self, f"_{prop}")(asked, pages)):
                more[prop] = rest
        missing = [title for title in titles if title not in pages]
        query["pages"] = {
            str(-n): {"ns": 0, "title": title, "missing": ""} for n, title in enumerate(missing, 1)
        }
        query["pages"] |= {str(page["pageid"]): page for page in pages.values()}
        if not more:
            return {"batchcomplete": "", "query": query}
        done = "||" + "|".join(prop for prop in props if prop not in more)
        return {"continue": {**dict(more.values()), "continue": done}, "query": query}

    def _resolve(self, title, query, follows):
        normal = title[0].upper() + title[1:].replace("_", " ")
        if normal != title:
            query.setdefault("normalized", []).append({"from": title, "to": normal})
        if follows and normal in self.pages and self.pages[normal].redirect:
            target, _, section = self.pages[normal].redirect.partition("#")
            move = {"from": normal, "to": target} | ({"tofragment": section} if section else {})
            query.setdefault("redirects", []).append(move)
            return target
        return normal

    def _extracts(self, asked, pages):
        limit = min(_limit(asked, "exlimit", 20, 20), self.extracts_per_reply) if "exintro" in asked else 1
        start = int(asked.get("excontinue", 0))
        for title in list(pages)[start : start + limit]:
            text = self.pages[title].text
            pages[title]["extract"] = text if "explaintext" in asked else f"<p>{text}</p>"
        return ("excontinue", start + limit) if start + limit < len(pages) else None

    def _langlinks(self, asked, pages):
        links = [
            (title, {"lang": language, "*": target})
            for title in pages
            for language, target in sorted(self.pages[title].links.items())
            if language == asked.get("lllang", language)
        ]
        start = int(asked.get("llcontinue", 0))
        end = start + _limit(asked, "lllimit", 10, 500)  # for the whole request, not for each page
        for title, link in links[start:end]:
            pages[title].setdefault("langlinks", []).append(link)
        return ("llcontinue", str(end)) if end < len(links) else None

    def _info(self, asked, pages):
        for title, page in pages.items():
            page["lastrevid"] = 1000 + page["pageid"]
            if "url" in asked.get("inprop", ""):
                page["fullurl"] = (
                    f"https://{self.language}.wikipedia.org/wiki/{quote(title.replace(' ', '_'))}"
                )

    def _pageprops(self, asked, pages):
        for title, page in pages.items():
            if self.pages[title].disambiguation:
                page["pageprops"] = {"disambiguation": ""}

    def _listing(self, asked):
        if asked["list"] == "random":
            prefix, key = "rn", "id"
            titles = [title for title, page in self.pages.items() if not page.redirect]
            random.Random(0).shuffle(titles)
        else:
            prefix, key, titles = "cm", "pageid", self.categories.get(asked["cmtitle"], [])
        if wanted := asked.get(f"{prefix}namespace"):
            titles = [title for title in titles if str(_namespace(title)) in wanted.split("|")]
        start = int(asked.get(f"{prefix}continue", 0))
        end = start + _limit(asked, f"{prefix}limit", 10, 500)
        members = [
            {key: n, "ns": _namespace(title), "title": title}
            for n, title in enumerate(titles[start:end], start)
        ]
        more = {"continue": {f"{prefix}continue": str(end), "continue": "-||"}} if end < len(titles) else {}
        return {"batchcomplete": "", **more, "query": {asked["list"]: members}}


def _limit(asked, name, default, most):
    value = asked.get(name, default)
    return most if value == "max" else min(int(value), most)


def _namespace(title):
    return {"Talk": 1, "Category": 14}.get(title.partition(":")[0], 0)


class Server(ThreadingHTTPServer):
    """With a `clock`, it allows 200 requests a minute across both wikis, or 10 without a contact."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.english, self.simple = Wiki("en"), Wiki("simple")
        self.apis = {
            f"{wiki}_api": f"http://127.0.0.1:{self.server_port}/{wiki}/api.php"
            for wiki in ("english", "simple")
        }
        self.clock, self.recent, self.throttled = None, deque(), 0
        self.log = []  # (time, User-Agent, parameters)
        self.faults = {}  # a request's number to the (status, headers, body) that it gets instead
        self.asked = threading.Semaphore(0)

    def pair(self, title, simple_title=None):
        simple_title = simple_title or title
        self.english.add(
            title, f"{article(title)}\nA second paragraph.", links={"de": "X", "simple": simple_title}
        )
        self.simple.add(simple_title, f"{summary(title)} It is old.", links={"de": "X", "en": title})

    def reply(self, path, agent):
        address, now = urlsplit(path), self.clock.now if self.clock else 0
        asked = dict(parse_qsl(address.query, keep_blank_values=True))
        self.log.append((now, agent, asked))
        self.asked.release()
        if len(self.log) in self.faults:
            return self.faults[len(self.log)]
        if self.clock:
            while self.recent and self.recent[0] <= now - 60:
                self.recent.popleft()
            if len(self.recent) >= (200 if re.search(r"\(.*(@|https?://|; User:).*\)", agent) else 10):
                self.throttled += 1
                return 429, {"Retry-After": str(int(self.recent[0] + 61 - now))}, "Too many requests"
            self.recent.append(now)
        return 200, {}, getattr(self, address.path.split("/")[1]).answer(asked)

    def handle_error(self, request, client_address):
        """A killed client breaks its connection. Any other fault fails the client's request."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        status, headers, body = self.server.reply(self.path, self.headers["User-Agent"])
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {"Content-Length": str(len(data)), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass


def article(title):
    return f"{title} is a market town on the lower reaches of a slow river."


def summary(title):
    return f"{title} is a small town."


@contextmanager
def serving(monkeypatch):
    """A server on loopback in the place of both wikis, with a clock that never waits."""
    with Server() as server:
        server.clock = Clock()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(api, "time", server.clock)
        monkeypatch.setattr(api, "ENGLISH_API", server.apis["english_api"])
        monkeypatch.setattr(api, "SIMPLE_API", server.apis["simple_api"])
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
