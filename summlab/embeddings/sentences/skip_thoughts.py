"""The skip-thought encoder of Kiros et al. (2015): a GRU's last state, read one way or both."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence

from summlab.base.errors import SummlabError
from summlab.base.hardware import recurrent_autocast
from summlab.base.records import RUN_VERSION, read_record
from summlab.base.tensors import read_tensors
from summlab.embeddings.embedder import SentenceEncoder, fingerprint
from summlab.text import Vocabulary, tokenize


class LastState(nn.Module):
    """One GRU, or two of which the second reads each sentence backwards. On a CPU, packing is slower."""

    def __init__(self, inputs: int, hidden: int, directions: int) -> None:
        super().__init__()
        self.grus = nn.ModuleList(nn.GRU(inputs, hidden) for _ in range(directions))
        self.width = directions * hidden

    def forward(self, sentences: Sequence[list[int]], look_up: Callable[[Tensor], Tensor]) -> Tensor:
        """(sentences, width). `look_up` turns ids, which are on the CPU, into word vectors."""
        last = [len(ids) - 1 for ids in sentences]
        halves = []
        for gru, stride in zip(self.grus, (1, -1), strict=False):
            words = look_up(pad_sequence([torch.tensor(ids[::stride]) for ids in sentences]))
            with recurrent_autocast(words):
                states, _ = gru(words.float())
            halves.append(states[last, torch.arange(len(last))])
        return torch.cat(halves, 1)


class SkipThoughts(SentenceEncoder):
    """One or more models over one vocabulary. Each one's vector has unit length, and they are joined."""

    def __init__(self, name: str, number: Callable, tables: list[np.ndarray], readers: list[LastState]):
        self.name, self._number, self._tables = name, number, tables
        self._model = nn.ModuleList(readers).eval().requires_grad_(False)
        self.width = sum(reader.width for reader in readers)
        # The published tables are 2 GB each and stay on disk, so a sample stands for them.
        samples = [table[:: len(table) // 8 + 1].tolist() for table in tables]
        self.fingerprint = fingerprint(self._model, samples)

    def _encode(self, sentences: Sequence[list[int]]) -> Tensor:
        parts = [
            reader(sentences, lambda ids, table=table: torch.from_numpy(table[ids.numpy()]).to(self.device))
            for reader, table in zip(self._model.children(), self._tables, strict=True)
        ]
        return torch.cat([F.normalize(part) for part in parts], 1)


def open_run(name: str, folder: Path) -> SkipThoughts:
    """The encoder of a run of a `skip-thought` preset, without its decoders."""
    architecture = read_record(folder / "run.json", "run", RUN_VERSION).get("architecture")
    if architecture != "SkipThought":
        raise SummlabError(f"{name} is a run of {architecture}; name a run of a skip-thought preset.")
    vocabulary = Vocabulary(read_record(folder / "vocabulary.json", "vocabulary", 1)["words"])
    weights, _ = read_tensors(folder / "weights.safetensors", "resume the run, or restore it")
    table = weights["embedding.weight"].float().view(len(vocabulary), -1)
    own = {key.removeprefix("encoder."): weights[key] for key in weights if key.startswith("encoder.")}
    with torch.device("meta"):
        reader = LastState(table.shape[1], own["grus.0.weight_hh_l0"].shape[1], len(own) // 4)
    reader.load_state_dict({key: values.float() for key, values in own.items()}, assign=True)
    return SkipThoughts(name, lambda text: vocabulary.encode(tokenize(text).words), [table.numpy()], [reader])
