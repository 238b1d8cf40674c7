"""What a report keeps in `report.json`: its parameters, the identity of what they name, and how it ended."""

import platform
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal

import summlab
from summlab.base import identity, user_code
from summlab.base.errors import SummlabError
from summlab.base.records import read_record, write_record
from summlab.reports.plan import CORPORA

VERSION = 2
_PACKAGES = ("torch", "numpy", "pandas", "nltk", "rouge-score", "papermill")


def _versions() -> dict[str, str]:
    ours = {"summlab": summlab.__version__, "python": platform.python_version()}
    return ours | {name: version(name) for name in _PACKAGES} | {"platform": platform.platform(terse=True)}


@dataclass
class Outcome:
    notebook: str
    code: str  # a digest of the notebook's code cells
    parameters: dict[str, Any]  # all of them, defaults included
    seed: Any
    data: dict[str, str | None]  # the identity of each split, file or model that a parameter names
    identity: str | None = None  # of the parameters and all that they name
    versions: dict[str, str] = field(default_factory=_versions)
    started: str = ""
    status: Literal["unfinished", "failed", "finished"] = "unfinished"
    seconds: float | None = None
    error: str | None = None
    figures: dict[str, Any] = field(default_factory=dict)
    results: str | None = None  # from the report's folder, if it lies inside

    def save(self, folder: Path) -> None:
        write_record(folder / "report.json", "report", VERSION, asdict(self))


def load_outcome(folder: Path) -> Outcome | None:
    """None where no report was ever started."""
    path = folder / "report.json"
    try:
        return Outcome(**read_record(path, "report", VERSION)) if path.exists() else None
    except TypeError:
        raise SummlabError(f"{path} is damaged; delete it to run that report again.") from None


def leaves(value: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    """Each value in nested lists and mappings, named by the keys that lead to it."""
    if isinstance(value, dict | list) and value:
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, f"{name} {key}".strip())
    else:
        yield name, value


def contents(name: str, text: str) -> dict[str, str | None]:
    """The identity of each split of a corpus, or of the code, file or model that the text names, if any."""
    with suppress(SummlabError):  # the notebook may mean something else by it, or will say what is wrong
        if name in CORPORA:
            corpus, prefix = summlab.load_corpus(text), "" if name == "data" else f"{name}: "
            return {prefix + split: corpus.fingerprint(split) for split in corpus.splits}
        if user_code.parted(text):
            return {name: identity.of_code(user_code.defined(text, "class or function"))}
    return {} if (found := identity.of_name(text)) == identity.digest(text) else {name: found}
