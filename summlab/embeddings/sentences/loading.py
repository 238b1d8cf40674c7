"""A sentence encoder from its name."""

from functools import partial

from summlab.base import hub
from summlab.base.errors import SummlabError
from summlab.base.files import StrPath
from summlab.base.folders import bundled
from summlab.base.hardware import Device
from summlab.embeddings.loading import named_folder, settled_name
from summlab.embeddings.sentences.encoder import SentenceEncoder
from summlab.embeddings.sentences.hub import Pooled
from summlab.embeddings.sentences.kiros import DICTIONARY, open_kiros
from summlab.embeddings.sentences.skip_thoughts import open_run

SHIPPED = "skip-thought-mini"
settled = partial(settled_name, known=[SHIPPED])


def load_sentence_encoder(name: StrPath = SHIPPED, *, device: Device = None) -> SentenceEncoder:
    """A frozen encoder whose `encode` gives a vector for each sentence.

    `name` is "skip-thought-mini" (shipped); a run of a `skip-thought` preset; a folder of Kiros's published
    files; or "hf:NAME" for a sentence-transformers or other BERT-family model.
    """
    name = settled(name)
    if name.startswith(hub.PREFIX):
        return Pooled(name.removeprefix(hub.PREFIX)).to(device)
    shipped = bundled("data") / "models" / SHIPPED
    folder = shipped if name == SHIPPED else named_folder(name, "sentence encoder", [SHIPPED])
    if (folder / "run.json").exists():
        return open_run(name, folder).to(device)
    if (folder / DICTIONARY).exists():
        return open_kiros(folder).to(device)
    raise SummlabError(f"{name} has neither run.json nor {DICTIONARY}; put hf: before a transformers folder.")
