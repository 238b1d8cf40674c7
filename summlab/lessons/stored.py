"""Results that were made beforehand. The README files in data/real and data/stored list them."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

import summlab
from summlab.base.folders import bundled
from summlab.evaluation import Results
from summlab.evaluation.files import Setup


def data_file(name: str) -> Path:
    """The path of a file that is shipped with summlab."""
    return bundled("data") / name


def keeper(lesson: str, out: str, live: Any) -> Callable[[str, Callable[[], Any]], Any]:
    """Gives `keep(name, make)`, which calls `make` if `live` is set, and otherwise opens what it made before.

    That is a summary if the name ends in .json, and otherwise results. Either way it is saved under `out`.
    """

    def keep(name: str, make: Callable[[], Any]) -> Any:
        shipped, path = data_file(f"stored/{lesson}/{name}"), Path(out, name)
        if path.suffix == ".json":
            (made := make() if live else summlab.load_summary(shipped)).save(path)
        else:
            (made := make() if live else summlab.load_results(shipped)).save(path, overwrite=True)
        return made

    return keep


class StoredExperiment:
    """An experiment in data/real. `results` and `histories` give each system a list, one for each seed."""

    def __init__(self, name: str) -> None:
        examples, histories = (data_file(f"real/{name}/{file}.parquet") for file in ("examples", "histories"))
        self.histories = _by_seed(histories) if histories.exists() else {}
        self.results = {
            system: [self._results(system, rows) for rows in seeds]
            for system, seeds in _by_seed(examples).items()
        }

    def table(self) -> Any:
        return summlab.compare(self.results)

    def means(self, *columns: str) -> pd.DataFrame:
        """A row for each system: the mean of these columns of its examples, over articles and seeds."""
        rows = pd.concat(each.examples for runs in self.results.values() for each in runs)
        return rows.groupby("system", sort=False)[list(columns)].mean().astype(float).rename_axis(None)

    def _results(self, system: str, rows: pd.DataFrame) -> Results:
        rows = rows.astype(dict.fromkeys(rows.filter(regex="^error_"), bool))
        blank = rows.assign(id=rows.index.astype(str), article="", reference="", output="", note="")
        return Results(blank, Setup(system, origin=system))


def _by_seed(path: Path) -> dict[str, list[pd.DataFrame]]:
    return {
        system: [rows.dropna(axis=1, how="all").reset_index(drop=True) for _, rows in seeds.groupby("seed")]
        for system, seeds in pd.read_parquet(path).groupby("system", sort=False)
    }
