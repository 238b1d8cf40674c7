"""`explain` by word with `news`, against a loop over `follow(..., hide=)` that finds the same values."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import summlab
from benchmarks.paper import build_kernel
from benchmarks.timing import Work, corpus, figures, take_turns
from summlab.base.hardware import choose_device

MOST_ERROR = 1e-3


def run(quick: bool, data: Path, device: str) -> dict:
    choose_device(device)
    build_kernel(device)
    articles = list(corpus(data).test.sample(1 if quick else 3, random_state=0)["article"])
    sides = {"baseline": by_following, "summlab": by_explaining}
    timed = take_turns(
        {name: partial(_side, how, articles, device) for name, how in sides.items()}, 1, device
    )
    pairs = list(zip(timed["summlab"].answers[-1], timed["baseline"].answers[-1], strict=True))
    if (error := max(float(np.abs(ours - plain).max()) for ours, plain in pairs)) > MOST_ERROR:
        raise AssertionError(f"The influences differ by up to {error}.")
    spans = sum(ours.shape[1] for ours, _ in pairs)
    return {"articles": len(pairs), "spans": spans, "greatest_error": error, **figures(timed, device)}


def by_explaining(model: Any, summary: Any) -> np.ndarray:
    return model.explain(summary, "word", progress=False).trace.influence


def by_following(model: Any, summary: Any) -> np.ndarray:
    def probabilities(*hidden: tuple[int, int]) -> np.ndarray:
        forced = model.follow(trace.article, trace.summary.replace("\n", " "), hide=hidden).trace
        lost = set(forced.unknown).difference(forced.source)
        return np.exp(forced.log_prob) * [word not in lost for word in forced.output]

    trace = summary.trace
    return (probabilities() - np.array([probabilities(span) for span in trace.spans])).T


def _side(how: Any, articles: list[str], device: str) -> Work:
    model = summlab.load("news", device=device)
    summaries = [model.summarize(article) for article in articles]
    brief = model.summarize(articles[0][:300])
    return lambda warm_up: [how(model, summary) for summary in ([brief] if warm_up else summaries)]
