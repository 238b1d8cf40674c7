"""This manual's examples run, as do the released one's. Its links work, and it names all that is public.

A page's blocks run in order, in one folder and one namespace. A block whose first line is a comment with
only a file's name, such as `# mine.py`, is written to that file instead; any other YAML block is
`sweep.yaml`. A `text` block shows output, and is not run.
"""

import bz2
import json
import re
import shlex
import shutil
import sys
from dataclasses import fields
from pathlib import Path

import mediawiki
import nbformat
import pytest
from lesson_cells import set_up
from servers import server  # noqa: F401
from small_runs import in_process
from tiny_checkpoints import save_checkpoint
from tiny_judges import save_tiny
from typer.testing import CliRunner

import summlab
from summlab.cli import app
from summlab.reports import kernel
from summlab.scoring.support import MODELS
from summlab.search.decoding import Decoding
from summlab.training import Training
from summlab.training.presets import presets

ROOT = Path(__file__).parents[2]
PATTERNS = "README.md", "CHANGELOG.md", "docs/*.md", "reports/*.md", "data/**/README.md"
PAGES = sorted(path for pattern in PATTERNS for path in ROOT.glob(pattern))

MANUAL = {page.name: page.read_text("utf-8") for page in PAGES if page.parent in (ROOT, ROOT / "docs")}
_, *RELEASED = re.split(r"(?m)^## (\S+\.md)$", (ROOT / "tests/release/examples.md").read_text("utf-8"))
MANUAL |= {
    f"released-{name}": text.replace("sample-news", "sample-headlines")  # whose articles are short
    for name, text in zip(RELEASED[::2], RELEASED[1::2], strict=True)
}

# These need a GPU or a download that has no stand-in, start a server, or are the tests themselves.
# Of those that are summlab's, the options are checked.
NOT_RUN = (
    r"^make |^pip |^accelerate |^python -m benchmarks|^(transformers|vllm|ollama) "
    r"|elmo-5\.5b|glove\.6B|reports/elmo_|report tour|pointer-paper|^summlab lab"
)
# test_notebooks.py runs each lesson on its defaults, so here a few articles do.
FEW = {"limit": 3, "explained": 1, "by": "sentence"}
HUB = {
    "facebook/bart-large-cnn": "bart",
    "google-t5/t5-small": "t5",
    "google/flan-t5-small": "t5",
    "google/flan-t5-base": "t5",
    "HuggingFaceTB/SmolLM2-135M-Instruct": "llama",
}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """A folder with each file that the manual mentions."""
    folder = tmp_path_factory.mktemp("files")
    news = summlab.load_corpus("sample-news").test
    pairs = news[news["article"].str.len() < 1_000][["article", "summary"]]
    for name in "mine", "pairs", "my_articles", "dialogues", "small":
        pairs.to_csv(folder / f"{name}.csv", index=False)
    pairs["summary"].rename("prediction").to_csv(folder / "theirs.csv", index=False)
    for name in "qags", "frank":
        labels = [at % 2 for at in range(len(pairs))]
        pairs.assign(label=labels, split="test").to_parquet(folder / f"{name}.parquet")
    meeting = json.loads((ROOT / "data/sample-meeting/test.jsonl").read_bytes())["article"]
    texts = {"article": pairs["article"].iloc[0], "summary": pairs["summary"].iloc[0], "meeting": meeting}
    for name, text in (texts | {"more": "Sun\n"}).items():
        (folder / f"{name}.txt").write_text(text, "utf-8")
    (folder / "my").mkdir()
    shutil.copy(ROOT / "notebooks/01_scraping.ipynb", folder / "my/analysis.ipynb")
    shutil.copy(ROOT / "reports/part_of_speech.py", folder)
    shutil.copytree(ROOT / "reports", folder / "reports")
    for dump, name in ("english", "enwiki"), ("simple", "simplewiki"):
        packed = bz2.compress((ROOT / f"data/wiki-dumps/{dump}.xml").read_bytes())
        (folder / f"{name}.xml.bz2").write_bytes(packed)
    return folder


