"""Where summlab keeps things: the user's cache, and what is shipped with the package."""

import atexit
import logging
import os
import shutil
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

import platformdirs


def cache_dir(kind: str) -> Path:
    """A folder of the user's cache, which `SUMMLAB_CACHE` relocates. It may be read-only, or missing."""
    folder = Path(os.environ.get("SUMMLAB_CACHE") or platformdirs.user_cache_dir("summlab")) / kind
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def work_dir(kind: str) -> Path:
    """For what can be made again: `cache_dir` if it is writable, or else a folder for this process."""
    folder = cache_dir(kind)
    return folder if os.access(folder, os.W_OK) and folder.is_dir() else _stand_in(folder)


@cache
def _stand_in(folder: Path) -> Path:
    logging.getLogger(__name__).warning(
        "Cannot write to %s, so that work is not kept for next time; SUMMLAB_CACHE moves the cache.", folder
    )
    temporary = tempfile.mkdtemp(prefix="summlab-")
    atexit.register(shutil.rmtree, temporary, ignore_errors=True)
    return Path(temporary)


def bundled(name: str) -> Path:
    """The shipped, read-only `data` or `notebooks` folder: inside a wheel, or beside a checkout's package."""
    package = Path(__file__).parents[1]
    installed = package / "_bundled" / name
    return installed if installed.exists() else package.parent / name
