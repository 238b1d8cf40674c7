"""Markdown cells as HTML: equations and pictures."""

from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from summlab.reports.prose import markdown


@pytest.mark.parametrize(
    ("source", "equations"),
    [
        ("From $5 to $10, or \\$x\\$.", []),
        ("`$a$` and\n```\n$$b$$\n```", []),
        ("$a_1 * b_2 * c$", ["a1*b2*c"]),
        ("| x |\n|---|\n| $|a|$ |", ["|a|"]),
        ("<details><summary>Answer</summary>It is $y_{<t}$.</details>", ["y<t"]),
        ("$\\arg\\max_y p$", ["argmaxyp"]),
        ("## The gate $p$", ["p"]),
        ("$$\\begin{aligned} a &= b \\\\ c &= d \\end{aligned}$$", ["a=bc=d"]),
        ("$\\text{<b>p\\_gen}$", ["<b>p_gen"]),
    ],
)
def test_equations_become_mathml(source, equations):
    page = BeautifulSoup(markdown(source, Path()), "html.parser")
    assert [math.text.replace("∗", "*") for math in page.select("math")] == equations
    assert "LiftedMath" not in page.text


def test_a_folded_answer_stays_folded():
    source = "<details><summary>Answer</summary>\n\nIt is <kbd>two</kbd>.\n\n</details>"
    assert BeautifulSoup(markdown(source, Path()), "html.parser").select_one("details p kbd").text == "two"


@pytest.mark.parametrize("tex", ["x^", "\\unheardof{x}"])
def test_an_equation_that_cannot_be_converted_shows_its_source(tex):
    assert BeautifulSoup(markdown(f"${tex}$", Path()), "html.parser").select_one("code.tex").text == tex


@pytest.mark.parametrize(
    ("source", "address"),
    [
        ("![a](attachment:plain.png)", "data:image/png;base64,AAAA"),
        ("![a](<attachment:marée haute.png>)", "data:image/png;base64,BBBB"),
        ('<img width=9 src="attachment:plain.png">', "data:image/png;base64,AAAA"),
        ("![a](on%20disk.gif)", "data:image/gif;base64,R0lG"),
        ("<details><IMG src='on disk.gif'></details>", "data:image/gif;base64,R0lG"),
        ("![a](attachment:lost.png)", "attachment:lost.png"),
        ("![a](attachment:hollow.png)", "attachment:hollow.png"),
        ("![a](.)", "."),
        ("![a](../outside.gif)", "../outside.gif"),
    ],
)
def test_a_picture_is_embedded_or_left_broken(tmp_path, source, address):
    (folder := tmp_path / "notes").mkdir()
    for path in (folder / "on disk.gif", tmp_path / "outside.gif"):
        path.write_bytes(b"GIF")
    attached = {
        "plain.png": {"image/png": "AAAA"},
        "marée haute.png": {"image/png": "BBBB"},
        "hollow.png": {},
    }
    assert BeautifulSoup(markdown(source, folder, attached), "html.parser").img["src"] == address
