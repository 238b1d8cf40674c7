"""A scrape's work so far, in SQLite beside its output: the join, the resume state and the lock in one file.

Every page of the wiki that a scrape starts from has one row, whose outcome moves from `Waiting` to `KEPT` or
`Dropped`. Rows change in transactions, so a kill at any moment neither loses nor doubles a pair.
"""

import json
import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from summlab.base.errors import SummlabError
from summlab.base.files import StrPath, atomic, begins, check_output
from summlab.base.records import check_stamp, stamp
from summlab.corpora.wikipedia.filters import Dropped, Page

VERSION = 1
KEPT = "kept"
_SCHEMA = (
    "CREATE TABLE notes (key TEXT PRIMARY KEY, value TEXT)",
    "CREATE TABLE pages (title TEXT PRIMARY KEY, outcome TEXT, link TEXT, page TEXT)",
    "CREATE INDEX by_outcome ON pages (outcome)",
    "CREATE INDEX by_link ON pages (outcome, link)",
    "CREATE TABLE pairs (title TEXT PRIMARY KEY, english TEXT UNIQUE, simple TEXT UNIQUE, record TEXT)",
)
_UPDATE = "UPDATE pages SET outcome = ?, link = ?, page = ? WHERE "
_PAIR = re.compile(rb'\{"id": "page-\d+", "title": .*, "licence": "[^"]*"\}\s*')
_LICENCES = {"wikipedia.org": "CC BY-SA", "sample-wiki.example": "model-written, MIT"}


class Waiting(StrEnum):
    LISTED = "listed"  # only the title is known
    LINKED = "linked"  # one half is in hand, and `link` is the title of the other
    REDIRECTED = "redirected"  # the same, once an English dump has shown where the title leads


class Half(NamedTuple):
    """A page that waits to be fetched, or for its twin. `title` is the one it was listed under."""

    title: str
    link: str
    page: Page


class State:
    """The open state. Nothing is on disk until `commit`."""

    def __init__(self, database: sqlite3.Connection, out: Path) -> None:
        self.database, self.out, self.commit = database, out, database.commit

    def recall(self, key: str) -> Any:
        row = self.database.execute("SELECT value FROM notes WHERE key = ?", [key]).fetchone()
        return json.loads(row[0]) if row else None

    def remember(self, key: str, value: object) -> None:
        self.database.execute("REPLACE INTO notes VALUES (?, ?)", [key, json.dumps(value)])

    @property
    def kept(self) -> int:
        return self.database.execute("SELECT max(rowid) FROM pairs").fetchone()[0] or 0

    def add(self, title: str, outcome: Waiting | Dropped = Waiting.LISTED) -> bool:
        """Give a title its row, and say whether it is new."""
        insert = "INSERT OR IGNORE INTO pages (title, outcome) VALUES (?, ?)"
        return self.database.execute(insert, [title, outcome]).rowcount == 1

    def halves(self, stage: Waiting, *, limit: int = -1, link: str | None = None) -> list[Half]:
        """The oldest pages at a stage; with `link`, only those that wait for that title."""
        condition, values = ("", []) if link is None else ("AND link = ?", [link])
        select = f"SELECT title, link, page FROM pages WHERE outcome = ? {condition} ORDER BY rowid LIMIT ?"
        rows = self.database.execute(select, [stage, *values, limit])
        return [Half(title, link, page and Page(**json.loads(page))) for title, link, page in rows]

    def hold(self, title: str, link: str, page: Page | Dropped, stage: Waiting = Waiting.LINKED) -> None:
        """Keep one half until its twin, `link`, is found; or else record why it was dropped."""
        values = (page, None, None) if isinstance(page, Dropped) else (stage, link, json.dumps(asdict(page)))
        self.database.execute(_UPDATE + "title = ?", [*values, title])

    def give_up(self, stage: Waiting) -> None:
        """Count every page still waiting at a stage as unmatched."""
        self.database.execute(_UPDATE + "outcome = ?", [Dropped.UNMATCHED, None, None, stage])

    def keep(self, title: str, english: Page | Dropped, simple: Page | Dropped) -> None:
        """Store a pair, unless either page was dropped or is in a pair already."""
        if isinstance(english, Page) and isinstance(simple, Page):
            row = title, english.title, simple.title, json.dumps(_record(english, simple), ensure_ascii=False)
            is_new = self.database.execute("INSERT OR IGNORE INTO pairs VALUES (?, ?, ?, ?)", row).rowcount
            outcome: object = KEPT if is_new else Dropped.DUPLICATE
        else:
            outcome = english if isinstance(english, Dropped) else simple
        self.database.execute(_UPDATE + "title = ?", [outcome, None, None, title])

    def tally(self, *outcomes: str) -> tuple[int, list[str]]:
        """How many pages have one of these outcomes, and the first few of their titles."""
        among = f"FROM pages WHERE outcome IN ({', '.join('?' * len(outcomes))})"
        (total,) = self.database.execute(f"SELECT count(*) {among}", outcomes).fetchone()
        first = self.database.execute(f"SELECT title {among} ORDER BY rowid LIMIT 3", outcomes)
        return total, [title for (title,) in first]

    def export(self) -> None:
        """Replace the output with every committed pair, in the order in which the pages were listed."""
        self.database.rollback()
        if self.kept:
            select = "SELECT record FROM pages JOIN pairs USING (title) ORDER BY pages.rowid"
            with atomic(self.out) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
                file.writelines(f"{record}\n" for (record,) in self.database.execute(select))


