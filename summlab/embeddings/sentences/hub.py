"""A BERT-family model as a sentence encoder, pooled as sentence-transformers would pool it."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence

from summlab.base.errors import SummlabError
from summlab.embeddings.embedder import fingerprint
from summlab.embeddings.sentences.encoder import SentenceEncoder
from summlab.embeddings.transformer import Transformer
from summlab.kernels.linear import for_inference

_MEAN, _FIRST = "mean_tokens", "cls_token"


class Pooled(SentenceEncoder):
    """The mean of the last layer, or its first vector if the model's files say so, at unit length."""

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
