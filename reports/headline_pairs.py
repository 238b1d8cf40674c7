"""The training pairs of `headline`: Wikinews's own, and CNN/Daily Mail highlights rewritten as headlines.

A headline with facts that its article's opening lacks teaches a model to invent, so such pairs are left out.
"""

from functools import cache
from itertools import pairwise

import pandas as pd
from textblob.en import lexicon

from summlab.scoring.rouge import stems
from summlab.text import tokenize

OPENING = 60  # tokens, as the model reads
ARTICLES = {"a", "an", "the"}
BE = {"is", "are", "was", "were", "been"}
HAVE = {"has", "have", "had"}
PRONOUNS = {"he", "she", "it", "they", "his", "her", "their", "i", "we", "you", "this", "there", "but", "and"}
PLURALS = {"police", "people", "men", "women", "children", "staff", "two", "three", "four", "five", "many"}
PREPOSITIONS = {"of", "in", "at", "on", "from", "for", "with", "by", ","}
IRREGULAR = dict(
    pair.split(":")
    for pair in """said:say told:tell took:take taken:take made:make won:win lost:lose found:find gave:give
    given:give left:leave began:begin begun:begin became:become came:come went:go gone:go got:get held:hold
    led:lead met:meet paid:pay ran:run sent:send sold:sell spent:spend spoke:speak spoken:speak struck:strike
    threw:throw wrote:write written:write fell:fall fallen:fall rose:rise risen:rise broke:break broken:break
    brought:bring bought:buy built:build caught:catch drew:draw fled:flee flew:fly fought:fight grew:grow
    kept:keep saw:see seen:see shot:shoot stole:steal sank:sink sought:seek withdrew:withdraw hit:hit
    beat:beat quit:quit died:die""".split()  # noqa: SIM905
)


def covered(words: list[str], source: list[str]) -> float:
    """The share of the words' stems that the source has."""
    wanted = [stem for word in words for stem in stems(word)]
    held = {stem for word in source for stem in stems(word)}
    return sum(stem in held for stem in wanted) / max(1, len(wanted))


def wikinews(pairs: pd.DataFrame, least: float) -> pd.DataFrame:
    openings = [tokenize(article[:1000]).words[:OPENING] for article in pairs["article"]]
    shares = [
        covered(tokenize(headline).words, opening)
        for headline, opening in zip(pairs["summary"], openings, strict=True)
    ]
    kept = pairs[[share >= least for share in shares]]
    return pd.DataFrame({"article": kept["article"].str[:1000], "summary": kept["summary"]})


def highlights(pairs: pd.DataFrame) -> pd.DataFrame:
    """Each short highlight as a headline, with the article's sentence that holds most of its words."""
    found = []
    for article, summary in zip(pairs["article"], pairs["summary"], strict=True):
        source = tokenize(article[:3000])
        sentences = [words for part in source.sentences if 10 <= len(words := source.words[part]) <= OPENING]
        for line in summary.splitlines() if sentences else ():
            words = [word for word in tokenize(line).words if word not in ARTICLES and word != "."]
            words = words[2:] if words[:2] == ["new", ":"] else words
            if not 5 <= len(words) <= 14 or words[0] in PRONOUNS or '"' in words:
                continue
            best = max(sentences, key=lambda sentence: len(set(words).intersection(sentence)))
            has_subject = words[0] in best
            if has_subject and covered(words, best) >= 0.7 and len(words) < 0.8 * len(best):
                found.append((" ".join(best), " ".join(as_headline(words, best))))
    return pd.DataFrame(found, columns=["article", "summary"])


def as_headline(words: list[str], source: list[str]) -> list[str]:
    """The first verb in headline style: "has won" and "won" become "wins", and "was hurt" becomes "hurt"."""
    passives = {word for before, word in pairwise(source) if before in BE} | {"united"}
    for at, word in enumerate(words[1:-1], 1):
        subject, rest = words[:at], words[at + 1 :]
        if word == "will":
            return [*subject, "to", *rest]
        if word in HAVE and rest[0] == "been":
            return subject + rest[1:]
        if word in BE:
            return subject + rest if lexicon.get(rest[0]) in ("VBN", "VBD", "VBG") else words
        if word in HAVE:
            verb = base_form(rest[0])
            return [*subject, present(verb, subject), *rest[1:]] if verb else words
        if word in ("who", "that", "which", "says", "say", "to") or lexicon.get(word) in ("VBZ", "MD"):
            return words
        if (verb := base_form(word)) and rest[0] != "by" and word not in passives:
            return [*subject, present(verb, subject), *rest]
    return words


@cache
def base_form(word: str) -> str | None:
    """Of a verb in the past tense."""
    if word in IRREGULAR or lexicon.get(word) not in ("VBD", "VBN") or not word.endswith("ed"):
        return IRREGULAR.get(word)
    guesses = [word[:-3] + "y"] if word.endswith("ied") else [word[:-1], word[:-2], word[:-3]]
    verbs = [
        guess for guess in guesses if len(guess) > 2 and lexicon.get(guess, "")[:2] in ("VB", "NN", "JJ")
    ]
    return min(verbs, key=lambda verb: lexicon[verb][:2] != "VB", default=None)


def present(verb: str, subject: list[str]) -> str:
    head = next(
        (subject[at - 1] for at in range(1, len(subject)) if subject[at] in PREPOSITIONS), subject[-1]
    )
    if head in PLURALS or lexicon.get(head) == "NNS" or "and" in subject:
        return verb
    if verb.endswith("y") and verb[-2] not in "aeiou":
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("s", "x", "z", "ch", "sh", "o")) else "s")
