import random
from itertools import combinations, pairwise

import pandas as pd
import pytest

from summlab.search.grammar.clauses import cuts
from summlab.search.grammar.pronouns import kinds, unresolved
from summlab.search.grammar.words import WORDS
from summlab.text import tokenize


def spaced(text):
    return " ".join(tokenize(text).words).removesuffix(" .")


def compressions(sentence):
    words = tokenize(sentence).words
    starts, skips, ends = cuts(words)
    choices = [chosen for size in range(len(skips) + 1) for chosen in combinations(skips, size)]
    return {
        " ".join(
            words[at] for at in range(start, end) if not any(a <= at < b for a, b in chosen)
        ).removesuffix(" .")
        for start in starts
        for end in ends
        for chosen in choices
        if all(first[1] < second[0] for first, second in pairwise(chosen))
    }


# Each sentence, and everything else that can be made of it.
@pytest.mark.parametrize(
    ("sentence", "shorter"),
    [
        ("Ann Lee, 34, was rescued.", ["Ann Lee was rescued"]),
        ("Ann Lee, 34, of Hull, was rescued.", ["Ann Lee, of Hull, was rescued", "Ann Lee was rescued"]),
        ("The pier, which was built in 1890, has closed.", ["The pier has closed"]),
        ("The pier - a relic - has closed.", ["The pier has closed"]),
        ("Ann Lee (left) won the race.", ["Ann Lee won the race"]),
        ("On Monday, the old pier was closed.", ["The old pier was closed"]),
        ("The storm wrecked the pier, leaving two boats adrift.", ["The storm wrecked the pier"]),
        ("The storm wrecked the pier and sank two boats.", ["The storm wrecked the pier"]),
        ("The council closed the pier after a plank fell off.", ["The council closed the pier"]),
        ("Zarvex is a small town that makes cheese.", ["Zarvex is a small town"]),
        ("Ann Lee is an actress, noted for her comedies.", ["Ann Lee is an actress"]),
        # A statement keeps who said it.
        ("Police said that the old pier was unsafe.", []),
        ("Defence spokesman Ann Lee said the pier was safe.", []),
        ("According to police, the old pier was unsafe.", []),
        ("The old pier was badly damaged, police said.", []),
        (
            "The storm wrecked the pier, leaving two boats adrift, Lee said.",
            ["The storm wrecked the pier, Lee said"],
        ),
        (
            "The mayor took the money after the vote, Lee said, adding that it was spent.",
            ["The mayor took the money, Lee said, adding that it was spent"],
        ),
        (
            "The mayor took the money after the vote according to Lee.",
            ["The mayor took the money according to Lee"],
        ),
        # A claim keeps its negation, its condition and its hedge.
        ("The council did not close the pier because of the storm.", []),
        ("The council will close the old pier, unless it is mended.", []),
        ("If the storm comes, the council will close the pier.", []),
        ("The council will close the old pier when the storm comes.", []),
        ("Prosecutors said that the mayor took the money.", []),
        ("Police never said that the old pier was unsafe.", []),
        ("Police believe that the old pier was unsafe.", []),
        ("The mayor took all of the money, the lawsuit claims.", []),
        ("The pier, according to Lee, was unsafe.", []),
        # A verb keeps its own subject, and a subject its verb.
        ("Police said the man was drunk and arrested him.", ["Police said the man was drunk"]),
        ("The son of manager Ann Lee has resigned.", []),
        ("The pier fell down, the mayor, Ann Lee, told reporters.", []),
        ("An old man arrested in Hull after a crash has been charged.", []),
        ("Police said the owner of the big boat in the harbour was drunk.", []),
        ("Lee said the man who took the boat in the harbour was drunk.", []),
        ("Police said that he was drunk all day.", []),
        ("The shop sells apples, pears, a few plums and figs.", []),
        ('The mayor called it "a loss, which hurts us all".', []),
    ],
)
def test_what_can_be_made_of_a_sentence(sentence, shorter):
    assert compressions(sentence) == {spaced(text) for text in [sentence, *shorter]}


@pytest.mark.parametrize("front", ["Hull, England (CNN) --", "(CNN)", "However,", "But", "Wrecked:"])
def test_a_dateline_a_label_or_a_link_is_always_left_off(front):
    assert compressions(f"{front} the pier has closed.") == {"the pier has closed"}


@pytest.mark.parametrize(
    "sentence",
    ["", "The pier in 1890.", "Has the pier closed?", "Lee said: 'The pier has closed.", "Lee, who left."],
)
def test_what_is_no_statement_has_no_start(sentence):
    assert cuts(tokenize(sentence).words).starts == ()


def test_a_hyphen_is_no_dash_however_it_was_tokenised():
    raw, split = "The 34-year-old, a part-time vet, won.", "the 34 - year - old , a part - time vet , won ."
    assert compressions(raw) == compressions(split) == {spaced(raw), "the 34 - year - old won"}


def check_order(words):
    starts, skips, ends = cuts(words)
    assert [*starts, *ends] == sorted({*starts, *ends})
    assert ends[-1] == len(words)
    assert all(starts[0] < a < b <= len(words) for a, b in skips)
    assert not any(a < at < b for a, b in skips for at in [*starts, *ends])
    return starts, ends


def test_any_tokens_can_be_cut():
    rng = random.Random(0)
    classes = [sorted(words) for words in vars(WORDS).values()] + [[*",,,,-\"'():;.", "--", "34", "lee"]] * 20
    for _ in range(4000):
        words = [rng.choice(rng.choice(classes)) for _ in range(rng.randint(0, 25))]
        check_order(words)
        assert unresolved(words, kinds(words[:3])) in [None, *range(len(words))]


def test_most_real_sentences_can_be_used_and_many_shortened(real_data):
    articles = map(tokenize, pd.read_parquet(real_data / "cnn_raw_validation.parquet")["article"][:60])
    found = [check_order(tokens.words[part]) for tokens in articles for part in tokens.sentences]
    assert sum(bool(starts) for starts, _ in found) > 0.65 * len(found)
    assert sum(len(ends) > 1 for _, ends in found) > 0.15 * len(found)


@pytest.mark.parametrize(
    ("earlier", "sentence", "pronoun"),
    [
        ("", "He left.", "he"),
        ("", "Police said she was drunk.", "she"),
        ("", "On Monday, they left.", "they"),
        ("", "It was built in 1890.", "it"),
        ("", "This is a loss.", "this"),
        ("", "The storm scared us and we left.", "we"),
        ("The girls saw the pier.", "She left.", "she"),
        ("Ann Lee saw the pier.", "I left.", "i"),
        ("Ann Lee saw the pier.", "She left.", None),
        ("The pier fell.", "This is a loss.", None),
        ("", "Lee said she was drunk.", None),
        ("", "After her arrest, the mayor resigned.", None),
        ("", "Police said they had left.", None),
        ("", "It is unclear whether the pier fell.", None),
        ("", "This week the pier fell.", None),
        ("", 'Lee said "we left".', None),
    ],
)
def test_a_pronoun_needs_something_to_stand_for(earlier, sentence, pronoun):
    words = tokenize(sentence).words
    assert unresolved(words, kinds(tokenize(earlier).words)) == (pronoun and words.index(pronoun))
