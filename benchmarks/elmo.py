"""summlab's ELMo against allennlp's: the 5.5B architecture, random weights, real sentences."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import torch

from benchmarks import allennlp_elmo, timing
from summlab.base.hardware import has_bfloat16
from summlab.embeddings import BiLM, BiLMOptions, load_embedder
from summlab.text import tokenize

ARCHITECTURE = BiLMOptions()
MOST_ERROR = {"float32": 1e-4, "bfloat16": 0.01}
Sentences = list[list[str]]
Vectors = list[np.ndarray]


def run(quick: bool, data: Path, device: str) -> dict:
    """Tokens a second for each side, taken in turns, each in a process of its own.

    `ratio` is for the fastest precision whose relative error is 1% or less. allennlp gets batches of 64
    sorted by length, which suits it; `ratio_unsorted` is against batches in reading order.
    """
    sentences = _sentences(data, 128 if quick else 256)
    tokens = sum(map(len, sentences))
    precisions = ["float32", "bfloat16"] if has_bfloat16(torch.device(device)) else ["float32"]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        torch.manual_seed(0)
        BiLM(ARCHITECTURE).write(folder)
        sides = {name: partial(_ours, folder, device, sentences, name) for name in precisions}
        sides["allennlp"] = partial(_theirs, folder, device, sentences, by_length=True)
        if not quick:
            sides["allennlp_unsorted"] = partial(_theirs, folder, device, sentences, by_length=False)
        timed = timing.take_turns(sides, 1 if quick else 3, device)
    seconds = {name: side.seconds for name, side in timed.items()}
    vectors = {name: side.answers[-1] for name, side in timed.items()}
    errors = {name: relative_error(vectors[name], vectors["allennlp"]) for name in precisions}
    if not errors["float32"] <= MOST_ERROR["float32"]:
        raise AssertionError(f"summlab's ELMo differs from allennlp's by {errors['float32']:.1e}")
    best = min((name for name in precisions if errors[name] <= MOST_ERROR[name]), key=seconds.__getitem__)
    return {
        "sentences": len(sentences),
        "tokens": tokens,
        **{f"{name}_tokens_per_second": tokens / seconds[name] for name in sides},
        **{f"{name}_peak_mb": timed[name].peak_mb for name in sides},
        **{f"{name}_relative_error": error for name, error in errors.items()},
        "precision": best,
        **({} if quick else {"ratio_unsorted": seconds["allennlp_unsorted"] / seconds[best]}),
        "ratio": seconds["allennlp"] / seconds[best],
    }


def relative_error(found: Vectors, expected: Vectors) -> float:
    """The norm of the difference over the norm of the reference, in the layer where that is largest."""
    ours, theirs = (np.concatenate(side, 1) for side in (found, expected))
    return float((np.linalg.norm(ours - theirs, axis=(1, 2)) / np.linalg.norm(theirs, axis=(1, 2))).max())


def _sentences(data: Path, count: int) -> Sentences:
    """What training embeds: the sentences in each article's first 400 tokens."""
    articles = [tokenize(article, 400) for article in timing.corpus(data).test["article"].head(count)]
    return [tokens.words[part] for tokens in articles for part in tokens.sentences][:count]


def _ours(folder: Path, device: str, sentences: Sentences, precision: str) -> timing.Work:
    embed = load_embedder(folder, device=device, precision=precision).embed
    return lambda warm_up: [layers.cpu().numpy() for layers in embed(sentences[: 1 if warm_up else None])]


def _theirs(folder: Path, device: str, sentences: Sentences, *, by_length: bool) -> timing.Work:
    def work(warm_up: bool) -> Vectors:
        given = sentences[: 1 if warm_up else None]
        order = sorted(range(len(given)), key=lambda index: -len(given[index]) if by_length else index)
        vectors = allennlp_elmo.embed(folder, [given[index] for index in order], device)
        return [vectors[place] for place in np.argsort(order)]

    return work
