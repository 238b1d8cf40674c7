"""The manual's examples run, its links lead somewhere, and it names all that is public."""

import bz2
import re
import shlex
import shutil
import sys
from dataclasses import fields, replace
from pathlib import Path

import nbformat
import pytest
from mediawiki import serving
from small_runs import in_process
from tiny_checkpoints import save_checkpoint
from tiny_judges import save_tiny
from typer.testing import CliRunner

import summlab
from summlab.cli import app
from summlab.reports import kernel
from summlab.scoring.support import KINDS
from summlab.search.decoding import Decoding
from summlab.training import Training
from summlab.training.presets import presets

ROOT = Path(__file__).parents[2]
PATTERNS = "README.md", "docs/*.md", "reports/*.md", "data/**/README.md"
PAGES = sorted(path for pattern in PATTERNS for path in ROOT.glob(pattern))


MANUAL = [page for page in PAGES if page.parent in (ROOT, ROOT / "docs") and "```" in page.read_text("utf-8")]
# These need a GPU, a download that has no stand-in, or are the tests themselves.
# Of those that are summlab's, the options are checked.
NOT_RUN = (
    r"^make |^accelerate |^python -m benchmarks|elmo-5\.5b|glove\.6B|reports/elmo_|report tour|pointer-paper"
)


def blocks(page):
    return re.findall(r"```(\w+)\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


@pytest.fixture
def desk(tmp_path, monkeypatch, briefly):
    """A folder with each file that the manual mentions. Gives small stand-ins for what it would download."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SUMMLAB_CACHE", str(tmp_path / "cache"))
    news = summlab.load_corpus("sample-news").test
    pairs = news[news["article"].str.len() < 1_000][["article", "summary"]]
    for name in "mine", "pairs", "my_articles", "dialogues", "small":
        pairs.to_csv(f"{name}.csv", index=False)
    pairs.rename(columns={"summary": "prediction"})[["prediction"]].to_csv("theirs.csv", index=False)
    for name in "qags", "frank":
        pairs.assign(label=[at % 2 for at in range(len(pairs))], split="test").to_parquet(f"{name}.parquet")
    Path("article.txt").write_text(pairs["article"].iloc[0], "utf-8")
    Path("more.txt").write_text("Sun\n")
    Path("my").mkdir()
    shutil.copy(ROOT / "notebooks/01_scraping.ipynb", "my/analysis.ipynb")
    shutil.copy(ROOT / "reports/part_of_speech.py", ".")
    for dump, name in ("english", "enwiki"), ("simple", "simplewiki"):
        Path(f"{name}.xml.bz2").write_bytes(bz2.compress((ROOT / f"data/wiki-dumps/{dump}.xml").read_bytes()))
    for name, kind in ("support", "t5"), ("entailment", "entailment"):
        monkeypatch.setitem(KINDS, name, replace(KINDS[name], model=str(save_tiny(tmp_path / name, kind))))

    def execute(text, parameters, path, channel):
        path.write_text(text.replace('"kernelspec"', '"papermill": {}, "kernelspec"'), "utf-8")
        with monkeypatch.context() as patch:
            patch.setenv("SUMMLAB_FIGURES", str(channel))
            in_process(path, {"explained": 1, "by": "sentence"} | parameters)
        return nbformat.v4.new_notebook(), None

    monkeypatch.setattr(kernel, "execute", execute)
    hub = {
        "facebook/bart-large-cnn": "bart",
        "google-t5/t5-small": "t5",
        "HuggingFaceTB/SmolLM2-135M-Instruct": "llama",
    }
    stand_ins = {name: str(save_checkpoint(tmp_path / f"hub-{kind}", kind)) for name, kind in hub.items()}
    with serving(monkeypatch) as server:
        for title in ["Moon", "Sun", "River"]:
            server.pair(title)
        server.simple.add("Category:Rivers")
        server.simple.categories["Category:Rivers"] = ["River"]
        own = {"--data cnn_dailymail": "--data small.csv", "you@example.org": "someone@tollby-college.org"}
        yield stand_ins | own | {"10500": "2", "10_500": "2"}


def command(line, monkeypatch):
    words = shlex.split(line, comments=True)
    if words[0] == "export":
        monkeypatch.setenv(*words[1].split("="))
    elif words[0] == "summlab":
        monkeypatch.setattr(sys, "argv", words)
        done = CliRunner().invoke(
            app, words[1:] + ["--help"] * bool(re.search(NOT_RUN, line)), catch_exceptions=False
        )
        assert done.exit_code == 0, f"{line}\n{done.output}"
    else:
        assert re.search(NOT_RUN, line), line


@pytest.mark.slow
@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_every_block_runs(page, desk, monkeypatch):
    names = {}
    for language, code in sorted(blocks(page), key=lambda block: block[0] != "yaml"):
        for name, stand_in in desk.items():
            code = code.replace(name, stand_in)
        if language == "python":
            exec(code, names)
        elif language == "yaml":
            Path("sweep.yaml").write_text(code)
        elif language == "sh":
            for line in code.replace("\\\n", "").splitlines():
                command(line, monkeypatch)
        else:
            assert language == "mermaid"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]


def test_all_that_is_public_is_documented():
    wanted = {
        "reference": summlab.__all__,
        "models": dict(presets()),
        "training": [field.name for field in fields(Training)],
        "decoding": [field.name for field in fields(Decoding)],
    }
    for page, names in wanted.items():
        text = (ROOT / f"docs/{page}.md").read_text("utf-8")
        assert [name for name in names if not re.search(rf"[`.]{name}[`(]", text)] == []
