"""Long documents: ROUGE-1 of reading in parts against cutting, and time and memory as the text grows."""

import time
from pathlib import Path
from typing import Any

import pandas as pd

import summlab
from benchmarks.timing import fresh_process, peak_mb
from summlab.scoring import bootstrap, score

CORPORA = "qmsum", "squality"
# Each model's settings, and how many test documents of each corpus it reads.
MODELS = {
    "news": ({"min_length": 100, "max_length": 100}, 52),
    "hf:google-t5/t5-small": ({"min_length": 100, "max_length": 100, "beam": 1}, 12),
}


def run(quick: bool, data: Path, device: str) -> dict:
    """`ratio` is the time for 100,000 words over the time for 10,000. `quick` measures only the growth."""
    figures = growth(data, device)
    for name, (settings, count) in ({} if quick else MODELS).items():
        system = summlab.load(name, device=device)
        for corpus in CORPORA:
            found = against_cutting(system, summlab.load_corpus(data / corpus).test.head(count), settings)
            figures |= {f"{system.name}_{corpus}_{key}": value for key, value in found.items()}
    return figures


def growth(data: Path, device: str) -> dict:
    lines, figures = (
        "\n".join(summlab.load_corpus(data / "qmsum").test["article"]).split(" "),
        dict[str, float](),
    )
    for words in (10_000, 100_000):
        with fresh_process() as process:
            seconds, memory = process.submit(_summarize, " ".join(lines[:words]), device).result()
        figures |= {f"cpu_seconds_{words}": seconds, f"peak_mb_{words}": memory}
    return figures | {"ratio": figures["cpu_seconds_100000"] / figures["cpu_seconds_10000"]}


def against_cutting(system: Any, pairs: pd.DataFrame, settings: dict) -> dict:
    """Of the two summaries of a document, the longer is cut to the other's number of words."""
    written = {
        long: [
            trace.summary.split() for trace in system.traces(list(pairs["article"]), long=long, **settings)
        ]
        for long in ("cut", "parts")
    }
    lengths = [min(map(len, both)) for both in zip(*written.values(), strict=True)]
    references = list(pairs.get("references", pairs["summary"]))
    scores = pd.DataFrame()
    for long, outputs in written.items():
        equal = [" ".join(words[:length]) for words, length in zip(outputs, lengths, strict=True)]
        scores[long] = score(equal, references)["rouge1_f1"]
    gain = bootstrap(scores.assign(gain=scores["parts"] - scores["cut"])).loc["gain"]
    figures = {"documents": len(pairs), "words": sum(lengths) / len(lengths), **scores.mean()}
    return figures | {"gain": gain["mean"], "gain_low": gain["low"], "gain_high": gain["high"]}


def _summarize(text: str, device: str) -> tuple[float, float]:
    news = summlab.load("news", device=device)
    news.summarize(text[:2_000])
    start = time.process_time()
    news.summarize(text)
    return time.process_time() - start, peak_mb()
