"""Executing a notebook through papermill, in a kernel of this very Python."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import IO, Any

import nbformat
import papermill
from jupyter_client.kernelspec import NATIVE_KERNEL_NAME, KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from papermill.iorw import load_notebook_node
from papermill.parameterize import parameterize_notebook

from summlab.base.notebook import CHANNEL

_KERNEL = {"kernel_name": NATIVE_KERNEL_NAME, "language": "python"}
_WIDGET = "application/vnd.jupyter.widget-view+json"
_STATE = "application/vnd.jupyter.widget-state+json"
# A redraw of a tqdm bar on standard error, or the blanks that wipe one.
_BAR = re.compile(r"\n*\r(?:[^\r\n]*\[\d+:\d+[^\r\n]*| +\r)|\x1b\[A")


def execute(text: str, parameters: dict[str, Any], path: Path, channel: Path) -> tuple[Any, str | None]:
    """Run the notebook `text`, saving it to `path` after each cell. Returns it, and its error if any."""
    notebook = load_notebook_node(nbformat.reads(text, as_version=4))
    notebook.cells = [cell for cell in notebook.cells if "injected-parameters" not in cell.metadata.tags]
    # Injected here because `execute_notebook` checks names with a parser that trips on "=" in a string.
    if parameters:
        notebook = parameterize_notebook(notebook, parameters, comment="Set for this report", **_KERNEL)
    nbformat.write(notebook, path)
    # papermill reads a path as a format string, and one that begins with "http" or "s3" as an address.
    place = str(path.resolve()).replace("{", "{{").replace("}", "}}")
    log_path, error = path.with_name("kernel.log"), None
    replies: list[dict[str, Any]] = []
    try:
        # papermill's error is the first error output, which may be an expected one. A failed magic has none.
        with log_path.open("wb") as log, suppress(papermill.PapermillExecutionError):
            papermill.execute_notebook(
                place,
                place,
                **_KERNEL,
                kernel_manager_class=_manager(channel, log),
                on_cell_error=lambda execute_reply, **_: replies.append(execute_reply["content"]),
                start_timeout=300,
                iopub_timeout=300,  # by default, output that lags a cell by four seconds is an error
                progress_bar={"desc": path.parent.name, "leave": False, "disable": None},
            )
    except (RuntimeError, TimeoutError) as failure:  # the kernel died, did not start, or went silent
        error = f"{failure}; memory may have run out. See {log_path}."
    notebook = nbformat.read(path, as_version=4)
    if replies and not error and notebook.metadata.papermill.exception:
        cause = " ".join(f"{replies[-1]['ename']}: {replies[-1]['evalue']}".split())
        error = None if cause in ("SystemExit:", "SystemExit: 0") else cause
    notebook.cells = [cell for cell in notebook.cells if "papermill-error-cell-tag" not in cell.metadata.tags]
    widgets = notebook.metadata.pop("widgets", {}).get(_STATE, {}).get("state", {})
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = list(_readable(_without_widgets(cell.outputs, widgets)))
    nbformat.write(notebook, path)
    while error and notebook.cells and not notebook.cells[-1].get("execution_count"):
        notebook.cells.pop()  # the page of a failed run ends where the run did
    return notebook, error


def _manager(channel: Path, log: IO[bytes]) -> type[AsyncKernelManager]:
    class Manager(AsyncKernelManager):
        async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
            # With no folders to search, "python3" is this interpreter, whatever the user has registered.
            self.kernel_spec_manager = KernelSpecManager(kernel_dirs=[])
            environment = os.environ | {CHANNEL: str(channel.resolve())}
            environment.pop("MPLBACKEND", None)  # any backend but the kernel's own would lose the figures
            await super().start_kernel(env=environment, stdout=log, stderr=log, **options)

    return Manager


def _without_widgets(outputs: list[Any], widgets: dict[str, Any]) -> Iterator[Any]:
    """Each widget becomes its HTML fallback or, lacking one, whatever its `Output` widgets last showed."""

    def captured(name: str) -> Iterator[Any]:
        state = widgets.get(name.removeprefix("IPY_MODEL_"), {}).get("state", {})
        yield from _without_widgets(state.get("outputs", []), widgets)
        for child in state.get("children", []):
            yield from captured(child)

    for output in outputs:
        view = output.get("data", {}).pop(_WIDGET, None)
        yield from captured(view["model_id"]) if view and output.data.keys() <= {"text/plain"} else [output]


def _readable(outputs: Iterable[Any]) -> Iterator[Any]:
    """Outputs without progress bars, and each stream in one piece."""
    for stream, group in groupby(outputs, lambda output: output.get("name")):
        if stream is None:
            yield from group
            continue
        text = "".join(output.text for output in group)
        if (text := _BAR.sub("", text).lstrip("\r\n") if stream == "stderr" else text).strip():
            yield nbformat.v4.new_output("stream", name=stream, text=text)
