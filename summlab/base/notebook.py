"""Where the code is running: in a notebook, perhaps for a report."""

import logging
import os
import sys

# Set in a report's kernel only: the file to which `record` adds a line.
CHANNEL = "SUMMLAB_FIGURES"


def in_notebook() -> bool:
    return "IPython" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")


def in_report() -> bool:
    return CHANNEL in os.environ


class _OnceACell(logging.Handler):
    """Shows a note once in a cell that loops. Notes logged with the same `topic` count as one."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self._said: set[str] = set()
        sys.modules["IPython"].get_ipython().events.register("pre_run_cell", lambda _: self._said.clear())

    def emit(self, record: logging.LogRecord) -> None:
        topic = getattr(record, "topic", record.getMessage())
        if topic not in self._said and not logging.root.handlers:
            self._said.add(topic)
            print(record.getMessage(), file=sys.stderr)


def show_notes_once() -> None:
    """In a notebook where logging is not set up."""
    if in_notebook() and not (notes := logging.getLogger("summlab")).handlers:
        notes.addHandler(_OnceACell())
