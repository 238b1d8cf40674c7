"""summlab's judge against a plain loop over transformers, on See et al.'s outputs or else on references."""

import os
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import torch

from benchmarks import timing
from summlab.scoring.evidence import cases
from summlab.scoring.support import SUPPORT_MODEL, Judge

MOST_ERROR = 0.03  # in a sentence's score


def run(quick: bool, data: Path, device: str) -> dict:
    """Sentences a second, evidence included, with nothing cached."""
    Judge(device=device)  # so that a lack of transformers or of the model is one line
    texts = _texts(data, 16 if quick else 64)
    sides = {
        "baseline": partial(_plain, SUPPORT_MODEL, device, *texts),
        "summlab": partial(_ours, SUPPORT_MODEL, device, *texts),
    }
    timed = timing.take_turns(sides, 1 if quick else 3, device)
    plain, ours = (np.array(side.answers[-1]) for side in timed.values())
    copied = np.array([case.copied for pair in zip(*texts, strict=True) for case in cases(*pair)])
    if not (error := np.abs(ours - plain)[~copied].max()) <= MOST_ERROR:
        raise AssertionError(f"summlab's judge differs from the plain loop by {error:.3f}")
    return {
        "sentences": len(ours),
        "copied_sentences": int(copied.sum()),
        **{f"{name}_sentences_per_second": len(ours) / side.seconds for name, side in timed.items()},
        "largest_difference": float(error),
        **timing.figures(timed, device),
    }


def _texts(data: Path, count: int) -> tuple[list[str], list[str]]:
    pairs, published = timing.corpus(data).whole, data / "published_outputs/see2017.parquet"
    if published.exists():
        pairs = pairs.merge(pd.read_parquet(published), on="id")
    pairs = pairs.sample(min(count, len(pairs)), random_state=0)
    return list(pairs["article"]), list(pairs.get("pointer_gen_cov", pairs["summary"]))


def _plain(name: str, device: str, articles: list[str], summaries: list[str]) -> timing.Work:
    """The same question about every sentence, one at a time, in float32."""
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForSequenceClassification.from_pretrained(name, dtype=torch.float32).to(device)
    entailment = next(at for at, label in model.config.id2label.items() if label.lower() == "entailment")

    @torch.inference_mode()
    def work(warm_up: bool) -> list[float]:
        scores = []
        for pair in list(zip(articles, summaries, strict=True))[: 1 if warm_up else None]:
            for case in cases(*pair):
                logits = model(**tokenizer(*case.question, return_tensors="pt").to(device)).logits[0]
                scores.append(logits.softmax(0)[entailment].item())
        return scores

    return work


def _ours(name: str, device: str, articles: list[str], summaries: list[str]) -> timing.Work:
    """Without the head, which the plain loop lacks, and which costs nothing beside the model."""
    judge = Judge(f"entailment:{name}", device)

    def work(warm_up: bool) -> list[float]:
        with tempfile.TemporaryDirectory() as cache:
            os.environ["SUMMLAB_CACHE"] = cache
            found = judge(articles[: 1 if warm_up else None], summaries[: 1 if warm_up else None])
        return [verdict.score for verdicts in found for verdict in verdicts]

    return work
