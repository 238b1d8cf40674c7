"""Tokens, sentences, and readable text."""

import random
import re
from difflib import SequenceMatcher
from itertools import combinations, pairwise

import pytest

from summlab.base import limits
from summlab.base.errors import SummlabError
from summlab.text import UNK, Vocabulary, readable, split_sentences, summary_words, tokenize
from summlab.text.numbering import number_pairs

ARTICLE = (
    "Dr. Ann Lee, a 35-year-old NASA engineer, didn't expect the call. \"It's the U.S. team's best day,\" "
    "she said (in Houston). The iPhone cost $1,200.50, or 5% more."
)
PIECES = [
    *"ab1 .,'\"!?-()\n\t’“”…—`&$\u200b\x00é中İß😀",
    "n't",
    "'s",
    "Dr.",
    "cannot",
    "-LRB-",
    "[UNK]",
    "\n\n",
]


def random_texts(count):
    draw = random.Random(0)
    return ["".join(draw.choices(PIECES, k=draw.randrange(40))) for _ in range(count)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Don't; she’s can't", "do n't ; she 's ca n't"),
        ("a 35-year-old", "a 35 - year - old"),
        ("$1,200.50 at 10:30 on the 3rd", "$ 1,200.50 at 10:30 on the 3rd"),
        ("Dr. J. Lee of the U.S. left.", "dr. j. lee of the u.s. left ."),
        ("“Wait…” — O'Neill", '" wait ... " -- o\'neill'),
        ("Zoë cannot", "zoë can not"),
        ("Привет, мир", "привет , мир"),
        ("你好。", "你 好 。"),
        ("\ufeffword\x00", "word"),
        (" \n", ""),
    ],
)
def test_tokens(text, words):
    assert tokenize(text).words == words.split()


def test_raw_corenlp_and_spacy_forms_give_the_same_tokens_and_sentences():
    raw = "Mr. Lee (35) can't say \"a well-known firm\" paid $5,000. It didn't -- he's sure."
    corenlp = (
        "mr. lee -lrb- 35 -rrb- ca n't say `` a well-known firm '' paid $ 5,000 . it did n't -- he 's sure ."
    )
    spacy = "mr. lee ( 35 ) ca n't say \" a well - known firm \" paid $ 5,000 . it did n't -- he 's sure ."
    forms = [(tokens.words, tokens.sentence_starts) for tokens in map(tokenize, (raw, corenlp, spacy))]
    assert forms[0] == forms[1] == forms[2]
    assert len(forms[0][1]) == 2


