"""`attend=` forces one word's attention, and leaves the words before it as they were."""

import numpy as np
import pytest
import torch
from small_pointers import make_model
from table_models import table_summarizer

import summlab
from summlab import SummlabError
from summlab.models.feedforward import FeedForward, FeedForwardSettings
from summlab.models.pointer.paper import PaperPointerGenerator
from summlab.models.sources import encode, example_of
from summlab.search.decoding import Decoding
from summlab.summarizer import Summarizer
from summlab.text import tokenize

ARTICLE = (
    "Mara Quist is a harbour pilot who resigned on Monday after a row over pay. "
    "The port manager, Owen Reed, was arrested in March. Ships will wait outside Zarvex until Friday."
)


def span_of(text):
    return ARTICLE.index(text), ARTICLE.index(text) + len(text)


def weight_on(trace, step, span):
    return sum(
        w for w, (a, b) in zip(trace.attention[step], trace.spans, strict=True) if span[0] <= a < span[1]
    )


@pytest.fixture(scope="module", params=["news", "news-elmo", "wiki"])
def model(request):
    return summlab.load(request.param)


def test_the_word_attends_only_there_and_earlier_words_stay(model):
    attend = {3: span_of("Zarvex"), 6: span_of("Owen Reed")}
    free, once, twice = (
        model.summarize(ARTICLE, attend=dict(list(attend.items())[:count])).trace for count in range(3)
    )
    for before, after, step in ((free, once, 3), (once, twice, 6)):
        assert after.output[:step] == before.output[:step] and after.forced == 0
        assert after.attention[:step] == pytest.approx(before.attention[:step], abs=1e-5)
        assert after.log_prob[:step] == pytest.approx(before.log_prob[:step], abs=1e-4)
        assert weight_on(before, step, attend[step]) < 0.5
        assert weight_on(after, step, attend[step]) == pytest.approx(1, abs=1e-5)
    assert (free.attended, twice.attended) == (None, attend)
    assert dict(once.alternatives[3])["zarvex"] > 10 * dict(free.alternatives[3]).get("zarvex", 0)
    given = model.summarize(ARTICLE, prefix=free.output[:3], attend={3: attend[3]}).trace
    assert given.output == once.output


def test_the_pointer_copies_what_it_is_made_to_see_despite_the_rules_against_splicing():
    assert summlab.load("news").summarize(ARTICLE, attend={4: span_of("Zarvex")}).trace.output[4] == "zarvex"


def test_follow_batches_and_explain_respect_it(model, caplog):
    attend = {3: span_of("Zarvex")}
    summary = model.summarize(ARTICLE, attend=attend, max_length=12)
    trace, followed = summary.trace, model.follow(ARTICLE, str(summary), attend=attend).trace
    assert followed.log_prob[:8] == pytest.approx(trace.log_prob[:8], abs=1e-3)
    assert weight_on(followed, 3, attend[3]) == pytest.approx(1, abs=1e-5)
    in_batch, _ = model.traces([ARTICLE, ARTICLE + " It rained all day."], attend=attend, max_length=12)
    assert in_batch.output == trace.output
    explained = model.explain(summary).trace
    hidden = model.follow(ARTICLE, str(summary), attend=attend, hide=[explained.influence_spans[1]]).trace
    assert explained.influence[3, 1] == pytest.approx(
        np.exp(trace.log_prob[3]) - np.exp(hidden.log_prob[3]), abs=1e-3
    )


@torch.no_grad()
def test_the_fast_pointer_gives_what_the_papers_equations_give():
    text, decoding = "w1 w2 w50 w3 w51", Decoding(attend=((1, (6, 12)),))
    fast, paper = make_model(), make_model(cls=PaperPointerGenerator)
    batch = fast.batch([example_of(fast, tokenize(text), "w2 w50 w1")])
    memory, state = paper.encode(batch)
    shut = memory | {"bias": torch.tensor([[[-1e30, -1e30, 0, 0, -1e30]]])}
    expected = []
    for at, word in enumerate(batch.target[0]):
        log_probs, state, *_ = paper.step(shut if at == 1 else memory, state, batch.previous[:, at, None])
        expected.append(log_probs[0, 0, word].item())
    assert fast.follow(batch, *encode(fast, batch, decoding)).log_probs[0].tolist() == pytest.approx(
        expected, abs=1e-4
    )


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"attend": {-1: (0, 4)}}, "count from 0"),
        ({"attend": {2: (4, 0)}}, "attend has the span"),
        ({"attend": {2: (0, 9999)}}, "words that the model reads"),
        ({"attend": {2: (0, 4)}, "hide": [(0, 4)]}, "words that the model reads"),
        ({"attend": {2: span_of("Friday")}, "source_length": 9}, "words that the model reads"),
        ({"attend": {90: (0, 4)}}, "the summary has only"),
    ],
)
def test_mistakes(settings, message):
    with pytest.raises(SummlabError, match=message):
        summlab.load("news").summarize(ARTICLE, **settings)


def test_a_model_that_cannot_do_it_says_so():
    bag = FeedForward(FeedForwardSettings("bag", 4, 4), make_model().vocabulary)
    for model in (table_summarizer(), Summarizer(bag)):
        with pytest.raises(SummlabError, match="attend works for the pointer-generator"):
            model.summarize(ARTICLE, attend={0: (0, 4)})
