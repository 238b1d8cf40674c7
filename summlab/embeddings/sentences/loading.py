"""A sentence encoder from its name."""

from pathlib import Path

from summlab.base.errors import SummlabError, unknown
from summlab.base.files import StrPath
from summlab.base.folders import bundled
from summlab.base.hardware import Device
from summlab.embeddings.sentences.encoder import SentenceEncoder
from summlab.embeddings.sentences.hub import Pooled
from summlab.embeddings.sentences.kiros import DICTIONARY, open_kiros
from summlab.embeddings.sentences.skip_thoughts import open_run

SHIPPED = "skip-thought-mini"


def load_sentence_encoder(name: StrPath = SHIPPED, *, device: Device = None) -> SentenceEncoder:
    """A frozen encoder whose `encode` gives a vector for each sentence.

    `name` is "skip-thought-mini" (shipped); a run of a `skip-thought` preset; a folder of Kiros's published
    files; or "hf:NAME" for a sentence-transformers or other BERT-family model.
    """
    return _open(settled(name)).to(device)


def settled(name: StrPath) -> str:
    """The name in a form that means the same from any working folder."""
    if isinstance(name, str) and name.lower() == SHIPPED:
        return SHIPPED
    prefix = "hf:" if isinstance(name, str) and name.startswith("hf:") else ""
    given = name.removeprefix(prefix) if isinstance(name, str) else name
    path = Path(given).expanduser()
    return prefix + str(path.resolve() if given and path.exists() else given)


def _open(name: str) -> SentenceEncoder:
    if name.startswith("hf:"):
        return Pooled(name.removeprefix("hf:"))
    folder = bundled("data") / "models" / SHIPPED if name == SHIPPED else Path(name)
    if name and (folder / "run.json").exists():
        return open_run(name, folder)
    if name and (folder / DICTIONARY).exists():
        return open_kiros(folder)
    if name and folder.exists():
        raise SummlabError(
            f"{name} is not a folder with run.json or {DICTIONARY}; name a skip-thought run or the folder of "
            "Kiros's files, or put hf: before a transformers folder."
        )
    if folder.name != name:
        raise SummlabError(f"There is no folder {name}; check the path, or write hf:{name} for a Hub model.")
    raise unknown("sentence encoder", name, [SHIPPED, "hf:NAME", "a folder"])
