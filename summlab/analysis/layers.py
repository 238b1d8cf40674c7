"""What an ELMo model takes from each of its encoder's layers."""

import copy
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

import pandas as pd
import torch
from matplotlib.figure import Figure
from torch import Tensor
from torch.nn.functional import normalize

from summlab.analysis.plots import plot_runs
from summlab.base.errors import SummlabError
from summlab.embeddings import Embedder
from summlab.models.elmo import ElmoPointerGenerator
from summlab.text import tokenize
from summlab.text.articles import article_tokens

# What the paper's model learned over the 5.5B ELMo, under the names of a run's history.
PAPER_MIX = {"layer_0": 0.4140, "layer_1": 0.4690, "layer_2": 0.1169, "gamma": 0.35}
_SENTENCES_AT_ONCE = 256
_CONTEXT = 5  # words shown on each side of a neighbour


def remix(
    model: ElmoPointerGenerator,
    weights: Sequence[float] | None = None,
    *,
    gamma: float | None = None,
    without: int | None = None,
) -> ElmoPointerGenerator:
    """A copy of `model` with other layer `weights`, another `gamma`, or `without` one layer.

    The weights are scaled to sum to 1, so the remaining layers take a removed one's share.
    """
    layers = _checked(model).embedder.layers
    shares = model.mix.weights.tolist() if weights is None else list(weights)
    if len(shares) != layers:
        raise SummlabError(f"The model has {layers} layers, not {len(shares)}; give a weight for each.")
    if without is not None:
        if without not in range(layers):
            raise SummlabError(f"{model.embedder.name} has no layer {without}; give 0 to {layers - 1}.")
        shares[without] = 0
    if not all(0 <= share < math.inf for share in shares) or not any(shares):
        raise SummlabError(f"The layer weights are {shares}; make each 0 or more, and at least one positive.")
    if gamma is not None and not math.isfinite(gamma):
        raise SummlabError(f"gamma is {gamma}; give a number.")
    mixed = copy.deepcopy(model)
    with torch.no_grad():
        mixed.mix.logits.copy_(torch.tensor(shares).log())
        if gamma is not None:
            mixed.mix.gamma.fill_(gamma)
    return mixed


def layer_shares(
    model: ElmoPointerGenerator, articles: Iterable[str], source_length: int = 400
) -> pd.DataFrame:
    """Each layer's `weight`, the mean `norm` of its vectors on these articles, and its `share`.

    A share is weight times norm, scaled so that the shares sum to 1.
    """
    embedder, sentences = _checked(model).embedder, _sentences(articles, source_length)
    norms = torch.cat([layers.norm(dim=2) for layers in _embedded(embedder, sentences)], 1).mean(1)
    table = pd.DataFrame({"weight": model.mix.weights.tolist(), "norm": norms.tolist()}).rename_axis("layer")
    sizes = table["weight"] * table["norm"]
    return table.assign(share=sizes / sizes.sum())


def neighbours(
    embedder: Embedder,
    word: str,
    contexts: Sequence[str],
    articles: Iterable[str],
    count: int = 5,
    source_length: int = 400,
) -> pd.DataFrame:
    """The `count` other words of the `articles` nearest to `word` in each of the `contexts`, by layer.

    Nearness is the cosine. A neighbour is listed once, at its nearest use, with the words around that use.
    """
    word, contexts = word.lower(), [contexts] if isinstance(contexts, str) else list(contexts)
    queries = [tokenize(context).words for context in contexts]
    if not queries or not all(word in words for words in queries):
        raise SummlabError(f"Give one or more contexts, each of which holds {word!r} as a token of its own.")
    asked = [
        layers[:, words.index(word)] for words, layers in zip(queries, embedder.embed(queries), strict=True)
    ]
    directions, sentences = normalize(torch.stack(asked, 1), dim=-1), _sentences(articles, source_length)
    units = (normalize(layers, dim=-1) for layers in _embedded(embedder, sentences))
    cosines = torch.cat([directions @ layers.mT for layers in units], 2).cpu()
    uses = pd.DataFrame(
        (other, " ".join(words[max(0, at - _CONTEXT) : at + _CONTEXT + 1]))
        for words in sentences
        for at, other in enumerate(words)
    ).set_axis(["neighbour", "use"], axis=1)
    nearest = [
        uses.assign(context=context, layer=layer, cosine=cosines[layer, index].numpy())
        .loc[uses["neighbour"] != word]
        .sort_values("cosine", ascending=False, kind="stable")
        .drop_duplicates("neighbour")
        .head(count)
        for index, context in enumerate(contexts)
        for layer in range(embedder.layers)
    ]
    return pd.concat(nearest, ignore_index=True)[["context", "layer", "neighbour", "cosine", "use"]]


def plot_mix(histories: Mapping[str, pd.DataFrame]) -> Figure:
    """Each layer's weight, and gamma, over named runs' histories; for three layers, beside the paper's."""
    columns = {tuple(history.filter(regex=r"^(layer_\d+|gamma)$")) for history in histories.values()}
    if len(columns) != 1 or not (names := columns.pop()):
        raise SummlabError("Give the histories of one or more ELMo runs with the same number of layers.")
    figure = plot_runs(histories, names)
    for name, axes in zip(names, figure.axes, strict=True):
        axes.set_title(name.replace("layer_", "weight of layer "))
        if name != "gamma":
            axes.sharey(figure.axes[0])
        if set(names) == set(PAPER_MIX):
            axes.axhline(PAPER_MIX[name], color="#777777", linestyle="--", linewidth=1, label="the paper")
            axes.legend(frameon=False)
        axes.autoscale()
    return figure


def _checked(model: ElmoPointerGenerator) -> ElmoPointerGenerator:
    if not hasattr(model, "mix"):
        raise SummlabError("This model mixes no layers; give an ELMo one, such as load('news-elmo').model.")
    return model


def _sentences(articles: Iterable[str], source_length: int) -> list[list[str]]:
    texts = [articles] if isinstance(articles, str) else articles
    read = (article_tokens(text, source_length) for text in texts)
    sentences = [tokens.words[part] for tokens in read if tokens.words for part in tokens.sentences]
    if not sentences:
        raise SummlabError("The articles hold no words; give some text.")
    return sentences


def _embedded(embedder: Embedder, sentences: list[list[str]]) -> Iterator[Tensor]:
    """A few sentences at a time, since all of a corpus's vectors would not fit in memory."""
    for start in range(0, len(sentences), _SENTENCES_AT_ONCE):
        yield from embedder.embed(sentences[start : start + _SENTENCES_AT_ONCE])
