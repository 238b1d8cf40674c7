"""An article as people save it gives the clean text's summary, and only summlab's own files are replaced."""

import logging
import random
import sys
import textwrap
import unicodedata
from itertools import pairwise

import pytest

import summlab
from summlab.base.errors import SummlabError
from summlab.cli import main
from summlab.text import readable, tokenize
from summlab.text.articles import article_tokens, check_format
from summlab.trace import words_read

PARAGRAPHS = [
    "The first ferry from Port Ansel stopped running on Monday, after a part-time engineer named Zoë Quill "
    "found a considerable crack in the hull. Officials at the Harbour Trust called it a fluke.",
    '"We were lucky," Quill told Radio Tollby on Tuesday. Repairs will take a month & cost £40,000.',
]
CLEAN = "\n\n".join(PARAGRAPHS)
BODY = "".join(f"<p>{p.replace('&', '&amp;').replace('ferry', '<b>ferry</b>')}</p>" for p in PARAGRAPHS)
PAGE = (
    "<!-- saved from a browser -->\n<!DOCTYPE html><html><head><title>Ferry stops</title><script>var a;"
    '</script></head><body><nav><a href="/">Home</a></nav><article><h1>Ferry stops.</h1><figure><figcaption>'
    f"The ferry in June.</figcaption></figure>{BODY}</article><footer>All rights kept.</footer></body></html>"
)
SAVED = {
    "page": PAGE,
    "fragment": BODY,
    "xhtml": f'<?xml version="1.0" encoding="utf-8"?>\n<html><body>{BODY}</body></html>',
    "headline": f"Ferry stops\n\n{CLEAN}",
    "byline": f"U.K. ferry stops: what we know\r\nBy Ann Lee\r\n3 March 2024\r\n{CLEAN}",
    "headline and wrapped": f"Ferry stops\n{textwrap.fill(CLEAN.replace(chr(10) * 2, ' '), 72)}",
    "tags": "<i></i>"
    + CLEAN.replace("ferry", '<a href="/f">ferry</a>').replace("\n\n", "<p>")
    + "<script>a()</script>",
    "entities": CLEAN.replace("&", "&amp;amp;").replace("ë", "&euml;").replace('"', "&#34;"),
    "markdown": "# Ferry stops\n\n"
    + CLEAN.replace("ferry", "**ferry**").replace("hull", "[hull](https://h.example)"),
    "soft hyphens": CLEAN.replace("engineer", "en\xadgi\xadneer").replace("running", "run\xad\nning"),
    "invisible": "\ufeff"
    + CLEAN.replace("Monday,", "Mon\u200bday\u200e,").replace("hull", "hu\u200dl\u2060l"),
    "ligatures": CLEAN.replace("ffi", "ﬃ").replace("fi", "ﬁ").replace("fl", "ﬂ"),
    "decomposed": unicodedata.normalize("NFD", CLEAN),
    "no-break spaces": CLEAN.replace(" a ", " a\xa0"),
    "hyphenated": CLEAN.replace("considerable", "consid-\nerable").replace("part-", "part-\r\n"),
    "no space": CLEAN.replace(". ", "."),
    **{f"wrapped at {n}": "\n\n".join(textwrap.fill(p, n) for p in PARAGRAPHS) for n in (24, 40, 58, 72, 80)},
}


