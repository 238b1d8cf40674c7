"""From decoding settings to the search's rules."""

from collections.abc import Mapping
from dataclasses import replace

import torch

from summlab.base.errors import SummlabError, unknown
from summlab.search.beam import beam_search
from summlab.search.decoding import Decoding
from summlab.search.features import Feature, Features
from summlab.search.generation import Generation, generation_rules
from summlab.search.hypotheses import Beam
from summlab.search.lattice import Lattice, Observer
from summlab.search.rules import Among, Banned, Length, NoRepeats, Prefix, Rule
from summlab.search.splicing import Splices, route
from summlab.summarizer.encoded import EncodedBatch
from summlab.text import tokenize


def search(
    encoded: EncodedBatch,
    features: Mapping[str, Feature],
    defaults: Decoding,
    observe: Observer | None = None,
) -> Lattice:
    """`defaults` are the model's own settings, which the reading's may have changed."""
    rules = [*_scoring(encoded, features), *_prefixed(encoded, _bans(encoded, defaults))]
    return beam_search(encoded.model, empty_beam(encoded), rules, encoded.decoding, observe)


def empty_beam(encoded: EncodedBatch) -> Beam:
    specials, device = encoded.batch.specials, encoded.model.device
    return Beam(encoded.memory, encoded.state, specials, len(encoded.sources), device)


def _scoring(encoded: EncodedBatch, features: Mapping[str, Feature]) -> list[Rule]:
    decoding = encoded.decoding
    for name in dict(decoding.features).keys() - features.keys():
        raise unknown("feature", name, features)
    weighted = [(features[name], weight) for name, weight in decoding.features if weight]
    if not weighted and decoding.model_weight == 1 and not decoding.stop_bonus:
        return []
    source, tokens = encoded.batch.extended, encoded.positions
    return [Features(source, tokens, weighted, decoding.model_weight, decoding.stop_bonus)]


def _bans(encoded: EncodedBatch, defaults: Decoding) -> list[Rule]:
    decoding, batch = encoded.decoding, encoded.batch
    if isinstance(decoding, Generation):
        if decoding.splicing != "free":
            raise SummlabError(
                "The rules against splicing are for models that copy words; leave splicing free."
            )
        return generation_rules(decoding, len(encoded.sources), encoded.model.device)
    unk, pad, start, stop = batch.specials
    rules = [Banned([*{pad, start} - {stop}, *[unk] * (not decoding.allow_unk)]), _length(encoded, defaults)]
    if decoding.block_ngrams:
        rules.append(NoRepeats(decoding.block_ngrams))
    if decoding.p_gen in (0, 1):  # the gate's logit is finite, so its other side keeps a little probability
        generated = torch.arange(len(batch.generated), device=batch.source.device)
        rules.append(Among(generated.expand(len(batch.source), -1) if decoding.p_gen else batch.extended))
    if decoding.splicing != "free" and encoded.model.copies:  # a route may pass through any word
        rules.append(_faithful(encoded, defaults))
    return rules


def _faithful(encoded: EncodedBatch, defaults: Decoding) -> Rule:
    decoding, codec, examples = encoded.decoding, encoded.model.codec, encoded.batch.examples
    if codec.unit != "word":
        raise SummlabError("This model does not read words, so it has none to splice; set splicing=free.")
    routes = [
        route(source, codec.positions(example), decoding)
        for source, example in zip(encoded.sources, examples, strict=True)
    ]
    full_stop = codec.batch([replace(each, target=["."]) for each in examples]).target[:, 0]
    insists = decoding.min_length > defaults.min_length or decoding.min_length == decoding.max_length
    return Splices(encoded.batch.extended, full_stop, routes, decoding, insists)


def _length(encoded: EncodedBatch, defaults: Decoding) -> Rule:
    """Under its own minimum a model would pad out a very short article, so both bounds give way."""
    low, high = encoded.decoding.min_length, encoded.decoding.max_length
    sizes = encoded.batch.mask.sum(1)
    if low != defaults.min_length or low == high or sizes.min() >= 2 * low:
        return Length(torch.full_like(sizes, low))
    most = torch.where(sizes < low, len(encoded.decoding.prefix_words) + sizes, high)
    return Length(((sizes + 1) // 2).clamp(max=low), most)


def _prefixed(encoded: EncodedBatch, bans: list[Rule]) -> list[Rule]:
    if not (words := encoded.decoding.prefix_words):
        return bans
    typed = tokenize(prefix) if isinstance(prefix := encoded.decoding.prefix, str) else None
    forced = encoded.model.batch(
        [replace(each, target=words, summary=typed, stops=False) for each in encoded.batch.examples]
    )
    if forced.target.shape[1] > encoded.decoding.steps:
        raise SummlabError(
            f"The prefix is longer than max_length, {encoded.decoding.max_length}; raise that."
        )
    return [Prefix(forced.target.masked_fill(~forced.target_mask, -1), bans)]
