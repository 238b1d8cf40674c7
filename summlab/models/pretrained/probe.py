"""What is learnt of a network by making it copy phrases from a short text.

First, that summlab's steps give what the library's own pass gives. Second, which heads show where a word came
from: most rest on the first token and on full stops, and a mean of them all shows little else.
"""

from typing import Any, NamedTuple

import torch
from torch import Tensor

from summlab.base.errors import SummlabError
from summlab.models.batch import Example
from summlab.models.pretrained.decoder import PretrainedDecoder
from summlab.models.pretrained.text import PieceCodec, Pieces
from summlab.search.generation import Generation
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
_HEADS = 4
_TOLERANCE = {torch.float32: 0.01, torch.bfloat16: 0.5}  # of a log-probability


class Probed(NamedTuple):
    heads: Tensor  # (layers, heads), 1 for those that follow a copy best
    piece_values: int  # in one piece's keys and values


@torch.no_grad()
def probe(decoder: PretrainedDecoder, pieces: Pieces, settings: Generation) -> Probed:
    codec, summary, network = PieceCodec(pieces, settings), tokenize(SUMMARY), decoder.network
    source = codec.read(ARTICLE, settings.source_length)
    example = Example(source.words, source.sentence_starts, summary.words, article=source, summary=summary)
    batch = codec.batch([example]).to(network.device)
    ids, cause = batch.target[0], "its scores differ"
    try:
        article, state, stepped = decoder.read(codec.layout_of(example)), dict[str, Any](), []
        for previous, word in zip(batch.previous[0, :3], ids, strict=False):
            log_probs, state, _ = decoder.run([article], state, previous.view(1, 1, 1), [])
            stepped.append(log_probs[0, 0, 0, word])
        attention = decoder.by_head(article, ids, len(source.words))
        gap = torch.stack(stepped) - decoder.reference_forward(batch)[0, :3]
        agrees = bool(gap.abs().max() <= _TOLERANCE[network.dtype])
    except (RuntimeError, ValueError, TypeError, LookupError, AttributeError) as error:
        agrees, cause = False, str(error).strip().partition("\n")[0][:80]
    if not agrees:
        raise SummlabError(
            f"summlab cannot step {decoder.checkpoint.name}, a {network.config.model_type} model ({cause}); "
            "name one with ordinary attention, such as BART, T5, Pegasus or Llama."
        )
    written = codec.decode(batch, 0, ids[:-1].tolist(), source, ())
    hits = torch.zeros_like(attention[0, ..., 0])
    for word, step in zip(written.words, written.firsts, strict=True):
        if source.words.count(word) == 1:
            hits += attention[step, ..., source.words.index(word)]
    best = hits.flatten().topk(min(_HEADS, hits.numel())).indices
    heads = torch.zeros(hits.numel()).index_fill(0, best.cpu(), 1).view(hits.shape)
    return Probed(heads, sum(each[:, 0].numel() for each in (*article.keys, *article.values)))
