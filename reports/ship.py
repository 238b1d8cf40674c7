"""Make data/real: each experiment's histories and its figures for each article, without any text.

python reports/ship.py experiment NAME FOLDER    # FOLDER is the `out` of a finished report of notebook 12
python reports/ship.py news CNN_DAILYMAIL        # scores the shipped model, the baselines and other searches
"""

from pathlib import Path

import pandas as pd
import typer

import summlab
from summlab.scoring import COLUMNS

REAL = Path(__file__).parents[1] / "data/real"
KEPT = "|".join(
    [*COLUMNS, "repeated_3grams", "mean_p_gen", "reference_score", "output_length", "novel_1grams"]
)
SEARCHES = {
    "as shipped": {},
    "greedy": {"beam": 1},
    "no features": {"features": {}},
    "free splicing": {"splicing": "free", "block_ngrams": 3},
    **{f"{size} tokens": {"min_length": size, "max_length": size} for size in (10, 25, 50, 75, 100)},
}
app = typer.Typer()


def write(name: str, file: str, tables: list[pd.DataFrame]) -> None:
    table = pd.concat(tables, ignore_index=True)
    table = table.astype(dict.fromkeys(table.select_dtypes("float"), "float32"))
    (REAL / name).mkdir(parents=True, exist_ok=True)
    table.to_parquet(REAL / name / f"{file}.parquet", compression="zstd", index=False)


def figures(results, system: str, seed: int = 0, kept: str = KEPT) -> pd.DataFrame:
    return results.examples.filter(regex=f"^({kept})$").round(3).assign(system=system, seed=seed)


@app.command()
def experiment(name: str, folder: Path) -> None:
    examples, histories = [], []
    paths = [path for path in folder.rglob("examples.parquet") if not path.is_relative_to(folder / "earlier")]
    for path in sorted(paths, key=lambda path: path.stat().st_mtime):
        results, run, seed = summlab.load_results(path.parent), path.parents[1] / "run", 0
        if run.exists():
            seed = (opened := summlab.load_run(run)).settings.training.seed
            histories.append(opened.history.assign(system=results.setup.system, seed=seed))
        examples.append(figures(results, results.setup.system, seed))
    write(name, "examples", examples)
    write(name, "histories", histories)


@app.command()
def news(data: str) -> None:
    corpus, sliced = summlab.load_corpus(data), f"{KEPT}|.*_bin|error_.*"
    systems = "news", "lead-3", "textrank", "random-3", "oracle"
    scored = {name: summlab.evaluate(name, corpus.test, sample=1000) for name in systems}
    write("news", "examples", [figures(each, name, kept=sliced) for name, each in scored.items()])
    scored = {
        name: summlab.evaluate("news", corpus.validation, sample=200, **own) for name, own in SEARCHES.items()
    }
    write("searches", "examples", [figures(each, name) for name, each in scored.items()])


if __name__ == "__main__":
    app()
