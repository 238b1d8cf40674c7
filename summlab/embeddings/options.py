"""The sizes of a biLM, and AllenAI's options file that states them."""

import json
from dataclasses import dataclass
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

from summlab.base.errors import SummlabError
from summlab.base.files import decode

# Where AllenAI's file states each option. A clip may be absent.
_PLACES = {
    "cells": "lstm/dim",
    "projection": "lstm/projection_dim",
    "lstm_layers": "lstm/n_layers",
    "cell_clip": "lstm/cell_clip",
    "projection_clip": "lstm/proj_clip",
    "skip_connections": "lstm/use_skip_connections",
    "character_width": "char_cnn/embedding/dim",
    "filters": "char_cnn/filters",
    "highways": "char_cnn/n_highway",
    "activation": "char_cnn/activation",
    "word_slots": "char_cnn/max_characters_per_token",
}


@dataclass(frozen=True)
class BiLMOptions:
    """The defaults are the original and the 5.5B model of Peters et al. (2018)."""

    projection: int = 512
    cells: int = 4096
    lstm_layers: int = 2
    character_width: int = 16
    # (characters seen at once, how many such filters)
    filters: tuple[tuple[int, int], ...] = tuple(enumerate((32, 32, 64, 128, 256, 512, 1024), 1))
    highways: int = 2
    activation: str = "relu"
    word_slots: int = 50
    cell_clip: float | None = 3
    projection_clip: float | None = 3
    skip_connections: bool = True

    def __post_init__(self) -> None:
        sizes = [self.projection, self.cells, self.lstm_layers, self.character_width, self.word_slots]
        sizes += [len(self.filters), self.highways + 1, *(size for pair in self.filters for size in pair)]
        sizes += [self.word_slots + 1 - max([3, *(width for width, _ in self.filters)])]
        if not all(isinstance(size, int) and size > 0 for size in sizes):
            raise SummlabError("A biLM's sizes must be positive whole numbers, and its filters fit a word.")
        if self.activation not in ("relu", "tanh"):
            raise SummlabError(f"A biLM's activation is relu or tanh, not {self.activation!r}.")

    @classmethod
    def read(cls, path: Path) -> "BiLMOptions":
        try:
            record = json.loads(decode(path.read_bytes(), str(path)))
            record["lstm"] = {"cell_clip": None, "proj_clip": None} | record["lstm"]
            found = {name: reduce(getitem, place.split("/"), record) for name, place in _PLACES.items()}
            return cls(**found | {"filters": tuple((width, count) for width, count in found["filters"])})
        except (KeyError, TypeError, ValueError, RecursionError) as error:
            raise SummlabError(f"{path} is no ELMo options file ({error!r}); use the weights' own.") from None

    def record(self) -> dict[str, Any]:
        """The contents of an options file."""
        record: dict[str, Any] = {"lstm": {}, "char_cnn": {"embedding": {}, "n_characters": 262}}
        for name, place in _PLACES.items():
            *sections, key = place.split("/")
            reduce(getitem, sections, record)[key] = getattr(self, name)
        return record
