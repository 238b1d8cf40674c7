"""Scraping XML dumps, and the filters that both sources share."""

import bz2
import gzip
import json
import re
import shutil
import sqlite3
import tracemalloc
from collections import Counter
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

import summlab
from summlab import SummlabError
from summlab.base.folders import bundled
from summlab.corpora.wikipedia import first_paragraph, scrape_dumps
from summlab.corpora.wikipedia.dumps import read_pages
from summlab.corpora.wikipedia.filters import first_sentence, screen_title, tidy

ENGLISH, SIMPLE = (bundled("data") / "wiki-dumps" / name for name in ("english.xml", "simple.xml"))
STORED = Path(__file__).parents[1] / "fixtures" / "formats" / "scrape-1"
LEFTOVERS = r"(?<!\S)\(\s*\)|\([;,]|\{\{|\[\[|<ref|'''"


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    return scrape_dumps(tmp_path_factory.mktemp("sample") / "pairs.jsonl")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "pairs.jsonl"


def lines(path):
    return path.read_text("utf-8").splitlines()


def test_sample_wiki_is_what_the_sample_dumps_give(sample):
    shipped = [line for path in (bundled("data") / "sample-wiki").glob("*.jsonl") for line in lines(path)]
    assert sorted(shipped) == sorted(lines(sample.path))
    assert len(shipped) >= 150
    assert all("model-written" in json.loads(line)["licence"] for line in shipped)
    assert not re.search(LEFTOVERS, "".join(shipped))
    corpus = summlab.load_corpus(sample.path)
    assert len(corpus.train) + len(corpus.validation) + len(corpus.test) == len(sample)


def test_the_funnel_accounts_for_every_page(sample):
    pages = SIMPLE.read_text("utf-8").count("<page>")
    assert (
        sample.funnel.loc["all pages", "left"]
        == pages
        == sample.funnel["removed"].sum() + len(lines(sample.path))
    )
    assert sample.funnel.query("removed == 0").index.tolist() == [
        "all pages",
        "missing page",
        "not needed",
        "pairs",
    ]
    assert f"−{sample.funnel.loc['list', 'removed']}" in [
        text.get_text() for text in sample.plot().axes[0].texts
    ]


def test_compressed_dumps_in_parts_give_the_same_pairs(sample, out, tmp_path):
    head, *pages = ENGLISH.read_bytes().removesuffix(b"</mediawiki>\n").split(b"<page>")
    parts = [tmp_path / "1.xml.bz2", tmp_path / "2.xml.gz"]
    for part, module, some in zip(parts, (bz2, gzip), (pages[:90], pages[90:]), strict=True):
        part.write_bytes(module.compress(b"<page>".join([head, *some]) + b"</mediawiki>"))
    assert lines(scrape_dumps(out, parts, SIMPLE).path) == lines(sample.path)


def test_a_dump_that_was_cut_short_resumes_once_it_is_whole(sample, out, tmp_path):
    english = tmp_path / "english.xml"
    english.write_bytes(ENGLISH.read_bytes()[:120_000])
    with pytest.raises(SummlabError, match="cut short"):
        scrape_dumps(out, english, SIMPLE)
    assert 0 < len(lines(out)) < len(sample)
    shutil.copy(ENGLISH, english)
    assert lines(scrape_dumps(out, english, SIMPLE).path) == lines(sample.path)


def test_a_stored_scrape_resumes_and_a_newer_one_is_refused(out, tmp_path):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    with closing(sqlite3.connect(out.with_suffix(".scrape"))) as database:
        database.executescript((tmp_path / "pairs.sql").read_text("utf-8"))
    dumps = tmp_path / "english.xml", tmp_path / "simple.xml"
    assert len(scrape_dumps(out, *dumps)) == 2
    # The first pair was edited in the stored state, so it cannot have come from the dumps again.
    assert [json.loads(line)["summary"] for line in lines(out)] == ["Stored.", "Brill is a small town."]
    with closing(sqlite3.connect(out.with_suffix(".scrape"))) as database, database:
        database.execute("UPDATE notes SET value = replace(value, '1', '2') WHERE key = 'stamp'")
    with pytest.raises(SummlabError, match="upgrade summlab"):
        scrape_dumps(out, *dumps)


@pytest.mark.parametrize(
    ("dumps", "message"),
    [
        ((SIMPLE, ENGLISH), "swap the two"),
        ((ENGLISH, None), "both wikis"),
        ((ENGLISH.with_name("absent.xml"), SIMPLE), "no dump at"),
        ((Path(__file__), SIMPLE), "not a MediaWiki dump"),
    ],
)
def test_the_wrong_dumps_are_refused(out, dumps, message):
    with pytest.raises(SummlabError, match=message):
        scrape_dumps(out, *dumps)


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize("name", ["pairs.jsonl", "pairs.scrape"])
@pytest.mark.parametrize("scraped", [False, True])
def test_a_file_of_the_users_is_not_replaced(out, name, restart, scraped):
    if scraped:
        scrape_dumps(out, count=1, progress=False)
    out.with_name(name).write_text('{"article": "mine"}')
    before = {path: path.read_bytes() for path in out.parent.iterdir()}
    with pytest.raises(SummlabError, match=f"{name} exists and summlab did not write it"):
        scrape_dumps(out, restart=restart)
    assert {path: path.read_bytes() for path in out.parent.iterdir()} == before


