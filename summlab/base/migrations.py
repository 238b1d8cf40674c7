"""All that files of older formats need. Each record is upgraded in memory as it is read.

To change a format, raise its version and add a step here that upgrades the version before. A new setting
may take any default: if old files need another value to behave as they did, the step writes that value in.
A version that only added optional fields needs no step.
"""

import json
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

Record = dict[str, Any]
UNRECORDED = "unrecorded"  # in place of a fingerprint that an old run did not keep


def upgrade(kind: str, record: Record, **context: Any) -> Record:
    """The record in the newest format of its kind. `context` is what that kind's steps need to be given."""
    for version, step in _STEPS.get(kind, {}).items():
        if record["version"] <= version:
            step(record, **context)
    return record


def _run_from_1(run: Record) -> None:
    run["provenance"].setdefault("validation_fingerprint", UNRECORDED)
    run["training"].setdefault("accumulate", 1)


def _run_from_2(run: Record) -> None:
    run["decoding"] |= {"splicing": "free", "dangling_pronouns": True}


def _run_from_4(run: Record) -> None:
    """Two classes had other names, sentences came in any order, and a run's inputs were not recorded."""
    renamed = {"Naive": "SentenceExtractor", "Refined": "SentenceAttention"}
    run["architecture"] = renamed.get(run["architecture"], run["architecture"])
    run["decoding"].setdefault("in_order", False)
    used = {"class": run["custom"], "start_from": run["provenance"].get("start_from")}
    run["provenance"]["inputs"] = {name: None for name, value in used.items() if value}


def _results_from_3(results: Record) -> None:
    """Long articles were cut, and a `recipe` stood for all of a run but its seed and its class's code."""
    setup = results["setup"]
    recipe, origin, job = setup.pop("recipe", None), setup.get("origin"), setup.pop("job", None)
    if setup.get("decoding"):
        setup["decoding"] |= {"long": "cut", "in_order": False}
    with suppress(OSError, ValueError, KeyError):
        if recipe and json.loads(Path(origin, "run.json").read_bytes())["custom"]:
            return
    if recipe:  # the seed was not kept, so the run's folder stands for it
        setup["identity"] = [f"{recipe} {setup['decoding']}", zlib.crc32(origin.encode()), job]
    elif origin and (origin.startswith("hf:") or not setup.get("decoding")):  # nothing was trained
        setup["identity"] = [f"{origin} {setup.get('decoding')}", None, job]


def _notes_from_1(notes: Record, examples: Path, keys_of: Callable[[Any], list[str]]) -> None:
    """Every note was kept under an id of the examples that lie beside it."""
    import pandas as pd

    with suppress(OSError, ValueError):
        rows = pd.read_parquet(examples, columns=["id", "article"])
        keys = dict(zip(rows["id"], keys_of(rows), strict=True))
        notes["notes"] = {keys.get(key, key): note for key, note in notes["notes"].items()}


def notes_of_unchecked_tensors(path: Path, tensors: Mapping[str, Any], metadata: Mapping[str, str]) -> Any:
    """Run format 1 has no checksum, but an interrupted copy leaves zeros from some point to the end."""
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - 4096))
        if not any(file.read()) and any(each.ndim > 1 and not each.any() for each in tensors.values()):
            raise ValueError("it ends in zeros")
    return json.loads(metadata["notes"])


# For each kind, the step that upgrades each version, oldest first.
_STEPS: dict[str, dict[int, Callable[..., None]]] = {
    "run": {1: _run_from_1, 2: _run_from_2, 4: _run_from_4},
    "results": {3: _results_from_3},
    "notes": {1: _notes_from_1},
}
