import cProfile
import json
import pstats
import random
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from view_traces import bare, made_up

from summlab.analysis.traces import alignment, token_table, trace_columns
from summlab.base.errors import SummlabError
from summlab.scoring.labels import BINS, analyse, newsroom_bins, quartiles, slices
from summlab.scoring.measures import text_columns, text_trace
from summlab.text import tokenize
from summlab.text.fragments import Overlap

ARTICLE = (
    "The harbour master closed the old pier on Monday. "
    "Waves had torn 1,200 planks from its deck. "
    "Nobody was hurt. "
    "Repairs will take four months. "
    "A retired teacher named Quillon was rescued by a passing trawler."
)
LEAD = "The harbour master closed the old pier on Monday."


def labels(output, reference=LEAD, **fields):
    trace = replace(text_trace(ARTICLE, output, reference), **fields)
    row = {"article": ARTICLE, "output": output, "reference": reference}
    flags = analyse(pd.DataFrame([row | trace_columns(trace)])).filter(like="error_").iloc[0]
    return {name.removeprefix("error_") for name in flags.index[flags]}


def scanned_lengths(summary, article):
    """Figure 3 of Grusky et al., by slicing."""
    lengths, start = [], 0
    while start < len(summary):
        best = at = 0
        while at < len(article):
            sizes = range(len(summary) - start + 1)
            size = max(n for n in sizes if summary[start : start + n] == article[at : at + n])
            best, at = max(best, size), at + max(size, 1)
        lengths += [best] * bool(best)
        start += max(best, 1)
    return lengths


def test_fragments_and_novel_ngrams_agree_with_a_plain_scan():
    rng = random.Random(0)
    for _ in range(200):
        summary, article = rng.choices("wxyz", k=rng.randint(4, 12)), rng.choices("xyz", k=rng.randint(1, 30))
        found = [fragment.length for fragment in Overlap(summary, article).fragments()]
        assert found == scanned_lengths(summary, article)
        columns = text_columns(" ".join(article), " ".join(summary), "x")
        for n in range(1, 5):
            ngrams = ["".join(summary[at : at + n]) for at in range(len(summary) - n + 1)]
            assert columns[f"novel_{n}grams"] == np.mean([gram not in "".join(article) for gram in ngrams])


def test_the_worked_example_of_the_newsroom_paper():
    measures = Overlap(list("abcXdefgYZ"), list("abc-defg" + "-" * 32)).measures()
    assert measures == {"coverage": 0.7, "density": 2.5, "compression": 4}


def spacy_like(text):
    """spaCy 2 has a token for a paragraph break, and cuts neither `9-day` nor `a!"b`."""
    text = re.sub(r"(\d+)-(?=[a-z])", r"n\1_", text).replace("\n\n", " ¶ ")
    return tokenize(re.sub(r'(?<=\w)!"(?=\w)', "_", text)).words


def test_a_real_newsroom_record(real_data):
    record = json.loads((real_data / "formats/newsroom_record.jsonl").read_text("utf-8"))
    found = text_columns(record["text"], "", record["summary"])
    for measure in BINS:
        assert newsroom_bins(pd.Series([found[measure]]), measure)[0] == record[f"{measure}_bin"]
    measures = Overlap(spacy_like(record["summary"]), spacy_like(record["text"])).measures()
    assert measures["coverage"] == pytest.approx(record["coverage"])
    assert measures["density"] == pytest.approx(record["density"])
    assert measures["compression"] == pytest.approx(record["compression"], rel=0.02)


def test_a_value_on_a_threshold_goes_in_the_lower_bin():
    assert list(newsroom_bins(pd.Series([1.5, 8.1875, 8.2]), "density")) == [
        "abstractive",
        "mixed",
        "extractive",
    ]
    assert list(newsroom_bins(pd.Series([11 / 14, 17 / 18, 1]), "coverage")) == ["low", "medium", "high"]