@pytest.fixture(scope="module")
def checkpoints(tmp_path_factory):
    """Small stand-ins for what the manual would download: summarizers, then a judge."""
    folder = tmp_path_factory.mktemp("hub")
    saved = {kind: str(save_checkpoint(folder / f"hub-{kind}", kind)) for kind in set(HUB.values())}
    return {name: saved[kind] for name, kind in HUB.items()}, str(save_tiny(folder / "judge", "entailment"))


@pytest.fixture(scope="module")
def finished():
    """The lessons that have run to their end, each with the names of the parameters that it was given."""
    return set()


@pytest.fixture
def stand_ins(files, checkpoints, finished, tmp_path, monkeypatch, briefly, server):  # noqa: F811
    """Enters a copy of the files and starts the loopback servers. Gives patterns, and what replaces each."""
    monkeypatch.chdir(shutil.copytree(files, tmp_path / "desk"))
    summarizers, judge = checkpoints
    for name in MODELS:
        monkeypatch.setitem(MODELS, name, judge)

    def execute(text, parameters, path, channel):
        path.write_text(text.replace('"kernelspec"', '"papermill": {}, "kernelspec"'), "utf-8")
        with monkeypatch.context() as patch:
            patch.setenv("SUMMLAB_FIGURES", str(channel))
            if (job := (text, *sorted(parameters))) in finished and "summlab.experiment(" not in text:
                set_up(path, parameters)
            else:
                in_process(path, parameters | FEW)
                finished.add(job)
        return nbformat.v4.new_notebook(), None

    monkeypatch.setattr(kernel, "execute", execute)
    with mediawiki.serving(monkeypatch) as wiki:
        for title in ["Moon", "Sun", "River"]:
            wiki.pair(title)
        wiki.simple.add("Category:Rivers")
        wiki.simple.categories["Category:Rivers"] = ["River"]
        yield {
            **{f"hf:{name}": f"hf:{folder}" for name, folder in summarizers.items()},
            r"https?://[\w.:-]+/v1": server.url,
            "--data cnn_dailymail": "--data small.csv",
            "you@example.org": "someone@tollby-college.org",
            "10_?500": "2",
        }


def command(line, monkeypatch):
    words = shlex.split(line, comments=True)
    if not words:
        return
    if words[0] == "export":
        for word in words[1:]:
            monkeypatch.setenv(*word.split("=", 1))
    elif words[0] == "summlab":
        words, target = (words[:-2], words[-1]) if words[-2:-1] == [">"] else (words, None)
        monkeypatch.setattr(sys, "argv", words)
        only_options = ["--help"] if re.search(NOT_RUN, line) else []
        done = CliRunner().invoke(app, words[1:] + only_options, catch_exceptions=False)
        assert done.exit_code == 0, f"{line}\n{done.output}"
        if target:
            Path(target).write_text(done.stdout, "utf-8")
    else:
        assert re.search(NOT_RUN, line), line


@pytest.mark.slow
@pytest.mark.parametrize("page", [name for name, text in MANUAL.items() if "```" in text])
def test_every_block_runs(page, stand_ins, monkeypatch):
    text, steps, names = MANUAL[page], [], {"__name__": "__main__"}
    for pattern, stand_in in stand_ins.items():
        text = re.sub(pattern, stand_in, text)
    for language, code in re.findall(r"```(\w*)\n(.*?)```", text, re.DOTALL):
        if named := re.match(r"# ([\w-]+\.\w+)\n", code):
            Path(named[1]).write_text(code, "utf-8")
        elif language == "yaml":
            Path("sweep.yaml").write_text(code, "utf-8")
        else:
            steps.append((language, code))
    for language, code in steps:
        if language == "python":
            exec(code, names)
        elif language == "sh":
            for line in code.replace("\\\n", "").splitlines():
                command(line, monkeypatch)
        else:
            assert language in ("text", "mermaid")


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
