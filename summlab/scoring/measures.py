"""What the texts alone say about an output. These columns exist for every system."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate, chain, pairwise
from math import nan
from typing import Any

from summlab.scoring.claims import claims
from summlab.scoring.grammar import broken_sentence, dangling_pronoun
from summlab.scoring.words import content_words, is_content, missing, names
from summlab.text import Tokens, tokenize
from summlab.text.articles import heading, main_text
from summlab.text.fragments import Overlap
from summlab.trace import Trace

_UNK = re.compile(r"(?i:\[unk\]|<unk>)|\bUNK\b")
_COPIED = 3  # words in a row; shorter matches happen by chance
_REPEATED = 7  # words in a row; a name or a term that comes twice is shorter
# Words at which a sentence may join two passages and stay true.
_JOINS = frozenset(", and but after as while when who which in on at for with of to by from".split())  # noqa: SIM905


def text_columns(
    article: str, output: str, reference: str, truncated_at: int | None = None
) -> dict[str, Any]:
    """Lengths, Newsroom's measures, novelty, repetition, and the evidence for the labels."""
    source, written = tokenize(main_text(article)), tokenize(output, lines=True)
    wanted = tokenize(reference).words
    overlap = Overlap(written.words, source.words)
    sentences = [claim.tokens for claim in claims(output)]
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
        "repeated_words": _repeated_words(sentences),
        "unsupported_words": missing(sentences, map(names, sentences), source),
        "spliced_sentence": _spliced_sentence(sentences, source),
        "broken_sentence": broken_sentence(sentences, source),
        "dangling_pronoun": dangling_pronoun(sentences),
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


def _repeated_words(sentences: list[Tokens]) -> str:
    """The first sentence or long passage that comes twice, or a word that comes three times running."""
    bare = [tuple(word for word in sentence.words if word[0].isalnum()) for sentence in sentences]
    words, seen = list(chain.from_iterable(bare)), set()
    for passage in [*(each for each in bare if len(each) < _REPEATED), *_ngrams(words, _REPEATED)]:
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


def _spliced_sentence(sentences: list[Tokens], source: Tokens) -> str:
    """The first sentence that is wholly copied, and jumps to a distant place in the middle of a clause."""
    words = [word for sentence in sentences for word in sentence.words]
    overlap, ends = Overlap(words, source.words), accumulate(len(each.words) for each in sentences)
    for sentence, (start, end) in zip(sentences, pairwise([0, *ends]), strict=True):
        fragments = [each for each in overlap.fragments(slice(start, end)) if each.length > _COPIED]
        if sum(fragment.length for fragment in fragments) < end - start - 1:  # the stop may be new
            continue
        for one, other in pairwise(fragments):
            here, there = (
                {bisect_right(source.sentence_starts, origin + each.length // 2) for origin in each.origins}
                for each in (one, other)
            )
            is_distant = there.isdisjoint(home + step for home in here for step in (-1, 0, 1))
            has_content = all(any(map(is_content, words[at : at + size])) for at, size, _ in (one, other))
            if (
                is_distant
                and has_content
                and _JOINS.isdisjoint(words[one.start + one.length - 1 : other.start + 1])
            ):
                return sentence.text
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