def test_newsrooms_own_measures_are_kept():
    row = {
        "article": ARTICLE,
        "output": LEAD,
        "reference": LEAD,
        "coverage": "0.5",
        "density": 1,
        "compression": 99,
    }
    found = analyse(pd.DataFrame([row | {f"{name}_bin": "" for name in BINS}])).iloc[0]
    assert (found.coverage, found.density_bin, found.output_density_bin) == (0.5, "abstractive", "extractive")


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        (LEAD, set()),
        ("", set()),
        ("Waves had torn [UNK] planks.", {"unk"}),
        ("Waves had torn <unk> planks.", {"unk"}),
        (f"{LEAD} {LEAD}", {"repetition"}),
        ("Nobody was hurt. Nobody was hurt.", {"repetition"}),
        ("The pier pier pier closed.", {"repetition", "broken"}),
        ("Waves had torn 1,300 planks.", {"unsupported"}),
        ("Repairs will take five months.", {"unsupported"}),
        ("Repairs to 1200 planks will take 4 months.", set()),
        ("A teacher named Zarvex was rescued.", {"unsupported"}),
        ("a teacher from canada was rescued on friday .", {"unsupported"}),
        ("Storms shut the pier.", set()),
        ("The harbour master closed was rescued by a passing trawler.", {"splice"}),
        ("The harbour master closed a passing trawler.", {"splice"}),
        ("On Monday some boat or other, a passing trawler perhaps, saved someone.", set()),  # a paraphrase
        ("The deck belonged to a teacher of at least four months.", set()),
        ("The old pier closed on Monday, and the old pier on Monday was torn.", set()),  # only a name twice
        ("Teacher Zarvex Quillon was rescued in the UK by two men.", set()),
        (f"Sure! Here is a summary in 27 words:\n\n# The Passage\n1. **{LEAD}**", set()),
        (f"# Zarvex Closed 13 Piers\n{LEAD}", {"unsupported"}),
        ("The harbour master closed the old pier by a passing trawler.", set()),  # joined at a preposition
        ("Waves had torn the.", {"broken"}),
        ("Waves had torn (planks.", {"broken"}),
        ("Quillon scuppers the trawler.", set()),  # a verb that no list has
        ("Until the waves of Monday, they never closed.", set()),
        ("He was rescued.", {"pronoun"}),
        ("The old pier closed. She was rescued.", {"pronoun"}),
        ("The teacher fell. She was rescued.", set()),
        ("The harbour master closed 1,200 planks from its deck.", set()),  # from the next sentence
        (f"{LEAD} Quillon was rescued by a passing trawler.", set()),  # distant, in separate sentences
    ],
)
def test_labels_from_text(output, expected):
    assert labels(output) == expected


def test_a_passage_that_is_also_nearby_is_no_splice():
    output = "The harbour master closed was rescued by a passing trawler."
    assert not text_columns(f"{ARTICLE} The harbour master closed his eyes.", output, LEAD)[
        "spliced_sentence"
    ]


def test_the_evidence_is_the_sentence_and_its_fault():
    columns = text_columns(ARTICLE, "Nobody was hurt. He closed the of pier.", LEAD)
    assert columns["broken_sentence"] == 'He closed the of pier. ("the of")'
    assert text_columns(ARTICLE, "They left.", LEAD)["dangling_pronoun"] == 'They left. ("they")'


def test_long_texts_are_read_a_fixed_number_of_times():
    def calls(size):
        article = " ".join(f"Lee{at}x sold {at} boats." for at in range(size))
        output = "\n".join(f"He and Kim bought {size + at}" for at in range(size))
        profile = cProfile.Profile()
        profile.runcall(text_columns, article, f"Lee left. {output}", article)
        return pstats.Stats(profile).total_calls

    calls(400)  # fills the tokeniser's memory
    assert calls(400) < 5 * calls(100)


def test_truncation_is_blamed_only_for_words_that_lie_beyond_it():
    cut = ARTICLE.index("Nobody")
    assert labels(LEAD, "A trawler rescued a teacher.", score=-1, truncated_at=cut) == {"truncation"}
    assert labels(LEAD, "A storm shut the pier.", score=-1, truncated_at=cut) == set()
    assert labels(LEAD, "A trawler rescued a teacher.", score=-1) == set()
    columns = text_columns(ARTICLE, LEAD, "A trawler hit the old pier.", cut)
    assert (columns["lost_words"], columns["lost_share"]) == ("trawler", 0.25)


def test_a_word_is_unreachable_if_it_can_be_neither_generated_nor_copied():
    assert labels(LEAD, "Quillon was saved.", unknown=["quillon"]) == set()
    assert labels(LEAD, "A squall hit.", unknown=["squall"]) == {"unreachable"}
    assert labels(LEAD, f"A squall hit. {LEAD}", unknown=["squall"]) == set()  # one word in eight


