"""A checkpoint's pieces, and summlab's words. The model reads the article as it was typed."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

from summlab.base import limits
from summlab.base.errors import SummlabError
from summlab.models.batch import Batch, Example
from summlab.models.codec import Codec, Output
from summlab.models.pretrained.checkpoint import HubCheckpoint
from summlab.search.generation import ARTICLE, Generation
from summlab.search.interface import Specials
from summlab.text import Tokens, Vocabulary, readable, tokenize
from summlab.text.articles import article_tokens
from summlab.text.vocabulary import SPECIALS, STOP
from summlab.trace import Spans

_NO_ID = -1


class Layout(NamedTuple):
    """An article inside its prompt."""

    ids: list[int]
    first: int  # where the article's own pieces begin
    words: list[int]  # the word that each of those begins in
    reached: int  # how many words they touch


class Pieces:
    """What is costly to make of a tokenizer, and the same under any settings."""

    def __init__(self, checkpoint: HubCheckpoint) -> None:
        self.checkpoint, tokenizer = checkpoint, checkpoint.tokenizer
        saved = tokenizer.backend_tokenizer.to_str()
        self.marked, self.plain = (type(tokenizer.backend_tokenizer).from_str(saved) for _ in range(2))
        for each in (self.marked, self.plain):
            each.no_truncation()
            each.no_padding()
        self.plain.encode_special_tokens = True  # "</s>" in an article is only text
        unk, pad, stop = tokenizer.unk_token_id, tokenizer.pad_token_id, checkpoint.stops[0]
        self.specials = Specials(
            _NO_ID if unk is None else unk, stop if pad is None else pad, checkpoint.start, stop
        )
        self.markers = {at for at, token in self.marked.get_added_tokens_decoder().items() if token.special}

    def of(self, text: str) -> list[int]:
        return self.plain.encode(text, add_special_tokens=False).ids

    @cached_property
    def tokens(self) -> list[str]:
        """Each id as text. One that begins a word has a space before it."""
        anchor, size = self.of("a"), self.checkpoint.config.get_text_config(decoder=True).vocab_size
        texts = self.marked.decode_batch([anchor, *([*anchor, at] for at in range(size))], False)
        tokens = [text[len(texts[0]) :] for text in texts[1:]]
        for marker in self.markers.intersection(range(size)) - {self.specials.unk}:
            tokens[marker] = ""  # such as BART's <s>, which is no part of a word
        tokens[self.specials.stop] = SPECIALS[STOP]
        return tokens


class PieceCodec(Codec):
    reads_all = True

    def __init__(self, pieces: Pieces, settings: Generation) -> None:
        super().__init__(Vocabulary(()), len(pieces.tokens), copies=False)
        self.pieces, self.specials, checkpoint = pieces, pieces.specials, pieces.checkpoint
        self._opening = [] if settings.first_token is None else [settings.first_token]
        self._chats = not checkpoint.has_encoder and bool(checkpoint.tokenizer.chat_template)
        self._before, _, self._after = self._prompt(checkpoint.tokenizer, settings.prompt).partition(ARTICLE)
        self._positions = checkpoint.positions or limits.SOURCE_TOKENS + limits.OUTPUT_TOKENS
        self._has_encoder = checkpoint.has_encoder
        if settings.max_length > self._positions:
            raise SummlabError(f"{checkpoint.name} has {self._positions:,} positions; lower max_length.")
        self._room = min(
            settings.source_length, self._positions - settings.max_length * (not self._has_encoder)
        )

    def read(self, article: str, limit: int) -> Tokens:
        tokens = article_tokens(article, 2 * limit)  # a piece may hold two words, such as `),`
        count = self.layout(tokens, len(tokens.words)).reached if tokens.words else 0
        starts, cut = [at for at in tokens.sentence_starts if at < count], count < len(tokens.words)
        return Tokens(
            tokens.text, tokens.words[:count], tokens.spans[:count], starts, tokens.truncated or cut
        )

    def layout(self, article: Tokens, count: int) -> Layout:
        """The first `count` words, cut to fit. Prompt and article are one text, as the model was taught."""
        text, spans = typed(article, count)
        start, whole = len(self._before), self._before + text + self._after
        encoded = self.pieces.marked.encode(whole, add_special_tokens=not self._chats)
        inside = [at for at, (a, b) in enumerate(encoded.offsets) if b > start and a < start + len(text)]
        ids, offsets = encoded.ids, encoded.offsets
        before, after = (ids[: inside[0]], ids[inside[-1] + 1 :]) if inside else (ids[:-1], ids[-1:])
        own = []
        for at in inside:
            is_text = ids[at] in self.pieces.markers  # or unknown, which stays so
            own += [
                (piece, offsets[at])
                for piece in (self.pieces.of(whole[slice(*offsets[at])]) if is_text else [ids[at]])
            ]
        if (room := self._room - len(before) - len(after)) < 1:
            raise SummlabError(
                f"The prompt fills the {max(self._room, 0):,} pieces that the model may read; "
                "shorten it, raise source_length or lower max_length."
            )
        starts, ends = zip(*spans, strict=True)
        words = [min(bisect_right(ends, a - start), len(ends) - 1) for _, (a, _) in own[:room]]
        reached = (
            max(words[-1] + 1, bisect_left(starts, own[room - 1][1][1] - start))
            if len(own) > room
            else len(ends)
        )
        return Layout([*before, *(piece for piece, _ in own[:room]), *after], len(before), words, reached)

    def layout_of(self, example: Example) -> Layout:
        return self.layout(_article(example), len(example.source))

    def batch(self, examples: Sequence[Example]) -> Batch:
        sources = [self.layout_of(example).ids for example in examples]
        rooms = [
            min(self._positions - len(ids) * (not self._has_encoder), limits.OUTPUT_TOKENS) for ids in sources
        ]
        targets = [self._target(example)[: room - 1] for example, room in zip(examples, rooms, strict=True)]
        return Batch.of_ids(examples, self.pieces.tokens, self.specials, sources, targets)

    def positions(self, example: Example) -> Spans:
        """The prompt's pieces go with the nearest word."""
        ids, first, words, _ = self.layout_of(example)
        words = [0] * first + words + [len(example.source) - 1] * (len(ids) - first - len(words))
        return [(word, word + 1) for word in words]

    def units(self, example: Example) -> Spans:
        return super().positions(example)

    def unknown(self, words: Iterable[str]) -> list[str]:
        return [word for word in words if self.specials.unk in self.pieces.of(_encodable(word))]

    def continuation(self, token: str) -> str | None:
        return token if token[:1].isalnum() else None

    def decode(
        self, batch: Batch, row: int, ids: Sequence[int], source: Tokens, given: Sequence[str]
    ) -> Output:
        """A word begins with the first piece after the word before, so one within a piece has none."""
        texts = self.pieces.marked.decode_batch([ids[:count] for count in range(len(ids) + 1)], True)
        starts = list(accumulate((len(text.rstrip("\ufffd")) for text in texts[:-1]), max))
        tokens = tokenize(texts[-1], lines=True)
        opening = next((at for at, piece in enumerate(ids) if piece not in self.pieces.markers), 0)
        firsts = [opening, *(bisect_left(starts, end) for _, end in tokens.spans)][: len(tokens.words)]
        text, spans = "", []
        for part, (start, end) in zip(tokens.sentences, tokens.sentence_spans, strict=True):
            text += "\n" * bool(text)
            spans += [(a - start + len(text), b - start + len(text)) for a, b in tokens.spans[part]]
            text += tokens.text[start:end]
        return Output(tokens.words, firsts, min(len(given), len(firsts)), text, spans)

    def _prompt(self, tokenizer: Any, prompt: str) -> str:
        if not self._chats:
            return prompt
        turn = [{"role": "user", "content": prompt}]
        return tokenizer.apply_chat_template(
            turn, tokenize=False, add_generation_prompt=True, enable_thinking=False
        )

    def _target(self, example: Example) -> list[int]:
        """Bare words are given the article's case and spacing."""
        if example.summary is None:
            text = readable(example.target, _article(example))[0]
        else:
            text = typed(example.summary, len(example.target))[0]
        goes_on = not self._has_encoder and not self._chats and not self._after[-1:].isspace()
        return self._opening + self.pieces.of(
            " " * (goes_on and bool(text)) + " ".join(_encodable(text).split())
        )


def typed(tokens: Tokens, count: int) -> tuple[str, Spans]:
    """The first `count` tokens in their own case and spacing, without what lay unread between them."""
    parts, spans, size = [], [], 0
    for at in range(min(count, len(tokens.words))):
        gap = (
            tokens.text[tokens.spans[at - 1][1] : tokens.spans[at][0]] if at and tokens.is_spaced(at) else ""
        )
        gap = gap.replace("\r\n", "\n") if not gap or gap.isspace() else "\n" if "\n" in gap else " "
        parts.append(gap + tokens.written(at))
        spans.append((size + len(gap), size := size + len(parts[-1])))
    return _encodable("".join(parts)), spans


def _article(example: Example) -> Tokens:
    if example.article is not None:
        return example.article
    return replace(tokenize(" ".join(example.source)), sentence_starts=example.sentence_starts)


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()
