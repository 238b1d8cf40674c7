"""`summlab report`, `init` and `lab`."""

import logging
import re
import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from summlab.base.errors import SummlabError

log = logging.getLogger(__name__)


def report(
    notebooks: Annotated[
        list[str] | None,
        typer.Argument(metavar="NOTEBOOK|FILE.yaml", help="A number, name or path, or a parameter file."),
    ] = None,
    parameter: Annotated[
        tuple[str, str] | None,
        typer.Option("-p", "--parameter", metavar="NAME VALUE", help="Set a parameter; may be repeated."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="By default runs/reports, or runs/FILE for FILE.yaml.")
    ] = None,
) -> None:
    """Run notebooks (by default 'tour', all of them) or a sweep as pages. Prints the page to open."""
    from summlab.reports.plan import plan
    from summlab.reports.runner import run

    planned = plan(notebooks or [], _pairs(sys.argv) if parameter else [])
    folder = out or planned.folder
    outcomes = run(planned, folder)
    page = folder / "index.html" if planned.indexed else folder / planned.jobs[0].name / "report.html"
    print(page.resolve())
    if failed := [name for name, outcome in outcomes.items() if outcome.error]:
        raise SummlabError(
            f"{len(failed)} of {len(outcomes)} runs failed ({', '.join(failed)}); "
            "mend the cause shown above and give the same command again."
        )


def _pairs(arguments: list[str]) -> list[tuple[str, str]]:
    """Every `-p NAME VALUE`. typer checks an option of two values, but keeps only its last use."""
    rest = iter(arguments)
    pairs = []
    for argument in rest:
        if joined := re.fullmatch(r"-p(.*)|--parameter(?:=(.*))?", argument):
            pairs.append((joined[1] or joined[2] or next(rest), next(rest)))
    return pairs


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where the notebooks go.")],
    force: Annotated[bool, typer.Option("--force", help="Replace notebooks that you have changed.")] = False,
) -> None:
    """Copy the notebooks into a folder of your own."""
    from summlab.reports.notebooks import copy_shipped

    for path in copy_shipped(folder, force=force):
        print(path)
    log.info("Open them with: summlab lab %s", shlex.quote(str(folder)))


def lab(
    arguments: Annotated[list[str] | None, typer.Argument(metavar="DIR -- JUPYTER_OPTION")] = None,
    browser: Annotated[bool, typer.Option(help="Open a browser.")] = True,
    port: Annotated[int | None, typer.Option(help="By default the first free one from 8888.")] = None,
) -> None:
    """Open JupyterLab on the notebooks, first copying them there if the folder has none.

    DIR is by default this folder if it holds the notebooks, and else ./notebooks.
    """
    from summlab.reports.notebooks import copy_shipped, shipped

    def holds_notebooks(folder: Path) -> bool:
        return any((folder / path.name).exists() for path in shipped())

    options = list(arguments or [])
    if options and not options[0].startswith("-"):
        folder = Path(options.pop(0))
    else:
        folder = Path() if holds_notebooks(Path()) else Path("notebooks")
    if not holds_notebooks(folder):
        log.info("Copied %d notebooks into %s.", len(copy_shipped(folder)), folder)
    options += [] if browser else ["--no-browser"]
    options += [] if port is None else [f"--port={port}"]
    # Containers often have no user but root. The server stays on localhost and asks for its token.
    options += [] if "--allow-root" in options else ["--allow-root"]

    from jupyterlab.labapp import LabApp

    LabApp.launch_instance([f"--notebook-dir={folder.resolve()}", *options])
