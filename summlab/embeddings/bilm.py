"""ELMo's bidirectional language model (Peters et al. 2018), in the form that can be trained."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from summlab.base.files import StrPath
from summlab.embeddings import elmo_files
from summlab.embeddings.characters import SENTENCE_END, SENTENCE_START, CharacterCNN, linear
from summlab.embeddings.options import BiLMOptions
from summlab.embeddings.prefixes import Prefixes, number_words

Sentences = Sequence[Sequence[str]]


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

    def forward(self, inputs: Tensor, prefixes: Prefixes) -> Tensor:
        """(nodes, projection) to (nodes, projection), from a zero state."""
        options = self.options
        h, c = inputs.new_zeros(1, options.projection), inputs.new_zeros(1, options.cells)
        outputs = []
        for gates, parents in zip(self.input(inputs).split(prefixes.sizes), prefixes.parents, strict=True):
            h, c = h.index_select(0, parents), c.index_select(0, parents)
            i, j, f, o = torch.addmm(gates, h, self.recurrent.weight.T).chunk(4, 1)
            c = _clip(torch.addcmul((f + 1).sigmoid() * c, i.sigmoid(), _tanh(j)), options.cell_clip)
            h = _clip(self.projection(o.sigmoid() * _tanh(c)), options.projection_clip)
            outputs.append(h)
        return torch.cat(outputs)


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
        halves = [torch.stack(layers, 1)[nodes] for layers, nodes in self._directions(sentences, 0)]
        pieces = torch.cat(halves, 2).split([len(sentence) + 2 for sentence in sentences])
        return pad_sequence(list(pieces), batch_first=True).transpose(1, 2)

    def predictors(self, sentences: Sentences) -> tuple[Tensor, Tensor]:
        """The two directions' top outputs, from which a softmax predicts words in pretraining.

        Each is (tokens + sentences, projection), with the sentences end to end. A sentence's forward rows
        predict `[*words, "</S>"]` and its backward rows `["<S>", *words]`; no row has seen its own target.
        """
        forward, backward = (layers[-1][nodes] for layers, nodes in self._directions(sentences, 1))
        return forward, backward

    def _directions(self, sentences: Sentences, unread: int) -> list[tuple[list[Tensor], Tensor]]:
        """Each direction's layers, (nodes, projection), and each token's node. It stops `unread` short."""
        words, numbered = number_words([[SENTENCE_START, *words, SENTENCE_END] for words in sentences])
        vectors = self.words(words)
        directions = []
        for backward in (False, True):
            read = [ids[unread:] if backward else ids[: len(ids) - unread] for ids in numbered]
            prefixes = Prefixes.of(read, vectors.device, backward=backward)
            layers = [vectors.index_select(0, prefixes.words)]
            for depth, lstm in enumerate(self.lstms[backward::2]):
                output = lstm(self.dropout(layers[-1]), prefixes)
                layers.append(output + layers[-1] if depth and self.options.skip_connections else output)
            directions.append((layers, prefixes.nodes))
        return directions

    @classmethod
    def read(cls, folder: StrPath) -> "BiLM":
        """The model in a folder with AllenAI's `*options.json` and `*weights.hdf5`."""
        options_file, weights_file = elmo_files.find(folder)
        with torch.device("meta"):
            model = cls(BiLMOptions.read(options_file))
        weights = elmo_files.read_weights(weights_file, model.options, model.state_dict())
        model.load_state_dict(weights, assign=True)
        return model.eval()

    def write(self, folder: StrPath) -> None:
        """Save `options.json` and `weights.hdf5` in AllenAI's format, which allennlp reads too."""
        elmo_files.write(folder, self.options, self.state_dict())


def _clip(values: Tensor, bound: float | None) -> Tensor:
    return values if bound is None else nn.functional.hardtanh(values, -bound, bound)


def _tanh(values: Tensor) -> Tensor:
    """On a CPU, torch's sigmoid is several times quicker than its tanh."""
    return (2 * values).sigmoid() * 2 - 1
