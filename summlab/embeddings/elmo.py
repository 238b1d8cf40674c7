"""A biLM as an embedder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import torch
from torch import Tensor, nn

from summlab.base.hardware import Device
from summlab.embeddings.bilm import BiLM
from summlab.embeddings.embedder import Embedder, fingerprint
from summlab.kernels.cpu import Product


class Elmo(Embedder):
    """The word's own vector, twice, then each LSTM layer's forward and backward output."""

    def __init__(self, name: str, folder: Path, device: Device, precision: str) -> None:
        model = self._model = BiLM.read(folder).requires_grad_(False)
        self.name, self.precision = name, precision
        self.layers, self.width = model.options.lstm_layers + 1, 2 * model.options.projection
        self.fingerprint = fingerprint(model, model.options.record())
        # The weights no longer change, so each linear map is laid out once for the device.
        for path, layer in list(model.named_modules()):
            if isinstance(layer, nn.Linear):
                model.set_submodule(path, Product(layer.weight, layer.bias, getattr(torch, precision)))
        self.to(device)

    def to(self, device: Device) -> Self:
        super().to(device)
        for module in self._model.modules():
            if isinstance(module, Product) and not (module.weight.is_mkldnn and self.device.type == "cpu"):
                module.place(self.device)
        return self

    def _embed(self, sentences: list[Sequence[str]]) -> Sequence[Tensor]:
        return self._model(sentences).split([len(sentence) for sentence in sentences], 1)
