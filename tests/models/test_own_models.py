"""Models and features of a user's own, as the manual and the notebooks teach them."""

import pandas as pd
import pytest
import torch

import summlab
from summlab.models import Batch, Model, PointerGenerator, Step
from summlab.search.features import Context
from summlab.summarizer import Summarizer
from summlab.text import tokenize

ARTICLE = "The ferry left Oxlode at dawn. A storm drove it onto the rocks. The crew rescued every passenger."
REFERENCE = "The crew rescued every passenger."
PAIRS = pd.DataFrame(
    {
        "article": [ARTICLE, "The old mill in Tarn opened again. Volunteers mended its wheel."],
        "summary": [REFERENCE, "Volunteers opened the mill."],
    }
)
SMALL = {"embedding": 8, "hidden": 8, "attention": 8, "vocabulary": 100, "generates": 50, "batch": 2}
SMALL |= {"source_length": 30, "target_length": 8, "min_length": 3, "max_length": 6, "validation_pairs": 2}
SMALL |= {"validations": 1, "precision": "float32", "device": "cpu", "progress": False}


class DotProduct(PointerGenerator):
    """Notebook 03's."""

    def attention_scores(self, keys, query, coverage):
        return query @ keys.mT / keys.shape[-1] ** 0.5 - coverage


class Penalised(PointerGenerator):
    """Notebook 06's."""

    def __init__(self, settings, vocabulary):
        super().__init__(settings, vocabulary)
        self.penalty = torch.nn.Parameter(torch.zeros(()))

    def attention_scores(self, keys, query, coverage):
        assert coverage.shape == (*query.shape[:2], keys.shape[1]) and query.shape[2] == keys.shape[2]
        return query @ keys.mT / keys.shape[-1] ** 0.5 - self.penalty * coverage


class Bag(Model):
    """Only `encode` and `step`."""

    def __init__(self, settings, vocabulary):
        super().__init__(settings, vocabulary)
        self.embedding = torch.nn.Embedding(len(self.vocabulary), self.settings.embedding)
        self.output = torch.nn.Linear(self.settings.embedding, self.generates)

    def encode(self, batch):
        assert isinstance(batch, Batch)
        assert batch.source.shape == batch.mask.shape == batch.sentence.shape == batch.type_of.shape
        assert torch.equal(batch.types.gather(1, batch.type_of)[batch.mask], batch.extended[batch.mask])
        assert batch.target.shape == batch.target_mask.shape == batch.previous.shape
        assert torch.equal(batch.previous[:, 1:], batch.target[:, :-1])
        assert len(batch.extra_ids) == len(batch.source)
        words = self.embedding(batch.source)
        memory = {"words": words, "mask": batch.mask, "extended": batch.extended}
        return memory, {"sum": words[:, :1]}

    def step(self, memory, state, previous):
        total = state["sum"] + self.embedding(previous.clamp(max=self.generates - 1))
        attention = (total @ memory["words"].mT).masked_fill(~memory["mask"][:, None], -torch.inf).softmax(-1)
        return self.write(self.output(attention @ memory["words"]), {"sum": total}, attention, memory)

    def write(self, logits, state, attention, memory):
        return Step(logits.log_softmax(-1), state)


class Copying(Bag):
    """It also writes extended ids, and shows its attention and its gate."""

    copies = True

    def write(self, logits, state, attention, memory):
        generated = torch.nn.functional.pad(logits.softmax(-1), (0, attention.shape[-1]))
        mixed = generated.scatter_add(2, memory["extended"][:, None].expand_as(attention), attention) / 2
        p_gen = torch.full(logits.shape[:2], 0.5)
        return Step(log_probs=mixed.clamp(min=1e-30).log(), state=state, attention=attention, p_gen=p_gen)


def train(out, model, **changes):
    return summlab.train("sample-news", "pointer-tiny", out=out, model=model, **SMALL | changes)


