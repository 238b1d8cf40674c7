// What hiding each span of the article did to each word's probability.

const SPAN_NAMES = { sentence: "sentence", word: "word", occurrences: "word, wherever it stands" };

// `values` is by step and span, and `byUnit` the same by source unit, for shading.
function openInfluence({ influence, steps, units }) {
  const size = influence.spans.length;
  const values = Array.from({ length: steps }, (_, step) =>
    Float32Array.from(influence.spans, (_, span) => weightAt(influence.falls, step * size + span) - weightAt(influence.rises, step * size + span)));
  const byUnit = values.map((row) => {
    const levels = new Float32Array(units);
    influence.units.forEach(([first, last], span) => {
      for (let unit = first; unit <= last; unit++) if (Math.abs(row[span]) > Math.abs(levels[unit])) levels[unit] = row[span];
    });
    return levels;
  });
  const greatest = new Float32Array(units).map((_, unit) => Math.max(0, ...byUnit.map((row) => row[unit])));
  const unmeasuredUnits = new Set(influence.unmeasured.flatMap((span) => {
    const [first, last] = influence.units[span];
    return Array.from({ length: last - first + 1 }, (_, at) => first + at);
  }));
  return { ...influence, values, byUnit, greatest, unmeasuredUnits, unmeasured: new Set(influence.unmeasured) };
}

// The spans that touch a stretch of the source and have not been measured.
const unmeasuredIn = ({ influence }, first, last = first) =>
  [...influence.unmeasured].filter((span) => influence.units[span][0] <= last && first <= influence.units[span][1]);

// Each step's greatest influence from a stretch of the source.
const effectsOf = ({ influence }, first, last = first) =>
  influence.byUnit.map((row) => row.subarray(first, last + 1).reduce((most, value) => (Math.abs(value) > Math.abs(most) ? value : most), 0));

const fall = (value) => (Math.abs(value) < 0.0005 ? "0%" : `${value < 0 ? "+" : "−"}${percent(Math.abs(value))}`);

const sentenceNumber = (trace, span) => trace.sentences.findIndex((each) => overlaps(each, span)) + 1;

function spanName(trace, span) {
  const { spans, units, by } = trace.influence;
  if (by === "sentence") return `sentence ${sentenceNumber(trace, spans[span])}`;
  return `“${trace.textOf(spans[span])}”${by === "word" ? ` (word ${units[span][0] + 1})` : ""}`;
}

// What the ≠ mark on a word means, in its own figures.
function disagreement(trace, step) {
  if (!marksOf(trace, step).misled) return "";
  const [[attended, share], values] = [trace.influence.disagrees[step], trace.influence.values[step]];
  const [[cause]] = largest(values, 1, 0);
  return `≠ Attention is greatest on ${spanName(trace, attended)}, ${percent(share)} in all, but hiding ${spanName(trace, cause)} ` +
    `matters more: ${fall(values[cause])} against ${fall(values[attended])}.`;
}

function causeGroup(trace, step, pin) {
  const { values, spans, units, by, unmeasured } = trace.influence;
  const text = (span) => trace.textOf(spans[span]);
  const ranked = largest(values[step], Infinity, 0.005);
  const distinct = by === "occurrences" ? ranked.filter(([span], at) => at === ranked.findIndex(([other]) => text(other).toLowerCase() === text(span).toLowerCase())) : ranked;
  const label = (span) => ({ sentence: `${sentenceNumber(trace, spans[span])} · ${text(span)}`, word: unitLabel(trace, units[span][0]) })[by] ?? text(span);
  const rows = distinct.slice(0, unmeasured.size ? 4 : 5).map(([span, value]) =>
    meter(label(span), value, fall(value), "cause", `Without this ${SPAN_NAMES[by]}, the probability falls by ${fixed(value)}:\n${text(span)}`,
      () => pin({ unit: units[span][0], last: units[span][1] })));
  const noun = by === "sentence" ? by : "word";
  return group("causes", "Causes: if hidden", rows.length ? rows : h("div.hint", {}, unmeasured.size ? "None found." : `No one ${noun} matters.`),
    unmeasured.size > 0 && h("div.hint", {}, `${unmeasured.size} of ${spans.length} not measured`));
}

function effectGroup(trace, first, last, { act, pin }) {
  const spans = unmeasuredIn(trace, first, last);
  const rows = largest(effectsOf(trace, first, last), spans.length ? 3 : 5, 0.005).map(([step, value]) =>
    meter(`${step + 1} · ${trace.written[step]}`, value, fall(value), "cause", "Go to this word", () => pin({ step })));
  const missing = spans.length > 0 && [
    h("div.hint", {}, rows.length ? "Partly not measured" : "Not measured"),
    trace.can.has("explain") && button("Measure it", () => act({ action: "explain", by: trace.influence.by, spans })),
  ];
  return group("effects", "Words that need it", rows, missing || (!rows.length && h("span.hint", {}, "None")));
}

// A model that reads whole sentences has no words to be hidden from it one by one.
function measureMenu(trace, { act, choose }) {
  const kinds = { sentence: "each sentence", ...(trace.unit === "word" && { word: "each word", occurrences: "all uses of a word" }) };
  const options = Object.entries(kinds).map(([by, label]) => [by, { label, help: `Hide ${label} in turn, and measure how far each summary word's probability falls` }]);
  const menu = segments(options, (by) => {
    choose({ shade: "influence" });
    act({ action: "explain", by });
  });
  menu.select(trace.influence?.by);
  const spans = [...(trace.influence?.unmeasured ?? [])];
  const rest = spans.length > 0 && button(`Measure the other ${spans.length}`, () => act({ action: "explain", by: trace.influence.by, spans }));
  return h("div.menu.measure", {}, h("span.hint", {}, "Find causes by hiding"), menu.element, rest);
}
