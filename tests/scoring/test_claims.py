"""The same claims are found in every layout, and their offsets point into the text as it was given."""

import random

import pytest

from summlab.scoring.claims import claims
from summlab.text import tokenize

SENTENCES = ["The ferry sank off Crete on Monday.", "Ann Lee rescued 40 passengers.", "Tom was arrested."]
PLAIN = " ".join(SENTENCES)
NUMBERED = [f"{number}. {sentence}" for number, sentence in enumerate(SENTENCES, 1)]


@pytest.mark.parametrize(
    "summary",
    [
        PLAIN,
        PLAIN.replace("off ", "off\n").replace("rescued ", "rescued\r\n"),
        "\n".join(NUMBERED),
        " ".join(NUMBERED),
        *("\n".join(f"{mark} {sentence}" for sentence in SENTENCES) for mark in "-*•>"),
        f"## Summary\n\n{PLAIN}",
        f"Summary\n=======\n{PLAIN}",
        f"**Key Events**\n{PLAIN}",
        f"### Future Plans\n{PLAIN}",
        f"**Summary:** {PLAIN}",
        f"TL;DR: {PLAIN}",
        f"Here is a summary: {PLAIN}",
        f"Certainly! Here's a 20-word summary of the story about Ann Lee:\n\n{PLAIN}\n\n(20 words)",
        f"{PLAIN}\n\n---\nLet me know if that is too short! Would you like more detail?",
        f"```text\n{PLAIN}\n```",
        PLAIN.replace("Ann Lee", "**Ann** _Lee_").replace("Crete", "[Crete](https://example.org/Monday)"),
    ],
)
def test_layout_is_no_claim(summary):
    found = claims(summary)
    assert [claim.tokens.words for claim in found] == [tokenize(sentence).words for sentence in SENTENCES]
    for claim in found:
        assert [summary[start:end].lower() for start, end in claim.places] == claim.tokens.words


@pytest.mark.parametrize(
    ("summary", "claimed"),
    [
        ("# Captain Arrested After Ferry Sinks", "Captain Arrested After Ferry Sinks"),
        ("- **Cost:** 5 million", "Cost: 5 million"),
        ("The plan has three parts:", "The plan has three parts:"),
        ("This is the second summary judgment that the court has refused.", None),
        ("Lee scored 30 points: a record.", None),
        ("Hope is fading.", None),
        ("`` we saw <unk> , '' he said .", None),
    ],
)
def test_what_states_a_fact_is_a_claim(summary, claimed):
    assert [claim.text for claim in claims(summary)] == [claimed or summary]


def test_any_text_gives_spans_in_order():
    draw = random.Random(0)
    parts = ["Ann", "sank", ".", " ", " ", "\n", "\r\n", "\n\n", "**", "*", "# ", "- ", "1. ", "```", "&amp;"]
    parts += ["[", "](x)", "\\", "> ", ":", "\t", "\0", "!", "<a@b.c>", "\u2028"]
    for _ in range(1_000):
        summary = "".join(draw.choices(parts, k=draw.randint(0, 25)))
        ends = [end for claim in claims(summary) for span in claim.places for end in span]
        assert ends == sorted(ends) and all(0 <= end <= len(summary) for end in ends), repr(summary)
