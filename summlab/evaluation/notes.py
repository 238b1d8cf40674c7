"""Notes on examples, in a file that any number of objects and processes may change."""

import hashlib
import logging
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from filelock import FileLock

from summlab.base.errors import SummlabError
from summlab.base.records import read_record, write_record
from summlab.corpora.columns import as_text
from summlab.text.marks import unmarked

log = logging.getLogger(__name__)

VERSION = 2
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
    record = read_record(path, "notes", VERSION, examples=folder / EXAMPLES, keys_of=note_keys)
    try:
        return {key: Note.of(note["note"], note["tags"]) for key, note in record["notes"].items()}
    except (KeyError, TypeError, AttributeError):
        raise SummlabError(f"{path} is damaged: each id needs a note and tags; mend or remove it.") from None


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
        write_record(folder / NOTES, "notes", VERSION, {"notes": records})
    if joined:
        log.warning(f"{folder} had another note on {', '.join(joined)}; both are kept.")
    return notes


class ExampleNotes:
    """The `note` and `tags` columns of a table of examples, kept in step with a folder."""

    def __init__(self, table: pd.DataFrame, folder: Path | None) -> None:
        self._table, self._folder, self._keys = table, folder, pd.Series(note_keys(table), table.index)
        self._seen: dict[str, Note] = {}  # what the folder held for each row when the row was last updated
        self.refresh()

    def __getitem__(self, at: Any) -> Note:
        return Note.of(*self._table.loc[at, ["note", "tags"]])

    def __setitem__(self, at: Any, note: Note) -> None:
        table, key = self._table, self._keys[at]
        if self._folder is not None:
            note = self._seen[key] = update_notes(self._folder, {key: note}, self._seen).get(key, note)
        elif not (table["note"].any() or table["tags"].map(len).any()):
            log.warning("These results are not saved, so notes are only in memory; call save(folder).")
        table.at[at, "note"], table.at[at, "tags"] = note.text, list(note.tags)

    def refresh(self) -> None:
        """Take in what others have written to the folder, keeping edits that were made in the table."""
        if self._folder is not None:
            seen, stored, blank = self._seen, self._seen | read_notes(self._folder), Note()
            shown = self._shown().items()
            self._show(
                {key: merged(seen.get(key, blank), note, stored.get(key, blank)) for key, note in shown}
            )
            self._seen = stored

    def save(self, folder: Path) -> None:
        with suppress(SummlabError):  # a damaged folder must not stop its notes from being saved elsewhere
            self.refresh()
        self._seen = update_notes(folder, self._shown(), self._seen if folder == self._folder else {})
        self._folder = folder
        self._show(self._seen)

    def _shown(self) -> dict[str, Note]:
        return dict(zip(self._keys, map(Note.of, self._table["note"], self._table["tags"]), strict=True))

    def _show(self, notes: Mapping[str, Note]) -> None:
        found = [notes.get(key, Note()) for key in self._keys]
        self._table["note"] = [note.text for note in found]
        self._table["tags"] = [list(note.tags) for note in found]
