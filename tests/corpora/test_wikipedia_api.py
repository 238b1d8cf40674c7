"""Scraping the MediaWiki API. Every request goes to the loopback server of `tests/mediawiki.py`."""

import json
import multiprocessing
import random
import signal
import threading
import time
from itertools import pairwise
from types import SimpleNamespace

import pytest
import requests

from summlab import SummlabError
from summlab.corpora.wikipedia import api, scrape_api
from summlab.corpora.wikipedia.state import open_state
from tests.mediawiki import MAXLAG, article, serving, summary

CONTACT = "someone@tollby-college.org"


@pytest.fixture(autouse=True)
def server(monkeypatch):
    with serving(monkeypatch) as server:
        yield server


@pytest.fixture
def out(tmp_path):
    return tmp_path / "pairs.jsonl"


def rows(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def towns(server, count):
    titles = [f"Town {number}" for number in range(count)]
    for title in titles:
        server.pair(title)
    return titles


@pytest.mark.slow
def test_the_papers_10500_pairs_take_about_1100_requests(server, out):
    for title in towns(server, 12_000)[::20]:
        del server.simple.pages[title].links["en"]
    result = scrape_api(out, CONTACT, count=10_500)
    assert len({row["id"] for row in rows(out)}) == len(rows(out)) == len(result) == 10_500
    assert 2 * 10_500 / 20 < result.requests == len(server.log) <= 1_110
    assert server.throttled == 0


@pytest.mark.slow
def test_killed_at_20_random_moments_nothing_is_lost_or_doubled(server, out, tmp_path):
    titles = towns(server, 900)
    for title in titles[::9]:
        del server.english.pages[title]
    server.clock = None
    options = {"count": 800, "rate": 1e9, "progress": False, **server.apis}
    whole = scrape_api(tmp_path / "whole.jsonl", CONTACT, **options)

    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(["summlab.corpora.wikipedia"])
    chance, kills = random.Random(0), 0
    for _ in range(60):  # on a busy machine a scrape may finish before its kill; then another starts
        server.asked = threading.Semaphore(0)
        scraper = processes.Process(target=scrape_api, args=(out, CONTACT), kwargs=options)
        scraper.start()
        for _ in range(chance.randint(1, 3)):
            while not server.asked.acquire(timeout=0.05) and scraper.is_alive():
                pass
        time.sleep(chance.uniform(0, 0.01))
        scraper.kill()
        scraper.join()
        assert scraper.exitcode in (0, -signal.SIGKILL)
        kills += scraper.exitcode != 0
        if scraper.exitcode == 0:
            assert out.read_bytes() == whole.path.read_bytes()
            out.unlink(), out.with_suffix(".scrape").unlink()
        if kills == 20:
            break
    resumed = scrape_api(out, CONTACT, **options)
    assert kills == 20
    assert sorted(row["title"] for row in rows(out)) == sorted(set(titles) - set(titles[::9]))
    assert out.read_bytes() == whole.path.read_bytes()
    assert resumed.funnel.equals(whole.funnel)
    assert resumed.requests < whole.requests


def test_a_pair_is_matched_by_its_link_and_keeps_its_origin(server, out):
    server.pair("Saint-Émile (town)", "St Emile")
    server.english.add("St Emile", article("Another place"))
    scrape_api(out, CONTACT, titles=["st_Emile"])
    assert rows(out) == [
        {
            "id": "page-1",
            "title": "Saint-Émile (town)",
            "article": article("Saint-Émile (town)"),
            "summary": summary("Saint-Émile (town)"),
            "simple_title": "St Emile",
            "article_revision": 1001,
            "summary_revision": 1001,
            "article_url": "https://en.wikipedia.org/wiki/Saint-%C3%89mile_%28town%29",
            "summary_url": "https://simple.wikipedia.org/wiki/St_Emile",
            "licence": "CC BY-SA",
        }
    ]
    assert {(CONTACT in agent, asked["maxlag"]) for _, agent, asked in server.log} == {(True, "5")}


@pytest.mark.parametrize("from_english", [False, True])
def test_the_funnel_names_every_page_that_gave_no_pair(server, out, from_english):
    for title in ("Kept", "Moved", "Fork", "Blank", "Short", "Alone", "Talk:Kept"):
        server.pair(title)
    first, second = (server.english, server.simple) if from_english else (server.simple, server.english)
    first.add("Alias", redirect="Kept")
    first.add("Part", redirect="Kept#History")
    first.pages["Alone"].links = {}
    second.pages["Moved on"] = second.pages.pop("Moved")
    second.add("Moved", redirect="Moved on")
    second.pages["Fork"].disambiguation = True
    second.pages["Blank"].text = ""
    second.pages["Short"].text = "Short is:"
    expected = {
        "missing page": "Nowhere; Kept|Moved",
        "not an article": "Talk:Kept",
        "redirect": "Part",
        "list": "List of towns",
        "year or date": "1066",
        "disambiguation": "Fork",
        "no match": "Alone",
        "no text": "Blank",
        "fragment": "Short",
        "duplicate": "Alias",
    }
    titles = ["Kept", "Moved", *"; ".join(expected.values()).split("; ")]
    funnel = scrape_api(out, CONTACT, titles=titles, from_english=from_english).funnel
    assert funnel.query("removed > 0")["examples"].to_dict() == expected
    assert funnel["left"].iloc[[0, -1]].tolist() == [13, 2]
    assert [row["article"] for row in rows(out)] == [article("Kept"), article("Moved")]


def test_continued_replies_are_merged(server, out):
    titles = towns(server, 45)
    server.simple.extracts_per_reply = server.english.extracts_per_reply = 7
    scrape_api(out, CONTACT, titles=titles)
    assert [(row["article"], row["summary"]) for row in rows(out)] == [
        (article(t), summary(t)) for t in titles
    ]
    assert any("excontinue" in asked for *_, asked in server.log)


@pytest.mark.parametrize(("depth", "pairs"), [(0, 510), (1, 515), (9, 520)])
def test_a_category_is_read_to_its_depth_and_a_cycle_ends(server, out, depth, pairs):
    titles = towns(server, 530)
    server.simple.categories = {
        "Category:Towns": [*titles[:510], "Category:Ports", "Talk:Town 1"],
        "Category:Ports": [*titles[505:515], "Category:Old ports"],
        "Category:Old ports": [*titles[515:520], "Category:Towns"],
    }
    scrape_api(out, CONTACT, category="Towns", depth=depth)
    assert [row["title"] for row in rows(out)] == titles[:pairs]


@pytest.mark.parametrize(
    ("fault", "seconds"),
    [
        ((200, {"Retry-After": "1"}, MAXLAG), 5),
        ((200, {"Retry-After": "12"}, MAXLAG), 12),
        ((429, {"Retry-After": "40"}, "Too many requests"), 40),
        ((503, {"Retry-After": "soon"}, ""), 5),
        ((429, {}, ""), 5),
        ((502, {}, ""), 5),
        ((504, {"Retry-After": "30"}, ""), 30),
    ],
)
def test_a_request_to_pause_is_obeyed(server, out, fault, seconds):
    server.faults = {2: fault}
    assert len(scrape_api(out, CONTACT, titles=towns(server, 3))) == 3
    (refused, _, asked), (repeated, _, again) = list(pairwise(server.log))[1]
    assert (again, repeated - refused) == (asked, pytest.approx(seconds))


def test_too_high_a_rate_is_throttled_and_still_finishes(server, out):
    titles = towns(server, 110)
    server.simple.extracts_per_reply = server.english.extracts_per_reply = 1
    assert len(scrape_api(out, CONTACT, titles=titles, rate=6000)) == 110
    assert server.throttled == 1


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ((200, {}, MAXLAG), "still busy"),
        ((429, {"Retry-After": "9" * 30}, ""), "over an hour"),
        ((403, {}, "Forbidden"), "HTTP 403"),
        ((200, {}, "<html>Sign in to the network</html>"), "api.php"),
        ((200, {}, {"error": {"code": "readapidenied", "info": "No."}}), "readapidenied"),
    ],
)
def test_a_failed_scrape_keeps_its_pairs_and_resumes(server, out, fault, message):
    titles = towns(server, 40)
    server.faults = dict.fromkeys(range(3, 20), fault)
    with pytest.raises(SummlabError, match=message):
        scrape_api(out, CONTACT, titles=titles)
    assert len(rows(out)) == 20
    server.faults = {}
    assert scrape_api(out, CONTACT, titles=titles).requests == 2
    assert [row["title"] for row in rows(out)] == titles