def test_labels_added_to_a_scrape_are_not_lost(out):
    scrape_dumps(out, count=2)
    first, second = lines(out)
    out.write_text(f'{first}\n{second[:-1]}, "checked": true}}\n', "utf-8")
    with pytest.raises(SummlabError, match="did not write it"):
        scrape_dumps(out, count=3)


def test_pairs_without_their_state_need_a_restart(out):
    scrape_dumps(out, count=2)
    out.with_suffix(".scrape").unlink()
    with pytest.raises(SummlabError, match="no scrape to resume"):
        scrape_dumps(out, count=1)
    assert len(lines(scrape_dumps(out, count=1, restart=True).path)) == 1


@pytest.mark.parametrize("name", ["pairs.jsonl", "pairs.scrape"])
def test_a_dump_is_never_replaced(out, name):
    dump = shutil.copy(ENGLISH, out.with_name(name))
    with pytest.raises(SummlabError, match="also an input"):
        scrape_dumps(out, dump, SIMPLE, restart=True)
    assert dump.read_bytes() == ENGLISH.read_bytes()


def test_another_programs_database_is_left_alone(out):
    with closing(sqlite3.connect(out.with_suffix(".scrape"))) as database:
        database.execute("CREATE TABLE notes (text)")
    before = out.with_suffix(".scrape").read_bytes()
    with pytest.raises(SummlabError, match="not in summlab's scrape format"):
        scrape_dumps(out, restart=True)
    assert out.with_suffix(".scrape").read_bytes() == before


@pytest.mark.slow
def test_memory_does_not_grow_with_the_dump(tmp_path):
    head, page, *_ = ENGLISH.read_bytes().split(b"<page>")
    peaks = []
    for pages in (150, 1500):
        (tmp_path / "dump.xml").write_bytes(b"<page>".join([head, *[page] * pages]) + b"</mediawiki>")
        tracemalloc.start()
        assert sum(1 for _ in read_pages(tmp_path / "dump.xml")) == pages
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.2 * peaks[0]


@pytest.mark.parametrize(
    ("wikitext", "paragraph"),
    [
        ("{{Infobox|a={{b}}}}\n'''Ash''' is a [[tree|plant]].<ref>X</ref>\n\nMore.", "Ash is a plant."),
        ("[[File:A.jpg|thumb|An [[ash]] tree]]\n:''See elm.''\nAsh<!-- no --> grows.", "Ash grows."),
        ("Ann ({{IPA|an}}; born {{birth date|1950|03|09}}) sings.", "Ann (born 9 March 1950) sings."),
        ("It is {{convert|3|to|5|m|ft}}&nbsp;high ({{audio|a.ogg}}).", "It is 3 to 5 m high."),
        ("{|\n| a cell\n|}\nThe [[ox]]en pull.", "The oxen pull."),
        ("{{stub}}\n== History ==\nBelow a heading.", ""),
    ],
)
def test_first_paragraph(wikitext, paragraph):
    assert first_paragraph(wikitext) == paragraph


@pytest.mark.parametrize(
    ("template", "words"),
    [
        ("As of|1998", "As of 1998"),
        ("As of|1998|07|4|lc=y", "as of 4 July 1998"),
        ("asof|1998|7|4|df=US|lc=", "As of 4 July 1998"),
        ("As_of|1998|7|since=y", "Since July 1998"),
        ("as\xa0of|1998|bare=yes", "1998"),
        ("as of|1998|alt=At the [[flood]]", "At the flood"),
        ("convert|5|ft|11|in|m|2", "5 ft 11 in"),
        ("cvt|9|km|0|abbr=on", "9 km"),
        ("convert|9|km|mi|1", "9 km"),
        ("convert|2|x|3|x|4|m|ft", "2 x 3 x 4 m"),
        ("convert|2|to(-)|3|kg", "2 to 3 kg"),
        ("langx|ru|Дуб|Dub|oak", "Дуб"),
        ("langx|de|text=Eiche", "Eiche"),
        ("lang|2=Eiche|1=de", "Eiche"),
        ("lang-de|Eiche", "Eiche"),
        ("ill|Oak Hill|de|lt=the hill", "the hill"),
        ("frac|2|1|4", "2 1/4"),
        ("frac|4", "1/4"),
        ("HMS|Alder|1801|6", "HMS Alder"),
        ("US$|40 million", "US$40 million"),
        ("circa|1200|1210", "c. 1200–1210"),
        ("death year and age|1990|1910", "1990"),
    ],
)
def test_inline_templates_give_their_words(template, words):
    assert first_paragraph("See {{" + template + "}} here.") == f"See {words} here."