@pytest.mark.parametrize("kind", [DotProduct, Penalised, Bag, Copying])
def test_a_model_of_your_own_gets_the_trainer_the_search_and_the_views(kind, tmp_path):
    run = train(tmp_path / "run", kind, steps=2)
    assert type(summlab.load(run).model) is kind
    assert train(run.folder, kind, steps=3, resume=True).history["step"].iloc[-1] == 3
    with pytest.raises(summlab.SummlabError, match=kind.__name__):
        summlab.load(run.folder)
    model = summlab.load(run.folder, model=kind)
    summary = model.summarize(ARTICLE, REFERENCE)
    assert 3 <= len(summary.trace.output) <= 6 and summary.trace.reference_score < 0
    followed = model.follow(ARTICLE, REFERENCE).trace
    assert followed.output == tokenize(REFERENCE).words and (followed.log_prob < 0).all()
    summary.to_html(tmp_path / "view.html")
    assert "Oxlode" in (tmp_path / "view.html").read_text("utf-8")
    if kind is Bag:
        assert followed.attention is None and followed.p_gen is None
    else:
        assert followed.attention.sum(1) == pytest.approx(1, abs=1e-4) and followed.p_gen.shape == (6,)
        assert summary.heatmap(source=slice(0, 60), output=slice(0, 20)).axes

    opened = summlab.load_run(run.folder, model=kind)
    in_memory = Summarizer(opened.model(), opened.settings.decoding, "mine")
    assert in_memory.name == "mine" and str(in_memory.summarize(ARTICLE)) == str(summary)
    assert summlab.evaluate(in_memory, PAIRS, progress=False).examples["output"].iloc[0] == str(summary)


def test_your_attention_is_the_one_that_is_trained_and_searched_with(tmp_path):
    class Even(PointerGenerator):
        def attention_scores(self, keys, query, coverage):
            return 0 * (query @ keys.mT)

    assert train(tmp_path / "penalised", Penalised, steps=2).model().penalty != 0
    model = summlab.load(train(tmp_path / "even", Even, steps=1, hints=False, selector=0))
    for summary in (model.summarize(ARTICLE), model.follow(ARTICLE, REFERENCE)):
        assert summary.trace.attention == pytest.approx(1 / len(summary.trace.source), abs=1e-5)


def test_a_feature_sees_each_field_of_its_context():
    model, seen = summlab.load("news"), []
    model.features["watch"] = lambda context: seen.append(context) or context.entity
    settings = {"beam": 1, "min_length": 5, "max_length": 5, "prefix": "The ferry left"}
    summary = model.summarize(ARTICLE, features={"watch": 100}, **settings)
    assert summary.trace.output[:4] == ["the", "ferry", "left", "oxlode"]

    def places(marks):
        return marks[0, 0].nonzero().flatten().tolist()

    context = next(context for context in seen if places(context.last) == [2])
    assert isinstance(context, Context) and len(context.tokens) == 1
    tokens = context.tokens[0]
    assert (tokens.text, tokens.words[3], tuple(tokens.spans[3])) == (ARTICLE, "oxlode", (15, 21))
    assert context.run.shape == (1, 1, len(tokens.words)) and context.run[0, 0, 3] == 3
    assert places(context.written) == [0, 1, 2, 12, 15]
    assert places(context.paired) == [1, 2] and places(context.entity) == [3]
    assert context.memory["salience"].shape == (1, len(tokens.words))


def test_a_feature_of_your_own_is_tuned():
    def long(context):
        marks = torch.zeros_like(context.last)
        for row, tokens in zip(marks, context.tokens, strict=True):
            row[:, : len(tokens.words)] = torch.tensor([len(word) > 5 for word in tokens.words])
        return marks & ~context.paired & ~context.entity & (context.run >= 0) & bool(context.memory)

    model = summlab.load("wiki")
    model.features["fresh"] = lambda context: ~context.written
    model.features["long"] = long
    short = {"beam": 3, "min_length": 4, "max_length": 4, "splicing": "free"}
    assert len(model.summarize(ARTICLE, features={"long": 100}, **short).trace.output[0]) > 5
    tuned = summlab.tune(model, PAIRS, ["unigram", "fresh", "long"], rounds=1, progress=False, **short)
    assert {"unigram", "fresh", "long"} <= set(tuned.weights) & set(tuned.history)
    assert len(tuned.summarizer.summarize(ARTICLE, **short).trace.output) == 4
    assert "fresh" not in summlab.load("wiki").features
