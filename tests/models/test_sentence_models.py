"""Skip-thought training, and the two extensions that read sentence vectors."""

import itertools
import random
import shutil

import pandas as pd
import pytest
import torch
from torch.testing import assert_close

import summlab
from summlab import SummlabError
from summlab.embeddings.sentences import load_sentence_encoder
from summlab.models import sentence_extractor
from summlab.models.batch import Example
from summlab.models.protocol import Model
from summlab.models.sentence_extractor import nearest_sentences
from summlab.models.skip_thought import topic_vectors
from summlab.summarizer import Summarizer
from summlab.text import START, STOP, Vocabulary, split_sentences, summary_words, tokenize
from summlab.training.presets import preset

SUBJECTS = {
    "court": "The jury found him guilty.",
    "football": "The striker scored a goal.",
    "weather": "Snow and storms hit the coast.",
    "health": "Doctors treated the disease.",
}
FILLERS = ["The senator lost the election.", "Her album topped the charts.", "Shares in the bank fell."]
ARTICLE = " ".join([*FILLERS, SUBJECTS["court"]])
EXTENSIONS = pytest.mark.parametrize("name", ["sentences-naive", "sentences-refined"])
SMALL = {"embedding": 16, "hidden": 16}


def example(article, summary=""):
    tokens = tokenize(article)
    return Example(tokens.words, tokens.sentence_starts, summary_words(summary))


def untrained(name, **changes):
    torch.manual_seed(0)
    settings = preset(name).changed(SMALL | changes)
    return settings.architecture(settings.model, Vocabulary(tokenize(ARTICLE).words)).eval()


def train(pairs, name, out, **changes):
    options = SMALL | {"steps": 60, "batch": 8, "learning_rate": 0.02, "validations": 1, "progress": False}
    return summlab.train(pairs, name, out=out, device="cpu", **options | changes)


@pytest.fixture(scope="module")
def hidden_subjects():
    """One sentence, anywhere in the article, decides the summary."""
    chance, rows = random.Random(0), []
    for number in range(120):
        subject = chance.choice(sorted(SUBJECTS))
        sentences = chance.sample([*FILLERS, SUBJECTS[subject], f"It was day {number}."], 5)
        rows.append({"article": " ".join(sentences), "summary": SUBJECTS[subject]})
    return pd.DataFrame(rows)


@pytest.mark.parametrize("bidirectional", [False, True])
def test_the_skip_thought_loss_is_that_of_writing_each_neighbour(bidirectional):
    model = untrained("skip-thought-uni", decoder=8, bidirectional=bidirectional)
    examples = [example(" ".join(FILLERS)), example("Alone."), example("The jury fell. Guilty.")]
    log_probs = []
    for first, second in (pair for each in examples for pair in itertools.pairwise(each.sentences)):
        for decoder, read, written in ((model.next, first, second), (model.previous, second, first)):
            words = model.embedding(torch.tensor(model.vocabulary.encode(read)))
            ways = zip(model.encoder.grus, [words, words.flip(0)], strict=False)
            vector, state = torch.cat([gru(way)[1] for gru, way in ways], 1), None
            for previous, word in itertools.pairwise([START, *model.vocabulary.encode(written), STOP]):
                _, state = decoder(torch.cat([model.embedding.weight[previous, None], vector], 1), state)
                log_probs.append(model.output(state)[0].log_softmax(0)[word])
    assert_close(model(model.batch(examples))["loss"], -torch.stack(log_probs).mean())


@pytest.mark.slow
def test_skip_thoughts_learn_what_only_the_neighbour_tells_and_reopen(tmp_path):
    """A decoder that ignored the vector would pay ln 8 in each sentence of three tokens: 0.69 a token."""
    keys = ["ant", "bee", "cat", "dog", "eel", "fox", "gnu", "hen"]
    pairs = pd.DataFrame(
        {"article": f"{key}. {key}s.", "summary": f"No {n}"} for n, key in enumerate(keys * 9)
    )
    run = train(pairs, "skip-thought-bi", tmp_path / "run", decoder=16, steps=120)
    assert run.history["nll"].iloc[-1] < 0.3
    model = run.model("cpu")
    vector = model.encoder([model.vocabulary.encode(["cat", "."])], model.embedding).detach()
    assert_close(load_sentence_encoder(run, device="cpu").encode(["Cat."]), vector / vector.norm())


def test_the_contrast_loss_draws_neighbours_together(tmp_path):
    pairs = pd.DataFrame(
        {"article": f"{10 + n % 8} x{n}. {20 + n % 8}.", "summary": f"No {n}"} for n in range(72)
    )
    run = train(pairs, "skip-thought-quick", tmp_path / "run", head_start=False, vocabulary=23)
    found = load_sentence_encoder(run).neighbours(
        [f"1{n}." for n in range(8)], [f"2{n}." for n in range(8)], 1
    )
    assert found["row"].tolist() == list(range(8))


def test_articles_of_one_sentence_cost_nothing():
    model = untrained("skip-thought-quick")
    losses = model(model.batch([example("Alone.")]))
    losses["loss"].backward()
    assert {name: value.item() for name, value in losses.items()} == {"loss": 0, "nll": 0, "contrast": 0}


