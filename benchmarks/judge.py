"""The judge against people on the test splits, beside copied bigrams.

`--data` is the folder with `judged`.
"""

from pathlib import Path

import numpy as np
import pandas as pd

import summlab
from summlab.scoring import bootstrap
from summlab.scoring.agreement import area, interval, overlaps
from summlab.scoring.claims import claims
from summlab.scoring.evidence import cases
from summlab.scoring.support import Judge, overall


def run(quick: bool, data: Path, device: str) -> dict:
    """`quick` takes 100 summaries of each SummEdits domain, and 80 of FRANK's 175 articles."""
    ragtruth, summedits, frank, qags = (
        pd.read_parquet(data / f"judged/{name}.parquet").assign(source=name)
        for name in ("ragtruth", "summedits", "frank", "qags")
    )
    ragtruth, summedits, frank = (table[table["split"] == "test"] for table in (ragtruth, summedits, frank))
    frank, qags = (table[table["dataset"] == "cnndm"] for table in (frank, qags))
    if quick:
        summedits = summedits.groupby("dataset").sample(100, random_state=0)
        frank = frank[frank["doc_id"].isin(frank["doc_id"].drop_duplicates().sample(80, random_state=0))]
    found = {"ragtruth sentences": _sentences(ragtruth, Judge(device=device))}
    for table in (ragtruth, summedits, frank, qags):
        rows = summlab.agreement(table, "support", progress=False)
        rows = rows[rows["system"].isin(["all", "within systems"]) & (rows["metric"] != "supported")]
        found[table["source"].iloc[0]] = rows.round(3).to_dict("records")
    return found | {"systems": systems(frank, data, Judge(device=device))}


def systems(frank: pd.DataFrame, data: Path, judge: Judge) -> dict:
    """Four systems on FRANK's articles, whose BART summaries it has. A whole copy passes with no model."""
    test = summlab.load_corpus(data / "cnn_dailymail").test
    see = test.merge(pd.read_parquet(data / "published_outputs/see2017.parquet"), on="id")
    see = see.assign(key=_keys(see["summary"])).drop_duplicates("key")[["key", "pointer_gen_cov"]]
    rows = frank.assign(key=_keys(frank["reference"])).query("system == 'bart'").merge(see, on="key")
    articles = list(rows["article"])
    outputs = {
        "news": [trace.summary for trace in summlab.load("news").traces(articles)],
        "See et al.": list(rows["pointer_gen_cov"]),
        "BART": list(rows["summary"]),
        "references": list(rows["reference"]),
    }
    found: dict = {"articles": len(articles)}
    for name, summaries in outputs.items():
        verdicts = judge(articles, summaries)
        copied = [case.copied for pair in zip(articles, summaries, strict=True) for case in cases(*pair)]
        scores = {
            "supported_share": [np.mean([one.supported for one in own]) for own in verdicts],
            "supported": [float(overall(own)[1]) for own in verdicts],
        }
        found[name] = bootstrap(pd.DataFrame(scores)).round(3).to_dict("index") | {"copies": np.mean(copied)}
    return found


def _keys(references: pd.Series) -> pd.Series:
    """FRANK has other ids, so its articles are known by the first letters of their references."""
    return references.str.lower().str.replace(r"[^a-z]", "", regex=True).str[:50]


def _sentences(table: pd.DataFrame, judge: Judge) -> dict:
    """Pass rates, AUC and calibration by sentence, and how failed sentences' doubts meet the spans."""
    found, sentences, met, doubted = judge(list(table["article"]), list(table["summary"])), [], [], []
    for row, verdicts in zip(table.itertuples(), found, strict=True):
        marked = [(span["start"], span["end"]) for span in row.spans]
        for claim, verdict in zip(claims(row.summary), verdicts, strict=True):
            own = [span for span in marked if overlaps(span, [verdict.span])]
            sentences.append((row.article, verdict.score, not own))
            if not verdict.supported:
                met += [overlaps(span, verdict.doubts) for span in own]
                doubted += [overlaps(place, verdict.doubts) for place in claim.places]
    articles, scores, true = map(np.array, zip(*sentences, strict=True))
    passed, faithful = np.array([overall(verdicts)[1] for verdicts in found]), table["label"].to_numpy() == 1
    bins = pd.cut(scores, [0, 0.5, 0.8, 0.9, 0.95, 1])
    calibration = pd.DataFrame({"score": scores, "true": true}).groupby(bins, observed=True)
    return {
        "auc": area(judged := np.c_[scores, true, np.zeros(len(true))]),
        **interval(area, judged, pd.Series(articles)),
        "sentences": len(scores),
        "faithful_pass": passed[faithful].mean(),
        "unfaithful_fail": 1 - passed[~faithful].mean(),
        "spans": len(met),
        "spans_met": np.mean(met),
        "words_doubted": np.mean(doubted),
        "calibration": calibration.mean().assign(count=calibration.size()).round(3).to_numpy().tolist(),
    }
