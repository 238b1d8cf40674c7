"""The search's lattice as a tree of words."""

from summlab.models.codec import Output, steps_of_words
from summlab.search.lattice import Hypothesis
from summlab.summarizer.encoded import EncodedBatch
from summlab.summarizer.reasons import Choices
from summlab.trace import BeamNode, Fate


def beam_tree(encoded: EncodedBatch, choices: Choices, path: Hypothesis, output: Output) -> list[BeamNode]:
    """A piece that goes on with a word takes the place of the piece before it. Blank pieces are left out."""
    batch, tried, count = encoded.batch, choices.tried, len(path.tokens)
    said: dict[int, list[str]] = {}  # the summary's words, by the node of each one's last piece
    for word, steps in zip(output.words, steps_of_words(output.firsts, count), strict=True):
        said.setdefault(path.nodes[steps.stop - 1], []).append(word)
    on_path, inside = set(path.nodes), set(path.nodes[:count]) - said.keys()

    whole, continued = dict[int, tuple[int, str]](), set(inside)  # each node's word, and that word's parent
    for number, node in tried.items():
        whole[number] = node.parent, (token := batch.word(0, node.word))
        rest = None if number in on_path else encoded.model.codec.continuation(token)
        if node.parent in inside:
            rest = token if rest is None else rest
        if node.parent in whole and rest is not None:
            whole[number] = whole[node.parent][0], whole[node.parent][1] + rest
            continued.add(node.parent)

    chosen, parents = on_path - inside, {parent for parent, _ in whole.values()}
    places: dict[int, int] = {}
    tree: list[BeamNode] = []
    for number, node in tried.items():
        if number not in continued or number in parents or number in chosen:
            parent, word = whole[number]
            fate: Fate = "finished" if node.word == batch.specials.stop else "kept"
            fate = "chosen" if number in chosen else fate if node.survived else "pruned"
            places[number] = places.get(parent, -1)
            for spelling in filter(str.strip, said.get(number, [word])):
                tree.append(BeamNode(places[number], spelling, node.total, fate, choices.parts[number]))
                places[number] = len(tree) - 1
    return tree
