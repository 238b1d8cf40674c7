"""A sentence encoder from its name, and the one that a Hugging Face model makes."""

import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence

from summlab.base import hub
from summlab.base.errors import SummlabError
from summlab.base.files import StrPath
from summlab.base.folders import bundled
from summlab.base.hardware import Device
from summlab.embeddings.embedder import SentenceEncoder, fingerprint
from summlab.embeddings.loading import named_folder, settled_name
from summlab.embeddings.sentences.kiros import DICTIONARY, open_kiros
from summlab.embeddings.sentences.skip_thoughts import open_run
from summlab.embeddings.transformer import Transformer
from summlab.kernels.linear import for_inference

SHIPPED = "skip-thought-mini"
settled = partial(settled_name, known=[SHIPPED])
_MEAN, _FIRST = "mean_tokens", "cls_token"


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


class Pooled(SentenceEncoder):
    """Pooled as sentence-transformers would: the last layer's mean or first vector, at unit length."""

    def __init__(self, name: str) -> None:
        words = Transformer(name, "cpu", "float32")
        self.name, self.width, self._model = words.name, words.width, for_inference(words._model, "float32")
        # Not the words' tokeniser, which puts a space before the first word where the model's makers may not.
        self._tokenizer = type(words._tokenizer).from_pretrained(name, split_special_tokens=True)
        self._pooling = _pooling(name)
        wanted = _settings(name, "sentence_bert_config.json").get("max_seq_length")
        self._pieces = min(filter(None, [wanted, words._window + 2]))
        self.fingerprint = fingerprint(torch.nn.Module(), [words.fingerprint, self._pooling, self._pieces])

    def _number(self, text: str) -> list[int]:
        text = text.encode("utf-8", "ignore").decode().strip()
        return self._tokenizer(text, truncation=True, max_length=self._pieces)["input_ids"]

    def _encode(self, sentences: Sequence[list[int]]) -> Tensor:
        rows = [torch.tensor(ids) for ids in sentences]
        ids = pad_sequence(rows, True, self._tokenizer.pad_token_id or 0).to(self.device)
        mask = pad_sequence([torch.ones_like(row) for row in rows], True).to(self.device)
        states = self._model(ids, mask).last_hidden_state
        return F.normalize(states[:, 0] if self._pooling == _FIRST else (states * mask[..., None]).sum(1))


def _pooling(name: str) -> str:
    """Refuses a model whose vectors would otherwise differ from its makers' without a word."""
    stages = {module["type"].rpartition(".")[2] for module in _settings(name, "modules.json")}
    chosen = _settings(name, "1_Pooling/config.json")
    modes = [key.removeprefix("pooling_mode_") for key, on in chosen.items() if "_mode_" in key and on]
    if short := chosen.get("pooling_mode"):
        modes = [{"mean": _MEAN, "cls": _FIRST}.get(str(short), str(short))]
    others = sorted(stages - {"Transformer", "Pooling", "Normalize"})
    if others or modes not in ([], [_MEAN], [_FIRST]):
        raise SummlabError(f"hf:{name} ends in {', '.join(others or modes)}; choose mean or CLS pooling.")
    return modes[0] if modes else _MEAN


def _settings(name: str, file: str) -> Any:
    """One of sentence-transformers' JSON files; empty for a model without it."""
    from transformers.utils import cached_file

    try:
        return json.loads(Path(str(cached_file(name, file))).read_bytes())
    except OSError:
        return {}
