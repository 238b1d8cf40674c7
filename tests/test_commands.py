"""Each command with its flags and variables, as a user's scripts give them."""

import io
import json
import logging
import os
import re
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import nbformat
import pandas as pd
import pytest

import summlab
from summlab.cli import main
from summlab.reports.notebooks import shipped

DUMPS = Path(__file__).parents[1] / "data" / "wiki-dumps"
ARTICLE = "The ferry left Oxlode at dawn. A storm drove it onto the rocks. The crew rescued every passenger."
MINE = "pairs.csv --article-column long --summary-column short --encoding koi8-r"
SMALL = "--set embedding=8 --set hidden=8 --set batch=2 --set validations=1 --set precision=float32"


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs `summlab LINE` in this process, in a folder that holds `pairs.csv`, and gives what it printed."""
    monkeypatch.chdir(tmp_path)
    rows = [
        {"long": f"Мост {n} opened today. It is long.", "short": f"Мост {n} opened today."} for n in range(20)
    ]
    pd.DataFrame(rows).to_csv("pairs.csv", index=False, encoding="koi8-r")
    notes = logging.getLogger("summlab")  # `main` sets it up for a whole process
    monkeypatch.setattr(notes, "handlers", [])
    monkeypatch.setattr(notes, "propagate", notes.propagate)
    level = notes.level

    def run(line, *more, status=0):
        notes.handlers.clear()
        monkeypatch.setattr(sys, "argv", ["summlab", *line.split(), *map(str, more)])
        try:
            code = main()
        except SystemExit as stop:
            code = stop.code
        printed = capsys.readouterr()
        run.notes = printed.err + (code if isinstance(code, str) else "")
        assert (1 if isinstance(code, str) else code or 0) == status, run.notes
        return printed.out

    yield run
    notes.setLevel(level)


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def test_a_mistake_is_one_line_and_a_failure(command):
    assert command("data missing.csv", status=1) == ""
    assert "missing.csv" in command.notes and len(command.notes.splitlines()) == 1


def test_summarize(command, monkeypatch):
    Path("a.txt").write_text(ARTICLE, "utf-8")
    Path("b.txt").write_text("Мост opened today. It is long.", "koi8-r")
    search = "--set min_length=4 --set max_length=4 --set n_best=2 --set"
    [line] = lines(command(f"summarize a.txt --json --html a.html --device cpu {search}", "features={}"))
    assert (line["file"], line["model"], len(line["tokens"]), len(line["others"])) == ("a.txt", "news", 4, 1)
    assert line["summary"] and "Oxlode" in Path("a.html").read_text("utf-8")
    both = lines(command("summarize a.txt b.txt --model lead-1 --encoding koi8-r --json"))
    assert [line["summary"] for line in both] == ["The ferry left Oxlode at dawn.", "Мост opened today."]
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(ARTICLE.encode())))
    assert command("summarize --model first-3") == "The ferry left\n"


def test_data(command):
    assert re.search(r"train +40", command("data sample-news"))
    assert len(lines(command("data sample-news --split test --json"))) == 56
    first = lines(command(f"data {MINE} --json"))[0]
    assert list(first) == ["id", "article", "summary"] and first["summary"] == "Мост 0 opened today."


def test_train(command, tmp_path, monkeypatch):
    monkeypatch.setenv("SUMMLAB_PLAIN", "1")
    printed = command(f"train --data {MINE} --out run --minutes 5 --steps 1 --seed 7 --device cpu {SMALL}")
    assert printed == f"{tmp_path / 'run'}\n" and "SUMMLAB_PLAIN" in command.notes
    run = summlab.load_run("run")
    assert run.provenance["preset"] == "pointer-quick" and run.settings.model.hidden == 8
    assert (run.settings.training.minutes, run.settings.training.seed) == (5, 7)
    command(f"train --data {MINE} --out run --steps 2 --resume")
    assert list(summlab.load_run("run").history["step"]) == [1, 2]
    command(f"train --data {MINE} --out tuned --steps 1 --start-from run --set learning_rate=0.001")
    assert summlab.load_run("tuned").settings.model == run.settings.model
    command(f"train --data {MINE} --out run --steps 1 --preset feedforward-tiny {SMALL}", status=1)
    command(f"train --data {MINE} --out run --steps 1 --preset feedforward-tiny {SMALL} --overwrite")
    assert summlab.load_run("run").provenance["preset"] == "feedforward-tiny"


def test_cxx_names_the_compiler(cli, tmp_path):
    """In a process of its own, since a process looks for the kernels once."""
    (compiler := tmp_path / "compiler").write_text(f"#!/bin/sh\ntouch '{tmp_path}/asked'\nexit 1\n")
    compiler.chmod(0o755)
    (pairs := tmp_path / "pairs.csv").write_text("article,summary\n" + "A ferry sank.,It sank.\n" * 100)
    variables = os.environ | {"CXX": str(compiler), "SUMMLAB_PLAIN": "0", "OMP_NUM_THREADS": "1"}
    options = ["--model", "news", "--device", "cpu", "--set", "min_length=1", "--set", "max_length=1"]
    done = cli("evaluate", "--data", pairs, "--json", *options, env=variables)
    assert json.loads(done.stdout)["n"] == 100 and (tmp_path / "asked").exists()


def test_evaluate(command):
    search = "--set beam=2 --set min_length=4 --set max_length=4 --device cpu"
    files = "--save results --export rows.csv"
    line = f"evaluate --data sample-news --split validation --model news --limit 2 --json {search} {files}"
    [scores] = lines(command(line))
    assert scores["n"] == len(pd.read_csv("rows.csv")) == 2
    saved = summlab.load_results("results").scores
    for metric in ("rouge1", "rouge2", "rougeL", "rougeLsum"):
        assert scores[metric] == pytest.approx(dict(saved.loc[metric, ["precision", "recall", "f1"]]))
    theirs = f"evaluate --data {MINE} --outputs pairs.csv --column long"
    assert "rougeLsum" in command(theirs)
    assert lines(command(f"{theirs} --json"))[0]["rouge1"]["recall"] == 100
    assert lines(command(f"{theirs} --json --max-bytes 12"))[0]["rouge1"]["recall"] < 100


def test_cache(command, tmp_path, monkeypatch):
    monkeypatch.setenv("SUMMLAB_CACHE", str(tmp_path / "cache"))
    line = f"cache --data {MINE} --embedder elmo-mini --split train --limit 2 --source-length 5"
    assert "2 articles" in command(f"{line} --estimate") and "elmo-mini" not in command("cache --list")
    assert "10 tokens" in command(f"{line} --budget-gb 1 --precision float32 --device cpu")
    assert "elmo-mini" in command("cache --list") and list((tmp_path / "cache").rglob("vectors.f16"))
    command("cache --clear --embedder elmo-mini")
    assert not list((tmp_path / "cache").rglob("vectors.f16"))
    command("cache --clear")


def test_scrape_dumps(command):
    def pairs():
        return len(Path("wiki.jsonl").read_text("utf-8").splitlines())

    assert "pairs" in command("scrape --sample --count 3 --out wiki.jsonl")
    assert pairs() == 3 and Path("wiki.scrape").exists()
    dumps = "--english-dump", DUMPS / "english.xml", "--simple-dump", DUMPS / "simple.xml"
    command("scrape --count 2 --out wiki.jsonl --restart", *dumps)
    assert pairs() == 2


@pytest.fixture
def mirrors(monkeypatch):
    """The flags for two local wikis whose pages all lack a twin, and a list of the requests that they get."""
    asked = []

    class Wiki(BaseHTTPRequestHandler):
        def do_GET(self):
            address = urlsplit(self.path)
            query = dict(parse_qsl(address.query))
            asked.append(query | {"wiki": address.path, "agent": self.headers["User-Agent"]})
            titles = query["titles"].split("|") if "titles" in query else []
            pages = {str(n): {"pageid": n, "ns": 0, "title": title} for n, title in enumerate(titles, 1)}
            members = [{"ns": 14, "title": "Category:Streams"}]
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps({"query": {"pages": pages, "categorymembers": members}}).encode())

        def log_message(self, *_):
            pass

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Wiki) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        host = f"http://127.0.0.1:{server.server_port}"
        yield f"--english-api {host}/english --simple-api {host}/simple --rate 6000", asked
        server.shutdown()


def test_scrape_the_api(command, mirrors, monkeypatch):
    flags, asked = mirrors
    monkeypatch.setenv("SUMMLAB_CONTACT", "variable@example.org")
    Path("more.txt").write_text("Sun\n")
    command(f"scrape --out chosen.jsonl --title Moon --titles more.txt {flags}", status=1)  # no pairs
    assert (asked[0]["wiki"], asked[0]["titles"]) == ("/simple", "Moon|Sun")
    assert "variable@example.org" in asked[0]["agent"]
    asked.clear()
    pages = "--category Rivers --depth 1 --from-english --contact flag@example.org"
    command(f"scrape --out rivers.jsonl {pages} {flags}", status=1)
    assert [request["cmtitle"] for request in asked] == ["Category:Rivers", "Category:Streams"]
    assert asked[0]["wiki"] == "/english" and "flag@example.org" in asked[0]["agent"]


def test_report(command, tmp_path):
    cells = [
        nbformat.v4.new_code_cell("a = 1\nb = 1\nc = 1", metadata={"tags": ["parameters"]}),
        nbformat.v4.new_code_cell("from summlab.reports import record\nrecord(product=a * b * c)"),
    ]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), "mine.ipynb")
    Path("sweep.yaml").write_text("title: Mine\nnotebook: mine.ipynb\nparameters: {a: 2}\ngrid: {c: [7]}\n")
    printed = command("report sweep.yaml -p a 3 --parameter b 5 --out pages")
    assert printed == f"{tmp_path / 'pages' / 'index.html'}\n" and Path("pages/runs.md").exists()
    assert list(pd.read_csv("pages/runs.csv")["product"]) == [105]
    files = {path.name for path in Path("pages").glob("*/*")}
    assert {"report.html", "report.ipynb", "report.json", "kernel.log"} <= files


@pytest.mark.parametrize("notebook", ["05", "05_decode_and_score", "tour"])
def test_report_knows_the_shipped_notebooks(command, notebook):
    command(f"report {notebook} -p limitt 5", status=1)
    assert re.search(r"\blimit\b", command.notes)


def test_init(command):
    command("init mine")
    assert sorted(path.name for path in Path("mine").iterdir()) == [path.name for path in shipped()]
    (first := Path("mine/00_start.ipynb")).write_text(edited := first.read_text("utf-8") + "\n\n", "utf-8")
    command("init mine")
    assert first.read_text("utf-8") == edited
    command("init mine --force")
    assert first.read_text("utf-8") != edited


def test_lab(cli, tmp_path):
    """JupyterLab is asked for its version, so no server starts."""
    done = cli("lab", tmp_path / "mine", "--no-browser", "--port", 8899, "--", "--version")
    assert done.returncode == 0 and re.match(r"\d+\.\d+", done.stdout)
    assert (tmp_path / "mine" / "00_start.ipynb").exists()
