"""Learn `summlab/text/capitals.txt`: how English words, and pairs of words, are usually capitalised.

python reports/capitals.py wikinews/train.parquet wikipedia/train.parquet
"""

import sys
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path

from summlab import load_corpus
from summlab.text import tokenize

TARGET = Path(__file__).parents[1] / "summlab/text/capitals.txt"
HEADER = """\
# How words are written inside a sentence, counted by reports/capitals.py in the training articles of Wikinews
# (CC BY 2.5) and Wikipedia (CC BY-SA). A word in lower case is nearly always written so. A pair is a name.
"""
FEWEST, FEWEST_PAIRS = 3, 8


def learn(texts):
    forms, pairs, names = defaultdict(Counter), Counter(), Counter()
    alone = defaultdict(Counter)  # with no capital beside it, as "court" and not "Supreme Court"
    for text in texts:
        tokens = tokenize(text, 400)
        inside = {
            at: tokens.written(at)
            for at, (before, word) in enumerate(pairwise(tokens.words), 1)
            if word[0].isalpha()
            and (before[-1].isalnum() or before in ",(")
            and at not in tokens.sentence_starts
        }
        for at, form in inside.items():
            forms[tokens.words[at]][form] += 1
            if not any(inside.get(other, "a")[0].isupper() for other in (at - 1, at + 1)):
                alone[tokens.words[at]][form] += 1
            if following := inside.get(at + 1):
                pairs[tokens.words[at], tokens.words[at + 1]] += 1
                if form[0].isupper() and following[0].isupper():
                    names[form, following] += 1
    usual = {}
    for word, counts in forms.items():
        counts = alone[word] if alone[word].total() >= max(FEWEST, counts.total() / 20) else counts
        form, count = counts.most_common(1)[0]
        if (
            counts.total() >= FEWEST
            and form.lower() == word
            and (form != word or count > 0.7 * counts.total())
        ):
            usual[word] = form
    for pair, count in names.items():
        words = tuple(form.lower() for form in pair)
        if count >= max(FEWEST_PAIRS, 0.8 * pairs[words]) and pair != tuple(map(usual.get, words)):
            usual[words] = " ".join(pair)
    return sorted(usual.values(), key=str.lower)


if __name__ == "__main__":
    articles = (text for path in sys.argv[1:] for text in load_corpus(path).whole["article"])
    TARGET.write_text(HEADER + "\n".join(learn(articles)) + "\n", "utf-8")
