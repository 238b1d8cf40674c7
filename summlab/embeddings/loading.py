"""An embedder from its name."""

from pathlib import Path

import torch

from summlab.base.errors import SummlabError, unknown
from summlab.base.files import StrPath
from summlab.base.folders import bundled, cache_dir
from summlab.base.hardware import Device, choose_device
from summlab.embeddings import elmo_files
from summlab.embeddings.bilm import BiLM
from summlab.embeddings.downloads import download
from summlab.embeddings.elmo import Elmo
from summlab.embeddings.embedder import Embedder, choose_precision
from summlab.embeddings.options import BiLMOptions

SHIPPED = "elmo-mini"
ADDRESS = "https://allennlp.s3.amazonaws.com/models/elmo"
PUBLISHED = {
    "elmo-small": "2x1024_128_2048cnn_1xhighway",
    "elmo-medium": "2x2048_256_2048cnn_1xhighway",
    "elmo-original": "2x4096_512_2048cnn_2xhighway",
    "elmo-5.5b": "2x4096_512_2048cnn_2xhighway_5.5B",
}
NAMES = (SHIPPED, *PUBLISHED, "hf:NAME", "a folder")


def load_embedder(name: StrPath, *, device: Device = None, precision: str = "float32") -> Embedder:
    """A frozen encoder whose `embed` gives a tensor (layers, tokens, width) for each sentence.

    `name` is "elmo-mini" (shipped); "elmo-small", "elmo-medium", "elmo-original" or "elmo-5.5b" (downloaded
    once); a folder with `*options.json` and `*weights.hdf5`; or "hf:NAME" for a BERT-family model.
    `precision` is "float32", "bfloat16", or "fastest" for bfloat16 where the hardware has it.
    """
    device = choose_device(device)
    precision = choose_precision(precision, device)
    if isinstance(name, str):
        if name.startswith("hf:"):
            from summlab.embeddings.transformer import Transformer

            return Transformer(name.removeprefix("hf:"), device, precision)
        if name.lower() == SHIPPED:
            return Elmo(SHIPPED, bundled("data") / "models" / SHIPPED, device, precision)
        if name.lower() in PUBLISHED:
            return Elmo(name.lower(), _published(name.lower()), device, precision)
    if not name:
        raise unknown("embedder", "", NAMES)
    folder = Path(name).expanduser().resolve()
    if folder.is_dir():
        return Elmo(str(folder), folder, device, precision)
    if folder.exists():
        raise SummlabError(f"{name} is a file; name the folder that holds *options.json and *weights.hdf5.")
    if folder.name != name:
        raise SummlabError(f"There is no folder {name}; check the path, or write hf:{name} for a Hub model.")
    raise unknown("embedder", folder.name, NAMES)


def settled_name(name: str) -> str:
    """A name that opens the same embedder from any working folder."""
    place = name.removeprefix("hf:")
    if not place or name.lower() in (SHIPPED, *PUBLISHED) or not Path(place).expanduser().is_dir():
        return name
    return name.removesuffix(place) + str(Path(place).expanduser().resolve())


def _published(name: str) -> Path:
    """The folder of one of AllenAI's models, downloaded if need be."""
    folder, stem = cache_dir("elmo") / name, f"{ADDRESS}/{PUBLISHED[name]}/elmo_{PUBLISHED[name]}"
    instead = f"name a folder that holds the model's two files, or use {SHIPPED}"
    options = BiLMOptions.read(download(f"{stem}_options.json", folder, BiLMOptions.read, instead))
    with torch.device("meta"):
        shapes = BiLM(options).state_dict()
    download(
        f"{stem}_weights.hdf5", folder, lambda path: elmo_files.read_weights(path, options, shapes), instead
    )
    return folder