def test_a_pair_with_a_hole_in_its_text_is_dropped(out, tmp_path):
    leads = {
        "Holed": "Holed is a town that lies {{leagues|4}} from the sea, on a slow river.",
        "Noted": "Noted ({{leagues|4}}) is a town {{citation needed}} by the sea,{{odd}} on a slow river.",
        "Later": "Later is a town that lies far from the sea, on a slow river. It is {{leagues|4}} long.",
    }
    page = "<page><title>{}</title><ns>0</ns><id>1</id><revision><id>1</id><text>{}</text></revision></page>"
    for name, texts in {"simple": leads, "english": leads | {"Later": leads["Noted"]}}.items():
        pages = "".join(page.format(*item) for item in texts.items())
        (tmp_path / f"{name}.xml").write_text(f"<mediawiki><siteinfo/>{pages}</mediawiki>")
    funnel = scrape_dumps(out, tmp_path / "english.xml", tmp_path / "simple.xml").funnel
    assert funnel.loc[["fragment", "pairs"], "examples"].tolist() == ["Holed", "Noted; Later"]
    assert json.loads(lines(out)[0])["article_url"] == ""  # these dumps give no address


@pytest.mark.parametrize("filler", ["{{a|", "[[a|", "<ref>", '<a b="', "[http://a ", "{|\n", ", :", " "])
def test_endless_markup_does_not_hold_up_a_dump(filler):
    """Reading the rest again for each of these would take hours."""
    assert first_paragraph("Ash is a tree.\n\n" + filler * 100_000) == "Ash is a tree."
    assert first_sentence(tidy("Ash is a tree. It " + filler * 20_000)) == "Ash is a tree."


@pytest.mark.parametrize(
    ("text", "tidied"),
    [
        ("Ann () sings.", "Ann sings."),
        ("Ann ( ; ) , a singer.", "Ann, a singer."),
        ("Ann (Greek: ; born 1950) sings.", "Ann (born 1950) sings."),
        ("Call printf() from .NET (or C).", "Call printf() from .NET (or C)."),
    ],
)
def test_tidy(text, tidied):
    assert tidy(text) == tidied


@pytest.mark.parametrize(
    "first", ["Dr. A. Lee (b. 1950. Leeds) is a vet.", "Ohio is in the U.S.", "It is 3.5 km from St. Ives."]
)
def test_first_sentence(first):
    assert first_sentence(f"{first} It is well known.") == first


def test_titles_that_are_dropped_and_look_alikes_that_are_not():
    for title in ("1066", "44 BC", "1990s", "May 11", "3rd century", "2010 in music", "Lists of ships"):
        assert screen_title(title), title
    for title in ("1984 (novel)", "Apollo 11", "May Day", "Listeria", "20th Century Fox", "7-Zip"):
        assert not screen_title(title), title


def test_the_real_excerpt(real_data, out):
    """The excerpt stands for both wikis, and its XML is read a second time by regular expression."""
    excerpt = real_data / "formats" / "mediawiki" / "enwiki-excerpt.xml.bz2"
    pages = bz2.decompress(excerpt.read_bytes()).decode().split("<page>")[1:]
    kinds = Counter("other" if "<ns>0<" not in page else "<redirect" in page for page in pages)
    revisions = dict(
        re.search(r"(?s)<title>(.*?)<.*?<revision>\s*<id>(\d+)", page).groups() for page in pages
    )

    funnel = scrape_dumps(out, excerpt, excerpt).funnel
    assert funnel.loc["all pages", "left"] == len(pages)
    assert funnel.loc[["not an article", "redirect"], "removed"].tolist() == [kinds["other"], kinds[True]]
    pairs = pd.read_json(out, lines=True).set_index("title")
    assert len(pairs) >= 0.85 * kinds[False]
    assert not {"Alien", "Ada", "Aa River", "List of anthropologists"} & set(pairs.index)
    assert set(pairs["licence"]) == {"CC BY-SA"}
    for title, pair in pairs.iterrows():
        assert not re.search(LEFTOVERS, pair["article"]), title
        assert pair["article"].startswith(pair["summary"])
        assert pair["article_revision"] == int(revisions[title])
    named = [title[:4].lower() in text.lower() for title, text in pairs["summary"].items()]
    assert sum(named) >= 0.95 * len(pairs), "a first sentence names its subject"


def test_real_paragraphs_lose_their_empty_brackets_and_few_words(real_data):
    articles = pd.read_parquet(real_data / "wikipedia" / "test.parquet")["article"]
    tidied = articles.map(tidy)
    assert articles.str.contains(LEFTOVERS).sum() > 50
    assert not tidied.str.contains(r" \(\s*\)|\([;,]").any()
    assert tidied.str.count(r"\w+").sum() > 0.995 * articles.str.count(r"\w+").sum()
