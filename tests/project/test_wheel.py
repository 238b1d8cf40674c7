"""The built wheel works from an empty folder, away from the checkout, and is never written to."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BUNDLED_BYTES = 25 * 2**20


def call(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def contents(folder):
    paths = [path for path in folder.rglob("*") if "__pycache__" not in path.parts]
    return {
        path: (path.stat().st_size, path.stat().st_mtime_ns) if path.is_file() else None for path in paths
    }


@pytest.mark.slow
def test_the_installed_wheel(tmp_path):
    site, home = tmp_path / "site", tmp_path / "empty"
    home.mkdir()
    call(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT)
    call(sys.executable, "-m", "pip", "install", "--no-deps", "--target", site, *tmp_path.glob("*.whl"))
    installed = contents(site)
    assert sum(path.stat().st_size for path in (site / "summlab/_bundled").rglob("*")) <= BUNDLED_BYTES
    there = {"cwd": home, "env": os.environ | {"PYTHONPATH": str(site)}}
    summlab = site / "bin" / "summlab"

    origin = call(
        sys.executable, "-c", "from summlab.base.folders import bundled; print(bundled('data'))", **there
    )
    assert Path(origin.strip()) == site / "summlab/_bundled/data"

    call(summlab, "init", "mine", **there)
    assert {path.name for path in (home / "mine").iterdir()} == {
        p.name for p in ROOT.glob("notebooks/*.ipynb")
    }

    article = json.loads((ROOT / "data/sample-news/test.jsonl").read_text("utf-8").splitlines()[0])["article"]
    summary = call(summlab, "summarize", input=article, **there).split()
    assert 10 < len(summary) < len(article.split())

    page = Path(call(summlab, "report", "00", **there).strip())
    assert page == home.resolve() / "runs/reports/00_start/report.html"
    assert "About this run" in page.read_text("utf-8")

    assert contents(site) == installed
