"""Rush's task: train his encoders on Wikinews, tune ABS+, and score them and `headline` on DUC-2004.

python reports/headline_rush.py WIKINEWS DUC2004 [--ship]

Nothing is tuned on DUC. `headline`'s search and ABS+'s weights were chosen on Wikinews validation.
"""

from pathlib import Path

import numpy as np
import pandas as pd
import typer
from ship import figures, write

import summlab
from summlab.evaluation.tuning import ABS_PLUS

ENCODERS = ("none", "bag", "convolutional", "attention")
SETTINGS = {"steps": 1_500, "vocabulary": 8_000, "hints": False, "validations": 6, "beam": 4}
SETTINGS |= {"source_length": 50, "target_length": 20, "min_length": 8, "max_length": 8}
SEARCH = {"min_length": 14, "max_length": 20, "block_ngrams": 1, "beam": 8}
HEADLINE_SEARCH = {"min_length": 17, "max_length": 20, "beam": 1}
RECALL = ["rouge1_recall", "rouge2_recall"]
BYTES = 75


def read_duc(folder: Path) -> pd.DataFrame:
    files = [folder / "input.txt", *sorted(folder.glob("task1_ref*.txt"))]
    inputs, *references = (path.read_text("utf-8").splitlines() for path in files)
    return pd.DataFrame({"article": inputs, "summary": list(map(list, zip(*references, strict=True)))})


def main(wikinews: str, duc: Path, out: Path = Path("runs/rush"), ship: bool = False) -> None:
    """Finished runs are reopened. `ship` writes the figures to data/real."""
    corpus, test = summlab.load_corpus(wikinews), read_duc(duc)
    runs = {
        name: summlab.train(
            corpus, "feedforward-quick", out=out / name, resume=True, encoder=name, **SETTINGS
        )
        for name in ENCODERS
    }
    for name, run in runs.items():
        print(f"{name}: perplexity {np.exp(run.history['validation_nll'].min()):.1f}")
    start = dict.fromkeys(ABS_PLUS, 0) | {"unigram": 1}
    tuned = summlab.tune(
        runs["attention"].folder, corpus.validation, start, metric=RECALL, rounds=5, **SEARCH
    )
    print(tuned.history)

    systems = {name: run.folder for name, run in runs.items()} | {"ABS+": tuned.summarizer}
    results = {"first 75 bytes": summlab.evaluate(list(test["article"]), test, max_bytes=BYTES)}
    for name, system in systems.items():
        results[name] = summlab.evaluate(system, test, max_bytes=BYTES, **SEARCH)
    results["headline"] = summlab.evaluate("headline", test, max_bytes=BYTES, **HEADLINE_SEARCH)
    print(summlab.compare(results, against="attention", metrics=["rouge1", "rouge2", "rougeL"]))
    if ship:
        write("rush", "examples", [figures(each, name) for name, each in results.items()])
        write("rush", "histories", [run.history.assign(system=name, seed=0) for name, run in runs.items()])


if __name__ == "__main__":
    typer.run(main)
