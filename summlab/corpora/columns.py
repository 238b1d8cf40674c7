"""Which columns hold the id, the article and the summaries."""

import ast
import json
import math
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from summlab.base.errors import SummlabError
from summlab.text.markup import main_text

Record = dict[str, Any]

# The usual names, best first. Titles come last: they stand in for summaries only where there are none.
IDS = ("id", "article_id", "doc_id", "document_id", "story_id", "guid", "uid")
ARTICLES = (
    *("article", "article_text", "document", "text", "full_text", "body", "content", "story", "dialogue"),
    *("articles", "documents", "source_text", "input_text", "source", "src", "input", "doc"),
)
QUERIES = ("query", "question", "query_text", "question_text")
TITLES = ("headline", "headlines", "title")
SUMMARIES = (
    *("summary", "summary_text", "highlights", "highlight", "abstract", "abstract_text", "summaries"),
    *("reference_summary", "reference", "references", "ref", "refs", "target_text", "target", "tgt", "tldr"),
    *TITLES,
)
USUAL = {"id": IDS, "article": ARTICLES, "summary": SUMMARIES, "query": QUERIES}
# A list under one of these names is the sentences of one summary; under another it is several references.
SENTENCE_LISTS = ("highlights", "highlight", "abstract", "abstracttext")

