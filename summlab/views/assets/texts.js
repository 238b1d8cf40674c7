// The article, the summary and the reference as running text with an element for each word.

// characters[from:to], with each [start, end, element] of `marks` wrapped around its own text.
function running(characters, marks, from = 0, to = characters.length) {
  const plain = (start, end) =>
    characters.slice(start, end).join("").split(/(\n\s*)/).map((part, at) => (at % 2 ? h("span.break", {}, part) : part));
  const parts = [];
  let at = from;
  for (const [start, end, element] of marks.filter((mark) => overlaps(mark, [from, to])).sort((a, b) => a[0] - b[0])) {
    // The later tokens of one emoji are left empty, but keep their place.
    parts.push(plain(at, Math.max(at, start)), put(element, plain(Math.max(at, start), Math.min(end, to))));
    at = Math.max(at, Math.min(end, to));
  }
  return [parts, plain(at, to)];
}

function wordElement(data, flags) {
  const classes = Object.keys(flags).filter((name) => flags[name]);
  return h(["span.word", ...classes].join("."), Object.fromEntries(Object.entries(data).map(([name, value]) => [`data-${name}`, value])));
}

// `passages` are [span, element] for the sentences that have no source units, so that they too can be shaded.
function articleText(trace, act, pin) {
  const { characters } = trace;
  const words = trace.source.map((_, unit) => wordElement({ unit }, {}));
  const units = trace.spans.map((span, unit) => [...span, words[unit]]);
  const restores = trace.can.has("hide");
  const hidden = () => trace.hidden.map((span) => {
    const title = restores ? "Hidden from the model. Click to restore it." : "Hidden from the model";
    return [...span, h("del", { title, onclick: restores && (() => act({ action: "restore", span })) })];
  });
  const lost = (trace.reference?.lost ?? []).map(([start, end, word]) => [
    start, end, h("span.word.unread", { "data-word": word, "data-place": start, title: "A reference word that the model never read" }),
  ]);
  const passages = [];
  const passage = (span, ...children) => passages[passages.push([span, h("span.passage", {}, children)]) - 1][1];
  function stretch(from, to) {
    if (trace.spans.some((span) => overlaps(span, [from, to]))) return running(characters, [...units, ...hidden()], from, to);
    const starts = [from, ...trace.sentences.map(([start]) => start).filter((start) => start > from && start < to)];
    return starts.map((start, at) => [start, starts[at + 1] ?? to]).map((span) => passage(span, running(characters, [...hidden(), ...lost], ...span)));
  }

  const size = characters.length;
  const cut = Math.min(trace.truncated_at ?? size, size);
  const skipped = trace.textOf([0, trace.read_from]).trim() ? trace.read_from : 0;
  const drawn = (trace.parts ?? []).filter(({ span }) => span[0] < size);
  const parts = drawn.map(({ steps }, part) =>
    h("div.cut", {}, button(`Part ${part + 1} of ${trace.parts.length}${steps[0] < steps[1] ? "" : ": read, but gave no sentence"}`, () => pin({ part }))));
  const beyond = new Map((trace.support ?? []).flatMap(({ evidence }) => evidence).filter(({ span }) => span[0] >= size).map((quote) => [quote.span[0], quote]));
  const text = h(
    "div.text.article", { tabindex: 0, "aria-label": "Article" },
    skipped > 0 && [h("span.tail.skipped", {}, stretch(0, skipped)), h("div.cut", {}, "The heading above was not read")],
    trace.parts ? drawn.map(({ span }, part) => [parts[part], stretch(part ? span[0] : 0, drawn[part + 1]?.span[0] ?? cut)]) : stretch(skipped, cut),
    cut < size && [h("div.cut", {}, `Reading stopped here, after ${count(trace.units_read, trace.unit)}`), h("span.tail", {}, stretch(cut, size))],
    trace.omitted > 0 && h("div.cut", {}, `${count(trace.omitted, "more character")}${trace.truncated_at == null || trace.units_read > trace.units ? ", which the system read too," : ""} not shown`),
    [...beyond.values()].sort((a, b) => a.span[0] - b.span[0]).map((quote) => h("p.tail", {}, "… ", passage(quote.span, quote.text))),
  );
  return { text, words, passages, parts, lost: lost.map((mark) => mark[2]) };
}

// The marks that a summary word can carry, with their names in the legend.
function marksOf(trace, step) {
  return {
    doubted: trace.support?.some(({ doubts }) => doubts.some((span) => overlaps(span, trace.output_spans[step]))),
    overruled: trace.overruled.has(step),
    novel: trace.novel.has(step),
    unknown: trace.unknown?.has(trace.output[step]),
    repeat: trace.repeats.has(step),
    given: step < trace.forced && !trace.followed,
    moved: trace.attended?.[step],
    misled: !trace.sparse && trace.influence?.disagrees?.[step],
  };
}
const MARKS = {
  doubted: "not supported", overruled: "not the model's first choice", novel: "not in the article", unknown: "outside the vocabulary",
  repeat: "repeated", given: "given, not chosen", moved: "attention moved", misled: "attention differs from cause",
};
const FATES = { written: "in the summary", unread: "never read", absent: "not in the article" };
const ENDINGS = { length: "cut off at the length limit", refusal: "the model refused" };

const markNames = (names, words) =>
  Object.keys(names).filter((name) => words.some((word) => word.classList.contains(name))).map((name) => h(`span.${name}`, {}, names[name]));

// `badges` are [button, selection]: a verdict after each sentence, and a part's number before its first word.
function summaryText(trace, pin) {
  const words = trace.output.map((_, step) => wordElement({ step }, {}));
  const marks = trace.output_spans.map((span, step) => [...span, words[step]]);
  const text = h(
    "div.text.summary", { tabindex: 0, "aria-label": "Summary. The arrow keys step through it." },
    trace.steps ? running(Array.from(trace.summary), marks) : h("span.hint", {}, "Nothing was written."),
  );
  const badges = [];
  trace.support?.forEach((verdict, claim) => {
    badges.push([verdictBadge(verdict, claim, () => pin({ claim })), { claim }]);
    words.findLast((_, step) => overlaps(trace.output_spans[step], verdict.span))?.after(badges.at(-1)[0]);
  });
  trace.parts?.forEach(({ steps: [first, end] }, part) => {
    if (first === end) return;
    badges.push([button(`Part ${part + 1}`, () => pin({ part }), { class: "part", title: "Show the part that these words came from" }), { part }]);
    words[first].before(badges.at(-1)[0]);
  });
  const legend = h("div.marks");
  function mark() {
    words.forEach((word, step) => Object.entries(marksOf(trace, step)).forEach(([name, on]) => word.classList.toggle(name, Boolean(on))));
    put(legend, markNames(MARKS, words));
  }
  return { text, words, badges, legend, mark };
}

function referenceText(trace) {
  const { words, spans, fates, places } = trace.reference;
  const elements = words.map((word, at) =>
    wordElement({ word, place: places[at] }, { [fates[at]]: fates[at], unknown: trace.unknown?.has(word) }),
  );
  elements.forEach((element, at) => (element.tabIndex = at ? -1 : 0));
  const onkeydown = arrowKeys((across, down, target) => moveFocus(target, elements[elements.indexOf(target) + across + down]));
  const text = h("div.text.reference", { onkeydown }, running(Array.from(trace.reference.text), spans.map((span, at) => [...span, elements[at]])));
  const header = h("header", {}, h("h3", {}, "Reference"), h("div.marks", {}, markNames({ ...FATES, unknown: MARKS.unknown }, elements)));
  return { text, element: h("section.reference-card", {}, header, text) };
}