def test_topic_vectors_join_words_that_share_articles_and_shrink_common_ones():
    torch.manual_seed(0)
    texts = ["the goal match", "the jury judge", "the rain snow", "the vote poll"] * 5
    # If every article had "the" it would weigh nothing, and chance would rank four equal topics.
    texts += ["markets fell"] * 2
    vocabulary = Vocabulary(" ".join(texts).split())
    vectors = topic_vectors([example(text) for text in texts], vocabulary, 32)
    the, rain, snow, vote = vectors[vocabulary.encode(["the", "rain", "snow", "vote"])]
    assert torch.cosine_similarity(rain, snow, 0) > 0.8 > 0.3 > torch.cosine_similarity(rain, vote, 0)
    assert the.norm() < 0.1 * rain.norm()


def test_each_summary_sentence_takes_its_nearest_unused_sentence():
    article = "A ferry sank. Rain fell. A ferry sank. The ferry was old. All were saved."
    assert nearest_sentences(example(article, "All saved\nA ferry sank\nA ferry sank")) == [4, 0, 3]
    assert nearest_sentences(example("Only this.", "One. Two.")) == [0]


@EXTENSIONS
def test_batch_mates_change_nothing_and_attention_is_over_sentences(name):
    model = untrained(name, window=1)
    short = example(" ".join(FILLERS[:2]), FILLERS[1])
    alone, together = model.batch([short]), model.batch([short, example(ARTICLE, ARTICLE)])
    one, both = (model.follow(batch, *model.encode(batch)) for batch in (alone, together))
    steps = alone.target.shape[1]
    assert_close(both.log_probs[:1, :steps], one.log_probs)
    assert_close(both.attention[:1, :steps, :2], one.attention)
    assert_close(one.attention.sum(2), torch.ones(1, steps))
    assert_close(Model.follow(model, alone, *model.encode(alone)).log_probs, one.log_probs)


def test_the_naive_search_finds_the_best_of_all_selections():
    model = untrained("sentences-naive", positions=True)
    summarizer = Summarizer(model, preset("sentences-naive").decoding)
    selections = ["\n".join(chosen) for chosen in itertools.permutations(split_sentences(ARTICLE), 3)]
    best = max(selections, key=lambda text: summarizer.follow(ARTICLE, text).trace.log_prob.sum())
    assert str(summarizer.summarize(ARTICLE, beam=24)) == best


@pytest.mark.parametrize("article", ["Only this.", "Rain fell. Rain fell. Snow fell."])
def test_the_naive_model_writes_a_short_articles_sentences_once_each(article):
    summarizer = Summarizer(untrained("sentences-naive"), preset("sentences-naive").decoding)
    expected = sorted(set(split_sentences(article)))
    assert sorted(str(summarizer.summarize(article)).splitlines()) == expected
    assert sorted(next(summarizer.traces([article, ARTICLE])).summary.splitlines()) == expected
    with pytest.raises(SummlabError, match="whole sentences"):
        summarizer.summarize(article, prefix="Rain")


def test_the_naive_model_never_chooses_a_sentence_that_was_cut():
    summarizer = Summarizer(untrained("sentences-naive"), preset("sentences-naive").decoding)
    assert sorted(str(summarizer.summarize(ARTICLE, source_length=15)).splitlines()) == sorted(FILLERS[:2])


@EXTENSIONS
@pytest.mark.slow
def test_an_extension_learns_to_find_the_sentence_that_matters(name, hidden_subjects, tmp_path):
    run = train(
        hidden_subjects[:100],
        name,
        tmp_path / "run",
        steps=150,
        min_length=1,
        embedding=32,
        hidden=64,
        learning_rate=0.005,
    )
    summarizer, unseen = summlab.load(run.export(tmp_path / "small")), hidden_subjects[100:]
    written = [trace.summary.lower() for trace in summarizer.traces(list(unseen["article"]))]
    assert (unseen["summary"].str.lower() == written).mean() >= 0.8  # a guess gets a quarter
    trace = summarizer.summarize(ARTICLE).trace
    assert trace.unit == "sentence"
    assert [ARTICLE[start:end] for start, end in trace.spans] == split_sentences(ARTICLE)
    assert trace.attention.shape == (len(trace.output), 4)


def test_a_run_finds_its_encoder_from_anywhere_and_refuses_a_changed_one(
    hidden_subjects, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    for seed in (0, 1):
        train(hidden_subjects, "skip-thought-quick", f"encoder-{seed}", steps=1, seed=seed)
    run = train(hidden_subjects, "sentences-naive", "naive", steps=1, sentence_encoder="encoder-0")
    monkeypatch.chdir(run.folder)
    assert len(summlab.load(run).summarize(ARTICLE).trace.output) == 1  # as long as its training summaries
    with pytest.raises(SummlabError, match="is a run of SentenceExtractor"):
        load_sentence_encoder(run)
    shutil.copytree(tmp_path / "encoder-1", tmp_path / "encoder-0", dirs_exist_ok=True)
    with pytest.raises(SummlabError, match="not the one that this model was trained on"):
        summlab.load(run)


def test_a_sentences_gain_is_its_rouge_after_the_chosen_ones():
    """The first is chosen. Each F1 is twice the shared n-grams over the n-grams of both texts."""
    texts = ["rain closed the roads", "rain fell hard", "the road closed", "rain closed the port"]
    reference, *sentences = (sentence_extractor.stem_counts(text.split()) for text in texts)
    gains = sentence_extractor.rouge_with_each(reference, sentences, [0])
    assert gains.tolist()[1:] == pytest.approx([(8 / 10 + 2 / 7) / 2, (6 / 11 + 4 / 8) / 2])
