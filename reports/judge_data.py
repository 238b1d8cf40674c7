"""The sentences that the judge's head is fitted on, from validation splits only, with people's labels."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from summlab.scoring.claims import Claim, claims
from summlab.scoring.evidence import Case, Passages
from summlab.text import tokenize

# To save time, the labelled sentences of these datasets come from their first so many articles.
ARTICLES = {"ragtruth": 34, "frank": 36, "xent": 100}


class Labelled(NamedTuple):
    dataset: str
    summary_id: str
    article: int  # its number, for keeping an article's sentences in one fold
    case: Case
    supported: bool
    wrong: list[bool] | None  # for each token, where people said which


def labelled(folder: Path) -> Iterator[Labelled]:
    numbers = count()
    readers = {"ragtruth": _ragtruth, "summedits": _summedits, "frank": _frank, "xent": _xent}
    for name, read in readers.items():
        table = pd.read_parquet(folder / f"{name}.parquet")
        table = table[table["split"] == ("train" if name == "xent" else "validation")]
        table = table[table["dataset"] == "cnndm"] if name == "frank" else table
        table = table.sample(frac=0.6, random_state=0) if name == "summedits" else table
        for article, rows in islice(table.groupby("article", sort=False), ARTICLES.get(name)):
            passages, number = Passages(article), next(numbers)
            for row in rows.itertuples():
                found = claims(row.summary)
                for claim, previous, label in zip(found, [None, *found], read(row, found), strict=False):
                    if label is not None:
                        yield Labelled(name, row.id, number, Case(passages, claim, previous), *label)


def _marked(found: list[Claim], spans: list[tuple[int, int]]) -> Iterator[tuple[bool, list[bool]]]:
    for claim in found:
        wrong = [any(low < end and start < high for low, high in spans) for start, end in claim.places]
        yield not any(wrong), wrong


def _ragtruth(row, found):
    return _marked(found, [(span["start"], span["end"]) for span in row.spans])


def _xent(row, found):
    spans = [(one["start"], one["end"]) for one in row.entities if one["label"] != "Non-hallucinated"]
    return [None if supported else (supported, wrong) for supported, wrong in _marked(found, spans)]


def _summedits(row, found):
    """The words that a false edit changed are wrong. Where it changed several sentences, none is used."""
    seed, edited = tokenize(row.seed_summary), tokenize(row.summary)
    changes = SequenceMatcher(None, seed.words, edited.words, autojunk=False).get_opcodes()
    spans = [
        span
        for kind, _, _, start, end in changes
        if kind != "equal" and not row.label
        for span in edited.spans[start : max(end, start + 1)]
    ]
    labels = list(_marked(found, spans))
    return labels if sum(not supported for supported, _ in labels) <= 1 else []


def _frank(row, found):
    """Only the whole summary's label is known, so each sentence carries that."""
    return [(bool(row.label), [False] * len(claim.places) if row.label else None) for claim in found]
