"""A BERT-family model as an embedder: its hidden states, with word pieces pooled to words."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from summlab.base import hub
from summlab.base.errors import SummlabError
from summlab.base.hardware import Device
from summlab.embeddings.embedder import Embedder, batches, check_matrices, fingerprint

_PIECES_AT_ONCE = 2048


class Transformer(Embedder):
    """The embedding layer, then each block's output. A word's vector is the mean of its pieces'."""

    def __init__(self, name: str, device: Device, precision: str) -> None:
        self._tokenizer, self._model = _open(name)
        config = self._model.config
        self.name, self.precision = f"hf:{name}", precision
        self.layers, self.width = config.num_hidden_layers + 1, config.hidden_size
        fast = getattr(self._tokenizer, "backend_tokenizer", None)  # a tokeniser written in Python has none
        self.fingerprint = fingerprint(self._model, fast.to_str() if fast else self._tokenizer.get_vocab())
        self._opening, self._closing = self._tokenizer.cls_token_id, self._tokenizer.sep_token_id
        # RoBERTa and its kin number their positions from just after the padding's.
        unused = getattr(self._model.embeddings, "padding_idx", -1) + 1
        self._window = min(self._tokenizer.model_max_length, config.max_position_embeddings - unused) - 2
        self.to(device)

    def _embed(self, sentences: list[Sequence[str]]) -> Sequence[Tensor]:
        words = list({word for sentence in sentences for word in sentence})
        spellings = dict(zip(words, self._spell(words), strict=True))
        inputs, kept = [], []
        for sentence in sentences:
            pieces = [piece for word in sentence for piece in spellings[word]]
            for read, keep in windows(len(pieces), self._window):
                inputs.append([self._opening, *pieces[read], self._closing])
                kept.append(slice(keep.start + 1, keep.stop + 1))
        states = {}
        for batch in batches([len(ids) for ids in inputs], _PIECES_AT_ONCE):
            for index, layers in zip(batch, self._run([inputs[index] for index in batch]), strict=True):
                states[index] = layers[:, kept[index]]
        by_piece = torch.cat([states[index] for index in range(len(inputs))], 1)
        counts = torch.tensor([len(spellings[word]) for row in sentences for word in row], device=self.device)
        sums = by_piece.new_zeros(self.layers, len(counts), self.width)
        sums.index_add_(1, torch.repeat_interleave(counts), by_piece)
        return sums.div_(counts[:, None]).split([len(sentence) for sentence in sentences], 1)

    def _spell(self, words: list[str]) -> list[list[int]]:
        """Each word's pieces. "[SEP]" in a text is only text, and a word with no pieces is unknown."""
        texts = [word.encode("utf-8", "ignore").decode() for word in words]
        # RoBERTa marks a word's start by the space before it, and not every tokeniser obeys add_prefix_space.
        spaced = [text and f" {text}" for text in texts]
        encoded = self._tokenizer(spaced, add_special_tokens=False, verbose=False)
        return [pieces or [self._tokenizer.unk_token_id] for pieces in encoded["input_ids"]]

    def _run(self, inputs: list[list[int]]) -> Tensor:
        """(batch, layers, longest, width)"""
        ids = pad_sequence([torch.tensor(row) for row in inputs], True, self._tokenizer.pad_token_id or 0)
        mask = torch.arange(ids.shape[1]) < torch.tensor([[len(row)] for row in inputs])
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.precision == "bfloat16"):
            output = self._model(ids.to(self.device), mask.long().to(self.device), output_hidden_states=True)
        return torch.stack(output.hidden_states, 1).float()


def windows(length: int, size: int) -> list[tuple[slice, slice]]:
    """Half-overlapping windows over a long sequence, each with the part of it that it is most central for."""
    starts = [*range(0, length - size, max(1, size // 2)), max(0, length - size)]
    cuts = [0, *((first + second + size) // 2 for first, second in pairwise(starts)), length]
    kept = zip(starts, pairwise(cuts), strict=True)
    return [(slice(at, min(at + size, length)), slice(begin - at, end - at)) for at, (begin, end) in kept]


def _open(name: str) -> tuple[Any, Any]:
    """A model's tokeniser and its encoder, without running any code that comes with it."""
    with hub.opening(hub.PREFIX + name) as transformers:
        model, report = transformers.AutoModel.from_pretrained(
            name, trust_remote_code=False, output_loading_info=True
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(
            name, trust_remote_code=False, add_prefix_space=True, split_special_tokens=True
        )
    markers = (tokenizer.cls_token_id, tokenizer.sep_token_id)
    if None in markers or not hasattr(model, "embeddings") or model.config.is_encoder_decoder:
        raise SummlabError(f"hf:{name} is a {model.config.model_type} model; name a BERT-family encoder.")
    hub.check_complete(hub.PREFIX + name, report)
    model.pooler = None
    check_matrices(f"hf:{name}", [item for item in model.named_parameters() if "embeddings" not in item[0]])
    return tokenizer, model.float().eval().requires_grad_(False)
