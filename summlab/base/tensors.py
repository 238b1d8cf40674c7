"""Files of tensors, with a checksum."""

import json
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import safetensors
import safetensors.torch
import torch
from torch import Tensor

from summlab.base import migrations
from summlab.base.errors import SummlabError
from summlab.base.files import atomic


def write_tensors(path: Path, tensors: Mapping[str, Tensor], notes: object = None) -> None:
    own = {name: tensor.detach().to("cpu", copy=True).contiguous() for name, tensor in tensors.items()}
    text = json.dumps(notes)
    with atomic(path) as scratch:  # one entry, as safetensors writes several in any order
        scratch.write_bytes(safetensors.torch.save(own, {"checked": f"{_checksum(own, text)} {text}"}))


def read_tensors(path: Path, mend: str = "restore it from a copy") -> tuple[dict[str, Tensor], Any]:
    """The tensors and the notes."""
    try:
        with safetensors.safe_open(path, "pt") as file:
            names, metadata = file.keys(), file.metadata() or {}
            tensors = {name: file.get_tensor(name).clone() for name in names}
        if any(tensor.isnan().any() for tensor in tensors.values()):
            raise ValueError("it holds NaN")
        if "checked" not in metadata:
            return tensors, migrations.notes_of_unchecked_tensors(path, tensors, metadata)
        checksum, _, text = metadata["checked"].partition(" ")
        if checksum != _checksum(tensors, text):
            raise ValueError("its checksum is wrong")
        return tensors, json.loads(text)
    except (safetensors.SafetensorError, OSError, ValueError, KeyError) as error:
        raise SummlabError(f"{path} is damaged ({error}); {mend}.") from None


def _checksum(tensors: Mapping[str, Tensor], notes: str) -> str:
    value = zlib.crc32(notes.encode())
    for name in sorted(tensors):
        value = zlib.crc32(tensors[name].flatten().view(torch.uint8).numpy().data, value)
    return f"{value:08x}"
