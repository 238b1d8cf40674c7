"""ELMo's bidirectional language model (Peters et al. 2018)."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from summlab.base.files import StrPath
from summlab.embeddings import elmo_files
from summlab.embeddings.characters import SENTENCE_END, SENTENCE_START, CharacterCNN, linear
from summlab.embeddings.options import BiLMOptions
from summlab.embeddings.prefixes import Prefixes, number_words

Sentences = Sequence[Sequence[str]]
_ROWS = 256  # of one product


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
        """Every layer, with the markers, padded with zeros: (batch, layers, longest + 2, 2 * projection).

        Each vector is the forward direction's half, then the backward's. Layer 0 is the word's twice.
        """
        halves = [torch.stack(layers, 1)[nodes] for layers, nodes in self.directions(sentences, 0)]
        pieces = torch.cat(halves, 2).split([len(sentence) + 2 for sentence in sentences])
        return pad_sequence(list(pieces), batch_first=True).transpose(1, 2)

    def predictors(self, sentences: Sentences) -> tuple[Tensor, Tensor]:
        """The two directions' top outputs, from which a softmax predicts words in pretraining.

        Each is (tokens + sentences, projection), with the sentences end to end. A sentence's forward rows
        predict `[*words, "</S>"]` and its backward rows `["<S>", *words]`; no row has seen its own target.
        """
        forward, backward = (layers[-1][nodes] for layers, nodes in self.directions(sentences, 1))
        return forward, backward

    def directions(self, sentences: Sentences, unread: int) -> list[tuple[list[Tensor], Tensor]]:
        """Each direction's layers, (nodes, projection), and each token's node. It stops `unread` short."""
        words, numbered = number_words([[SENTENCE_START, *words, SENTENCE_END] for words in sentences])
        vectors = self.words(words).to(self.words.characters.weight.dtype)
        directions = []
        for backward in (False, True):
            read = [ids[unread:] if backward else ids[: len(ids) - unread] for ids in numbered]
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
        weights = elmo_files.read_weights(
            elmo_files.find(folder, "*weights.hdf5"), model.options, model.state_dict()
        )
        model.load_state_dict(weights, assign=True)
        return model.eval()

    def write(self, folder: StrPath) -> None:
        """Save `options.json` and `weights.hdf5` in AllenAI's format, which allennlp reads too."""
        elmo_files.write(folder, self.options, self.state_dict())


def _clip(values: Tensor, bound: float | None) -> Tensor:
    return values if bound is None else nn.functional.hardtanh(values, -bound, bound, inplace=True)


def _tanh(values: Tensor) -> Tensor:
    """On a CPU, torch's sigmoid is several times quicker than its tanh."""
    return (2 * values).sigmoid_().mul(2).sub_(1)
