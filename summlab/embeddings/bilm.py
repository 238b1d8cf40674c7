"""ELMo's bidirectional language model (Peters et al. 2018)."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from pathlib import Path
from typing import NamedTuple, Self

import torch
from torch import Tensor, nn

from summlab.base.files import StrPath
from summlab.base.hardware import Device
from summlab.embeddings import elmo_files
from summlab.embeddings.characters import SENTENCE_END, SENTENCE_START, CharacterCNN, linear
from summlab.embeddings.elmo_files import BiLMOptions
from summlab.embeddings.embedder import Embedder, fingerprint
from summlab.kernels.cpu import Product

Sentences = Sequence[Sequence[str]]
_ROWS = 256  # of one product


class Prefixes(NamedTuple):
    """Sentences as a tree with a node for each distinct prefix, numbered step by step.

    An LSTM's state depends on the prefix alone. So it runs over no padding, and what sentences open with
    ("<S> the", or backwards "</S> .") is computed once.
    """

    words: Tensor  # (nodes,) the last word of each prefix
    sizes: list[int]  # how many nodes each step has
    parents: Sequence[Tensor]  # for each step, the rows of the step before that its nodes continue
    nodes: Tensor  # (tokens,) the node of each token, with the sentences end to end as they were written

    @classmethod
    def of(cls, sentences: Sequence[Sequence[int]], device: torch.device, *, backward: bool) -> "Prefixes":
        steps: list[dict[tuple[int, int], int]] = [{} for _ in range(max(map(len, sentences)))]
        places: list[tuple[int, int]] = []
        for sentence in sentences:
            row, path = 0, []
            for depth, word in enumerate(reversed(sentence) if backward else sentence):
                row = steps[depth].setdefault((row, word), len(steps[depth]))
                path.append((depth, row))
            places += reversed(path) if backward else path
        sizes = [len(step) for step in steps]
        parents, words = torch.tensor([key for step in steps for key in step], device=device).T.contiguous()
        depths, rows = torch.tensor(places, device=device).T
        firsts = torch.tensor([0, *sizes], device=device).cumsum(0)
        return cls(words, sizes, parents.split(sizes), firsts[depths] + rows)


class ProjectedLSTM(nn.Module):
    """One layer in one direction (Sak et al. 2014). `torch.nn.LSTM` has neither of ELMo's clips.

    The gates are in TensorFlow's order: input, candidate, forget, output. 1 is added to the forget gate.
    """

    def __init__(self, options: BiLMOptions) -> None:
        super().__init__()
        self.options = options
        self.input = linear(options.projection, 4 * options.cells)
        self.recurrent = linear(options.projection, 4 * options.cells, gain=0.5, bias=None)
        self.projection = linear(options.cells, options.projection, bias=None)

    def forward(self, inputs: Tensor, prefixes: Prefixes, by_word: bool = False) -> Tensor:
        """(nodes, projection), from a zero state. `inputs` has a row for each node, or else `by_word`."""
        options, outputs = self.options, []
        h, c = inputs.new_zeros(1, options.projection), inputs.new_zeros(1, options.cells)
        for share, parents in zip(self._shares(inputs, prefixes, by_word), prefixes.parents, strict=True):
            h, c = h.index_select(0, parents), c.index_select(0, parents)
            i, j, f, o = self.recurrent(h).to(c.dtype).add_(share).chunk(4, 1)
            c = _clip(((f + 1).sigmoid_() * c).addcmul_(i.sigmoid(), _tanh(j)), options.cell_clip)
            h = _clip(self.projection(o.sigmoid() * _tanh(c)).to(c.dtype), options.projection_clip)
            outputs.append(h)
        return torch.cat(outputs)

    def _shares(self, inputs: Tensor, prefixes: Prefixes, by_word: bool) -> Iterator[Tensor]:
        """The input's share of each step's gates: once a word, or a few steps at a time to bound memory."""
        if by_word:
            table = self.input(inputs)
            return (table.index_select(0, ids) for ids in prefixes.words.split(prefixes.sizes))
        ends = accumulate(prefixes.sizes)
        groups = [list(sizes) for _, sizes in groupby(prefixes.sizes, lambda _: next(ends) // _ROWS)]
        blocks = zip(inputs.split(list(map(sum, groups))), groups, strict=True)
        return (step for rows, sizes in blocks for step in self.input(rows).split(sizes))


class BiLM(nn.Module):
    """A character CNN under two separate stacks of LSTMs, one for each direction. It has no softmax.

    Every sentence is read between <S> and </S>, from a zero state. `dropout` acts on the input of each
    LSTM, in training only.
    """

    def __init__(self, options: BiLMOptions, dropout: float = 0.0) -> None:
        super().__init__()
        self.options = options
        self.words = CharacterCNN(options)
        # Lowest first, the forward direction before the backward.
        self.lstms = nn.ModuleList(ProjectedLSTM(options) for _ in range(2 * options.lstm_layers))
        self.dropout = nn.Dropout(dropout)

    def forward(self, sentences: Sentences) -> Tensor:
        """(layers, tokens, 2 * projection), with the sentences end to end and without their markers.

        Each vector is the forward direction's half, then the backward's. Layer 0 is the word's twice.
        """
        # The opening marker is each direction's first node, number 0.
        halves = (torch.stack(layers)[:, nodes[nodes > 0]] for layers, nodes in self._directions(sentences))
        return torch.cat(list(halves), 2)

    def predictors(self, sentences: Sentences) -> tuple[Tensor, Tensor]:
        """The two directions' top outputs, from which a softmax predicts words in pretraining.

        Each is (tokens + sentences, projection), with the sentences end to end. A sentence's forward rows
        predict `[*words, "</S>"]` and its backward rows `["<S>", *words]`; no row has seen its own target.
        """
        forward, backward = (layers[-1][nodes] for layers, nodes in self._directions(sentences))
        return forward, backward

    def _directions(self, sentences: Sentences) -> list[tuple[list[Tensor], Tensor]]:
        """Each direction's layers, (nodes, projection), and each token's node. The last marker is unread."""
        numbers: dict[str, int] = {}
        marked = ([SENTENCE_START, *words, SENTENCE_END] for words in sentences)
        numbered = [[numbers.setdefault(word, len(numbers)) for word in words] for words in marked]
        vectors = self.words(list(numbers)).to(self.words.characters.weight.dtype)
        directions = []
        for backward in (False, True):
            read = [ids[1:] if backward else ids[:-1] for ids in numbered]
            prefixes = Prefixes.of(read, vectors.device, backward=backward)
            layers = [vectors.index_select(0, prefixes.words)]
            for depth, lstm in enumerate(self.lstms[backward::2]):
                by_word = depth == 0 and not self.training  # dropout differs between a word's uses
                output = lstm(vectors if by_word else self.dropout(layers[-1]), prefixes, by_word)
                layers.append(output + layers[-1] if depth and self.options.skip_connections else output)
            directions.append((layers, prefixes.nodes))
        return directions

    @classmethod
    def read(cls, folder: StrPath) -> "BiLM":
        """The model in a folder with AllenAI's `*options.json` and `*weights.hdf5`."""
        with torch.device("meta"):
            model = cls(BiLMOptions.read(elmo_files.find(folder, "*options.json")))
        file = elmo_files.find(folder, "*weights.hdf5")
        model.load_state_dict(elmo_files.read_weights(file, model.options, model.state_dict()), assign=True)
        return model.eval()

    def write(self, folder: StrPath) -> None:
        """Save `options.json` and `weights.hdf5` in AllenAI's format, which allennlp reads too."""
        elmo_files.write(folder, self.options, self.state_dict())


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


def _clip(values: Tensor, bound: float | None) -> Tensor:
    return values if bound is None else nn.functional.hardtanh(values, -bound, bound, inplace=True)


def _tanh(values: Tensor) -> Tensor:
    """On a CPU, torch's sigmoid is several times quicker than its tanh."""
    return (2 * values).sigmoid_().mul(2).sub_(1)
