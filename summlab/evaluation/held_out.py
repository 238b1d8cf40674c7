"""Keeping the articles that a model was trained on out of its score."""

import logging
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from summlab.base.errors import SummlabError
from summlab.corpora import Corpus
from summlab.corpora.marks import WHOLE
from summlab.corpora.pairs import article_digest

if TYPE_CHECKING:
    from summlab.training import Run

log = logging.getLogger(__name__)
_FEW = 0.01  # of a split. Public corpora repeat a few articles, and published scores include them


def held_out(source: pd.DataFrame | Corpus, frame: pd.DataFrame, run: "Run") -> pd.DataFrame:
    """The rows of `frame`, which was read from `source`, that the run may be scored on."""
    if isinstance(source, pd.DataFrame):
        if source.attrs.get("split") == "train":  # asked for by name
            return frame
    elif not source.presplit and source.fingerprint("train") == run.provenance.get("fingerprint"):
        log.info(
            f"{run.folder.name} was trained on {source.name}, so it is scored on the held-out test part."
        )
        return source.test
    digests = np.array([article_digest(str(text)) for text in frame["article"]], np.uint64).astype(np.int64)
    seen = {split: np.isin(digests, known.numpy(), kind="sort") for split, known in run.articles.items()}
    if "train" not in seen or not (trained := seen["train"]).any():
        return frame
    found = f"{run.folder.name} was trained on {trained.sum():,} of these {len(frame):,} articles"
    if frame.attrs.get("split") == WHOLE:
        trained |= seen.get("validation", False)
    elif trained.sum() <= _FEW * frame.attrs["rows_read"] and not trained.all():
        log.warning(
            f"{found}. So few are usual in public corpora, so they are kept; see the column trained_on."
        )
        return frame.assign(trained_on=trained)
    if trained.all():
        raise SummlabError(f"{found}; give held-out data, or ask for the split 'train' by name.")
    log.warning(f"{found}, so only the {(~trained).sum():,} that it has never seen are scored.")
    return frame[~trained]
