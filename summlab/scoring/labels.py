"""Bins and error labels for each example, and the score of each part of a test set that they define."""

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_numeric_dtype
from tqdm import tqdm

from summlab.base.errors import SummlabError, unknown
from summlab.scoring import bootstrap
from summlab.scoring.measures import text_columns

# Newsroom's: the upper ends of the first two bins, which belong to them, and the three labels.
BINS = {
    "coverage": ((0.7857142857, 0.9444444444), ("low", "medium", "high")),
    "density": ((1.5, 8.1875), ("abstractive", "mixed", "extractive")),
    "compression": ((15.5, 35.4285714286), ("low", "medium", "high")),
}
# Shares of the reference's content words; the last, of those among them that the model read.
LOST_SHARE, UNREACHABLE_SHARE, MISSED_SHARE = 0.1, 0.2, 2 / 3
_ROUNDING = 0.01  # two scores of one text, from the search and from teacher forcing, can differ by this

# What each `error_` label means, and the column that holds its evidence.
LABELS = {
    "unk": ("The summary has an unknown-word token", None),
    "repetition": ("The summary says something twice", "repeated_words"),
    "unsupported": ("The summary has a number or name that the article lacks", "unsupported_words"),
    "splice": ("A copied sentence jumps to a distant place in mid-clause", "spliced_sentence"),
    "broken": ("A sentence has a lone bracket, or words that cannot stand together", "broken_sentence"),
    "pronoun": ("Nothing before a pronoun can be what it stands for", "dangling_pronoun"),
    "truncation": ("Words of the reference lie only past where the model stopped reading", "lost_words"),
    "unreachable": (
        "The model could neither generate nor copy a fifth of the reference",
        "unreachable_words",
    ),
    "search": ("The model prefers the reference, and the search missed it", None),
    "model": ("The model read words of the reference, and preferred to leave most out", "missed_words"),
}
_MOST_GROUPS = 200
_FEW_VALUES = 8  # a number with no more values than this is a category


def analyse(rows: pd.DataFrame, progress: bool = False) -> pd.DataFrame:
    """Add measures, bins and labels to rows of texts, scores and trace columns."""
    has_cuts = "truncated_at" in rows
    cuts = (
        [None if np.isnan(at) else int(at) for at in rows["truncated_at"]] if has_cuts else [None] * len(rows)
    )
    texts = zip(rows["article"], rows["output"], rows["reference"], cuts, strict=True)
    shown = tqdm(texts, "Analysing", len(rows), leave=False, disable=None if progress else True, delay=1)
    measured = pd.DataFrame([text_columns(*row) for row in shown], index=rows.index)
    if not has_cuts:
        measured = measured.drop(columns=["lost_share", "lost_words", "missed_share", "missed_words"])
    if "unsupported_entities" in rows:  # a tagger's names take the place of the rule's
        measured["unsupported_words"] = rows["unsupported_entities"]
    if all(name in rows and f"{name}_bin" in rows for name in BINS):
        # Newsroom's own values are on spaCy's tokens, and its published tables are binned by them.
        for name in BINS:
            measured[name] = pd.to_numeric(rows[name], errors="coerce").fillna(measured[name])
    table = pd.concat([rows.drop(columns=measured.columns, errors="ignore"), measured], axis=1)
    return table.assign(**_bins(table), **_labels(table))


def newsroom_bins(values: pd.Series, measure: str) -> pd.Series:
    """Newsroom's three bins of coverage, density or compression."""
    limits, labels = BINS[measure]
    return pd.cut(values.round(10), [-np.inf, *limits, np.inf], labels=labels)  # the limits have ten decimals


def quartiles(values: pd.Series) -> pd.Series:
    """Up to four bins of about equal count, each named for the range of its values."""
    limits = np.unique(values.quantile([0.25, 0.5, 0.75], interpolation="lower").dropna())
    codes = pd.cut(values, [-np.inf, *limits, np.inf], labels=False)
    ranges = values.groupby(codes).agg(["min", "max"])
    names = {code: f"{_short(low)} to {_short(high)}" for code, low, high in ranges.itertuples()}
    return codes.map(names).astype(pd.CategoricalDtype(list(dict.fromkeys(names.values())), ordered=True))


def _short(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def _bins(table: pd.DataFrame) -> dict[str, pd.Series]:
    return {
        **{f"{measure}_bin": newsroom_bins(table[measure], measure) for measure in BINS},
        "output_density_bin": newsroom_bins(table["output_density"], "density"),
        "article_length_bin": quartiles(table["article_length"]),
    }


def _labels(table: pd.DataFrame) -> dict[str, pd.Series]:
    """A label for which a system gives no evidence is left out, lest it be read as a rate of zero."""
    labels = {
        "error_unk": table["unk_count"] > 0,
        "error_repetition": table["repeated_words"] != "",
        "error_unsupported": table["unsupported_words"] != "",
        "error_splice": table["spliced_sentence"] != "",
        "error_broken": table["broken_sentence"] != "",
        "error_pronoun": table["dangling_pronoun"] != "",
    }
    if "lost_share" in table:
        labels["error_truncation"] = table["lost_share"] >= LOST_SHARE
    if "unreachable_share" in table:
        labels["error_unreachable"] = table["unreachable_share"] >= UNREACHABLE_SHARE
    if "output_score" in table and "reference_score" in table:
        margin = table["reference_score"] - table["output_score"]
        labels["error_search"] = margin > _ROUNDING
        labels["error_model"] = (margin <= _ROUNDING) & (table["missed_share"] >= MISSED_SHARE)
    return labels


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
