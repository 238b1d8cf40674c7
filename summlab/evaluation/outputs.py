"""Another system's outputs, from the files and objects that toolkits leave, and which article each is of.

They are matched by id, or else by order. The texts themselves never decide it.
"""

import logging
import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import pandas as pd

from summlab.base.errors import SummlabError
from summlab.base.files import StrPath
from summlab.corpora import read_table
from summlab.corpora.columns import IDS, as_text, find_column, listing, parsed
from summlab.corpora.lines import stream_lines, suffix
from summlab.text.marks import unmarked
from summlab.text.reasoning import without_reasoning

log = logging.getLogger(__name__)

Outputs: TypeAlias = StrPath | pd.DataFrame | pd.Series | Mapping[str, Any] | Iterable[Any]

_JSON = (".json", ".jsonl", ".ndjson")
TABLE_SUFFIXES = (".csv", ".tsv", *_JSON, ".parquet", ".xlsx")
# "summary" is last: beside one of the others it is the reference.
_USUAL_NAMES = (
    *("output", "outputs", "prediction", "predictions", "pred", "hypothesis", "hyp", "candidate", "decoded"),
    *("generated", "generated_summary", "predicted_summary", "system_summary", "summary_text"),
    *("generated_text", "summary"),
)
# The lines of a log that hold outputs, best first, and the number of the first article.
_FAIRSEQ = r"-(\d{1,9})(?:\t[^\t]*\t|\t[-\d.e]+$|\t| +-\d\S*)(.*)"  # the number, any score, the text
_LOGS = (
    ("fairseq's D-", re.compile("D" + _FAIRSEQ), 0),
    ("fairseq's H-", re.compile("H" + _FAIRSEQ), 0),
    ("OpenNMT's PRED ", re.compile(r"PRED (\d{1,9}):(.*)"), 1),
    ("the n-best list's number ", re.compile(r"(\d{1,9}) \|\|\| (.*?)\|\|\|"), 0),  # Moses, Marian
)
_FIELDS = re.compile(r"\S+\t|.*\t\S+$")


class Imported(NamedTuple):
    name: str  # of the system
    label: str  # of where the texts came from, for messages
    texts: Sequence[str] = ()
    ids: list[str] | None = None
    path: Path | None = None


def read_outputs(source: Outputs, column: str | None = None, encoding: str | None = None) -> Imported:
    """The texts of a table, a file with one a line, a Series, a mapping from ids, or a list.

    They stay as they were given, so that people's offsets apply, but for toolkits' marks and reasoning.
    """
    if isinstance(source, str | PathLike):
        path = Path(source).expanduser()
        if not path.is_file():
            raise SummlabError(f"There is no file of outputs at {path}; check the path.")
        source, blank = _contents(path, column, encoding), Imported(path.stem, str(path), path=path.resolve())
    elif isinstance(source, Iterable):
        name = source.name if isinstance(source, pd.Series) else None
        blank = Imported(str(name or "outputs"), f"The {type(source).__name__}")
    else:
        raise SummlabError(f"Cannot evaluate a {type(source).__name__}; give a model, its name, or outputs.")
    outputs = _from_object(source, column, blank)
    return outputs._replace(texts=unmarked([without_reasoning(text) for text in outputs.texts]))


def _contents(path: Path, column: str | None, encoding: str | None) -> Iterable[Any]:
    """A file as the table, mapping or list that was written to it."""
    if suffix(path) in TABLE_SUFFIXES and suffix(path) not in _JSON:
        return read_table(path, encoding=encoding)
    lines = list(stream_lines(path, encoding))
    whole = parsed(text := "\n".join(lines).strip())
    is_by_id = isinstance(whole, dict) and not find_column(whole, column or "", "data", *_USUAL_NAMES)
    if is_by_id or isinstance(whole, list):
        return whole
    if (suffix(path) in _JSON and text.startswith("{")) or (column and not text.startswith(("[", "{"))):
        return read_table(path, encoding=encoding)
    if suffix(path) in _JSON and all(parsed(line) is None for line in lines):
        raise SummlabError(f"{path} is not valid JSON; mend it, or end its name in .txt if it is plain text.")
    return lines


