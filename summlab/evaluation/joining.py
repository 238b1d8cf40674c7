"""Which output is of which article."""

import logging
from collections import Counter, defaultdict, deque
from collections.abc import Sequence

import pandas as pd

from summlab.base.errors import SummlabError
from summlab.evaluation.outputs import Imported
from summlab.scoring.alignment import AlignmentCheck
from summlab.text.marks import unmarked

log = logging.getLogger(__name__)

Ways = dict[str, Sequence[int]]  # by its description, the place among the outputs of each article's own

_BY_ID, _AS_GIVEN, _AS_READ = "by id", "in the order of the frame's rows", "in the order of the data's file"


def join(outputs: Imported, frame: pd.DataFrame, pairs: pd.DataFrame) -> list[str]:
    """The output for each of `pairs`, the frame's first rows: by id where both have ids, else by order.

    An order can be meant in several ways. The usual one is taken, unless the texts fit only another.
    """
    texts = unmarked(outputs.texts)
    if texts != outputs.texts:
        log.info("A toolkit's marks in the outputs, such as <q>, <pad> or @@, were read as marks, not words.")
    sources = list(pairs["article"] + "\n" + pairs["summary"])
    ways = _ways(outputs, frame, len(pairs))
    joined = {way: [texts[place] for place in places[: len(pairs)]] for way, places in ways.items()}
    usual, *others = joined
    if doubt := AlignmentCheck(joined[usual], sources).doubt(list(pairs["id"])):
        for way in others:
            if joined[way] != joined[usual] and not AlignmentCheck(joined[way], sources).doubt(
                list(pairs["id"])
            ):
                log.warning(f"The outputs were matched {way}, since they do not fit the articles {usual}.")
                return joined[way]
        # The index of a sample that was reset picks the first lines, whatever rows the sample holds.
        if usual == _AS_READ and len(frame) < len(texts) and frame.index.equals(pd.RangeIndex(len(frame))):
            raise SummlabError(
                f"The frame's index picks the first {len(frame):,} of {len(texts):,} outputs, which {doubt}; "
                "if the index was reset, keep it, or give ids, or only this frame's outputs."
            )
        log.warning(f"The outputs {doubt}; check their order, their ids and the split.")
    return joined[usual]


def _ways(outputs: Imported, frame: pd.DataFrame, count: int) -> Ways:
    """Every way to give the frame's first `count` rows their outputs, the usual one first."""
    ids = list(frame["id"].astype(str))
    if outputs.ids is None:
        return _by_order(outputs, frame, count)
    if ids != list(map(str, frame.index)):
        return {_BY_ID: _by_id(outputs, outputs.ids, ids, count)}
    # The data's ids are only its rows' numbers from 0, and the outputs' may count from 1.
    from_one = [str(position + 1) for position in frame.index]
    given = set(outputs.ids)
    ways: Ways = {}
    if given.issuperset(ids[:count]) and ("0" in given or str(frame.attrs["rows_read"]) not in given):
        ways[_BY_ID] = _by_id(outputs, outputs.ids, ids, count)
    if "0" not in given and given.issuperset(from_one[:count]):
        ways["by id, counted from 1"] = _by_id(outputs, outputs.ids, from_one, count)
    if not ways or len(outputs.ids) == len(frame):
        ways |= _by_order(outputs, frame, count)
    if _BY_ID not in ways:
        log.warning(f"The data has no ids of its own, so outputs are matched to it {next(iter(ways))}.")
    return ways


def _by_id(outputs: Imported, given: list[str], ids: list[str], count: int) -> list[int]:
    found, wanted = defaultdict[str, deque[int]](deque), ids[:count]
    for place, key in enumerate(given):
        found[key].append(place)
    if missing := [key for key in wanted if key not in found]:
        raise SummlabError(
            f"{outputs.label} has no output for {len(missing):,} of {len(wanted):,} ids (the first is "
            f"{missing[0]!r}); check the split, add them, or remove its id column to match by order."
        )
    allowed = Counter(ids)  # a test set may itself repeat an id
    for key in wanted:
        if len(found[key]) not in (1, allowed[key]):
            raise SummlabError(f"{outputs.label} has {len(found[key])} outputs for id {key!r}; keep one.")
    return [found[key].popleft() if len(found[key]) > 1 else found[key][0] for key in wanted]


def _by_order(outputs: Imported, frame: pd.DataFrame, count: int) -> Ways:
    """A file may have a line for each row of the data's own file, the dropped and the unused ones too."""
    size, rows_read, positions = len(outputs.texts), frame.attrs["rows_read"], frame.index
    sizes = list(dict.fromkeys([count, len(frame), rows_read]))
    if outputs.path:  # blank lines at the end are outputs only if they are needed
        filled = max((number for number, text in enumerate(outputs.texts, 1) if text.strip()), default=0)
        if filled <= len(frame) < rows_read == size and positions.max() >= len(frame):
            raise SummlabError(
                f"{outputs.label} ends in blank lines from line {filled + 1:,}, so it fits the data with "
                "or without its dropped rows; remove them, or give a table with an id column."
            )
        size = min([size, *(needed for needed in sizes if needed >= filled)])
    ways: Ways = {}
    if size in (count, len(frame)):
        ways[_AS_GIVEN] = range(size)
    if size == rows_read and 0 <= positions.min() <= positions.max() < size:
        as_read: Ways = {_AS_READ: list(positions)}
        ways = as_read | ways if outputs.path or size != len(frame) else ways | as_read
    elif size == len(frame):
        ways[_AS_READ] = list(positions.argsort().argsort())
    if not ways:
        needed = " or ".join(f"{needed:,}" for needed in sizes)
        raise SummlabError(
            f"{outputs.label} has {len(outputs.texts):,} outputs and the data needs {needed}; give one for "
            "each article in order, or a table with an id column."
        )
    index = outputs.rows
    if index is not None and index.is_unique and len(index) == size and positions[:count].isin(index).all():
        ways["by their index"] = list(index.get_indexer(positions[:count]))
    return ways
