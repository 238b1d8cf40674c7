"""Which output is of which article: by id, or else by order. The texts themselves never decide it."""

from collections import Counter, defaultdict, deque
from collections.abc import Sequence

import pandas as pd

from summlab.base.errors import SummlabError
from summlab.evaluation.outputs import Imported


def join(outputs: Imported, frame: pd.DataFrame, pairs: pd.DataFrame) -> list[str]:
    """The output for each of `pairs`, which are the frame's first rows."""
    ids, given, count = list(frame["id"].astype(str)), outputs.ids, len(pairs)
    if given is not None and ids == list(map(str, frame.index)):
        # The data's ids are only its rows' numbers from 0. The outputs' may count from 1, or be unrelated.
        from_one = [str(position + 1) for position in frame.index]
        from_zero = set(given) >= set(ids[:count]) and str(frame.attrs["rows_read"]) not in given
        if "0" not in given and not from_zero and set(given) >= set(from_one[:count]):
            ids = from_one
        elif not set(given) >= set(ids[:count]):
            given = None
    places = _by_order(outputs, frame, count) if given is None else _by_id(outputs.label, given, ids, count)
    return [outputs.texts[place] for place in places[:count]]


def _by_id(label: str, given: list[str], ids: list[str], count: int) -> list[int]:
    found, wanted = defaultdict[str, deque[int]](deque), ids[:count]
    for place, key in enumerate(given):
        found[key].append(place)
    if missing := [key for key in wanted if key not in found]:
        raise SummlabError(
            f"{label} has no output for {len(missing):,} of {len(wanted):,} ids (the first is "
            f"{missing[0]!r}); check the split, add them, or remove its id column to match by order."
        )
    allowed = Counter(ids)  # a test set may itself repeat an id
    for key in wanted:
        if len(found[key]) not in (1, allowed[key]):
            raise SummlabError(f"{label} has {len(found[key])} outputs for id {key!r}; keep one.")
    return [found[key].popleft() if len(found[key]) > 1 else found[key][0] for key in wanted]


def _by_order(outputs: Imported, frame: pd.DataFrame, count: int) -> Sequence[int]:
    """There is an output for each article scored, each row of the frame, or each row of the data's file."""
    size, rows_read, positions = len(outputs.texts), frame.attrs["rows_read"], frame.index
    sizes = list(dict.fromkeys([count, len(frame), rows_read]))
    if outputs.path:  # blank lines at the end are outputs only if they are needed
        filled = max((number for number, text in enumerate(outputs.texts, 1) if text.strip()), default=0)
        size = min([size, *(needed for needed in sizes if needed >= filled)])
    # A list as long as the frame was made from the frame, and a file as long as the data's from that file.
    if size == rows_read > positions.max() and positions.min() >= 0 and (outputs.path or size != len(frame)):
        return list(positions)
    if size not in (count, len(frame)):
        raise SummlabError(
            f"{outputs.label} has {len(outputs.texts):,} outputs and the data needs "
            f"{' or '.join(f'{needed:,}' for needed in sizes)}; give one for each article in order, "
            "or a table with an id column."
        )
    return range(size)