def _from_object(source: Iterable[Any], column: str | None, outputs: Imported) -> Imported:
    """Fill in the texts of `outputs`, and their ids if they have any."""
    if isinstance(source, pd.DataFrame):
        table = source.reset_index(drop=source.index.name not in set(IDS).difference(source.columns))
        return _from_table(table, column, outputs)
    if isinstance(source, pd.Series) and (source.index.name in IDS or source.index.inferred_type == "string"):
        outputs = outputs._replace(ids=_keys(source.index))
    elif isinstance(source, Mapping):
        outputs, source = outputs._replace(ids=_keys(source)), source.values()
    items = _values(source, outputs)
    filled = [item for item in items if item not in (None, "")]
    if filled and all(isinstance(item, Mapping) for item in filled):
        is_lines = outputs.path is not None and isinstance(source, list)  # a blank line is no record
        rows = filled if is_lines else [item or {} for item in items]
        return _from_table(pd.DataFrame(rows, dtype=object), column, outputs)
    if items and all(isinstance(item, tuple) and len(item) == 2 and _is_word(item[0]) for item in items):
        return _from_table(pd.DataFrame(items, columns=["id", "output"], dtype=object), None, outputs)
    texts = [_text(item, number, outputs.label) for number, item in enumerate(items, 1)]
    return outputs._replace(texts=texts if outputs.ids else _without_prefixes(texts, outputs.label))


def _from_table(table: pd.DataFrame, column: str | None, outputs: Imported) -> Imported:
    key = find_column(table.columns, *IDS)
    others = [other for other in table.columns if other != key]
    chosen = find_column(others, *([column] if column else others if len(others) == 1 else _USUAL_NAMES))
    if chosen is None or others.count(chosen) > 1:
        lack = f"column '{column}'" if column else "column of outputs with a usual name"
        raise SummlabError(f"{outputs.label} has no {lack}; give --column, one of {listing(table.columns)}.")
    if column is None and len(others) > 1:
        log.warning(f"Scoring column '{chosen}' as the outputs; name another with --column.")
    ids = _keys(table[key]) if key else outputs.ids
    outputs = outputs._replace(name=chosen if column else outputs.name, ids=ids)
    return _from_object(table[chosen].to_numpy(object), None, outputs)  # its cells may be records too


def _keys(keys: Iterable[Any]) -> list[str]:
    return ["" if key is pd.NA else as_text(key).strip() for key in keys]


def _is_word(value: Any) -> bool:
    return len(str(value).split()) < 2


def _values(source: Iterable[Any], outputs: Imported) -> list[Any]:
    """The items, out of any list of one. Where most texts spell a record, list or string, their values."""
    items = [item.tolist() if hasattr(item, "tolist") else item for item in source]
    items = [None if pd.api.types.is_scalar(item) and pd.isna(item) else item for item in items]
    spelt = {at: parsed(item) for at, item in enumerate(items) if isinstance(item, str) and item.strip()}
    failed = [at for at, value in spelt.items() if value is None]
    if 2 * len(failed) < len(spelt):
        quotations = all(isinstance(value, str | None) for value in spelt.values())
        if failed and not quotations:
            raise SummlabError(f"{outputs.label} holds records, but number {failed[0] + 1} is not; mend it.")
        if not quotations or (outputs.path and not failed and len(spelt) > 1):
            items = [spelt.get(at, item) for at, item in enumerate(items)]
    return [item[0] if isinstance(item, list) and len(item) == 1 else item for item in items]


def _text(item: Any, number: int, label: str) -> str:
    """One output, which may be a list of its sentences or of its tokens."""
    parts = item if isinstance(item, list | tuple) else [item]
    if dict in map(type, parts) or (parts[1:] and isinstance(parts[0], int)):
        raise SummlabError(f"{label} has token ids or several records in output {number:,}; give its text.")
    return " ".join(map(as_text, parts)) if all(map(_is_word, parts)) else as_text(item)


