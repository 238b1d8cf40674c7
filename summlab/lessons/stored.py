"""What real runs produced, without the text of their corpora. data/real/README.md lists them."""

from dataclasses import dataclass

import pandas as pd

from summlab.base.errors import unknown
from summlab.base.folders import bundled
from summlab.evaluation import Results, compare
from summlab.evaluation.results import Setup
from summlab.evaluation.table import SeedTable


@dataclass(frozen=True)
class Real:
    """By system, a list with one for each seed. A system that was not trained for this has no history."""

    results: dict[str, list[Results]]
    histories: dict[str, list[pd.DataFrame]]

    def table(self, against: str | None = None) -> SeedTable:
        return compare(self.results, against=against)

    def means(self, *columns: str) -> pd.DataFrame:
        """A row for each system: the mean of these columns of its examples, over articles and seeds."""
        rows = {name: pd.concat([each.examples for each in runs]) for name, runs in self.results.items()}
        return pd.DataFrame(
            {name: each.reindex(columns=columns).astype(float).mean() for name, each in rows.items()}
        ).T


def real(name: str) -> Real:
    folders = {path.parent.name: path.parent for path in bundled("data").glob("real/*/examples.parquet")}
    if name not in folders:
        raise unknown("stored experiment", name, folders)
    histories = folders[name] / "histories.parquet"
    return Real(
        {
            system: [_results(system, rows) for rows in seeds]
            for system, seeds in _read(folders[name] / "examples.parquet").items()
        },
        _read(histories) if histories.exists() else {},
    )


def _read(path: object) -> dict[str, list[pd.DataFrame]]:
    systems = pd.read_parquet(path).groupby("system", sort=False)
    return {
        system: [rows.dropna(axis=1, how="all").reset_index(drop=True) for _, rows in seeds.groupby("seed")]
        for system, seeds in systems
    }


def _results(system: str, rows: pd.DataFrame) -> Results:
    rows = rows.astype(dict.fromkeys(rows.filter(regex="^error_"), bool))
    blank = rows.assign(id=rows.index.astype(str), article="", reference="", output="", note="")
    return Results(blank, Setup(system, origin=system))