def test_a_larger_count_extends_a_scrape_and_other_pages_need_a_restart(server, out):
    towns(server, 60)
    scrape_api(out, CONTACT, count=25)
    first = rows(out)
    assert scrape_api(out, CONTACT, count=25).requests == 0
    scrape_api(out, CONTACT, count=50)
    assert (len(rows(out)), rows(out)[:25]) == (50, first)
    with pytest.raises(SummlabError, match="other pages"):
        scrape_api(out, CONTACT, titles=["Town 1"])
    assert len(scrape_api(out, CONTACT, titles=["Town 1"], restart=True)) == len(rows(out)) == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"contact": "", "count": 1}, "who is scraping"),
        ({"contact": f"{CONTACT}\nX: 1", "count": 1}, "who is scraping"),
        ({"contact": "User:Someone", "count": 1}, "wikipedia:en; User:Name"),
        ({"contact": "you@example.org", "count": 1}, "reaches nobody"),
        ({"contact": "https://www.Example.com/bot", "count": 1}, "reaches nobody"),
        ({}, "which pages"),
        ({"count": 0}, "one pair or more"),
        ({"count": 1, "rate": 0}, "positive"),
        ({"titles": ["A"], "category": "B"}, "both"),
    ],
)
def test_mistakes_are_refused_before_any_request(server, out, options, message):
    with pytest.raises(SummlabError, match=message):
        scrape_api(out, **{"contact": CONTACT} | options)
    assert server.log == []


