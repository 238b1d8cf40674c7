"""The one rule by which experiments and reports reuse finished work.

Each piece of work has a folder, which one process holds at a time. What the folder holds is reused if it
has the identity that is wanted. Otherwise it moves to `earlier/`, and the work starts afresh.
"""

import itertools
import logging
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout

from summlab.base.errors import SummlabError

log = logging.getLogger(__name__)
EARLIER = "earlier"
EXPERIMENT = ".experiment"  # an empty file that marks a folder whose runs follow this rule one by one
T = TypeVar("T")


@contextmanager
def claimed(root: Path, home: Path, reusable: Callable[[], T], parts: Sequence[Path] = ()) -> Iterator[T]:
    """Hold the folder `home`, which lies under `root`, and yield what `reusable` finds in it.

    If that is nothing, the folder's contents are set aside first; or only `parts`, where they are given.
    """
    home.parent.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(home.with_name(f".{home.name}.lock")).acquire(blocking=False)
    except Timeout:
        raise SummlabError(f"Another process is writing {home}; wait, or use another folder.") from None
    with lock:
        found = reusable()
        if not found and (old := [path for path in parts or home.glob("[!.]*") if path.exists()]):
            places = (root / EARLIER / f"{home.relative_to(root)}.{number}" for number in itertools.count(1))
            place = next(place for place in places if not place.exists())
            for path in old:
                folder = place / (path.parent.relative_to(home) if home in path.parents else "given-out")
                folder.mkdir(parents=True, exist_ok=True)
                shutil.move(path, folder)
            log.warning("%s was made from other settings, code or data; it is now in %s.", home, place)
        yield found
