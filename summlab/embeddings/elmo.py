"""A biLM as an embedder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import torch
from torch import Tensor

from summlab.base.hardware import Device, choose_device
from summlab.embeddings.bilm import BiLM
from summlab.embeddings.embedder import Embedder, fingerprint
from summlab.embeddings.inference import InferenceBiLM


class Elmo(Embedder):
    """The word's own vector, twice, then each LSTM layer's forward and backward output."""

    def __init__(self, name: str, folder: Path, device: Device, precision: str) -> None:
        model = BiLM.read(folder)
        self.name, self.precision = name, precision
        self.layers, self.width = model.options.lstm_layers + 1, 2 * model.options.projection
        self.fingerprint = fingerprint(model, model.options.record())
        self._model = InferenceBiLM(model, getattr(torch, precision))
        self.device = choose_device(device)
        self._model.place(self.device)

    def to(self, device: Device) -> Self:
        if (device := choose_device(device)) != self.device:
            self._model.place(device)
            self.device = device
        return self

    def _embed(self, sentences: list[Sequence[str]]) -> Sequence[Tensor]:
        return self._model(sentences).split([len(sentence) for sentence in sentences], 1)
