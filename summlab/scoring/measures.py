"""What the texts alone say about an output. These columns exist for every system."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise
from math import nan
from typing import Any

from summlab.scoring.grammar import Grammar
from summlab.scoring.words import content_words, is_content, missing, names
from summlab.text import Tokens, tokenize
from summlab.text.articles import heading, main_text
from summlab.text.fragments import Overlap
from summlab.trace import Trace

_UNK = re.compile(r"(?i:\[unk\]|<unk>)|\bUNK\b")
_COPIED = 3  # words in a row; shorter matches happen by chance
_MOSTLY = 0.7  # of a sentence's word pairs; a paraphrase takes words from everywhere, and is no splice


def text_columns(
    article: str, output: str, reference: str, truncated_at: int | None = None
) -> dict[str, Any]:
    """Lengths, Newsroom's measures, novelty, repetition, and the evidence for the labels."""
    source, written = tokenize(main_text(article)), tokenize(output, lines=True)
    wanted = tokenize(reference).words
    overlap = Overlap(written.words, source.words)
    grammar = Grammar(overlap, written, source)
    columns = {
        "article_length": len(source.words),
        "reference_length": len(wanted),
        "output_length": len(written.words),
        "output_sentences": len(written.sentences),
        **Overlap(wanted, source.words).measures(),
        **{f"output_{name}": value for name, value in overlap.measures().items()},
        **_novelty(overlap, written),
        **{f"repeated_{n}grams": _repeated_share(written.words, n) for n in range(1, 5)},
        **_copy_places(overlap, source),
        "unk_count": len(_UNK.findall(output)),
        "repeated_words": _repeated_words(written),
        "unsupported_words": missing(written, names(written), source),
        "spliced_sentence": _spliced_sentence(overlap, written, source),
        "broken_sentence": grammar.broken_sentence(),
        "dangling_pronoun": grammar.dangling_pronoun(),
    }
    return columns | _fates(wanted, written, source, truncated_at)


def text_trace(article: str, output: str, reference: str | None = None, system: str = "") -> Trace:
    """The trace of a system of which only the output is known."""
    source, written = tokenize(article), tokenize(output, lines=True)
    return Trace(
        article, source.words, source.spans, written.words, output, written.spans, system, reference=reference
    )


def _share(flags: Sequence[float]) -> float:
    return sum(flags) / len(flags) if flags else nan


def _novelty(overlap: Overlap, written: Tokens) -> dict[str, float]:
    """The share of n-grams and of sentences that the article lacks (See et al., figure 6)."""
    shares = {}
    for n in range(1, 5):
        known = set(_ngrams(overlap.article, n))
        shares[f"novel_{n}grams"] = _share([ngram not in known for ngram in _ngrams(written.words, n)])
    article = f" {' '.join(overlap.article)} "
    whole = [f" {' '.join(written.words[part])} " not in article for part in written.sentences]
    return shares | {"novel_sentences": _share(whole)}


def _ngrams(words: Sequence[str], n: int) -> list[tuple[str, ...]]:
    return list(zip(*(words[start:] for start in range(n)), strict=False))


def _repeated_share(words: Sequence[str], n: int) -> float:
    """The share of n-grams that the output had already written (See et al., figure 4)."""
    ngrams = _ngrams(words, n)
    return 1 - len(set(ngrams)) / len(ngrams) if ngrams else nan


def _repeated_words(written: Tokens) -> str:
    """The first sentence or four words in a row that come twice, or a word that comes three times running."""
    words, seen = [word for word in written.words if word[0].isalnum()], set()
    sentences = [tuple(filter(str.isalnum, written.words[part])) for part in written.sentences]
    for passage in [*(sentence for sentence in sentences if 0 < len(sentence) < 4), *_ngrams(words, 4)]:
        if passage in seen:
            return " ".join(passage)
        seen.add(passage)
    return next((" ".join(ngram) for ngram in _ngrams(words, 3) if len(set(ngram)) == 1), "")


def _copy_places(overlap: Overlap, source: Tokens) -> dict[str, float]:
    """Where copied words come from. A passage that the article repeats counts at its first place."""
    places = [
        fragment.origins[0] + offset
        for fragment in overlap.fragments()
        if fragment.length >= _COPIED
        for offset in range(fragment.length)
    ]
    size, fourth = len(source.words), bisect_left(source.sentence_starts, heading(source)) + 3
    lead = [*source.sentence_starts[fourth:], size][0]
    return {
        "copy_position": _share([(place + 0.5) / size for place in places]),
        "copy_from_lead": _share([place < lead for place in places]),
    }


def _spliced_sentence(overlap: Overlap, written: Tokens, source: Tokens) -> str:
    """The first mostly copied sentence that joins passages from nowhere near each other."""
    pairs = set(pairwise(source.words))
    for part, (start, end) in zip(written.sentences, written.sentence_spans, strict=True):
        if not _share([pair in pairs for pair in pairwise(written.words[part])]) >= _MOSTLY:
            continue
        homes = [
            {bisect_right(source.sentence_starts, origin + length // 2) for origin in origins}
            for at, length, origins in overlap.fragments(part)
            if length > 1 and any(map(is_content, written.words[at : at + length]))
        ]
        for first, second in pairwise(homes):
            if second.isdisjoint(home + step for home in first for step in (-1, 0, 1)):
                return written.text[start:end]
    return ""


def _fates(
    wanted: Sequence[str], written: Tokens, source: Tokens, truncated_at: int | None
) -> dict[str, Any]:
    """The reference's content words that lie only past where reading stopped, or were read and left out."""
    cut = len(source.words) if truncated_at is None else bisect_left(source.spans, (truncated_at, 0))
    read, unread, used = set(source.words[:cut]), set(source.words[cut:]), set(written.words)
    content = content_words(wanted)
    lost = [word for word in content if word in unread and word not in read]
    offered = [word for word in content if word in read]
    missed = [word for word in offered if word not in used]
    return {
        "lost_share": len(lost) / max(len(content), 1),
        "lost_words": " ".join(lost),
        "missed_share": len(missed) / max(len(offered), 1),
        "missed_words": " ".join(missed),
    }
