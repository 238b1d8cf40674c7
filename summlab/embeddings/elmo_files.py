"""AllenAI's two files for a biLM: options in JSON, and weights in HDF5 under TensorFlow's names."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import torch
from torch import Tensor

from summlab.base.errors import SummlabError
from summlab.base.files import StrPath, atomic, begins, check_output, decode

_MISMATCH = "does not fit its options file, so the two are of different models"
_CHARACTERS = "char_embed"
# An interrupted download or copy leaves blocks of zeros, which no trained or random matrix has.
_EMPTY_BLOCK = bytes(4096)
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
            found["filters"] = tuple((width, count) for width, count in found["filters"])
            return cls(**found)
        except (KeyError, TypeError, ValueError, RecursionError) as error:
            raise SummlabError(f"{path} is no ELMo options file ({error!r}); use the weights' own.") from None

    def record(self) -> dict[str, Any]:
        """The contents of an options file."""
        record: dict[str, Any] = {"lstm": {}, "char_cnn": {"embedding": {}, "n_characters": 262}}
        for name, place in _PLACES.items():
            *sections, key = place.split("/")
            reduce(getitem, sections, record)[key] = getattr(self, name)
        return record


def find(folder: StrPath, pattern: str) -> Path:
    """A folder's one `*options.json` or `*weights.hdf5`."""
    paths = [path for path in Path(folder).glob(pattern) if not path.name.startswith(".")]
    if len(paths) != 1:
        raise SummlabError(f"{folder} has {len(paths) or 'no'} files named {pattern}; ELMo needs one.")
    return paths[0]


def read_weights(path: Path, options: BiLMOptions, expected: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """A weights file as a state dictionary with the shapes of `expected`."""
    weights = {}
    try:
        with h5py.File(path, "r", locking=False) as file:
            # A deeper model's weights would otherwise load without complaint, and give wrong vectors.
            top = f"RNN_0/RNN/MultiRNNCell/Cell{options.lstm_layers}"
            for extra in (f"CNN_high_{options.highways}", top):
                if extra in file:
                    raise SummlabError(f"{path} {_MISMATCH}: it also holds {extra}.")
            for dataset, names in _layout(options):
                shape = _stored_shape(dataset, [expected[name] for name in names], options)
                found = getattr(file[dataset], "shape", "a group") if dataset in file else "missing"
                if found != shape:
                    raise SummlabError(f"{path} {_MISMATCH}: {dataset} is {found} and should be {shape}.")
                values = np.asarray(file[dataset], np.float32)
                if not np.isfinite(values).all() or (values.ndim > 1 and _EMPTY_BLOCK in values.tobytes()):
                    raise OSError(f"{dataset} has NaN or infinite weights, or a block of zeros")
                stored = torch.from_numpy(values)
                if stored.ndim > 1 and dataset != _CHARACTERS:
                    stored = stored.flatten(0, -2).T
                for name, part in zip(names, stored.chunk(len(names), -1), strict=True):
                    weights[name] = part.contiguous()
    except (OSError, KeyError, RuntimeError) as error:  # h5py's, by which part of the file is spoilt
        raise SummlabError(f"{path} is cut short or damaged ({error}); delete it and get it again.") from None
    return weights


def check_folder(folder: StrPath) -> tuple[Path, Path]:
    """The two files that `write` would replace, if they are summlab's. Its options files open alike."""
    opening = begins(r'\{\s+"lstm": \{\r?\n  "dim": \d+,\s+"projection_dim"')
    options, weights = check_output(Path(folder, "options.json"), opening), Path(folder, "weights.hdf5")
    return options, check_output(weights, lambda path: options.exists() and h5py.is_hdf5(path))


def write(folder: StrPath, options: BiLMOptions, weights: Mapping[str, Tensor]) -> None:
    """Write both files. Neither replaces an earlier one until both are whole."""
    if not all(values.isfinite().all() for values in weights.values()):
        raise SummlabError("The biLM has NaN or infinite weights and was not saved; lower the learning rate.")
    options_file, weights_file = check_folder(folder)
    with atomic(weights_file) as scratch, atomic(options_file) as described:
        described.write_text(json.dumps(options.record(), indent=1) + "\n", "utf-8")
        with scratch.open("wb+") as raw, h5py.File(raw, "w") as file:
            for dataset, names in _layout(options):
                parts = [weights[name].float().cpu() for name in names]
                stored = parts[0] if dataset == _CHARACTERS else torch.cat(parts, -1).t()
                data = stored.reshape(_stored_shape(dataset, parts, options)).numpy()
                file.create_dataset(dataset, data=data, fletcher32=True)


def _layout(options: BiLMOptions) -> Iterator[tuple[str, list[str]]]:
    """Each dataset, with the parameters of `BiLM` that are stacked in it."""
    yield _CHARACTERS, ["words.characters.weight"]
    for letter, kind in (("W", "weight"), ("b", "bias")):
        for index in range(len(options.filters)):
            yield f"CNN/{letter}_cnn_{index}", [f"words.filters.{index}.{kind}"]
        for index in range(options.highways):
            yield f"CNN_high_{index}/{letter}_transform", [f"words.highways.{index}.transform.{kind}"]
            yield f"CNN_high_{index}/{letter}_carry", [f"words.highways.{index}.gate.{kind}"]
        yield f"CNN_proj/{letter}_proj", [f"words.projection.{kind}"]
    for index in range(2 * options.lstm_layers):
        depth, direction = divmod(index, 2)
        cell, lstm = f"RNN_{direction}/RNN/MultiRNNCell/Cell{depth}/LSTMCell", f"lstms.{index}"
        yield f"{cell}/W_0", [f"{lstm}.input.weight", f"{lstm}.recurrent.weight"]
        yield f"{cell}/B", [f"{lstm}.input.bias"]
        yield f"{cell}/W_P_0", [f"{lstm}.projection.weight"]


def _stored_shape(dataset: str, parts: list[Tensor], options: BiLMOptions) -> tuple[int, ...]:
    """The file has (inputs, outputs) where torch has (outputs, inputs), and unfolds each filter."""
    if dataset == _CHARACTERS or parts[0].ndim == 1:
        return tuple(parts[0].shape)
    inputs, outputs = sum(part.shape[1] for part in parts), parts[0].shape[0]
    if dataset.startswith("CNN/"):
        return 1, inputs // options.character_width, options.character_width, outputs
    return inputs, outputs
