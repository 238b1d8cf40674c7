// How well the article supports each sentence of the summary, and the evidence for that.

const verdictName = ({ score, supported }) => (score == null ? "not judged" : supported ? "supported" : "not supported");

function verdictBadge(verdict, claim, onclick) {
  const title = `Sentence ${claim + 1} is ${verdictName(verdict)}. Click for the evidence.`;
  const [kind, sign] = verdict.score == null ? ["unjudged", "?"] : verdict.supported ? ["passed", "✓"] : ["failed", "✗"];
  return button(`${sign} ${fixed(verdict.score)}`, onclick, { class: `verdict ${kind}`, title, "aria-label": title });
}

// A shading of some characters of the article, like those of scales.js.
function spanScale(spans, name) {
  const colour = tint("cover", 0.45);
  return {
    levels: (trace) => trace.spans.map((unit) => Number(spans.some((span) => overlaps(unit, span)))),
    colour: (level) => (level ? colour : ""),
    legend: () => swatch(name, colour),
  };
}

// Why the system did not read these characters, or null if it did.
function whyUnread(trace, span) {
  if (trace.hidden.some(([start, end]) => start <= span[0] && span[1] <= end)) return "It was hidden from the model.";
  if (span[0] >= (trace.truncated_at ?? Infinity)) return "Reading stopped before it.";
  return span[1] <= trace.read_from ? "It is in the heading, which is skipped." : null;
}

const quotations = (trace, quotes) =>
  quotes.map(({ span, text, number }) => h("blockquote", {}, h("span.hint", {}, `${number}${whyUnread(trace, span) ? ", never read" : ""} `), text));

function inspectClaim(trace, claim) {
  const verdict = trace.support[claim];
  const sentence = running(Array.from(trace.summary), verdict.doubts.map((span) => [...span, h("span.doubted")]), ...verdict.span);
  return [
    heading(`Support ${fixed(verdict.score)}`, `sentence ${claim + 1} of ${trace.support.length}`, [verdictName(verdict)]),
    h("p.claim", {}, sentence),
    h("h4", {}, verdict.evidence.length ? "Judged against these sentences of the article" : "The judge gave no evidence."),
    quotations(trace, verdict.evidence),
  ];
}
