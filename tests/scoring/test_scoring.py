import json
import random
import textwrap

import numpy as np
import pandas as pd
import pytest
from rouge_score.rouge_scorer import RougeScorer

from summlab.base.errors import SummlabError
from summlab.scoring import COLUMNS, METRICS, bootstrap, score
from summlab.text import split_sentences, tokenize
from summlab.text.marks import unmarked

PLAIN = RougeScorer(METRICS, use_stemmer=True)


def plain(output, reference):
    return [100 * value for values in PLAIN.score(reference, output).values() for value in values]


def random_text(rng, words):
    lines = (" ".join(rng.choices(words, k=rng.randint(1, 40))) for _ in range(rng.randint(2, 4)))
    return rng.choice(["\n", "\r\n", "\n\n"]).join(lines)


# Few words make many longest subsequences, between which rougeLsum depends on the choice.
@pytest.mark.parametrize("words", [list("ab"), list("abcde")])
def test_every_value_is_rouge_scores(words):
    rng = random.Random(0)
    outputs, references = ([random_text(rng, words) for _ in range(80)] for _ in range(2))
    expected = list(map(plain, outputs, references))
    np.testing.assert_allclose(score(outputs, references), expected, atol=1e-9)


def test_odd_words_are_scored_as_rouge_score_does_given_the_same_sentences():
    rng = random.Random(0)
    words = [
        "Running",
        "runs",
        "ran",
        "U.S.",
        "don't",
        "1,200",
        "café",
        "İs",
        "K",
        "--",
        "a\u00a0b",
        "x_y",
        ".",
    ]
    texts = [random_text(rng, words) for _ in range(160)]
    lines = ["\n".join(" ".join(one.split()) for one in split_sentences(text, lines=True)) for text in texts]
    expected = list(map(plain, lines[:80], lines[80:]))
    np.testing.assert_allclose(score(texts[:80], texts[80:]), expected, atol=1e-9)


SENTENCES = [
    "The mayor, Ida Voss, opened the Kiln Road depot in the U.K. on Friday.",
    '"Why wait?" she asked.',
    "A well-known firm, Orr & Co., paid 40,000 for it.",
    "Trams run from 6 a.m. to midnight.",
]


@pytest.mark.parametrize("case", [str, lambda text: " ".join(tokenize(text).words)])
def test_layout_changes_no_score(case):
    rng, sentences = random.Random(0), list(map(case, SENTENCES))
    text, reference = " ".join(sentences), "\n".join(reversed(sentences))
    layouts = [
        *(textwrap.fill(text, width) for width in range(12, 130)),
        *(text[:at] + "\r\n" + text[at + 1 :] for at, letter in enumerate(text) if letter == " "),
        *("".join(one + rng.choice(" \n") for one in sentences) for _ in range(8)),
    ]
    for texts, expected in [
        ((layouts, [reference] * len(layouts)), plain("\n".join(sentences), reference)),
        (([reference] * len(layouts), layouts), plain(reference, "\n".join(sentences))),
    ]:
        np.testing.assert_allclose(score(*texts), [expected] * len(layouts))


@pytest.mark.parametrize("output", ["", " \n", "...", "word", "word word"])
@pytest.mark.parametrize("reference", ["", "word", "another word"])
def test_tiny_texts_are_scored_as_rouge_score_does(output, reference):
    np.testing.assert_allclose(score([output], [reference]), [plain(output, reference)])


def test_the_union_lcs_example_of_lins_paper():
    row = score(["w1 w2 w6 w7 w8\nw1 w3 w8 w9 w5"], ["w1 w2 w3 w4 w5"]).iloc[0]
    assert (row.rougeLsum_recall, row.rougeLsum_precision) == pytest.approx((80, 40))


def test_sentences_are_split_when_there_are_no_lines():
    row = score(["The ferry sank. Dr. Okoro swam home."], ["Dr. Okoro swam home. The ferry sank."]).iloc[0]
    assert (row.rougeLsum_f1, row.rougeL_f1) == pytest.approx((100, 400 / 7))


def test_several_references_give_their_mean_and_not_their_best():
    row = score(["red kite"], [["red kite", "red fox ran off"]]).iloc[0]
    assert row.rouge1_recall == pytest.approx((100 + 25) / 2)


def test_a_byte_limit_cuts_the_output_and_not_the_reference():
    row = score(["ab éé cd ef"], ["ab cd ef gh"], max_bytes=10).iloc[0]
    assert (row.rouge1_recall, row.rouge1_precision) == (50, 100)
    assert score(["ab é"], ["ab"], max_bytes=4).rouge1_f1[0] == 100  # the cut falls inside a character


@pytest.mark.parametrize("text", ["แมวนอนบนเสื่อ", "Кошка спит с 2019 года", "?!"])
def test_a_text_that_the_tokeniser_empties_is_warned_of(text, caplog):
    score(["fine", text], ["fine", text])
    assert "1 of 2 pairs (first: pair 2)" in caplog.text


def test_accents_and_empty_outputs_bring_no_such_warning(caplog):
    score(["A café in São Paulo", ""], ["A café", "A café"])
    assert not caplog.text


