"""From decoding settings to the search's rules, and from the search to traces."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from zlib import crc32

import torch
from torch.nn.utils.rnn import pad_sequence

from summlab.base.errors import SummlabError, unknown
from summlab.models.sources import encode
from summlab.search.beam import beam_search
from summlab.search.decoding import Decoding
from summlab.search.features import Feature, Features
from summlab.search.generation import Generation, generation_rules
from summlab.search.hypotheses import Beam
from summlab.search.lattice import DetailedLattice, Lattice
from summlab.search.rules import Among, Banned, Length, Longest, NoRepeats, Prefix, Rule, Sampling
from summlab.search.splicing import Splices, route
from summlab.summarizer import tracing
from summlab.summarizer.encoded import EncodedBatch
from summlab.text import tokenize
from summlab.trace import Trace

_KEPT = "The words before one whose attention is forced were kept as they were."


@dataclass(frozen=True)
class Search:
    """A summarizer's way of searching. Each batch brings its own settings."""

    features: Mapping[str, Feature]
    rules: Sequence[Rule]  # the user's own
    defaults: Decoding  # the model's own settings

    @torch.no_grad()
    def n_best(self, encoded: EncodedBatch, system: str) -> list[Trace]:
        """One article's best summaries, or its samples, with all their detail."""
        if encoded.model.generates_itself:
            return self._generated(encoded, system, DetailedLattice)
        decoding, traces = encoded.decoding, []
        searches, count = (decoding.n_best, 1) if decoding.samples else (1, decoding.n_best)
        for sample in range(searches):
            lattice = self.run(encoded, DetailedLattice, sample)
            traces += tracing.searched(encoded, system, lattice, count)
        return traces

    @torch.no_grad()
    def best(self, encoded: EncodedBatch, system: str) -> list[Trace]:
        """Each article's best summary, without the alternatives, the reasons or the beam."""
        if encoded.model.generates_itself:
            return self._generated(encoded, system, Lattice)[:1]
        return tracing.searched(encoded, system, self.run(encoded), 1)

    def run(self, encoded: EncodedBatch, kind: type[Lattice] = Lattice, sample: int = 0) -> Lattice:
        """The words before an attended word are those of a search in which its attention was still free."""
        decoding, prefix = encoded.decoding, _prefix(encoded)
        attend = sorted(decoding.attend)
        for count, (step, _) in enumerate(attend):
            if step > prefix.words.shape[1]:
                earlier = replace(decoding, attend=tuple(attend[:count]))
                memory, _ = encode(encoded.model, encoded.batch, earlier)
                found = self._run(encoded._replace(decoding=earlier, memory=memory), prefix, Lattice, sample)
                stop = encoded.batch.specials.stop
                kept = [torch.tensor([*best.tokens, stop][:step]) for (best,) in found.n_best(1)]
                prefix = Prefix(pad_sequence(kept, True, -1).to(encoded.model.device), (), _KEPT)
        return self._run(encoded, prefix, kind, sample)

    def _generated(self, encoded: EncodedBatch, system: str, kind: type[Lattice]) -> list[Trace]:
        if self.rules:
            raise SummlabError(f"{system} writes through the library's generate, so remove your own rules.")
        paths = [tracing.Path(0, ids) for ids in encoded.model.generate(encoded.memory)]
        return [tracing.forced(encoded, system, path, kind) for path in paths]

    def _run(self, encoded: EncodedBatch, prefix: Prefix, kind: type[Lattice], sample: int) -> Lattice:
        decoding, last = encoded.decoding, []
        if decoding.samples:
            encoded = encoded._replace(decoding=replace(decoding, beam=1, n_best=1))
            # Each article has noise of its own, or the samples of a corpus would not be independent.
            texts = (" ".join(source.words).encode(errors="replace") for source in encoded.sources)
            seeds = [(decoding.seed, sample, crc32(text)) for text in texts]
            last = [Sampling(decoding.temperature or 1, decoding.top_p, seeds)]
        bans = [*_bans(encoded, self.defaults), *self.rules, *_splicing(encoded, self.defaults)]
        bans = [replace(prefix, overruled=bans)] if prefix.words.numel() else bans
        rules = [*self._scoring(encoded), *bans, *last]
        return beam_search(encoded.model, empty_beam(encoded), rules, encoded.decoding, kind)

    def _scoring(self, encoded: EncodedBatch) -> list[Rule]:
        """Features copies the model's scores, so a user's rule cannot change a trace's probabilities."""
        decoding = encoded.decoding
        for name in dict(decoding.features).keys() - self.features.keys():
            raise unknown("feature", name, self.features)
        weighted = [(name, self.features[name], weight) for name, weight in decoding.features if weight]
        if not (weighted or self.rules or decoding.model_weight != 1 or decoding.stop_bonus):
            return []
        source, tokens = encoded.batch.extended, encoded.positions
        return [Features(source, tokens, weighted, decoding.model_weight, decoding.stop_bonus)]


