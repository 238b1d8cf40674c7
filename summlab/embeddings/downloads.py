"""Large published files, fetched once into the user's cache."""

import os
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import pooch
import requests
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
    except (OSError, SummlabError) as error:
        raise SummlabError(f"Cannot download {url}: {_cause(error)}. Try again, or {instead}.") from None
    return path


def _cause(error: Exception) -> str:
    if isinstance(error, SummlabError):
        return "what arrived is incomplete or is another file, and was not kept"
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return f"the server answered {error.response.status_code} {error.response.reason}"
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "the download was cut short"
    if isinstance(error, requests.RequestException):
        return "the server does not answer (is this machine offline?)"
    return f"it cannot be saved ({getattr(error, 'strerror', error)}; SUMMLAB_CACHE moves the cache)"
