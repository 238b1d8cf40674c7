"""ELMo's layer 0: a word's vector from its spelling alone (Kim et al. 2016)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from summlab.embeddings.elmo_files import BiLMOptions

SENTENCE_START, SENTENCE_END = "<S>", "</S>"
# Characters 0 to 255 are UTF-8 bytes.
_MARKERS = {SENTENCE_START: [256], SENTENCE_END: [257]}
_WORD_START, _WORD_END, _PADDING = 258, 259, 260
_WORDS_AT_ONCE = 128


def linear(inputs: int, outputs: int, *, gain: float = 1.0, bias: float | None = 0.0) -> nn.Linear:
    """A linear map that starts by multiplying its input's typical size by `gain`."""
    layer = nn.Linear(inputs, outputs, bias=bias is not None)
    bound = gain * (3 / inputs) ** 0.5
    nn.init.uniform_(layer.weight, -bound, bound)
    if bias is not None:
        nn.init.constant_(layer.bias, bias)
    return layer


class Highway(nn.Module):
    """x' = g relu(W x) + (1 - g) x. The gate g, "carry" in AllenAI's files, starts nearly shut."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.transform = linear(width, width)
        self.gate = linear(width, width, bias=-2.0)

    def forward(self, x: Tensor) -> Tensor:
        return torch.lerp(x, self.transform(x).relu().to(x.dtype), self.gate(x).sigmoid().to(x.dtype))


class CharacterCNN(nn.Module):
    """Convolutions over a word's bytes, their maxima, highway layers and a projection."""

    def __init__(self, options: BiLMOptions) -> None:
        super().__init__()
        self.options = options
        features = sum(count for _, count in options.filters)
        table = torch.empty(_PADDING + 1, options.character_width).uniform_(-1, 1)
        self.characters = nn.Embedding.from_pretrained(table, freeze=False)
        self.filters = nn.ModuleList(
            linear(width * options.character_width, count) for width, count in options.filters
        )
        self.highways = nn.Sequential(*(Highway(features) for _ in range(options.highways)))
        self.projection = linear(features, options.projection)

    def forward(self, words: Sequence[str]) -> Tensor:
        """(words, projection)"""
        return self.projection(self.highways(self._features(words)))

    @torch.no_grad()
    def centre(self, words: Sequence[str]) -> None:
        """Shift a new network so that these words' vectors have mean 0 and deviation 1.

        A maximum over random filters is about the same for every word, and hides what tells them apart.
        """
        usual = self._features(words).median(0).values.split([count for _, count in self.options.filters])
        for bank, level in zip(self.filters, usual, strict=True):
            bank.get_parameter("bias").sub_(level)
        deviation, mean = torch.std_mean(self(words), 0)
        self.projection.bias.sub_(mean).div_(deviation)
        self.projection.weight.div_(deviation[:, None])

    def _features(self, words: Sequence[str]) -> Tensor:
        spellings = [self._spell(word) for word in words]
        order = sorted(range(len(words)), key=lambda index: len(spellings[index]))
        features = []
        for start in range(0, len(words), _WORDS_AT_ONCE):
            group = [spellings[index] for index in order[start : start + _WORDS_AT_ONCE]]
            # Windows of padding alone are all equal, so one of them gives the same maximum as the lot.
            slots = min(len(group[-1]) + max(self.options.filters)[0], self.options.word_slots)
            ids = [spelling + [_PADDING] * (slots - len(spelling)) for spelling in group]
            features.append(self._convolve(torch.tensor(ids, device=self.characters.weight.device)))
        return torch.cat(features)[torch.tensor(order).argsort()]

    def _spell(self, word: str) -> list[int]:
        inside = _MARKERS.get(word) or word.encode("utf-8", "ignore")[: self.options.word_slots - 2]
        return [_WORD_START, *inside, _WORD_END]

    def _convolve(self, ids: Tensor) -> Tensor:
        """(words, slots) to (words, features)"""
        characters = self.characters(ids)
        maxima = [
            bank(characters.unfold(1, width, 1).transpose(2, 3).flatten(2)).amax(1)
            for (width, _), bank in zip(self.options.filters, self.filters, strict=True)
        ]
        features = torch.cat(maxima, 1)
        return features.relu() if self.options.activation == "relu" else features.tanh()
