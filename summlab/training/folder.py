"""The folder that a run is being trained in."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from summlab.base.errors import SummlabError
from summlab.training.run import FILES, RECORD, holds_a_run


class Folder:
    """A run's files are written in `current`. That is apart from `path` while an older run still stands."""

    def __init__(self, path: Path) -> None:
        self.path = self.current = path
        self._apart = path / ".next-run"

    @contextmanager
    def claimed(self, may_hold_a_run: bool) -> Iterator[None]:
        if self.path.is_file():
            raise SummlabError(f"{self.path} is a file; name a folder to train in.")
        if holds_a_run(self.path) and not may_hold_a_run:
            raise SummlabError(
                f"{self.path} already holds a run; resume it, overwrite it, or name another folder."
            )
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self.path / ".lock").acquire(blocking=False)
        except Timeout:
            raise SummlabError(
                f"Another process is training in {self.path}; wait, or name another folder."
            ) from None
        with lock:
            for scratch in self.path.glob(".partial-*"):  # left by a kill
                scratch.unlink()
            shutil.rmtree(self._apart, ignore_errors=True)
            try:
                yield
            finally:
                shutil.rmtree(self._apart, ignore_errors=True)

    def begin_apart(self) -> None:
        self.current = self._apart

    def replace_older_run(self) -> None:
        """The record goes first and comes back last, so that no mixture of two runs opens."""
        (self.path / RECORD).unlink(missing_ok=True)
        for name in FILES:
            if (self.current / name).exists():
                (self.current / name).replace(self.path / name)
            else:
                (self.path / name).unlink(missing_ok=True)
        self.current = self.path
