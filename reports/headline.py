"""Train the shipped `headline` or `headline-elmo`. It needs the `dev` extra, for textblob and transformers.

python reports/headline.py WIKINEWS CNN_DAILYMAIL [--preset headline-elmo] [--ship data/models/headline]
"""

from pathlib import Path

import headline_pairs
import pandas as pd
import torch
import typer
from transformers import AutoModel, AutoTokenizer

import summlab
from summlab.base.tensors import write_tensors
from summlab.corpora import Corpus
from summlab.embeddings import FeatureCache
from summlab.text.vocabulary import SPECIALS
from summlab.training.run import WEIGHTS

TABLE = "google-bert/bert-base-uncased"
SCALE = 0.45  # of the first vectors: large, so that training does not soon wash them out

FIRST = {"steps": 4_500}
# The second stage has only the headlines that stay closest to their articles.
SECOND = {"steps": 300, "learning_rate": 1.5e-3, "dropout": 0.35, "coverage_from": 0, "decay": 0.9}
SECOND |= {"validations": 1, "min_length": 6, "max_length": 18}


def first_vectors(words: list[str], width: int) -> torch.Tensor:
    """BERT's input embeddings, averaged over each word's pieces and cut to their principal components."""
    tokenizer = AutoTokenizer.from_pretrained(TABLE)
    table = AutoModel.from_pretrained(TABLE).embeddings.word_embeddings.weight.detach()
    pieces = [ids or [tokenizer.unk_token_id] for ids in tokenizer(words, add_special_tokens=False).input_ids]
    vectors = torch.stack([table[ids].mean(0) for ids in pieces])
    left, values, _ = torch.linalg.svd(vectors - vectors.mean(0), full_matrices=False)
    return SCALE * width**0.5 * torch.nn.functional.normalize(left[:, :width] * values[:width].sqrt())


def untrained(corpus: Corpus, preset: str, out: Path) -> Path:
    """A run with those vectors as its output layer, which in `headline` is also the embedding table."""
    run = summlab.train(corpus, preset, out=out, steps=1, learning_rate=0, validations=1, overwrite=True)
    weights = run.weights()
    table = weights["embedding.weight" if run.settings.model.tied else "output_weight"]
    vectors = first_vectors(run.vocabulary.words, table.shape[1])
    table[len(SPECIALS) :] = vectors[len(SPECIALS) : len(table)]
    write_tensors(run.folder / WEIGHTS, weights)
    return run.folder


def main(
    wikinews: str,
    cnn_dailymail: str,
    preset: str = "headline",
    out: Path = Path("runs"),
    ship: Path | None = None,
) -> None:
    """Finished stages are reopened. `ship` is a folder for the exported model."""
    news = summlab.load_corpus(wikinews)
    highlights = headline_pairs.highlights(summlab.load_corpus(cnn_dailymail).train)
    headlines = headline_pairs.wikinews(news.train, 0.5)
    validation = news.validation[["article", "summary"]].assign(split="validation")
    mixed, close = (
        summlab.load_corpus(pd.concat([pairs.assign(split="train"), validation], ignore_index=True))
        for pairs in (pd.concat([highlights, headlines]), headline_pairs.wikinews(headlines, 0.62))
    )
    if preset == "headline-elmo":
        FeatureCache().fill(summlab.load_embedder("elmo-mini"), mixed, source_length=headline_pairs.OPENING)
    start = untrained(mixed, preset, out / preset / "start")
    first = summlab.train(mixed, preset, start_from=start, out=out / preset / "first", resume=True, **FIRST)
    run = summlab.train(close, start_from=first.folder, out=out / preset / "second", resume=True, **SECOND)
    print(summlab.evaluate(run.folder, news.validation).scores)
    if ship:
        run.export(ship, overwrite=True)


if __name__ == "__main__":
    typer.run(main)