def empty_beam(encoded: EncodedBatch) -> Beam:
    specials, device = encoded.batch.specials, encoded.model.device
    return Beam(encoded.memory, encoded.state, specials, len(encoded.sources), device)


def _bans(encoded: EncodedBatch, defaults: Decoding) -> list[Rule]:
    decoding, batch = encoded.decoding, encoded.batch
    if isinstance(decoding, Generation):
        return generation_rules(decoding, len(encoded.sources), encoded.model.device)
    unk, pad, start, stop = batch.specials
    rules = [
        Banned([*{pad, start} - {stop}, *[unk] * (not decoding.allow_unk)]),
        *_lengths(encoded, defaults),
    ]
    if decoding.block_ngrams:
        rules.append(NoRepeats(decoding.block_ngrams))
    if decoding.p_gen in (0, 1):  # the gate's logit is finite, so its other side keeps a little probability
        generated = torch.arange(len(batch.generated), device=batch.source.device)
        rules.append(Among(generated.expand(len(batch.source), -1) if decoding.p_gen else batch.extended))
    return rules


def _splicing(encoded: EncodedBatch, defaults: Decoding) -> list[Rule]:
    decoding, codec, examples = encoded.decoding, encoded.model.codec, encoded.batch.examples
    if decoding.splicing != "free" and isinstance(decoding, Generation):
        raise SummlabError("The rules against splicing are for models that copy words; leave splicing free.")
    if decoding.splicing == "free" or not encoded.model.copies:  # a route may pass through any word
        return []
    if codec.unit != "word":
        raise SummlabError("This model does not read words, so it has none to splice; set splicing=free.")
    if decoding.attend:  # it may lead to the last sentence, after which nothing would be left to copy
        decoding = replace(decoding, in_order=False)
    routes = [
        route(source, codec.positions(example), decoding)
        for source, example in zip(encoded.sources, examples, strict=True)
    ]
    full_stop = codec.batch([replace(each, target=["."]) for each in examples]).target[:, 0]
    insists = decoding.min_length > defaults.min_length or decoding.min_length == decoding.max_length
    return [Splices(encoded.batch.extended, full_stop, routes, decoding, insists)]


def _lengths(encoded: EncodedBatch, defaults: Decoding) -> list[Rule]:
    """Under its own minimum a model would pad out a very short article, so both bounds give way."""
    low, high = encoded.decoding.min_length, encoded.decoding.max_length
    sizes = encoded.batch.mask.sum(1)
    if low != defaults.min_length or low == high or sizes.min() >= 2 * low:
        return [Length(torch.full_like(sizes, low))]
    most = torch.where(sizes < low, len(encoded.decoding.prefix_words) + sizes, high)
    return [Length(((sizes + 1) // 2).clamp(max=low)), Longest(most)]


def _prefix(encoded: EncodedBatch) -> Prefix:
    if not (words := encoded.decoding.prefix_words):
        return Prefix(encoded.batch.target[:, :0], ())
    typed = tokenize(prefix) if isinstance(prefix := encoded.decoding.prefix, str) else None
    forced = encoded.model.batch(
        [replace(each, target=words, summary=typed, stops=False) for each in encoded.batch.examples]
    )
    if forced.target.shape[1] > encoded.decoding.steps:
        raise SummlabError(
            f"The prefix is longer than max_length, {encoded.decoding.max_length}; raise that."
        )
    return Prefix(forced.target.masked_fill(~forced.target_mask, -1), ())
