"""Made-up traces for the tests of the views."""

import numpy as np

from summlab.text import readable, tokenize
from summlab.text.fragments import Overlap
from summlab.trace import BeamNode, Trace
from summlab.views.trials import ExploredSystem

ARTICLE = (
    "A walrus 🦭 named Freya sank two boats in Oslo on Monday.\n\n"
    "The harbour master called her a menace. Tourists adore her. Repairs will cost a fortune."
)
OUTPUT = "walrus sank two boats . officials called her a menace ."
REFERENCE = "Freya sank boats\nRepairs are dear"
HOSTILE = (
    'Write </script><script>window.pwned=1</script> or <img src=x onerror="window.pwned=1"> here. '
    "<!-- <script> It costs $5 and $x^2$ or \\(y\\) &amp; more."
)


def made_up(article=ARTICLE, output=OUTPUT, limit=None, hide=(), reference=None, **fields):
    """A full trace in which each step gives 0.8 of its attention to the word that it matches."""
    tokens = tokenize(article, limit)
    seen = [at for at, (start, _) in enumerate(tokens.spans) if not any(a <= start < b for a, b in hide)]
    source = [tokens.words[at] for at in seen]
    words = tokenize(output).words
    summary, output_spans = readable(words, tokens)
    origins = Overlap(words, source).origins()
    random = np.random.default_rng(0)
    attention = random.dirichlet(np.ones(len(source)), len(words))
    for step, origin in enumerate(origins):
        if origin is not None:
            attention[step, origin] = 0
            attention[step] *= 0.2 / attention[step].sum()
            attention[step, origin] = 0.8
    p_gen = np.array([0.9 if origin is None else 0.1 for origin in origins], np.float32)
    beam, parent = [], -1
    for step, word in enumerate(words):
        fates = ["chosen", "kept", "kept", "kept", *["pruned"] * 4]
        beam += [
            BeamNode(parent, f"rival{rank}" if rank else word, -0.5 * (step + 1) - rank, fate)
            for rank, fate in enumerate(fates)
        ]
        parent = len(beam) - len(fates)
    values = {
        "article": article,
        "source": source,
        "spans": [tokens.spans[at] for at in seen],
        "output": words,
        "summary": summary,
        "output_spans": output_spans,
        "system": "toy",
        "truncated_at": tokens.spans[-1][1] if tokens.truncated else None,
        "hidden": list(hide) or None,
        "reference": reference,
        "unknown": ["freya", "walrus"],
        "attention": attention.astype(np.float32),
        "salience": random.random(len(source), np.float32),
        "p_gen": p_gen,
        "copy_share": np.array([0 if origin is None else 0.97 for origin in origins], np.float32),
        "log_prob": np.full(len(words), np.log(0.6), np.float32),
        "entropy": np.full(len(words), 1.25, np.float32),
        "alternatives": [[(word, 0.6), *((f"rival{n}", 0.2 / n) for n in (2, 3, 4, 5))] for word in words],
        "beam": beam,
        "score": -0.5,
        "reference_score": -2.5,
    }
    return Trace(**values | fields)


def bare(article=ARTICLE, output=OUTPUT):
    """A trace with no optional field."""
    full = made_up(article, output)
    return Trace(full.article, full.source, full.spans, full.output, full.summary, full.output_spans)


def by_sentence():
    """An extractive system that chose the second sentence."""
    tokens = tokenize(ARTICLE)
    words = tokens.words[tokens.sentences[1]]
    sentences = [ARTICLE[start:end].lower() for start, end in tokens.sentence_spans]
    salience = np.array([0.2, 0.9, 0.1, 0.3], np.float32)
    text = readable(words, tokens)
    return Trace(ARTICLE, sentences, tokens.sentence_spans, words, *text, unit="sentence", salience=salience)


def toy_model(text, reference=None, *, prefix=(), hide=(), p_gen=None, max_length=8, attend=None, **_):
    """Writes the prefix, then the words that it can see."""
    from summlab.base.errors import SummlabError

    if not text.strip():
        raise SummlabError("The article is <empty>; paste one.")
    prefix = tokenize(prefix).words if isinstance(prefix, str) else prefix
    if len(prefix) > max_length:
        raise SummlabError("The prefix is too long; raise max_length.")
    words = [*prefix, *made_up(text, "", hide=hide).source][:max_length]
    gate = {} if p_gen is None else {"p_gen": np.full(len(words), p_gen, np.float32)}
    return made_up(
        text, " ".join(words), hide=hide, reference=reference, forced=len(prefix), attended=attend, **gate
    )


TOY_DEFAULTS = {"beam": 4, "min_length": 2, "max_length": 8, "block_ngrams": 0}
TOY = ExploredSystem(
    toy_model,
    None,
    TOY_DEFAULTS | dict.fromkeys(["prefix", "hide", "p_gen", "attend"]) | {"counts": "tokens"},
)


def scored_examples(count=40):
    """Row n scores n % 100; every fourth repeats itself; the first half is short."""
    import pandas as pd

    rows = np.arange(count)
    return pd.DataFrame(
        {
            "id": [f"id-{row}" for row in rows],
            "output": [f"summary number {row}" for row in rows],
            "rouge1_f1": rows % 100.0,
            "rouge2_f1": rows % 100 / 2,
            "rougeLsum_f1": rows % 100 * 0.9,
            "length": count - rows,
            "error_repetition": rows % 4 == 3,
            "error_unk": False,
            "length_bin": pd.Categorical(np.where(rows < count / 2, "short", "long"), ["short", "long"]),
            "note": "",
            "tags": [[] for _ in rows],
        }
    )


def traces_of(name):
    return [made_up(output=f"{OUTPUT} {name}", system=f"model of {name}")]


def browsed(traces=traces_of, annotate=None):
    from summlab.views.browsing import Examples

    return Examples(traces, traces, annotate=annotate)
