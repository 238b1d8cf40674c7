"""What is learnt of a network by making it copy phrases from a short text.

First, which heads show where a word came from: most rest on the first token and on full stops, and a mean of
them all shows little else. Second, whether summlab's steps give what the library's own pass gives.
"""

from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import torch
from torch import Tensor

from summlab.base import hub
from summlab.base.prompts import with_query
from summlab.kernels.linear import twin
from summlab.models.batch import Example
from summlab.models.pretrained.attention import by_word
from summlab.models.pretrained.decoder import LibraryDecoder, SteppedDecoder
from summlab.models.pretrained.text import PieceCodec, Pieces
from summlab.text import tokenize

# Model-written, for this purpose.
ARTICLE = (
    "The harbour at Penlow reopened on Friday after a storm tore forty metres from its northern wall. "
    "Engineers worked through three nights to sink steel piles behind the gap, and divers cleared the "
    "channel of granite blocks. Fishing crews, who had been unable to sail for nineteen days, landed their "
    "first mackerel before noon. Harbour master Ines Calloway said a permanent repair would cost about two "
    "million pounds and could not begin until spring. The county council has asked ministers for an "
    "emergency grant. A cafe on the quay, which was flooded to its ceiling, remains closed."
)
SUMMARY = (
    "A storm tore forty metres from its northern wall. Ines Calloway said a permanent repair would cost "
    "about two million pounds. Fishing crews landed their first mackerel before noon. Divers cleared the "
    "channel of granite blocks. The county council has asked ministers for an emergency grant."
)
_HEADS, _MOST_LAYERS = 4, 1000
_TOLERANCE = {torch.float32: 0.01, torch.bfloat16: 0.5}  # of a log-probability
_ORDINARY = {"full_attention", "sliding_attention"}  # chunked layers, for one, differ only on long texts


class Probed(NamedTuple):
    heads: Tensor  # (layers, heads), 1 for those that follow a copy best; empty if there is no attention
    piece_values: int | None  # in one piece's keys and values; None if summlab cannot step the network


@torch.no_grad()
def probe(network: Any, pieces: Pieces) -> Probed:
    checkpoint, summary = pieces.checkpoint, tokenize(SUMMARY)
    settings = replace(checkpoint.generation, prompt=with_query(checkpoint.generation.prompt, ""), system="")
    codec = PieceCodec(pieces, settings)
    source = codec.read(ARTICLE, settings.source_length)
    example = Example(source.words, source.sentence_starts, summary.words, article=source, summary=summary)
    batch, layout = codec.batch([example]).to(network.device), codec.layout_of(example)
    ids, previous = batch.target[0], batch.previous[0]
    with hub.opening(checkpoint.name):
        library = LibraryDecoder.of(checkpoint, twin(network))
        logits, _, seen = library.follow(prompted := library.read(layout), previous, range(_MOST_LAYERS))

    piece_values, layers = None, getattr(checkpoint.config.get_text_config(decoder=True), "layer_types", None)
    if _ORDINARY.issuperset(layers or ()) and not checkpoint.other_settings:
        with hub.quiet(), suppress(Exception):  # each kind of network that does not fit fails in its own way
            decoder = SteppedDecoder.of(checkpoint, twin(network))
            article, state, steps = decoder.read(layout), dict[str, Any](), []
            for token in previous[:3]:
                step, state, _ = decoder.run([article], state, token.view(1, 1, 1), [])
                steps.append(step)
            steps.append(decoder.follow(article, previous, []).logits[:, 3:])
            gaps = (torch.cat(steps, 1).log_softmax(-1) - logits.log_softmax(-1))[0].gather(1, ids[:, None])
            if gaps.abs().max() <= _TOLERANCE[network.dtype] and len(seen) == len(article.keys):
                piece_values = sum(each[:, 0].numel() for each in (*article.keys, *article.values))

    if not seen:
        return Probed(torch.zeros(0, 0), piece_values)
    attention = by_word(seen, prompted.words, len(source.words))
    written = codec.decode(batch, 0, ids[:-1].tolist(), source, ())
    hits = torch.zeros_like(attention[0, ..., 0])
    for word, first in zip(written.words, written.firsts, strict=True):
        if source.words.count(word) == 1:
            hits += attention[first, ..., source.words.index(word)]
    best = hits.flatten().topk(min(_HEADS, hits.numel())).indices
    return Probed(torch.zeros(hits.numel()).index_fill(0, best.cpu(), 1).view(hits.shape), piece_values)
