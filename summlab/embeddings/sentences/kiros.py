"""Kiros's published skip-thought files.

The word tables are Python 2 pickles. Even numpy's own constructors are unsafe to call from a pickle, so the
three names that the tables use lead to inert stand-ins, and every other name is refused.
"""

import logging
import os
import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
from nltk.tokenize import NLTKWordTokenizer
from numpy.lib import format as npy

from summlab.base.errors import SummlabError
from summlab.base.files import atomic, decode
from summlab.base.folders import work_dir
from summlab.base.identity import digest
from summlab.embeddings.sentences.skip_thoughts import LastState, SkipThoughts
from summlab.text import split_sentences

log = logging.getLogger(__name__)

DICTIONARY = "dictionary.txt"
_MODELS = {
    "uni_skip.npz": ("utable.npy", ["encoder"]),
    "bi_skip.npz": ("btable.npy", ["encoder", "encoder_r"]),
}


def open_kiros(folder: Path) -> SkipThoughts:
    """The uni model, the bi model or both joined, as far as the folder holds them."""
    models = {folder / name: parts for name, parts in _MODELS.items() if (folder / name).exists()}
    if not models:
        raise SummlabError(f"{folder} has neither {' nor '.join(_MODELS)}; put one or both there.")
    dictionary = folder / DICTIONARY
    # Not splitlines: a word may hold a character at which that would break, and shift all later rows.
    words = decode(dictionary.read_bytes(), str(dictionary), "utf-8").removesuffix("\n").split("\n")
    ids = {word.strip(): row for row, word in enumerate(words)}
    if "UNK" not in ids:
        raise SummlabError(f"{dictionary} has no UNK, so it is damaged or is not Kiros's; get another copy.")
    tables = [_table(folder / table, len(words)) for table, _ in models.values()]
    widths = (table.shape[1] for table in tables)
    readers = [_reader(path, models[path][1], width) for path, width in zip(models, widths, strict=True)]
    treebank = NLTKWordTokenizer()

    def number(text: str) -> list[int]:
        """As Kiros does: Treebank tokens in their own case, and no end token."""
        tokens = (word for part in split_sentences(text) for word in treebank.tokenize(part))
        return [ids.get(word, ids["UNK"]) for word in tokens]

    return SkipThoughts(str(folder), number, tables, readers)


def _reader(path: Path, prefixes: list[str], inputs: int) -> LastState:
    """His GRU is torch's, with the matrices transposed and no recurrent bias."""
    weights = {}
    with _naming_damage(path):
        with np.load(path, allow_pickle=False) as archive:
            for direction, prefix in enumerate(prefixes):
                for theirs, ours in (("W", "weight_ih"), ("U", "weight_hh"), ("b", "bias_ih")):
                    joined = np.concatenate([archive[f"{prefix}_{theirs}{part}"] for part in ("", "x")], -1)
                    weights[f"grus.{direction}.{ours}_l0"] = torch.tensor(joined.T).float().contiguous()
                weights[f"grus.{direction}.bias_hh_l0"] = torch.zeros(len(joined))
        with torch.device("meta"):
            reader = LastState(inputs, len(joined) // 3, len(prefixes))
        reader.load_state_dict(weights, assign=True)
    return reader


def _table(path: Path, words: int) -> np.ndarray:
    """(words, width), mapped from a plain copy that is made once in the user's cache."""
    if not path.is_file():
        raise SummlabError(f"{path} is missing; put it there, or move its model's .npz out of the folder.")
    status = path.stat()
    key = digest(str(path), status.st_size, status.st_mtime_ns)
    plain = work_dir("skip-thoughts") / f"{path.stem}-{key}.npy"
    if not plain.exists():
        log.info("Converting %s once, into %s.", path, plain)
        with _naming_damage(path), path.open("rb") as file, atomic(plain) as scratch:
            old = npy.read_magic(file) == (1, 0)
            if (npy.read_array_header_1_0 if old else npy.read_array_header_2_0)(file)[2].hasobject:
                rows = [row.values for row in _Unpickler(file, encoding="bytes").load().values]
            else:
                rows = np.load(path, mmap_mode="r", allow_pickle=False)
            copy = npy.open_memmap(scratch, "w+", np.float32, (len(rows), rows[0].size))
            for index, row in enumerate(rows):
                copy[index] = row.reshape(copy.shape[1])
            del copy  # an open map would stop Windows from renaming the file
    table = np.load(plain, mmap_mode="r")
    if len(table) != words:
        raise SummlabError(f"{path} has {len(table):,} rows and {DICTIONARY} {words:,}; get both again.")
    return table


class _Dtype:
    def __init__(self, code: bytes | str, *_: object) -> None:
        self.code = os.fsdecode(code)

    def __setstate__(self, state: tuple) -> None:
        self.code = os.fsdecode(state[1]) + self.code  # the byte order


class _Array:
    """`values` is a vector of floats, or for an array of objects the list of them."""

    def __init__(self, *_: object) -> None:
        pass

    def __setstate__(self, state: tuple) -> None:
        *_, dtype, _, data = state
        if isinstance(data, list):
            self.values: Any = data
        elif dtype.code in ("<f4", ">f4", "<f8", ">f8"):
            self.values = np.frombuffer(data, dtype.code)
        else:
            raise ValueError("a row does not hold floats")


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> type:
        match module, name:
            case ("numpy.core.multiarray" | "numpy._core.multiarray", "_reconstruct") | ("numpy", "ndarray"):
                return _Array
            case "numpy", "dtype":
                return _Dtype
        raise pickle.UnpicklingError(f"it asks to run {module}.{name}, which was refused")


@contextmanager
def _naming_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # pickle, zip and numpy each fail in many ways
        cause = " ".join(str(error).split())[:200] or type(error).__name__
        raise SummlabError(f"{path} is damaged or is not Kiros's file ({cause}); get another copy.") from None
