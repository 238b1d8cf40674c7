"""A notebook's parameters, checked before any work."""

from collections.abc import Mapping
from typing import Any, Literal

import pandas as pd

import summlab
from summlab.base.errors import SummlabError
from summlab.evaluation.evaluate import drawn
from summlab.scoring.rouge import check_count

Need = Literal["attention", "layers", "rules", "heads"]
_LACKS = {
    "attention": "has no attention to look at; try news or wiki",
    "layers": "mixes no layers; try news-elmo, or a run of an elmo preset",
    "rules": "does not copy word by word, so it has no rules against splicing; try news",
    "heads": "has no heads; try hf:facebook/bart-large-cnn",
}


def articles(split: pd.DataFrame, limit: int | None, seed: int = 0) -> pd.DataFrame:
    """With seed 0, the very articles of `summlab evaluate --sample LIMIT`."""
    check_count(limit, "articles")
    return split.iloc[drawn(len(split), limit, seed)]


def need(name: str, what: Need | None = None, model_class: str = "") -> Any:
    """The summarizer, if it has what the notebook is about."""
    system = summlab.load(name, model=model_class or None)
    if what is not None:
        model, short = getattr(system, "model", None), {"min_length": 1, "max_length": 4}
        trace = model and system.summarize("The ferry sank. All were saved.", **short).trace
        has = trace and {
            "attention": trace.attention is not None,
            "layers": hasattr(model, "mix"),
            "rules": model and model.copies and trace.unit == "word",
            "heads": trace.head_units is not None,
        }
        if not (has and has[what]):
            raise SummlabError(f"{system.name} {_LACKS[what]}.")
    return system


def need_preset(preset: str, settings: Mapping[str, Any], having: str | None = None) -> None:
    """Refuse a recipe that gives no summarizer, or whose model lacks the setting that the notebook varies."""
    from summlab.training.setup import check_recipe

    checked = check_recipe(preset, {"preset": preset, **settings}, [0])
    if having is not None and not hasattr(checked.model, having):
        raise SummlabError(f"{preset} has no {having}, which this notebook is about; name another preset.")