def test_real_stories_and_their_corenlp_twins_agree(real_data):
    twins = sorted((real_data / "formats/stories_corenlp").glob("*.story"))
    assert twins
    for twin in twins:
        paths = twin, real_data / "formats/stories" / twin.name
        sides = [tokenize(path.read_text("utf-8")).words for path in paths]
        assert SequenceMatcher(None, *sides, autojunk=False).ratio() >= 0.99


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Lee met Mr. J. K. Smith at 5 p.m. in the U.S. capital.", "They left."],
        ["She is No. 1 in the world.", "He said no.", "Then he sat.", "It cost 3.5 million."],
        ['"Why?" she asked.', '"Because."', "(He left.)", "Really?!", "Yes."],
        ["dr . lee said `` go . ''", "she went ."],
        ["你好。", "再见！"],
        [],
    ],
)
def test_sentences(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


@pytest.mark.parametrize("lines", [False, True])
def test_a_blank_line_ends_a_sentence_and_a_wrapped_line_does_not(lines):
    text = "A headline\r\n\r\nA wrapped\r\nline."
    assert split_sentences(text, lines=lines) == ["A headline", "A wrapped\r\nline."]


@pytest.mark.parametrize(
    "marked",
    [
        "Voss opens depot\n|Trams run at night\n|Fares are paid for\n|Orr agrees",
        "voss opens depot\n|trams run at night",
        "Voss moved to the U.K.\n|Orr stayed.",
        "Summary\n|The depot opened. |Trams run.",
        "The mayor, Ida\nVoss, opened it.",
        "Voss thanked the U.K.\nBorder Force. |Orr left.",
        "Voss opens\nnew depot near\nTollby",
        "the mayor opened\nit on friday . |trams run at",
        "1. It opened. |2. Trams run.\n|3. Fares fell.",
    ],
)
def test_a_summarys_line_ends_a_sentence_unless_the_layout_shows_otherwise(marked):
    assert split_sentences(marked.replace("|", ""), lines=True) == [one.strip() for one in marked.split("|")]


def test_offsets_are_ordered_and_lose_no_visible_character():
    for text in [ARTICLE, *random_texts(1_500)]:
        tokens = tokenize(text)
        written = [text[start:end] for start, end in tokens.spans]
        assert all(before[1] <= after[0] for before, after in pairwise(tokens.spans))
        assert "".join(written).replace("\u200b", "") == re.sub("[\\s\u200b\x00]", "", text)
        for word, form in zip(tokens.words, written, strict=True):
            assert word == form.lower() if form.isalnum() else word.strip()
        assert [word for part in tokens.sentences for word in tokens.words[part]] == tokens.words


def test_a_limit_keeps_the_first_tokens_and_says_whether_it_cut():
    whole = tokenize(ARTICLE)
    for limit in range(1, len(whole.words) + 2):
        cut = tokenize(ARTICLE, limit)
        assert (cut.words, cut.spans) == (whole.words[:limit], whole.spans[:limit])
        assert cut.truncated == (limit < len(whole.words))


def test_an_oversized_text_is_refused():
    with pytest.raises(SummlabError, match="limit is 1,000,000"):
        tokenize("a" * (limits.ARTICLE_CHARACTERS + 1))


def test_a_long_run_of_marks_is_one_sentence():
    assert tokenize("! " * 100_000 + "Next.").sentence_starts == [0, 100_000]


def test_each_line_of_a_reference_ends_in_a_full_stop():
    assert summary_words('Lee wins\n\nWhy?\nHe says "go."') == 'lee wins . why ? he says " go . "'.split()  # noqa: SIM905
    assert summary_words("A headline") == ["a", "headline"]


@pytest.mark.parametrize(
    ("words", "text"),
    [
        (
            "nasa engineer ann lee did n't expect the iphone .",
            "NASA engineer Ann Lee didn't expect the iPhone.",
        ),
        (
            "the 35 - year - old paid $ 5 . she left ( again ) !",
            "The 35-year-old paid $5.\nShe left (again)!",
        ),
        ('lee said " i won " in houston', 'Lee said "I won" in Houston'),
        ("the players ' [unk] day", "The players' [UNK] day"),
        ("", ""),
    ],
)
def test_readable_text_has_the_articles_case_and_spacing(words, text):
    assert readable(words.split(), tokenize(ARTICLE))[0] == text


def test_a_copied_article_reads_as_it_was_written():
    tokens = tokenize(ARTICLE)
    assert readable(tokens.words, tokens)[0].splitlines() == split_sentences(ARTICLE)


def test_a_quotation_copied_without_its_start_still_closes():
    tokens = tokenize('He said: "We won. It was easy." Lee went home. "Good," she said.')
    written = 'it was easy . " lee went home . " good , " she said .'
    assert readable(written.split(), tokens)[0] == 'It was easy."\nLee went home.\n"Good," she said.'


def test_a_name_with_an_ampersand_keeps_it_before_a_clitic():
    assert tokenize("AT&T's plan").words == tokenize("AT&T 's plan").words == ["at&t", "'s", "plan"]


def test_a_tokenised_article_still_gives_ordinary_spacing():
    tokens = tokenize("lee -lrb- 35 -rrb- did n't win , he said . it rained .")
    assert readable(tokens.words, tokens)[0] == "lee (35) didn't win, he said.\nit rained."


def test_readable_text_holds_each_word_at_its_span():
    for article, other in pairwise(random_texts(600)):
        source = tokenize(article)
        words = source.words[2:9] + tokenize(other).words[:8]
        text, spans = readable(words, source)
        assert [text[start:end].upper().casefold() for start, end in spans] == [
            w.upper().casefold() for w in words
        ]


def test_a_vocabulary_ranks_by_count_then_spelling_after_the_special_tokens():
    vocabulary = Vocabulary.commonest({"rare": 1, "b": 5, "a": 5, "the": 9, "[unk]": 99}, 7)
    assert vocabulary.words == ["[unk]", "[pad]", "[start]", "[stop]", "the", "a", "b"]
    assert vocabulary.encode(["a", "rare"]) == [5, UNK]


def test_numbered_pairs_mark_sentences_and_leave_out_empty_sides():
    numbered = number_pairs(["Go on. Go now.", "\u200b", "Words"], ["Now", "Lost", ""], 5)
    assert numbered.words == ["go", "on", ".", "now"]
    assert numbered.tokens.tolist() == [1, 2, 4, 1, 6, 6]
    assert numbered.lengths.tolist() == [[5, 1]]


@pytest.mark.parametrize(
    "marked",
    [
        "Ola moved to the U.K.|Her aunt stayed.|The U.K. Border Force agreed.|So did U.S. Sen. Ann Lee.",
        'They met at 5 p.m.|"It was late," he said.|He sold it to Orr & Co.|Mr. Orr was glad.',
        'She said "we love the U.S."|Crowds cheered.|Bring pens, ink, etc.|Paper is free.',
        "Vey et al. (2019) saw it in Fig. 2 and Eq. (3).|It is due to Orr et al.|We follow Orr et al. here.",
        "Some, e.g. The Times, i.e. A paper, differ (cf. Table 3).|See Fig. S1 and Vol. II, pp. 4-6.",
        "Risk fell.[12]|It rose again.[3][4]|Then it held.14,15|We used v2.1 (p < .05).|mRNA was flat.",
        "E. coli grew for 10 min. in broth.|It lacked vitamin D.|Both died.",
        '"Why?" Lee asked.|"Who knows?"|Orr said he did.',
        "Well... maybe not...|It is late.|We . . . never knew.",
        "See U.S. Pat. No. 8,123,456, and Ser. No. 12/345.|See application no. EP 11 204.|Pat. 4,200 too.",
        "He thanked Pat.|No one spoke.|She said no.|A 9-year-old won.|She beat the U.S. No. 1 seed.",
        "1. Mix the flour.|It was 20.|Then bake.",
    ],
)
def test_sentences_end_where_a_reader_would_end_them(marked):
    assert split_sentences(marked.replace("|", " ")) == marked.split("|")


def test_a_stop_with_no_space_after_it_ends_a_sentence_but_not_an_address():
    marked = 'It shut on Friday.|Crews came.|A van left the U.S.|The mayor said "go."|It agreed.|BBC left.'
    assert split_sentences(marked.replace("|", "")) == marked.split("|")
    assert tokenize("Mr.Orr of St.Ives").words == ["mr.", "orr", "of", "st.", "ives"]
    for whole in ["Amazon.Com", "ASP.NET", "Node.JS", "Ph.D", "www.Tollby.Example", "example.org"]:
        assert tokenize(whole).words == [whole.lower()]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "lines",
    [
        ["Ann: are you coming to", "Bob: yes, at 5 p.m.", "Ann: good,", "Dr Orr: me too"],
        ["#Person1#: Well...", "#Person2#: What"],
        ["[10:02] ann: lunch", "[10:03] bob: ok"],
        ["You will need:", "- flour", "- two eggs", "1. Mix them", "2. Bake"],
        ["Ferry stops running after a crack is found", "Engineers came on Monday."],
        [
            "It was shown.",
            "Methods",
            "We grew the cells in broth for a week, and then we counted them by hand.",
        ],
    ],
)
def test_a_turn_an_item_or_a_heading_ends_with_its_line(lines, newline):
    assert split_sentences(newline.join(lines)) == lines


