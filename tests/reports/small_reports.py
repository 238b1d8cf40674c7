"""Small notebooks, and ways to read what a report made of them."""

import csv
from pathlib import Path

import nbformat
from bs4 import BeautifulSoup

from summlab.reports.plan import plan
from summlab.reports.runner import run

# Each execution leaves a line in `ledger`. Files named for a size make that run fail, die or wait.
SQUARES = """
import os, pathlib, time
from summlab.reports import record
with open("ledger", "a") as ledger:
    print(size, file=ledger)
pathlib.Path(out).mkdir(exist_ok=True)
pathlib.Path(out, "power").write_text(str(power))
record(square=size**power, note="=1+1 | <b>")
assert not os.path.exists(f"fail-{size}"), "asked to fail"
if os.path.exists(f"die-{size}"):
    os._exit(1)
while os.path.exists(f"wait-{size}"):
    time.sleep(0.05)
"""


def write_notebook(path, parameters, *sources, prose="# A title"):
    new = nbformat.v4
    cells = [new.new_markdown_cell(prose), new.new_code_cell(parameters, metadata={"tags": ["parameters"]})]
    nbformat.write(new.new_notebook(cells=[*cells, *map(new.new_code_cell, sources)]), path)


def read_page(path):
    return BeautifulSoup(Path(path).read_text("utf-8"), "html.parser")


def read_rows(path):
    return list(csv.DictReader(Path(path).read_text("utf-8-sig").splitlines()))


def sweep(sizes, *pairs, folder="sweep"):
    Path("sweep.yaml").write_text(f"notebook: squares.ipynb\ngrid:\n  size: {sizes}")
    return run(plan(["sweep.yaml"], pairs), Path(folder))


def executed():
    return [int(size) for size in Path("ledger").read_text().split()]
