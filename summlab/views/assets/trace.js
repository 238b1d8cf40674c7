// A payload from payload.py, unpacked, with the figures that follow from it.

const STOP = "[stop]"; // it ends a summary, so there is no decoding on from it
const DIGITS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+/";

const VALUES = new Map(Array.from(DIGITS, (digit, index) => [digit, index]));
const codeAt = (packed, at) => 64 * VALUES.get(packed[2 * at]) + VALUES.get(packed[2 * at + 1]);
const weightAt = (packed, at) => (codeAt(packed, at) / 4095) ** 2;

// One step's attention in a layer: of one head, or the mean of all. Of each head, only its few best units are known.
function headRow({ heads, units }, step, layer, head) {
  const [layers, count, kept] = heads.shape;
  const [first, size] = head == null ? [0, count] : [head, 1];
  const row = new Float32Array(units);
  const unitAt = (at) => codeAt(heads.units, at) + (heads.pages ? 4096 * codeAt(heads.pages, at) : 0);
  const start = ((step * layers + layer) * count + first) * kept;
  for (let at = start; at < start + size * kept; at++) row[unitAt(at)] += weightAt(heads.weights, at) / size;
  return row;
}

// Set `attention`, and what follows from it, to the trace's own or to that of a [layer, head]. Says whether it changed.
// Another head's attention is `sparse`, so nothing that sums it over the article or the steps can be shown.
function attendWith(trace, wanted) {
  const [layers, heads] = trace.heads?.shape ?? [];
  const head = wanted && wanted[0] < layers && wanted[1] < heads ? wanted : trace.ownHead;
  if (!trace.packed || (trace.attention && same(head, trace.head))) return false;
  Object.assign(trace, { head, sparse: !same(head, trace.ownHead) });
  const ownRow = (step) => Float32Array.from(trace.spans, (_, unit) => weightAt(trace.packed, step * trace.units + unit));
  trace.attention = trace.output.map((_, step) => (trace.sparse ? headRow(trace, step, ...head) : ownRow(step)));
  // coverage[t] is the attention paid before step t, so the last row is the total.
  trace.coverage = [new Float32Array(trace.units)];
  for (const row of trace.attention) trace.coverage.push(trace.coverage.at(-1).map((seen, unit) => seen + row[unit]));
  trace.total = trace.coverage.at(-1);
  return true;
}

// A share of attention as text. A sum of several sparse weights is only a lower bound.
const attentionText = (trace, weight, summed) => `${trace.sparse && (summed || trace.head[1] == null) ? "≥" : ""}${percent(weight)}`;

// The first `steps` words of the summary and then `others`. Pieces have their own case and spaces, so they are given as text.
function prefixOf(trace, steps, others) {
  if (!trace.in_pieces) return [...trace.output.slice(0, steps), ...others];
  const pieces = others.map((piece) => piece.replace(/^…(?=.)/, "").replaceAll("␣", " ").replaceAll("↵", "\n"));
  return Array.from(trace.summary).slice(0, trace.output_spans[steps - 1]?.[1] ?? 0).join("") + pieces.join("");
}

const partOf = (trace, step) => trace.parts?.findIndex(({ steps: [first, end] }) => first <= step && step < end);

// With no kernel nothing can be asked for, whatever the payload offers.
function openTrace(payload, live) {
  const trace = { ...payload, steps: payload.output.length, units: payload.spans.length, can: new Set(live ? payload.can : []) };
  for (const name of ["novel", "repeats", "overruled", "unknown", "differs"]) trace[name] = payload[name] && new Set(payload[name]);
  // Offsets count code points, and JavaScript's strings do not.
  trace.characters = Array.from(payload.article);
  const summary = Array.from(payload.summary);
  trace.written = payload.output_spans.map((span) => summary.slice(...span).join(""));
  trace.textOf = (span) => trace.characters.slice(...span).join("");
  trace.unitText = (unit) => trace.textOf(trace.spans[unit]);
  trace.hidden ??= [];
  trace.choices &&= trace.choices.map(([rows, written]) => ({ rows, written }));
  trace.parts &&= trace.parts.map(([span, summary, steps]) => ({ span, summary, steps }));
  trace.ownHead = trace.attention_head && trace.attention_head.map((place) => place && place - 1);
  trace.probability = payload.log_prob?.map((value) => (value == null ? null : Math.exp(value)));
  trace.unitFragments = new Map();
  trace.fragments.forEach((number, step) => number != null && trace.unitFragments.set(trace.origins[step], number));
  Object.assign(trace, { packed: payload.attention, attention: null });
  attendWith(trace, null);
  trace.influence &&= openInfluence(trace);
  return trace;
}

const spanOf = (trace, { unit, last = unit }) => [trace.spans[unit][0], trace.spans[last][1]];

// See et al.'s coverage loss: how much of a step's attention falls where attention had already been.
function coverageLoss(trace, step) {
  return sum(trace.attention[step].map((weight, unit) => Math.min(weight, trace.coverage[step][unit])));
}

// How much each step used a stretch of the source. Without attention, a step uses the unit that it matches.
function usesOf(trace, first, last = first) {
  if (trace.attention) return trace.attention.map((row) => sum(row.subarray(first, last + 1)));
  return trace.origins.map((origin) => Number(origin != null && origin >= first && origin <= last));
}

// How much one step used each source unit.
function usedBy(trace, step) {
  return trace.attention?.[step] ?? trace.spans.map((_, unit) => Number(trace.origins[step] === unit));
}