def _without_prefixes(lines: list[str], label: str) -> list[str]:
    """A toolkit's log as its best output for each article, in the articles' order. Other lines stay."""
    for kind, pattern, first in _LOGS:
        found = {int(hit[1]): hit[2].strip() for hit in map(pattern.match, reversed(lines)) if hit}
        if found:
            numbers = range(first, first + len(found))
            if (gap := next((number for number in numbers if number not in found), None)) is not None:
                raise SummlabError(f"{label} lacks a line for {kind}{gap}; decode every article.")
            return [found[number] for number in numbers]
    filled = [line for line in lines if line.strip()]
    if len(filled) > 1 and all(map(_FIELDS.match, filled)):
        raise SummlabError(f"{label} has tabs between outputs and other fields; use a .tsv with a header.")
    return lines


def join(outputs: Imported, frame: pd.DataFrame, pairs: pd.DataFrame) -> list[str]:
    """The output for each of `pairs`, which are the frame's first rows."""
    ids, given, count = list(frame["id"].astype(str)), outputs.ids, len(pairs)
    if given is not None and ids == list(map(str, frame.index)):
        # The data's ids are only its rows' numbers from 0. The outputs' may count from 1, or be unrelated.
        from_one = [str(position + 1) for position in frame.index]
        from_zero = set(given) >= set(ids[:count]) and str(frame.attrs["rows_read"]) not in given
        if "0" not in given and not from_zero and set(given) >= set(from_one[:count]):
            ids = from_one
        elif not set(given) >= set(ids[:count]):
            given = None
    places = _by_order(outputs, frame, count) if given is None else _by_id(outputs.label, given, ids, count)
    return [outputs.texts[place] for place in places[:count]]


def _by_id(label: str, given: list[str], ids: list[str], count: int) -> list[int]:
    found, wanted = defaultdict[str, deque[int]](deque), ids[:count]
    for place, key in enumerate(given):
        found[key].append(place)
    if missing := [key for key in wanted if key not in found]:
        raise SummlabError(
            f"{label} has no output for {len(missing):,} of {len(wanted):,} ids (the first is "
            f"{missing[0]!r}); check the split, add them, or remove its id column to match by order."
        )
    allowed = Counter(ids)  # a test set may itself repeat an id
    for key in wanted:
        if len(found[key]) not in (1, allowed[key]):
            raise SummlabError(f"{label} has {len(found[key])} outputs for id {key!r}; keep one.")
    return [found[key].popleft() if len(found[key]) > 1 else found[key][0] for key in wanted]


def _by_order(outputs: Imported, frame: pd.DataFrame, count: int) -> Sequence[int]:
    """There is an output for each article scored, each row of the frame, or each row of the data's file."""
    size, rows_read, positions = len(outputs.texts), frame.attrs["rows_read"], frame.index
    sizes = list(dict.fromkeys([count, len(frame), rows_read]))
    if outputs.path:  # blank lines at the end are outputs only if they are needed
        filled = max((number for number, text in enumerate(outputs.texts, 1) if text.strip()), default=0)
        if filled <= len(frame) < rows_read == size and positions.max() >= len(frame):
            raise SummlabError(
                f"{outputs.label} ends in blank lines from line {filled + 1:,}, so it fits the data with "
                "or without its dropped rows; remove them, or give a table with an id column."
            )
        size = min([size, *(needed for needed in sizes if needed >= filled)])
    # A list as long as the frame was made from the frame, and a file as long as the data's from that file.
    if size == rows_read > positions.max() and positions.min() >= 0 and (outputs.path or size != len(frame)):
        return list(positions)
    if size not in (count, len(frame)):
        raise SummlabError(
            f"{outputs.label} has {len(outputs.texts):,} outputs and the data needs "
            f"{' or '.join(f'{needed:,}' for needed in sizes)}; give one for each article in order, "
            "or a table with an id column."
        )
    return range(size)
