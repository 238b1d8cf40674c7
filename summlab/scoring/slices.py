"""The score of each part of a test set."""

import pandas as pd
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from summlab.base.errors import SummlabError, unknown
from summlab.scoring import bootstrap
from summlab.scoring.labels import quartiles

_MOST_GROUPS = 200
_FEW_VALUES = 8  # a number with no more values than this is a category


def slices(examples: pd.DataFrame, column: str | None = None, metric: str = "rouge1_f1") -> pd.DataFrame:
    """Count, mean and interval for each value, quartile or tag of `column`, or for each error label."""
    for name in (column or metric, metric):
        if name not in examples:
            raise unknown("column", name, map(str, examples.columns))
    if not is_numeric_dtype(examples[metric]):
        raise SummlabError(f"Column '{metric}' does not hold numbers; give a score such as rouge1_f1.")
    rows = {}
    for group, chosen in _groups(examples, column).items():
        estimate = bootstrap(examples.loc[chosen, [metric]].dropna()).iloc[0]
        rows[group] = [chosen.sum(), 100 * chosen.mean(), *estimate]
    table = pd.DataFrame(rows.values(), list(rows), ["count", "percent", metric, "low", "high"])
    return table.rename_axis(column or "label")


def _groups(examples: pd.DataFrame, column: str | None) -> dict[object, pd.Series]:
    if column is None:
        flags = examples.filter(regex="^error_").select_dtypes(bool)
        return {"all": pd.Series(True, examples.index), **dict(flags.items())}
    values = examples[column]
    if column == "tags":
        tags = sorted({tag for row in values for tag in row})
        return {tag: pd.Series([tag in row for row in values], examples.index) for tag in tags}
    if is_numeric_dtype(values) and not is_bool_dtype(values) and values.nunique() > _FEW_VALUES:
        values = quartiles(values)
    values = values.astype("category")
    if len(names := values.cat.categories) > _MOST_GROUPS:
        raise SummlabError(
            f"Column '{column}' has {len(names):,} values; group them into {_MOST_GROUPS} or fewer."
        )
    return {name: values == name for name in names}
