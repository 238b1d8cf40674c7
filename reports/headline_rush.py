"""Rush's task: train his encoders on Wikinews, tune ABS+, and score them and `headline` on DUC-2004.

python reports/headline_rush.py WIKINEWS DUC2004

Nothing is tuned on DUC. Each system's length is chosen on Wikinews validation, under the same byte limit.
"""

from pathlib import Path

import pandas as pd
import typer
from ship import figures, write

import summlab

ENCODERS = ("none", "bag", "convolutional", "attention")
SETTINGS = {"steps": 1_500, "target_length": 20, "source_length": 60, "hints": False, "validations": 3}
LENGTHS = [{"min_length": low, "max_length": high} for low, high in ((11, 20), (14, 20))]
RECALL = ["rouge1_recall", "rouge2_recall", "rougeL_recall"]
BYTES = 75


def main(wikinews: str, duc: Path, out: Path = Path("runs/rush"), ship: bool = False) -> None:
    """`ship` writes the Wikinews figures to data/real."""
    corpus = summlab.load_corpus(wikinews)
    inputs, *references = (
        path.read_text("utf-8").splitlines()
        for path in [duc / "input.txt", *sorted(duc.glob("task1_ref*.txt"))]
    )
    test = pd.DataFrame({"article": inputs, "summary": list(map(list, zip(*references, strict=True)))})
    runs = {
        name: summlab.train(
            corpus, "feedforward-quick", out=out / name, resume=True, encoder=name, **SETTINGS
        )
        for name in ENCODERS
    }
    systems = {name: summlab.load(run) for name, run in runs.items()}
    tuned = summlab.tune(
        systems["attention"], corpus.validation.head(200), rounds=3, min_length=12, max_length=12
    )
    systems |= {"ABS+": tuned.summarizer, "headline": summlab.load("headline")}

    def recall(system, frame, **decoding):
        return summlab.evaluate(system, frame, max_bytes=BYTES, **decoding)

    examples = [figures(summlab.evaluate("lead-1", corpus.test), "lead-1")]
    for name, system in systems.items():
        tried = [
            recall(system, corpus.validation.head(200), **own).examples[RECALL[0]].mean() for own in LENGTHS
        ]
        length = LENGTHS[tried.index(max(tried))]
        scores = recall(system, test, **length).scores[["recall", "recall_low", "recall_high"]]
        results = summlab.evaluate(
            system, corpus.test, **{} if name == "headline" else {"min_length": 8, "max_length": 12}
        )
        examples.append(figures(results, name))
        print(
            name, length, scores.round(2), f"Wikinews F1 {results.scores.at['rouge1', 'f1']:.2f}", flush=True
        )
    if ship:
        write("headline-rush", "examples", examples)
        write(
            "headline-rush",
            "histories",
            [run.history.assign(system=name, seed=0) for name, run in runs.items()],
        )


if __name__ == "__main__":
    typer.run(main)
