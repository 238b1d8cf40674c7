"""Train the shipped `headline` or `headline-elmo`. It needs the `dev` extra, for textblob's word list.

python reports/headline.py WIKINEWS CNN_DAILYMAIL [--preset headline-elmo] [--ship data/models/headline]
"""

from pathlib import Path

import headline_pairs
import pandas as pd
import typer

import summlab
from summlab.embeddings import FeatureCache

# The second stage has only the headlines that stay closest to their articles.
FIRST = {"steps": 4_000}
SECOND = {"steps": 600, "learning_rate": 2e-3, "coverage_from": 0, "decay": 0.9}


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
    first = summlab.train(mixed, preset, out=out / preset / "first", resume=True, **FIRST)
    run = summlab.train(close, start_from=first.folder, out=out / preset / "second", resume=True, **SECOND)
    print(summlab.evaluate(run.folder, news.validation).scores)
    if ship:
        run.export(ship, overwrite=True)


if __name__ == "__main__":
    typer.run(main)
