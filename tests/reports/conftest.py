import nbformat
import pytest
from small_reports import SQUARES, write_notebook
from small_runs import in_process

from summlab.base.notebook import CHANNEL
from summlab.reports import kernel


@pytest.fixture
def squares(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_notebook("squares.ipynb", 'size = 1\npower = 2\ndata = None\nout = "runs/squares"', SQUARES)


@pytest.fixture
def no_kernel(monkeypatch):
    """Reports run their cells in this process, which saves the seconds that a kernel takes to start."""

    def execute(text, parameters, path, channel):
        notebook = nbformat.reads(text, 4)
        notebook.metadata.papermill = {}
        nbformat.write(notebook, path)
        with monkeypatch.context() as patch:
            patch.setenv(CHANNEL, str(channel.resolve()))
            in_process(path, parameters)
        return notebook, None

    monkeypatch.setattr(kernel, "execute", execute)
