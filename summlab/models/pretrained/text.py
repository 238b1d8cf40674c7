"""A checkpoint's pieces, and summlab's words. The model reads the article as it was typed."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import accumulate, chain
from os.path import commonprefix
from typing import NamedTuple, cast

from jinja2 import TemplateError

from summlab.base import limits
from summlab.base.errors import SummlabError
from summlab.base.prompts import around_article
from summlab.models.batch import Batch, Example
from summlab.models.codec import Codec, Output
from summlab.models.pretrained.checkpoint import HubCheckpoint
from summlab.search.generation import Generation
from summlab.search.interface import Specials
from summlab.text import Tokens, Vocabulary, readable, tokenize
from summlab.text.articles import article_tokens
from summlab.text.reasoning import TAG, without_reasoning
from summlab.text.vocabulary import SPECIALS, STOP, UNK
from summlab.trace import Spans

_NO_ID = -1
_HERE = "\0article\0"  # holds the article's place in a chat template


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
        unk, pad = _NO_ID if unk is None else unk, stop if pad is None else pad
        self.specials = Specials(unk, pad, checkpoint.start, stop)
        added = self.marked.get_added_tokens_decoder().items()
        self.markers = {at for at, token in added if token.special and at != unk}
        self.unseen = self.markers - {at for at, token in added if TAG.fullmatch(token.content)}

    def of(self, text: str) -> list[int]:
        return self.plain.encode(text, add_special_tokens=False).ids

    @cached_property
    def tokens(self) -> list[str]:
        """Each id as text. One that begins a word has a space before it."""
        anchor, size = self.of("a"), self.checkpoint.config.get_text_config(decoder=True).vocab_size
        texts = self.marked.decode_batch([anchor, *([*anchor, at] for at in range(size))], False)
        tokens = [text[len(texts[0]) :] for text in texts[1:]]
        for marker in self.markers.intersection(range(size)):
            tokens[marker] = ""  # such as BART's <s>, which is no part of a word
        tokens[self.specials.stop] = SPECIALS[STOP]
        return tokens

    def texts(self, ids: Sequence[int], originals: Sequence[str]) -> list[str]:
        """The text of no ids, of the first, and so on up to all. Unknown pieces come from `originals`."""
        shown = [[at for at in ids[:count] if at not in self.unseen] for count in range(len(ids) + 1)]
        texts = self.marked.decode_batch(shown, False)
        if letters := self._lacking(shown[-1], originals):
            parts = (text.split(self.marked.id_to_token(self.specials.unk)) for text in texts)
            texts = ["".join(chain(*zip(["", *letters], each, strict=False))) for each in parts]
        return texts

    def _lacking(self, ids: list[int], originals: Sequence[str]) -> list[str]:
        """The letters behind each unknown piece, such as T5's for "ø".

        A model writes that piece when it copies one, so it is the one in `originals` that has the most of the
        same pieces around it. If those leave two spellings equally likely, it is shown as unknown.
        """
        unk, found = self.specials.unk, []
        encodings = self.plain.encode_batch(list(originals), add_special_tokens=False) if unk in ids else []
        for at in (at for at, piece in enumerate(ids) if piece == unk):
            shared: dict[int, set[str]] = {}
            for text, encoded in zip(originals, encodings, strict=True):
                own, offsets = encoded.ids, encoded.offsets
                for place in (place for place, piece in enumerate(own) if piece == unk):
                    sides = [ids[at::-1], own[place::-1]], [ids[at:], own[place:]]
                    count = sum(len(commonprefix(side)) for side in sides)  # noqa: RUF071
                    shared.setdefault(count, set()).add(text[slice(*offsets[place])].strip())
            best = shared[max(shared)] if shared else {""}
            found.append(best.pop() if len(best) == 1 else SPECIALS[UNK])
        return found


class PieceCodec(Codec):
    def __init__(self, pieces: Pieces, settings: Generation) -> None:
        super().__init__(Vocabulary(()), len(pieces.tokens), copies=False)
        self.pieces, self.specials, checkpoint = pieces, pieces.specials, pieces.checkpoint
        self._opening = [] if settings.first_token is None else [settings.first_token]
        self._chats, self._has_encoder = bool(checkpoint.tokenizer.chat_template), checkpoint.has_encoder
        self._prompt = around_article(settings.prompt)
        self._system = around_article(settings.system)[0]
        self._before, _, self._after = self._rendered().partition(_HERE)
        self._positions = checkpoint.positions or limits.SOURCE_TOKENS + limits.OUTPUT_TOKENS
        if settings.max_length > self._positions:
            raise SummlabError(f"{checkpoint.name} has {self._positions:,} positions; lower max_length.")
        room = checkpoint.source_positions if self._has_encoder else self._positions - settings.max_length
        self._room = settings.source_length if room is None else min(settings.source_length, room)

    def read(self, article: str, limit: int) -> Tokens:
        tokens = article_tokens(article, 2 * limit)  # a piece may hold two words, such as `),`
        count = self.layout(tokens, len(tokens.words)).reached if tokens.words else 0
        starts, cut = [at for at in tokens.sentence_starts if at < count], count < len(tokens.words)
        words, spans = tokens.words[:count], tokens.spans[:count]
        return Tokens(tokens.text, words, spans, starts, tokens.truncated or cut)

    def layout(self, article: Tokens, count: int) -> Layout:
        """The first `count` words, cut to fit. Prompt and article are one text, as the model was taught."""
        text, spans = typed(article, count)
        start, whole = len(self._before), self._before + text + self._after
        end, encoded = start + len(text), self.pieces.marked.encode(whole, add_special_tokens=not self._chats)
        # In the article, and in a chat's messages, a marker such as "</s>" is only text.
        texts = [(start, end)]
        if self._chats:
            opening, system = self._before.find(self._system.strip()), self._system.strip()
            texts = [(start - len(self._prompt[0].lstrip()), end + len(self._prompt[1].rstrip()))]
            texts += [(opening, opening + len(system))] * (opening > 0)
        pieces = []
        for piece, (a, b) in zip(encoded.ids, encoded.offsets, strict=True):
            is_text = piece in self.pieces.markers and any(b > low and a < high for low, high in texts)
            pieces += [(each, (a, b)) for each in (self.pieces.of(whole[a:b]) if is_text else [piece])]
        inside = [at for at, (_, (a, b)) in enumerate(pieces) if b > start and a < end]
        low, high = (inside[0], inside[-1] + 1) if inside else (len(pieces) - 1,) * 2
        ids = [piece for piece, _ in pieces]
        before, own, after = ids[:low], pieces[low:high], ids[high:]
        if (room := self._room - len(before) - len(after)) < 1:
            raise SummlabError(
                f"The prompt fills the {max(self._room, 0):,} pieces that the model may read; "
                "shorten it, raise source_length or lower max_length."
            )
        starts, ends = zip(*spans, strict=True)
        words = [min(bisect_right(ends, a - start), len(ends) - 1) for _, (a, _) in own[:room]]
        reached = len(ends)
        if len(own) > room:
            reached = max(words[-1] + 1, bisect_left(starts, own[room - 1][1][1] - start))
        return Layout([*before, *(piece for piece, _ in own[:room]), *after], len(before), words, reached)

    def layout_of(self, example: Example) -> Layout:
        return self.layout(cast(Tokens, example.article), len(example.source))

    def batch(self, examples: Sequence[Example]) -> Batch:
        sources = [self.layout_of(example).ids for example in examples]
        rooms = [self._positions - len(ids) * (not self._has_encoder) for ids in sources]
        targets = [self.target(example)[: room - 1] for example, room in zip(examples, rooms, strict=True)]
        targets = [ids[: limits.OUTPUT_TOKENS - 1] for ids in targets]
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
        example = batch.examples[row]
        followed = example.summary if example.target == list(given) else None
        originals = followed.text if followed else " ".join(given), typed(source, len(source.words))[0]
        texts = self.pieces.texts(ids, [_encodable(text) for text in originals])
        answer = without_reasoning(texts[-1])
        skipped, tokens = len(texts[-1]) - len(answer), tokenize(answer, lines=True)
        starts = list(accumulate((len(text.rstrip("\ufffd")) - skipped for text in texts[:-1]), max))
        answering = (at for at in range(len(ids)) if not skipped or len(texts[at + 1]) > skipped)
        opening = next((at for at in answering if ids[at] not in self.pieces.markers), 0)
        firsts = [opening, *(bisect_left(starts, end) for _, end in tokens.spans)][: len(tokens.words)]
        text, spans = "", []
        for part, (start, end) in zip(tokens.sentences, tokens.sentence_spans, strict=True):
            text += "\n" * bool(text)
            spans += [(a - start + len(text), b - start + len(text)) for a, b in tokens.spans[part]]
            text += tokens.text[start:end]
        return Output(tokens.words, firsts, min(len(given), len(firsts)), text, spans)

    def _rendered(self) -> str:
        """All that the model reads, with `_HERE` for the article."""
        user = _HERE.join(self._prompt)
        together = f"{self._system}\n\n{user}" if self._system else user
        if not self._chats:
            return together
        tokenizer = self.pieces.checkpoint.tokenizer
        render = partial(tokenizer.apply_chat_template, tokenize=False, add_generation_prompt=True)
        text = render([{"role": "user", "content": together}], enable_thinking=False)
        if self._system:
            messages = [{"role": "system", "content": self._system}, {"role": "user", "content": user}]
            with suppress(TemplateError):  # some templates, such as Gemma 2's, refuse a system message
                apart = render(messages, enable_thinking=False)
                text = apart if self._system.strip() in apart else text
        # DeepSeek-R1's template opens the reasoning, which would use up `max_length`.
        return text + "\n</think>\n\n" * text.rstrip().endswith("<think>")

    def target(self, example: Example) -> list[int]:
        """Bare words are given the article's case and spacing."""
        if example.summary is None:
            text = readable(example.target, cast(Tokens, example.article))[0]
        else:
            text = typed(example.summary, len(example.target))[0]
        goes_on = not self._has_encoder and not self._chats and not self._after[-1:].isspace()
        text = " ".join(_encodable(text).split())
        return self._opening + self.pieces.of(f" {text}" if goes_on and text else text)


def typed(tokens: Tokens, count: int) -> tuple[str, Spans]:
    """The first `count` tokens in their own case and spacing, without what lay unread between them."""
    parts, spans, size = [], [], 0
    for at in range(min(count, len(tokens.words))):
        spaced = at and tokens.is_spaced(at)
        gap = tokens.text[tokens.spans[at - 1][1] : tokens.spans[at][0]] if spaced else ""
        gap = gap.replace("\r\n", "\n") if not gap or gap.isspace() else "\n" if "\n" in gap else " "
        parts.append(gap + tokens.written(at))
        spans.append((size + len(gap), size := size + len(parts[-1])))
    return _encodable("".join(parts)), spans


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()
