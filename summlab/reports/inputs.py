"""What a run's parameters point to, so that a sweep can tell when that has changed."""

import hashlib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import summlab
from summlab.base import user_code
from summlab.base.errors import SummlabError
from summlab.base.records import WEIGHTS
from summlab.corpora.marks import SPLITS
from summlab.reports.outcome import Outcome

_CORPORA = ("data", "pairs", "corpus")  # the parameters that name one


def fingerprints(
    parameters: Mapping[str, Any], digests: Callable[[str, bool], dict[str, str]]
) -> dict[str, str]:
    """One for each split of a corpus, and for each other file or run that is named, at any depth."""
    found = {}
    for name, value in _leaves(dict(parameters)):
        if isinstance(value, str) and name != "out":
            for part, digest in digests(value, name in _CORPORA).items():
                found[part if name == "data" else f"{name}: {part}"] = digest
    return found


def digests(value: str, is_corpus: bool) -> dict[str, str]:
    """Empty where the text names nothing: the notebook may mean something else by it, or will say why not."""
    try:
        if is_corpus:
            corpus = summlab.load_corpus(value)
            return {split: corpus.fingerprint(split) for split in corpus.splits}
        path = Path((user_code.parted(value) or [value])[0])
        with (path / WEIGHTS if value and path.is_dir() else path).open("rb") as file:
            return {"contents": hashlib.file_digest(file, "sha256").hexdigest()[:32]}
    except (ValueError, SummlabError, OSError):
        return {}


def same_inputs(earlier: Outcome, now: Outcome) -> bool:
    """A file is known by its contents, however its path is spelt. `out` may move with the sweep."""
    known = {"data" if key in SPLITS else key.partition(": ")[0] for key in earlier.data}
    before, after = (
        {name: value for name, value in _leaves(each.parameters) if name not in {*known, "out"}}
        for each in (earlier, now)
    )
    return (earlier.notebook, before) == (now.notebook, after) and earlier.data.items() <= now.data.items()


def _leaves(value: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict | list) and value:
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(item, f"{name} {key}".strip())
    else:
        yield name, value
