"""Large published files, fetched once into the user's cache."""

import os
from collections.abc import Callable
from pathlib import Path

import pooch
from filelock import FileLock

from summlab.base.errors import SummlabError
from summlab.base.files import atomic


def download(url: str, folder: Path, is_right: Callable[[Path], object], instead: str) -> Path:
    """The file at `url`, kept in `folder` only if `is_right`. `instead` says how to do without it."""
    path = folder / url.rsplit("/", 1)[-1]
    if not os.access(path, os.F_OK):
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with FileLock(folder / ".lock"):  # the processes of one run may all start it at once
                if not path.exists():
                    _fetch(url, path, is_right)
        except (OSError, SummlabError) as error:  # the errors of requests are among the first
            cause = " ".join(str(error).split())[:300]
            raise SummlabError(f"Cannot download {url} ({cause}). Try again online, or {instead}.") from None
    return path


def _fetch(url: str, path: Path, is_right: Callable[[Path], object]) -> None:
    with atomic(path) as scratch:
        # pooch.retrieve would keep a wrong file, since no checksums are published to give it.
        pooch.HTTPDownloader(progressbar=True, chunk_size=2**20)(url, str(scratch), None)
        if not is_right(scratch):
            raise SummlabError("it is another file, and was not kept")