@contextmanager
def open_state(out: StrPath, source: dict, restart: bool, inputs: Sequence[Path] = ()) -> Iterator[State]:
    """Lock and open the state of the scrape of `source` into `out`, and write `out` when the block ends."""
    out = Path(out).expanduser()
    if out.suffix != ".jsonl":
        raise SummlabError(f"The pairs are written as JSON Lines; name a .jsonl file instead of {out}.")
    check_output(out, _holds_only_pairs, inputs)
    path = check_output(out.with_suffix(".scrape"), begins("SQLite format 3"), inputs)
    if out.exists() and not path.exists() and not restart:
        raise SummlabError(f"{out} exists and has no scrape to resume; name another file, or restart.")
    out.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, timeout=0.5)) as database:
            state = State(database, out)
            _begin(state, path, source, restart)
            try:
                yield state
            finally:
                state.export()
    except (sqlite3.DatabaseError, OSError) as error:
        raise SummlabError(
            f"Cannot use {path} ({error}); check for another scrape, or a full disk."
        ) from None


def _holds_only_pairs(path: Path) -> bool:
    """Whether every line is one that a scrape writes. A field that the user has added is the user's."""
    with path.open("rb") as file:
        return all(map(_PAIR.fullmatch, file))


def _begin(state: State, path: Path, source: dict[str, Any], restart: bool) -> None:
    database = state.database
    database.execute("BEGIN EXCLUSIVE")
    database.execute("PRAGMA locking_mode = EXCLUSIVE")  # hold the lock between commits too
    if schema := [statement for (statement,) in database.execute("SELECT sql FROM sqlite_master")]:
        check_stamp(state.recall("stamp") if _SCHEMA[0] in schema else None, "scrape", VERSION, path)
    else:
        for statement in _SCHEMA:
            database.execute(statement)
    if restart or state.recall("source") != source:
        if state.kept and not restart:
            raise SummlabError(f"{state.out} holds a scrape of other pages; name another file, or restart.")
        for table in ("notes", "pages", "pairs"):
            database.execute(f"DELETE FROM {table}")
        state.remember("stamp", stamp("scrape", VERSION))
        state.remember("source", source)
    state.commit()


def _record(english: Page, simple: Page) -> dict[str, str | int]:
    site = ".".join((urlsplit(english.url).hostname or "").split(".")[-2:])
    return {
        "id": f"page-{english.id}",
        "title": english.title,
        "article": english.text,
        "summary": simple.text,
        "simple_title": simple.title,
        "article_revision": english.revision,
        "summary_revision": simple.revision,
        "article_url": english.url,
        "summary_url": simple.url,
        "licence": _LICENCES.get(site, "unknown"),
    }