@pytest.mark.parametrize(
    ("outputs", "references", "max_bytes", "message"),
    [
        (["a"], [], None, "1 outputs for 0"),
        (["a"], [[]], None, "no reference"),
        (["a"], [None], None, "no reference"),
        ([None], ["a"], None, "two lists of texts"),
        ([{"summary_text": "a"}], ["a"], None, "two lists of texts"),
        ("ab", "ac", None, "two lists of texts"),
        (["a"], {"id": "a"}, None, "two lists of texts"),
        (["a"], ["a"], 0, "0 bytes"),
    ],
)
def test_mistakes_are_named(outputs, references, max_bytes, message):
    with pytest.raises(SummlabError, match=message):
        score(outputs, references, max_bytes=max_bytes)


@pytest.mark.parametrize(
    "marked",
    [
        "<S> kites soared . </S> <S> crowds cheered . </S>",
        "<t> kites soared </t> <T> crowds cheered </T>",
        "kites soared<q>crowds cheered",
        "\x1b[32mkites soared<q>crowds cheered\x1b[0m",
        "<pad> kites soared<n>crowds cheered</s><pad><pad>",
        "</s><s>kites soared<BR/>crowds cheered<|endoftext|>",
        "[CLS] kite ##s soar ##ed [X_SEP] crowds cheered [SEP] [PAD]",
        "[unused0] kites soared [unused2] crowds cheered [unused1]",
        "ki@@ tes soared <q> crow@@ ds cheer@@ ed",
        "ki ￭tes soared <q> crow￭ ds cheered",
        "<s> ▁ki tes ▁soar ed <n> ▁crowd s ▁cheered </s>",
        "ki tes Ġsoared Ġ. Ċ crow ds Ġche ered",
        r"kites soared.\ncrowds cheered.",
    ],
)
def test_marks_are_read_in_outputs_and_references_alike(marked, caplog):
    clean = "crowds cheered\nkites soared"
    expected = score(["kites soared\ncrowds cheered"], [clean])
    pd.testing.assert_frame_equal(score([marked], [clean]), expected)
    pd.testing.assert_frame_equal(score([clean], [[marked]]), expected)
    assert score([marked], [clean], max_bytes=12).rouge1_recall[0] == 50
    assert not caplog.text


@pytest.mark.parametrize(
    "text",
    [
        "town marks ##th year",
        "## hurt , #,### flee ##m blaze",
        "## Heading with  two spaces ",
        r"the rate \nu is < 3 and n > 2",
        "ask @@ the desk in San Ġiljan",
        "<unk> met [UNK] at a [stop]",
    ],
)
def test_text_that_only_resembles_marks_is_left_alone(text):
    assert unmarked([text]) == [text]


@pytest.mark.parametrize("text", ["D-3\t-0.5\tkites", '{"text": "kites"}', "<think>hm</think> kites"])
def test_what_is_not_understood_is_named(text, caplog):
    score(["<unk> kites", "kites", text], ["kites", text, "kites"])
    assert f"in 2 of 3 pairs (first: '{text[:3]}" in caplog.text


def test_no_outputs_give_an_empty_table():
    assert list(score([], []).columns) == list(COLUMNS)


def test_the_interval_is_the_normal_one_on_a_large_sample():
    values = pd.DataFrame({"x": np.random.default_rng(1).normal(30, 10, 5000)})
    mean, low, high = bootstrap(values).loc["x"]
    half = 1.96 * values.x.sem()
    assert mean == pytest.approx(values.x.mean())
    assert (mean - low, high - mean) == pytest.approx((half, half), rel=0.1)


def test_one_article_gets_no_interval():
    assert bootstrap(pd.DataFrame({"x": [3.0]})).loc["x"].isna().tolist() == [False, True, True]


def evaluated(cli, *arguments):
    done = cli("evaluate", *arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        ("baseline", [31.08, 11.77, 22.93, 28.64]),
        ("pointer_gen", [36.18, 15.62, 25.93, 33.23]),
        ("pointer_gen_cov", [39.26, 17.23, 26.78, 36.17]),
    ],
)
def test_see_et_als_outputs_get_rouge_scores_figures(cli, real_data, column, expected):
    outputs = real_data / "published_outputs/see2017.parquet"
    found = evaluated(cli, "--data", real_data / "cnn_dailymail", "--outputs", outputs, "--column", column)
    assert found["n"] == 11_490
    *whole_text, by_sentence = (found[metric]["f1"] for metric in METRICS)
    assert whole_text == pytest.approx(expected[:3], abs=0.02)
    assert by_sentence == pytest.approx(expected[3], abs=0.05)  # a few of these lines hold two sentences


def test_the_prefix_baseline_of_duc_2004(cli, real_data):
    duc = real_data / "duc2004"
    found = evaluated(cli, "--data", duc, "--outputs", duc / "prefix.txt", "--max-bytes", 75)
    assert [found[metric]["recall"] for metric in METRICS[:3]] == pytest.approx(
        [22.53, 6.52, 19.79], abs=0.02
    )
