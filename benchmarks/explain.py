"""`explain`, against measuring more than it needs to.

`ratio` is for every word with `news`, against a loop over `follow(..., hide=)` that finds the same values.
`top_ratio` is for `top=` with Transformers, against every sentence: the least of the models' own.
"""

import time
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

import summlab
from benchmarks.paper import build_kernel
from benchmarks.pretrained import published
from benchmarks.timing import Work, corpus, figures, take_turns
from summlab.base.hardware import choose_device
from summlab.text import tokenize

MOST_ERROR = 1e-3
MODELS = {
    "t5": "google-t5/t5-small",
    "bart": "facebook/bart-large-cnn",
    "smollm2": "HuggingFaceTB/SmolLM2-135M-Instruct",
}
TOP, SENTENCES, WORDS = 6, 25, 750  # the articles have at least so many sentences, and fit BART
SETTINGS = {"source_length": 1024, "max_length": 90, "precision": "bfloat16"}  # float32 on older processors
CAUSE = 0.1  # a word has a cause if hiding some sentence lowers its probability by this much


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
    found = {"articles": len(pairs), "spans": spans, "greatest_error": error, **figures(timed, device)}
    long = long_articles(data, 2 if quick else 5)
    tops = {name: top_figures(MODELS[name], long, device) for name in (["t5"] if quick else MODELS)}
    found |= {f"{name}_{key}": value for name, own in tops.items() for key, value in own.items()}
    return found | {key: min(own[key] for own in tops.values()) for key in ("top_ratio", "same_cause")}


def long_articles(data: Path, count: int) -> list[str]:
    tokens = (tokenize(article) for article in published(data).sample(frac=1, random_state=0))
    fitting = (
        each.text for each in tokens if len(each.sentence_starts) >= SENTENCES and len(each.words) <= WORDS
    )
    if not (articles := list(islice(fitting, count))):
        raise summlab.SummlabError(
            f"{data} has no article of {SENTENCES} sentences; give --data another corpus."
        )
    return articles


def top_figures(name: str, articles: list[str], device: str) -> dict:
    """How much sooner `top=` is, and for what share of the words that have a cause it finds the same one.

    `best_possible` is that share for the best choice of sentences, made with hindsight.
    """
    model, seconds, same, possible = summlab.load(f"hf:{name}", device=device), np.zeros(2), list[bool](), 0
    for article in articles:
        summary, influences = model.summarize(article, **SETTINGS), []
        for side, top in enumerate([None, TOP]):
            start = time.perf_counter()
            influences.append(np.asarray(model.explain(summary, top=top, progress=False).trace.influence))
            seconds[side] += time.perf_counter() - start
        every, some = influences
        if np.nanmax(np.abs(every - some)) > MOST_ERROR:
            raise AssertionError(f"{name}'s influences differ with top={TOP}.")
        caused = every.max(1) > CAUSE
        same += (every.argmax(1) == np.nanargmax(some, 1))[caused].tolist()
        possible += np.sort(np.bincount(every.argmax(1)[caused]))[-TOP:].sum()
    return {
        "top_seconds_an_article": seconds[1] / len(articles),
        "top_ratio": seconds[0] / seconds[1],
        "caused_words": len(same),
        "same_cause": float(np.mean(same)),
        "best_possible": float(possible / len(same)),
    }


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
