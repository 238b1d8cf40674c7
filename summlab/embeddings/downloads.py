"""Large published files, fetched once into the user's cache."""

import os
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import pooch
from filelock import FileLock

from summlab.base.errors import SummlabError


def download(url: str, folder: Path, check: Callable[[Path], object], instead: str) -> Path:
    """The file at `url`, kept in `folder` under its own name.

    `check` opens a new download, and raises `SummlabError` if it is not the right thing; the file is kept
    only if it passes. `instead` says how to do without the download, to end the message if it fails.
    """
    path = folder / url.rsplit("/", 1)[-1]
    if os.access(path, os.F_OK):
        return path
    scratch = folder / f".partial-{path.name}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock"), ExitStack() as stack:
            stack.callback(scratch.unlink, missing_ok=True)
            if not path.exists():
                # pooch.retrieve would keep a wrong file, since no checksums are published to give it.
                pooch.HTTPDownloader(progressbar=True, chunk_size=2**20)(url, str(scratch), None)
                check(scratch)
                scratch.replace(path)
    except (OSError, SummlabError) as error:  # the errors of requests are among the first
        wrong = "what arrived is incomplete or is another file, and was not kept"
        cause = wrong if isinstance(error, SummlabError) else " ".join(str(error).split())[:200]
        raise SummlabError(f"Cannot download {url} ({cause}). Try again online, or {instead}.") from None
    return path
