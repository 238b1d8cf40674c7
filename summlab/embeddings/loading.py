"""An embedder from its name. Published files are downloaded once, into the user's cache."""

import os
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path

import pooch
import torch
from filelock import FileLock

from summlab.base import hub
from summlab.base.errors import SummlabError, unknown
from summlab.base.files import StrPath, atomic
from summlab.base.folders import bundled, cache_dir
from summlab.base.hardware import Device, choose_device
from summlab.embeddings import elmo_files
from summlab.embeddings.bilm import BiLM, Elmo
from summlab.embeddings.elmo_files import BiLMOptions
from summlab.embeddings.embedder import Embedder, choose_precision
from summlab.embeddings.transformer import Transformer

SHIPPED = "elmo-mini"
ADDRESS = "https://allennlp.s3.amazonaws.com/models/elmo"
PUBLISHED = {
    "elmo-small": "2x1024_128_2048cnn_1xhighway",
    "elmo-medium": "2x2048_256_2048cnn_1xhighway",
    "elmo-original": "2x4096_512_2048cnn_2xhighway",
    "elmo-5.5b": "2x4096_512_2048cnn_2xhighway_5.5B",
}


def load_embedder(name: StrPath, *, device: Device = None, precision: str = "float32") -> Embedder:
    """A frozen encoder whose `embed` gives a tensor (layers, tokens, width) for each sentence.

    `name` is "elmo-mini" (shipped); "elmo-small", "elmo-medium", "elmo-original" or "elmo-5.5b" (downloaded
    once); a folder with `*options.json` and `*weights.hdf5`; or "hf:NAME" for a BERT-family model.
    `precision` is "float32", "bfloat16", or "fastest" for bfloat16 where the hardware has it.
    """
    device = choose_device(device)
    precision = choose_precision(precision, device)
    name = settled_name(name)
    if name.startswith(hub.PREFIX):
        return Transformer(name.removeprefix(hub.PREFIX), device, precision)
    if name == SHIPPED or name in PUBLISHED:
        folder = bundled("data") / "models" / name if name == SHIPPED else _published(name)
    else:
        folder = named_folder(name, "embedder", [SHIPPED, *PUBLISHED])
    return Elmo(name, folder, device, precision)


def settled_name(name: StrPath, known: Collection[str] = (SHIPPED, *PUBLISHED)) -> str:
    """A name that opens the same encoder from any working folder."""
    if isinstance(name, str) and name.lower() in known:
        return name.lower()
    prefix = hub.PREFIX if isinstance(name, str) and name.startswith(hub.PREFIX) else ""
    return prefix + hub.located(os.fspath(name).removeprefix(prefix))


def named_folder(name: str, kind: str, known: Collection[str]) -> Path:
    """The folder that is meant by a name that is none of the `known` ones."""
    if name and Path(name).is_dir():
        return Path(name)
    if Path(name).name != name:
        raise SummlabError(f"There is no folder {name}; name a folder, or write hf:{name} for a Hub model.")
    raise unknown(kind, name, [*known, "hf:NAME", "a folder"])


def _published(name: str) -> Path:
    """The folder of one of AllenAI's models, downloaded if need be."""
    folder, stem = cache_dir("elmo") / name, f"{ADDRESS}/{PUBLISHED[name]}/elmo_{PUBLISHED[name]}"
    instead = f"name a folder that holds the model's two files, or use {SHIPPED}"
    options = BiLMOptions.read(download(f"{stem}_options.json", folder, BiLMOptions.read, instead))
    with torch.device("meta"):
        shapes = BiLM(options).state_dict()
    check = partial(elmo_files.read_weights, options=options, expected=shapes)
    download(f"{stem}_weights.hdf5", folder, check, instead)
    return folder


def download(url: str, folder: Path, is_right: Callable[[Path], object], instead: str) -> Path:
    """The file at `url`, kept in `folder` only if `is_right`. `instead` says how to do without it."""
    path = folder / url.rsplit("/", 1)[-1]
    if not os.access(path, os.F_OK):
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with FileLock(folder / ".lock"):  # the processes of one run may all start it at once
                if not path.exists():
                    _fetch(url, path, is_right)
        except (OSError, SummlabError) as error:  # the errors of requests are among the first
            cause = " ".join(str(error).split())[:300]
            raise SummlabError(f"Cannot download {url} ({cause}). Try again online, or {instead}.") from None
    return path


def _fetch(url: str, path: Path, is_right: Callable[[Path], object]) -> None:
    with atomic(path) as scratch:
        # pooch.retrieve would keep a wrong file, since no checksums are published to give it.
        pooch.HTTPDownloader(progressbar=True, chunk_size=2**20)(url, str(scratch), None)
        if not is_right(scratch):
            raise SummlabError("it is another file, and was not kept")
