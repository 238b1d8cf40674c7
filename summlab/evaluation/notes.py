"""Notes on examples, in a file that any number of objects and processes may change."""

import hashlib
import logging
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from filelock import FileLock

from summlab.base.errors import SummlabError
from summlab.base.records import read_record, write_record
from summlab.corpora.columns import as_text
from summlab.text.marks import unmarked

log = logging.getLogger(__name__)

VERSION = 2  # version 1 knew every example by its id
NOTES, EXAMPLES = "notes.json", "examples.parquet"
_BETWEEN = " | "  # two notes on one example; a line break would not survive the browser's field


class Note(NamedTuple):
    text: str = ""
    tags: tuple[str, ...] = ()

    @classmethod
    def of(cls, text: Any, tags: Any) -> "Note":
        """From a table's cells. Tags are a list, or text with commas between them."""
        text, tags = ("" if cell is pd.NA else cell for cell in (text, tags))
        listed = isinstance(tags, Iterable) and not isinstance(tags, str)
        names = map(as_text, tags) if listed else as_text(tags).split(",")
        return cls(as_text(text), tuple(dict.fromkeys(filter(None, map(str.strip, names)))))


def note_keys(rows: pd.DataFrame) -> list[str]:
    """What each row's note is kept under. A numbered id may be only a position, so the text decides."""

    def key(id: str, article: str) -> str:
        if not re.fullmatch(r"\d+(#\d+)?", id):
            return id
        words = " ".join(unmarked([article])[0].split()).encode(errors="replace")
        return f"article {hashlib.sha256(words).hexdigest()[:16]}"

    keys = pd.Series(map(key, rows["id"], rows["article"]), dtype=object)
    earlier = keys.groupby(keys).cumcount()
    return [f"{key}#{count + 1}" if count else key for key, count in zip(keys, earlier, strict=True)]


def merged(seen: Note, wanted: Note, stored: Note) -> Note:
    """The stored note, after a change from `seen` to `wanted`. Only what was seen can be removed."""
    texts = (note.text.split(_BETWEEN) if note.text else [] for note in (seen, wanted, stored))
    return Note(_BETWEEN.join(_merged(*texts)), tuple(_merged(seen.tags, wanted.tags, stored.tags)))


def _merged(seen: Sequence[str], wanted: Sequence[str], stored: Sequence[str]) -> list[str]:
    if stored == seen:
        return list(wanted)
    kept = [part for part in stored if part in wanted or part not in seen]
    return kept + [part for part in wanted if part not in seen and part not in stored]


def read_notes(folder: Path) -> dict[str, Note]:
    path = folder / NOTES
    if not path.exists() or not path.stat().st_size:
        return {}
    record = read_record(path, "notes", VERSION)
    keys = {} if record.get("keys") else _first_keys(folder)
    try:
        return {
            keys.get(key, key): Note.of(note["note"], note["tags"]) for key, note in record["notes"].items()
        }
    except (KeyError, TypeError, AttributeError):
        raise SummlabError(f"{path} is damaged: each id needs a note and tags; mend or remove it.") from None


def _first_keys(folder: Path) -> dict[str, str]:
    """Notes of version 1 are on the examples that lie beside them."""
    try:
        rows = pd.read_parquet(folder / EXAMPLES, columns=["id", "article"])
    except (OSError, ValueError):
        return {}
    return dict(zip(rows["id"], note_keys(rows), strict=True))


def update_notes(folder: Path, wanted: Mapping[str, Note], seen: Mapping[str, Note]) -> dict[str, Note]:
    """Change the notes that were `seen`, keeping all that others have written since. Returns them all.

    An emptied note stays in the file, so that it differs from one that went with a deleted folder.
    """
    with FileLock(folder / ".notes.lock"):
        notes, joined = read_notes(folder), []
        for key, note in wanted.items():
            before = seen.get(key, Note())
            if any(note) or any(before):
                notes[key] = merged(before, note, notes.get(key, before))
                if note.text not in ("", before.text, notes[key].text):
                    joined.append(key)
        records = {key: {"note": text, "tags": tags} for key, (text, tags) in notes.items()}
        write_record(
            folder / NOTES, "notes", VERSION, {"keys": "id, or a digest of the article", "notes": records}
        )
    if joined:
        more = f" and {len(joined) - 1:,} more" if joined[1:] else ""
        log.warning(f"{folder} had another note on {joined[0]}{more}; both are kept.")
    return notes
