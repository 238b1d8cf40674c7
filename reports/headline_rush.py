"""Rush's task: train his encoders on Wikinews, tune ABS+, and score them on DUC-2004.

python reports/headline_rush.py WIKINEWS DUC2004 [--ship]

Nothing is tuned on DUC. Every system writes 14 tokens there, which is about the 75 bytes that are scored.
"""

from pathlib import Path

import numpy as np
import pandas as pd
import typer
from ship import figures, write

import summlab

ENCODERS = ("none", "bag", "convolutional", "attention")
SETTINGS = {"steps": 1_500, "vocabulary": 8_000, "hints": False, "validations": 6, "beam": 4}
SETTINGS |= {"source_length": 50, "target_length": 20, "min_length": 8, "max_length": 8}
FILLED = {"min_length": 14, "max_length": 14}
BYTES = 75


def read_duc(folder: Path) -> pd.DataFrame:
    files = [folder / "input.txt", *sorted(folder.glob("task1_ref*.txt"))]
    inputs, *references = (path.read_text("utf-8").splitlines() for path in files)
    return pd.DataFrame({"article": inputs, "summary": list(map(list, zip(*references, strict=True)))})


def main(wikinews: str, duc: Path, out: Path = Path("runs/rush"), ship: bool = False) -> None:
    """Finished runs are reopened. `ship` writes the Wikinews figures to data/real."""
    corpus, test = summlab.load_corpus(wikinews), read_duc(duc)
    runs = {
        name: summlab.train(
            corpus, "feedforward-quick", out=out / name, resume=True, encoder=name, **SETTINGS
        )
        for name in ENCODERS
    }
    systems = {name: summlab.load(run) for name, run in runs.items()}
    tuned = summlab.tune(systems["attention"], corpus.validation.head(250), rounds=4)
    systems["ABS+"] = tuned.summarizer
    print("Tuned weights:", tuned.weights)
    for name, run in runs.items():
        print(f"{name}: perplexity {np.exp(run.history['validation_nll'].min()):.1f}")

    examples = [figures(summlab.evaluate("lead-1", corpus.test), "lead-1")]
    for name, system in systems.items():
        results = summlab.evaluate(system, corpus.test)
        examples.append(figures(results, name))
        scores = summlab.evaluate(system, test, max_bytes=BYTES, **FILLED).scores
        print(f"\n{name}: Wikinews ROUGE-1 F1 {results.scores.at['rouge1', 'f1']:.2f}; on DUC-2004:")
        print(scores.filter(like="recall").round(2), flush=True)
    if ship:
        write("rush", "examples", examples)
        write("rush", "histories", [run.history.assign(system=name, seed=0) for name, run in runs.items()])


if __name__ == "__main__":
    typer.run(main)