def test_search_error_against_model_error():
    other = "A trawler rescued a teacher near the pier."
    assert labels(LEAD, other, score=-2.0, reference_score=-1.0) == {"search"}
    assert labels(LEAD, other, score=-1.0, reference_score=-2.0) == {"model"}
    assert labels(LEAD, "A storm shut the old pier.", score=-1.0, reference_score=-2.0) == set()
    assert labels(LEAD, score=-1.0001, reference_score=-1.0) == set()
    columns = text_columns(ARTICLE, LEAD, other)
    assert (columns["missed_words"], columns["missed_share"]) == ("trawler rescued teacher", 0.75)


def test_the_model_is_not_blamed_for_what_it_did_not_read():
    fields = {"score": -1.0, "reference_score": -2.0, "truncated_at": ARTICLE.index("Nobody")}
    assert labels(LEAD, "A trawler rescued a teacher near the pier.", **fields) == {"truncation"}


def test_where_copies_and_attention_lie():
    first, last = (text_columns(ARTICLE, text, LEAD) for text in (LEAD, "Rescued by a passing trawler."))
    assert (first["copy_position"], first["copy_from_lead"]) == pytest.approx((5 / 41, 1))
    assert (last["copy_position"], last["copy_from_lead"]) == pytest.approx((38 / 41, 0))
    trace = replace(
        text_trace("aa bbbb cc", "aa cc"), attention=np.eye(3)[[0, 2]], p_gen=np.array([0.2, 0.6])
    )
    columns = trace_columns(trace)
    assert (columns["attention_position"], columns["mean_p_gen"]) == pytest.approx((0.5, 0.4))


def test_a_token_table_names_what_each_token_does():
    trace = made_up(output="walrus sank two yachts . tourists adore her .")
    table = token_table([made_up(output=""), trace, bare(output="two boats")])
    kinds = "starts jumps continues was ends starts continues continues ends starts continues"
    assert [kind.split()[0] for kind in table["kind"]] == kinds.split()
    assert table["trace"].tolist() == [1] * 9 + [2] * 2
    assert table["p_gen"].iloc[2:4].tolist() == pytest.approx([0.1, 0.9])
    assert table["p_gen"].iloc[9:].isna().all()
    overlap = sum(map(min, trace.attention[2], trace.attention[0] + trace.attention[1]))
    assert table["coverage_loss"].iloc[[0, 2]].tolist() == pytest.approx([0, overlap], abs=1e-6)


def test_any_text_can_be_analysed():
    rng = random.Random(0)
    pieces = ["", " ", "\n", ".", '"', "word", "Word", "7", "st", "猫", "кот", "[UNK]", "²", "\u200b", "İ"]
    rows = [["".join(rng.choices(pieces, k=rng.randint(0, 12))) for _ in range(3)] for _ in range(300)]
    table = analyse(pd.DataFrame(rows, columns=["article", "output", "reference"]))
    assert table.coverage.between(0, 1).all()
    assert table.filter(like="_bin").notna().all().all()


def test_slices_by_label_value_quartile_and_tag():
    table = pd.DataFrame({"rouge1_f1": np.arange(12.0), "site": list("ab") * 6, "tags": [["x"], [], []] * 4})
    table = table.assign(error_unk=table.rouge1_f1 < 3, error_splice=False, length=np.arange(100, 112))
    assert slices(table)["count"].to_dict() == {"all": 12, "error_unk": 3, "error_splice": 0}
    assert slices(table, "site").rouge1_f1.to_dict() == {"a": 5, "b": 6}
    assert slices(table, "tags").rouge1_f1.to_dict() == {"x": 4.5}
    by_length = slices(table, "length")
    assert by_length.rouge1_f1.to_dict() == {
        "100 to 102": 1,
        "103 to 105": 4,
        "106 to 108": 7,
        "109 to 111": 10,
    }
    assert (by_length.high - by_length.low).between(0.5, 2).all()
    with pytest.raises(SummlabError, match="did you mean 'site'"):
        slices(table, "sight")


def test_quartiles_of_equal_and_missing_values():
    assert quartiles(pd.Series([5.0, 5.0, np.nan])).value_counts().to_dict() == {"5 to 5": 2}


def test_alignment_counts_only_copied_runs_and_takes_any_of_their_places():
    trace = text_trace("a b c x a b c y", "y a b c", None, "")
    assert alignment(trace, np.array([0, 4, 1, 3])) == pytest.approx(2 / 3)
    assert alignment(replace(trace, attention=np.eye(8, dtype=np.float32)[[0, 0, 1, 2]])) == 1