_NUMBER_WORDS = {
    **{"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0},
    **dict.fromkeys(("", "-", "na", "n/a", "#n/a", "<na>", "none", "null"), math.nan),
}
_LITERAL = re.compile(r"""[\s\[{]*b?["']""")
_UNPARSED = (ValueError, TypeError, SyntaxError, RecursionError, MemoryError)
_SURROGATE = re.compile("[\ud800-\udfff]")


def plain(name: object) -> str:
    """A name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", str(name)).casefold()


def find_column(columns: Iterable[str], *names: str) -> str | None:
    """The column with the first of these names that is present, whatever its case and spacing."""
    present = list(columns)
    matches = (column for name in names for column in present if plain(column) == plain(name))
    return names[0] if names and names[0] in present else next(matches, None)


def peek(records: Iterator[Record]) -> tuple[list[str], list[Record], Iterator[Record]]:
    """The columns, the first records, and all the records. A JSON record may leave a field out."""
    head = list(islice(records, 20))
    return list(dict.fromkeys(chain.from_iterable(head))), head, chain(head, records)


def listing(names: Iterable[object]) -> str:
    """Some names or files, for a message."""
    return ", ".join(f"'{name.name if isinstance(name, Path) else name!s:.60}'" for name in islice(names, 20))


def parsed(text: str) -> Any:
    """The list, record or string that a text spells as JSON or as Python prints it, or else None."""
    if _LITERAL.match(text):
        for parse in (json.loads, ast.literal_eval):
            with suppress(*_UNPARSED), warnings.catch_warnings(action="ignore"):
                return parse(text)
    return None


def as_text(value: object) -> str:
    """A cell as text: nothing for a missing value, no `.0` on a whole number, a list as lines."""
    if isinstance(value, str):
        return value if value.isascii() else _SURROGATE.sub("\ufffd", value)
    if value is None or value != value:
        return ""
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace")
    if isinstance(value, list | tuple):
        return "\n".join(" ".join(map(str, v)) if isinstance(v, list) else as_text(v) for v in value)
    if isinstance(value, Mapping):
        return json.dumps(value, default=str)
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def as_number(value: object) -> float:
    """A cell as a number: 1 for true, 0.5 for `0,5`, NaN for `n/a`. Anything else raises a ValueError."""
    text = as_text(value).strip().lower()
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", text):
        raise ValueError(f"the comma in {text} may mark either thousands or decimals")
    return _NUMBER_WORDS[text] if text in _NUMBER_WORDS else float(text.replace(",", "."))


class ReadOptions(NamedTuple):
    """What the user said about the files."""

    id: str | None = None
    article: str | None = None
    summaries: tuple[str, ...] = ()
    encoding: str | None = None

    @property
    def columns(self) -> list[str]:
        return [name for name in (self.id, self.article, *self.summaries) if name]


class Columns(NamedTuple):
    """The columns of one table, by what they hold."""

    id: str | None
    article: str
    summaries: tuple[str, ...]
    query: str | None

    def pair(self, record: Record, position: int) -> Record:
        """A record under summlab's names, followed by its other fields."""
        rest = dict(record)
        key = as_text(rest.pop(self.id, None)).strip() if self.id else ""
        article, *cells = (_texts(rest.pop(name, None), name) for name in (self.article, *self.summaries))
        if len(cells) == 1 and isinstance(cells[0], list) and plain(self.summaries[0]) not in SENTENCE_LISTS:
            cells = cells[0]
        elif isinstance(listed := _value(rest.get("references")), list) and listed[:1] == cells:
            cells = listed  # a split that summlab itself gave out
            del rest["references"]
        references = [text for cell in cells if (text := main_text(as_text(cell))).strip()]
        pair: Record = {"id": key or str(position), "article": main_text(as_text(article))}
        pair["summary"] = references[0] if references else ""
        if len(references) > 1:
            pair["references"] = references
        if self.query:
            pair["query"] = as_text(rest.pop(self.query, None)).strip()
        taken = ("id", "article", "summary", "references")
        return pair | {f"original_{name}" if name in taken else name: value for name, value in rest.items()}

    def doubts(self, present: list[str], head: list[Record], options: ReadOptions) -> Iterator[str]:
        """Why a column that was chosen by its name may not be the one meant, going by the first rows."""
        words = {name: median(len(as_text(row.get(name)).split()) for row in head) for name in present}
        summary, others = self.summaries[0], [name for name in present if name not in self.summaries]
        longest = max(present, key=lambda name: 0 if isinstance(head[0].get(name), list) else words[name])
        if not options.article and words[longest] > 1.5 * words[self.article]:
            yield f"the articles are taken from '{self.article}', though '{longest}' is longer"
        if not options.summaries:
            if rival := find_column(others, *sorted({*SUMMARIES} - {*TITLES, "references"})):
                yield f"the summaries are taken from '{summary}', not '{rival}'"
            elif find_column([summary], *TITLES) or (words[summary] == 1 and plain(summary) != "summary"):
                yield f"the summaries are taken from '{summary}', which holds titles or single words"


def _value(cell: object) -> Any:
    """A cell, or the list or record that a CSV file holds as its text."""
    return (isinstance(cell, str) and cell.startswith(("[", "{")) and parsed(cell)) or cell


def _texts(cell: object, column: str) -> Any:
    """A text or a list of texts. Records are refused, since their keys would be read as words."""
    value = _value(cell)
    for part in value if isinstance(value, list) else [value]:
        if isinstance(part, Mapping):
            raise SummlabError(f"Column '{column}' holds records with the fields {listing(part)}; give text.")
    return value


def choose_columns(present: Sequence[str], table: str, options: ReadOptions) -> Columns:
    """The columns that were named, and for the rest those with a usual name."""

    def need(kind: str, name: str | None, usual: Sequence[str], among: Sequence[str]) -> str:
        found = find_column(among, *([name] if name else usual))
        if found is None:
            lack = f"column '{name}'" if name else f"{kind} column with a usual name"
            raise SummlabError(f"{table} has no {lack}; name the {kind} column, one of {listing(present)}.")
        return found

    named = [need("summary", name, (), present) for name in options.summaries]
    articles = need("article", options.article, ARTICLES, [name for name in present if name not in named])
    others = [column for column in present if column != articles]
    chosen = named or _numbered(others) or [need("summary", None, SUMMARIES, others)]
    key = need("id", options.id, (), present) if options.id else find_column(present, *IDS)
    query = find_column([column for column in others if column not in (*chosen, key)], *QUERIES)
    return Columns(key, articles, tuple(chosen), query)


def has_summaries(columns: Sequence[str]) -> bool:
    """Whether any of the columns has a usual name for them."""
    return bool(_numbered(columns) or find_column(columns, *SUMMARIES))


def _numbered(columns: Sequence[str]) -> list[str]:
    """Several references side by side, as `ref0`, `ref1` or `Summary`, `Summary 2`."""
    for name in SUMMARIES:
        matches = {column: re.fullmatch(rf"{plain(name)}(\d{{0,3}})", plain(column)) for column in columns}
        numbers = {column: int(match[1] or -1) for column, match in matches.items() if match}
        if numbers:
            return sorted(numbers, key=numbers.__getitem__) if max(numbers.values()) >= 0 else []
    return []