def test_lower_cased_tokenised_text_keeps_the_published_boundaries():
    assert tokenize("he left the u.s. the end . see fig . 2 . ").sentence_starts == [0, 7, 10]


@pytest.mark.parametrize(
    "article",
    [
        "Fans sang 'go on' at the players' bus . Lee, 9, said: \"It's 'ours' now.\" He left - at last.",
        "\"We won,\" she said. 'Why?' he asked. The '90s were 5 % up, for Orr et al. and the U.S. He knew.",
    ],
)
def test_every_copied_passage_is_spaced_as_it_went_in(article):
    tokens = tokenize(article)
    for start, stop in combinations([*tokens.sentence_starts, len(tokens.words)], 2):
        passage = article[tokens.spans[start][0] : tokens.spans[stop - 1][1]]
        assert readable(tokens.words[start:stop], tokens)[0].splitlines() == split_sentences(passage)


def test_a_quotation_mark_keeps_its_side_where_a_summary_splices():
    tokens = tokenize("Orr said: 'It is over. We lost,' and left. ’I stay,’ Lee said.")
    assert readable(tokenize("we lost,' lee said.").words, tokens)[0] == "We lost,' Lee said."
    assert readable(tokenize("orr told me ' i stay , '").words, tokens)[0] == "Orr told me 'I stay,'"


@pytest.mark.parametrize("unit", [" ", '"', ". ", "a-\n", "\xad", "A: b\n", "the ", "Ab.", ".[1]"])
def test_a_long_run_of_one_thing_is_read_to_its_end(unit):
    tokens = tokenize(f"Go {unit * 20_000} end")
    assert readable(tokens.words[-1:], tokens)[0] == "End"


@pytest.mark.parametrize(
    "headline",
    [
        "UK's police close USA route",
        "US court hears Tollbyan case in London",
        "Ferry to leave New York, says Quillon",
        "Talks with Iranian envoy end on iPhone",
    ],
)
def test_capitals_are_restored_where_the_article_does_not_show_them(headline):
    article = "LONDON -- Police shut a route to Tollby. Quillon told us the U.S. Supreme Court knew."
    assert readable(tokenize(headline).words, tokenize(article))[0] == headline


def test_a_passage_is_found_far_into_an_article_of_like_sentences():
    source = tokenize("The van left. " * 400 + "The CART (of Orr)left at 9.")
    assert readable(source.words[-10:], source)[0] == "The CART (of Orr)left at 9."