@pytest.fixture
def summarize(monkeypatch, capsys):
    """The command, in this process: (exit status or message, standard output)."""

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["summlab", "summarize", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, capsys.readouterr().out

    for name, value in {"handlers": [], "propagate": True, "level": logging.NOTSET}.items():
        monkeypatch.setattr(logging.getLogger("summlab"), name, value)
    return call


@pytest.mark.parametrize("form", SAVED)
def test_a_saved_article_is_read_as_the_clean_one(form):
    for limit in (None, 7, 120):
        clean, saved = tokenize(CLEAN, limit), article_tokens(SAVED[form], limit)
        assert (saved.words, saved.sentence_starts) == (clean.words, clean.sentence_starts)
        assert saved.truncated == clean.truncated
        assert readable(saved.words, saved) == readable(clean.words, clean)


@pytest.mark.parametrize("form", SAVED)
def test_a_baseline_gives_the_clean_summary_with_true_offsets(form):
    for system in map(summlab.load, ["lead-3", "first-20"]):
        trace = system.summarize(SAVED[form]).trace
        assert trace.summary == str(system.summarize(CLEAN))
        assert [tokenize(trace.article[slice(*span)]).words for span in trace.spans] == [
            [word] for word in trace.source
        ]
    assert trace.article == SAVED[form] or form in (
        "page",
        "fragment",
        "xhtml",
        "tags",
        "entities",
        "markdown",
    )


@pytest.mark.parametrize("name", ["news", "wiki", "sentences-refined"])
def test_a_model_reads_what_a_baseline_does(name, tmp_path):
    if name == "sentences-refined":
        name = summlab.train("sample-news", name, out=tmp_path, steps=1, hidden=8, progress=False)
    model, brief = summlab.load(name), {"beam": 1, "max_length": 30}
    clean, *saved = model.traces([CLEAN, f"Zebras Cancel Crossing\nBy Ann Lee\n\n{CLEAN}", PAGE], **brief)
    for trace in saved:
        assert (trace.summary, words_read(trace)) == (clean.summary, words_read(clean))
    with pytest.raises(SummlabError, match="Article 2 is a PDF"):
        model.traces([CLEAN, "%PDF-1.7 stream"])


@pytest.mark.parametrize(
    "text",
    [
        "Ann: lunch today\nBob: Yes, at one.",
        "- flour\n- two eggs, beaten.",
        "Roses are red\n\nViolets are blue",
        "Risk fell.[1]\nIt rose again.",
        "He moved to the U.S.\nHer aunt stayed.",
        "She wrote this:\n\nWe are well.",
        "the ferry stopped\n\nit sank .",
        "<s> It sank. </s>",
        "Keep away from flames\nRinse if it stings\nThe spray is blue. It comes in a can.",
        "Kettles recalled\n\nThe kettles were sold in May.",
        "Do not shake\n\nDo shake the other can, not this one.",
        "Pay the fee\nBy Friday\nThe office is shut.",
        "If a<b and b>c, mail <ann@example.org> at AT&T, see x?a=1&copy=2, or say f**k and s**t <unk>.",
        "# killed as #,### flee",
    ],
)
def test_an_opening_that_is_no_headline_is_read(text):
    assert article_tokens(text) == tokenize(text)


def test_zero_width_characters_count_in_scripts_that_write_with_them():
    assert tokenize("ไป\u200bมา").words == ["ไป", "มา"]
    assert tokenize("می\u200cروم").words == ["می\u200cروم"]


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (b"%PDF-1.7\n%\xe2\xe3\x81\x8d", "a PDF"),
        (rb"{\rtf1\ansi It sank.}", "RTF"),
        (b"PK\x03\x04\x14\0\x06\0", ".docx"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "Word"),
        (b"From: <Saved by Blink>\r\n", "web archive"),
        (b"\x89PNG\r\n", "image"),
        (b"% draft\n\\documentclass{article}", "LaTeX"),
        (b'<?xml version="1.0"?><story>It sank.</story>', "XML"),
        (b"<html><body><script>load()</script></body></html>", "page with no article"),
    ],
)
def test_a_format_that_is_not_read_is_named(summarize, tmp_path, data, kind):
    (tmp_path / "saved.txt").write_bytes(data)
    status, printed = summarize(tmp_path / "saved.txt")
    assert kind in status and "saved.txt" in status and not printed


def test_prose_about_a_format_is_not_taken_for_it():
    check_format("PK Orr wrote %PDF-1.4 on the board.", "It")
    with pytest.raises(SummlabError, match="It is a PDF"):
        check_format("%PDF-1.4", "It")


def test_the_limit_is_on_a_pages_article_and_not_its_scripts(summarize, tmp_path):
    (tmp_path / "page.html").write_text(PAGE.replace("var a;", "var a;" * 200_000), "utf-8")
    first = str(summlab.load("lead-1").summarize(CLEAN))
    assert summarize(tmp_path / "page.html", "--model", "lead-1") == (0, first + "\n")


def test_the_command_refuses_a_page_that_it_did_not_write_before_it_loads_the_model(summarize, tmp_path):
    article, theirs, ours = tmp_path / "article.txt", tmp_path / "theirs.html", tmp_path / "ours.html"
    article.write_text(CLEAN, "utf-8")
    theirs.write_text(PAGE, "utf-8")
    for target, cause in [(article, "an input"), (theirs, "did not write"), (tmp_path, "a folder")]:
        assert cause in summarize(article, "--model", "no-such-model", "--html", target)[0]
    assert (article.read_text("utf-8"), theirs.read_text("utf-8")) == (CLEAN, PAGE)
    for model in ("lead-1", "lead-2"):
        assert summarize(article, "--model", model, "--html", ours)[0] == 0
        assert f"<title>{model}" in ours.read_text("utf-8")


@pytest.mark.parametrize("method", ["save", "to_html"])
def test_a_summary_replaces_only_its_own_kind_of_file(tmp_path, method):
    first, second = (getattr(summlab.load(name).summarize(CLEAN), method) for name in ("lead-1", "lead-2"))
    theirs, ours = tmp_path / "theirs", tmp_path / "ours"
    theirs.write_text('{"notes": 1}')
    with pytest.raises(SummlabError, match="did not write"):
        first(theirs)
    assert theirs.read_text() == '{"notes": 1}'
    first(ours)
    ours.write_bytes(ours.read_bytes().replace(b"\n", b"\r\n"))  # as on Windows
    second(ours)
    assert "lead-2" in ours.read_text("utf-8")


def test_any_mixture_of_debris_gives_whole_tokens():
    draw, lead = random.Random(0), summlab.load("lead-3")
    pieces = [*"Aab1.:-\"' \n\r\xad\u200b\u200c\u200d\u0301\ufe0fﬁ👩م", "-\n", "The ", "U.S.", "[1]", "n't"]
    for _ in range(1_500):
        text = "Go " + "".join(draw.choices(pieces, k=draw.randrange(30)))
        tokens = article_tokens(text)
        assert all(word.split() == [word] for word in tokens.words)
        assert all(before[1] <= after[0] for before, after in pairwise(tokens.spans))
        assert len(readable(tokens.words, tokens)[1]) == len(lead.summarize(text).trace.source)
    assert str(lead.summarize("She coded 👩\u200d💻 all day.")) == "She coded 👩\u200d💻 all day."
