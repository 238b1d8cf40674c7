"""The `summlab` command. Each command imports what it needs when it runs, so that `--help` is quick."""

import atexit
import gc
import io
import logging
import os
import sys

import typer

from summlab.base.errors import SummlabError
from summlab.cli import compare, corpora, evaluate, notebooks, summarize, train

app = typer.Typer(
    help="Train neural summarizers, score them, and see why they wrote each word.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    summarize.summarize,
    corpora.data,
    train.train,
    evaluate.evaluate,
    compare.compare,
    compare.agreement,
    corpora.scrape,
    corpora.cache,
    notebooks.report,
    notebooks.init,
    notebooks.lab,
):
    app.command()(command)


def main() -> None:
    """Results go to standard output, notes to standard error, and a user's mistake is one line."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # On Windows a pipe or a file would get the ANSI code page. Writing each line at once makes a
            # closed pipe, which typer ends quietly, or a full disk show inside the command.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", line_buffering=True)
    notes = logging.getLogger("summlab")
    notes.addHandler(logging.StreamHandler())
    notes.setLevel(logging.INFO)
    notes.propagate = False
    atexit.register(gc.freeze)  # collecting all of torch's objects on the way out takes half a second
    try:
        app()
    except SummlabError as error:
        sys.exit(f"summlab: {error}")
    except MemoryError:
        sys.exit("summlab: Memory ran out; close other programs, or give less at a time.")
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or output that failed would fail again on the way out
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(
            f"summlab: {place}{error.strerror or error}; check the path, its permissions and free space."
        )
