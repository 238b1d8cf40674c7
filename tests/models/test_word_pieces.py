"""A model that owns its text is trained, decoded and shown like any other."""

import numpy as np
import pandas as pd
import pytest
import torch
from small_runs import train
from word_pieces import PieceModel, pieces

import summlab
from summlab.models.batch import Example
from summlab.text import tokenize

PAIRS = {
    "Harbour pilots voted for an overtime ban.": "Pilots refuse overtime.",
    "Librarians catalogued the whole collection in a weekend, and went home.": "Collection catalogued.",
}
ARTICLE, SUMMARY = next(iter(PAIRS.items()))
FRAME = pd.DataFrame(PAIRS.items(), columns=["article", "summary"])


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    pairs = tmp_path_factory.mktemp("pairs")
    for split in ("train", "validation"):
        FRAME.to_csv(pairs / f"{split}.csv", index=False)
    changes = {
        "hidden": 24,
        "steps": 80,
        "learning_rate": 0.03,
        "growth": [],
        "min_length": 0,
        "max_length": 20,
    }
    return summlab.load(train(tmp_path_factory.mktemp("run"), pairs, model=PieceModel, **changes))


def test_it_learns_to_write_whole_words_alone_and_in_a_batch(model):
    assert str(model.summarize(ARTICLE)) == SUMMARY
    assert [trace.summary for trace in model.traces(list(PAIRS))] == list(PAIRS.values())
    trained_on = summlab.load_corpus({"train": FRAME}).train
    assert summlab.evaluate(model, trained_on).examples["rouge1_f1"].tolist() == [100, 100]


def test_its_trace_is_in_words_and_pools_the_pieces(model):
    trace, network = model.summarize(ARTICLE).trace, model.model
    assert (trace.source, trace.output) == (tokenize(ARTICLE).words, ["pilots", "refuse", "overtime", "."])
    assert [trace.article[start:end] for start, end in trace.spans[:2]] == ["Harbour", "pilots"]
    batch = network.batch([Example(trace.source, [0], trace.output)])
    with torch.no_grad():
        log_probs, attention, _ = network.follow(batch, *network.encode(batch))
    rows, columns = ([len(pieces(word)) for word in words] for words in (trace.output, trace.source))
    pooled = [
        [cell.sum().item() / len(row) for cell in row.split(columns, 1)]
        for row in attention[0, :-1].split(rows)
    ]
    assert trace.attention == pytest.approx(np.array(pooled), abs=1e-5)
    assert trace.log_prob == pytest.approx(
        [part.sum().item() for part in log_probs[0, :-1].split(rows)], abs=1e-5
    )
    assert [node.word for node in trace.beam if node.fate == "chosen"] == [*trace.output, "</s>"]
    assert not any(node.word.startswith("##") for node in trace.beam if node.parent >= 0)


def test_it_takes_a_prefix_and_a_reference_and_shows_in_the_explorer(model):
    trace = model.summarize(ARTICLE, prefix="collection", features={"bigram": 0.1}).trace
    assert (trace.output[0], trace.forced) == ("collection", 1)
    followed = model.follow(ARTICLE, "Librarians refuse.")
    assert followed.trace.output == ["librarians", "refuse", "."]
    page = followed.to_html()
    assert "Librarians" in page and "Harbour" in page
    assert "librarians" in {
        label.get_text().lower() for axes in followed.heatmap().axes for label in axes.get_yticklabels()
    }