@pytest.mark.parametrize(
    ("contact", "sent"),
    [
        ("(wikipedia:en; User:Some One)", "wikipedia:en; User:Some One"),
        (f"Some One <{CONTACT}>", CONTACT),
        ("me@counterexample.org", "me@counterexample.org"),
        (f"https://tollby-college.org/~one {CONTACT}", f"https://tollby-college.org/~one; {CONTACT}"),
    ],
)
def test_a_contact_is_sent_in_the_policys_form(server, out, contact, sent):
    scrape_api(out, contact, titles=towns(server, 1))
    assert f" ({sent}) " in server.log[0][1]


def test_mirrors_take_any_contact(server, out):
    assert len(scrape_api(out, "you@example.org", titles=towns(server, 1), **server.apis)) == 1


def test_the_file_of_titles_is_never_replaced(server, out, cli):
    scrape_api(out, CONTACT, titles=towns(server, 1))
    mirrors = ["--english-api", server.apis["english_api"], "--simple-api", server.apis["simple_api"]]
    done = cli("scrape", "--out", out, "--titles", out, "--restart", "--contact", CONTACT, *mirrors)
    assert "also an input" in done.stderr


def test_two_scrapes_cannot_share_a_file(out):
    with open_state(out, {}, restart=False), pytest.raises(SummlabError, match=r"locked.*another scrape"):
        scrape_api(out, CONTACT, count=1)


def test_the_command_reads_titles_as_windows_saves_them(server, out, tmp_path, cli):
    server.pair("Café"), server.pair("Mill")
    (tmp_path / "titles.txt").write_bytes("Café\r\n\r\nMill \r\n1066\r\n".encode("utf-16"))
    mirrors = ["--english-api", server.apis["english_api"], "--simple-api", server.apis["simple_api"]]
    done = cli("scrape", "--out", out, "--titles", tmp_path / "titles.txt", "--contact", CONTACT, *mirrors)
    assert [row["title"] for row in rows(out)] == ["Café", "Mill"], done.stderr
    assert done.stdout.splitlines()[2].split() == ["year", "or", "date", "1", "2", "1066"]


def shape(value):
    """Every path through a reply, with the type at its end. Page numbers count as one key."""
    if isinstance(value, list):
        return {path for item in value for path in shape(item)}
    if isinstance(value, dict):
        return {(key.strip("-0123456789"), *path) for key, item in value.items() for path in shape(item)}
    return {(type(value).__name__,)}


@pytest.mark.parametrize(
    ("name", "asked"),
    [
        ("extracts", {"titles": "Town_1", "prop": "extracts"}),
        ("langlinks", {"titles": "Town_1", "prop": "langlinks"}),
        ("missing_page", {"titles": "No_town", "prop": "info"}),
        ("random", {"list": "random"}),
        ("maxlag_error", {}),
    ],
)
def test_the_server_says_nothing_that_the_recorded_replies_do_not(server, real_data, name, asked):
    towns(server, 20)
    recorded = json.loads((real_data / "formats" / "mediawiki" / f"{name}.json").read_bytes())
    reply = requests.get(server.apis["english_api"], asked, timeout=10).json() if asked else MAXLAG
    assert len(shape(reply)) >= 5
    assert shape(reply) <= shape(recorded)


@pytest.mark.parametrize("gap", ["\n", ""])
def test_a_paragraph_ends_even_where_the_extract_lost_its_line_break(gap):
    first = "Quillon is a town where Dr. Lee, Ph.D, taught ASP.NET by the sea. It has a long pier."
    found = {"ns": 0, "pageid": 1, "title": "Quillon", "lastrevid": 2, "fullurl": "address"}
    page = api._screen(SimpleNamespace(simple=False), found | {"extract": f"{first}{gap}The pier is old."})
    assert page.text == first
