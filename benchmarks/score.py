"""summlab's scorer against plain rouge-score, on See et al.'s outputs or else on lead-3's."""

import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
from rouge_score.rouge_scorer import RougeScorer

from benchmarks.timing import corpus
from summlab.scoring import METRICS, rouge, score
from summlab.text import split_sentences

ARTICLES = 1_000


def run(quick: bool, data: Path) -> dict:
    """Seconds of processor time for both scorers, taken in turns, once they are seen to agree."""
    texts = [list(map(_a_sentence_a_line, column)) for column in _outputs_and_references(data)]
    scorers = {"baseline": partial(_plain, *texts), "summlab": partial(_ours, *texts)}
    seconds: dict[str, list[float]] = {name: [] for name in scorers}
    values = {}
    for _ in range(1 if quick else 5):
        for name, scorer in scorers.items():
            start = time.process_time()
            values[name] = scorer()
            seconds[name].append(time.process_time() - start)
        np.testing.assert_allclose(values["summlab"], values["baseline"], atol=1e-9)
    return {
        "articles": len(texts[0]),
        **{f"{name}_seconds": median(times) for name, times in seconds.items()},
        **{f"{name}_peak_mb": _peak_mb(scorer) for name, scorer in scorers.items() if not quick},
        "ratio": median(seconds["baseline"]) / median(seconds["summlab"]),
    }


def _outputs_and_references(data: Path) -> tuple[pd.Series, pd.Series]:
    pairs, published = corpus(data).whole, data / "published_outputs/see2017.parquet"
    if published.exists():
        pairs = pairs.merge(pd.read_parquet(published), on="id").sample(ARTICLES, random_state=0)
        return pairs["pointer_gen_cov"], pairs["summary"]
    pairs = pairs.head(ARTICLES)
    return pairs["article"].map(lambda text: "\n".join(split_sentences(text)[:3])), pairs["summary"]


def _a_sentence_a_line(text: str) -> str:
    """rouge-score needs this done for it."""
    return "\n".join(" ".join(sentence.split()) for sentence in split_sentences(text, lines=True))


def _plain(outputs: list[str], references: list[str]) -> np.ndarray:
    scorer = RougeScorer(METRICS, use_stemmer=True)
    rows = map(scorer.score, references, outputs)
    return 100 * np.array([[value for metric in METRICS for value in row[metric]] for row in rows])


def _ours(outputs: list[str], references: list[str]) -> np.ndarray:
    rouge.stems.cache_clear()  # no repeat may profit from the one before it
    return score(outputs, references).to_numpy()


def _peak_mb(scorer: Callable[[], object]) -> float:
    tracemalloc.start()
    try:
        scorer()
        return tracemalloc.get_traced_memory()[1] / 2**20
    finally:
        tracemalloc.stop()
