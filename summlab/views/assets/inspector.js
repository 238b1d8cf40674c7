// The figures for whatever is selected: a step, a stretch of the source, or the whole summary.

function meter(label, level, text, hue, title, onclick) {
  const bar = h("i.track", {}, h("i", { style: { width: `${100 * clamp(level ?? 0)}%`, background: `rgb(var(--${hue}))` } }));
  const cells = [h("span.name", {}, label), bar, h("span.value", {}, text)];
  return onclick ? h("button.meter", { type: "button", title, onclick }, cells) : h("div.meter", { title }, cells);
}

const group = (name, title, ...rows) => h(`div.group.${name}`, {}, h("h4", {}, title), rows);
const heading = (word, place, tags, action) =>
  h("div.subject", {}, h("div", {}, h("strong", { title: word }, word), h("span.hint", {}, place), action), h("div", {}, tags.map((tag) => tag && h("span.tag", {}, tag))));

// A source word, with its position if the article has it more than once.
function unitLabel(trace, unit) {
  const word = trace.source[unit];
  return [trace.unitText(unit), trace.source.indexOf(word) !== trace.source.lastIndexOf(word) && h("small", { "data-place": unit + 1 })];
}

// `tools` are the panel's `act`, `pin` and `anchor`.
function inspect(trace, { step, unit, last, claim, part, quotes, missed }, tools) {
  if (step != null) return inspectStep(trace, step, tools);
  if (unit != null) return inspectUnit(trace, unit, last ?? unit, tools);
  if (claim != null) return inspectClaim(trace, claim);
  if (part != null) return inspectPart(trace, part);
  if (quotes) return [heading("Evidence", "for a sentence of another summary", []), quotations(trace, quotes)];
  const why = whyUnread(trace, missed);
  const text = why ? `${trace.system || "This system"} never read this place. ${why}` : "The system read this place, but the trace holds no figures for it.";
  return [heading(clip(trace.textOf(missed), 40), why ? "never read" : "no figures", []), h("p.why", {}, text)];
}

function stepFigures(trace, step) {
  const { p_gen, copy_share, probability, entropy, attention } = trace;
  const overlap = attention && !trace.sparse ? coverageLoss(trace, step) : null;
  return [
    p_gen && meter("p_gen", p_gen[step], fixed(p_gen[step]), "generate", COLOURS.p_gen.help),
    copy_share && meter("copy share", copy_share[step], percent(copy_share[step]), "copy", COLOURS.copy_share.help),
    probability && meter("probability", probability[step], percent(probability[step]), "doubt", COLOURS.probability.help),
    entropy && meter("entropy", entropy[step] / ENTROPY_CEILING, fixed(entropy[step]), "doubt", "Of the whole next-word distribution, in nats"),
    overlap != null && meter("seen before", overlap, fixed(overlap), "cover", "The coverage loss: how much attention falls where it has already been"),
  ].filter(Boolean);
}

const account = (trace, step) => [reasonFor(trace, step), disagreement(trace, step)];
const canMove = (trace, step) => step != null && trace.can.has("attend");
const moveAttention = (trace, step, selection, act) => act({ action: "attend", step, words: prefixOf(trace, step, []), span: spanOf(trace, selection) });

function inspectStep(trace, step, { act, pin }) {
  const marks = marksOf(trace, step);
  const origin = trace.origins[step];
  // The other marks have a sentence of their own below.
  const tags = ["doubted", "novel", "unknown", "repeat"].map((name) => marks[name] && MARKS[name]);
  if (marks.unknown && step < trace.forced && origin == null) tags.unshift("scored as [UNK]");
  if (!trace.attention && origin != null) tags.push(`matches source ${trace.unit} ${(origin + 1).toLocaleString("en")}${origin >= trace.units ? ", not shown" : ""}`);
  if (trace.parts) tags.push(`from part ${partOf(trace, step) + 1}`);
  const figures = stepFigures(trace, step);
  const looked = largest(trace.attention?.[step] ?? [], 5, 0.001).map(([unit, weight]) =>
    meter(unitLabel(trace, unit), weight, attentionText(trace, weight), "attend", `Source ${trace.unit} ${unit + 1}`, () => pin({ unit })),
  );
  const release = (marks.given || marks.moved) && trace.can.has("prefix") &&
    button("Let it choose", () => act({ action: "prefix", step, words: prefixOf(trace, step, []) }), { class: "release", title: "Stop forcing from this word on" });
  const [reason, mismatch] = account(trace, step);
  return [
    heading(trace.written[step], `step ${step + 1} of ${trace.steps}`, tags, release),
    reason && h("p.why", {}, reason),
    h("div.groups", {},
      figures.length > 0 && group("figures", "This step", figures),
      trace.choices && alternatives(trace, step, act),
      looked.length > 0 && group("looked", "Attended to", looked),
      trace.influence && causeGroup(trace, step, pin)),
    mismatch && h("p.mismatch", {}, mismatch),
    canMove(trace, step) && h("p.hint.tip", {}, "To move its attention, pin it and select article words."),
  ];
}

function editButtons(trace, first, last, { act, anchor }) {
  const span = spanOf(trace, { unit: first, last });
  const hide = (label, spans) => button(label, () => act({ action: "hide", spans }));
  const oneWord = trace.unit === "word" && first === last;
  const sentence = trace.sentences.find(([, end]) => span[0] < end);
  const alike = trace.spans.filter((_, unit) => trace.source[unit] === trace.source[first]);
  const name = same(span, sentence) ? "this sentence" : first === last ? `this ${trace.unit}` : `these ${count(last - first + 1, trace.unit)}`;
  const move = canMove(trace, anchor) && button("Attend here", () => moveAttention(trace, anchor, { unit: first, last }, act),
    { class: "primary", title: `Decode on from step ${anchor + 1}, “${trace.written[anchor]}”, with its attention on ${name} (M)` });
  return group("actions", move ? `At step ${anchor + 1}, “${clip(trace.written[anchor], 10)}”` : "What if?", move,
    hide(`Hide ${name}`, [span]),
    oneWord && alike.length > 1 && hide(`Hide all ${alike.length} uses`, alike),
    oneWord && sentence && hide("Hide its sentence", [sentence]));
}

// Unseen contents as tall as any that the inspector will hold, so that it neither moves nor cuts them.
function inspectorRoom(trace) {
  const rows = () => Array.from({ length: 5 }, () => h("div.spare-row"));
  const ofStep = [trace.steps && stepFigures(trace, 0).length, trace.choices, trace.attention, trace.influence];
  const ofUnit = [trace.attention || trace.salience, true, trace.influence, trace.can.has("hide")];
  const groups = Math.max(...[ofStep, ofUnit].map((parts) => parts.filter(Boolean).length));
  const accounts = trace.output.map((_, step) => account(trace, step).filter(Boolean)).sort((a, b) => b.join("").length - a.join("").length);
  // The text is drawn by the style sheet, so that a search of the page does not find it.
  const longest = accounts.slice(0, 6).map((texts) => h("div", {}, texts.map((text) => h("p.spare-text", { "data-text": text }))));
  return h("div.room", { "aria-hidden": "true" },
    h("div.spare-subject"), h("div.layers", {}, longest),
    h("div.spare-groups", {}, Array.from({ length: groups }, () => h("div", {}, h("div.spare-title"), rows()))),
    trace.can.has("attend") && h("p.hint.tip"));
}

function inspectUnit(trace, unit, last, tools) {
  const uses = usesOf(trace, unit, last);
  const one = unit === last;
  const used = largest(uses, 5, 0.001).map(([step, weight]) =>
    meter(`${step + 1} · ${trace.written[step]}`, weight, trace.attention ? attentionText(trace, weight, !one) : "", "attend", "Go to this word", () => tools.pin({ step })),
  );
  const figures = [
    trace.attention && !trace.sparse && meter("attention", sum(uses) / 2, fixed(sum(uses)), "cover", "Summed over all steps"),
    one && trace.salience && meter("salience", trace.salience[unit], fixed(trace.salience[unit]), "doubt", SHADES.salience.help),
  ].filter(Boolean);
  const place = one ? `source ${trace.unit} ${unit + 1} of ${trace.units_read}` : `source ${trace.unit}s ${unit + 1} to ${last + 1}`;
  return [
    heading(trace.textOf(spanOf(trace, { unit, last })), place, [one && trace.unknown?.has(trace.source[unit]) && MARKS.unknown]),
    h("div.groups", {},
      trace.can.has("hide") && editButtons(trace, unit, last, tools),
      figures.length > 0 && group("figures", "In all", figures),
      group("used", "Used by steps", used.length ? used : h("span.hint", {}, "None")),
      trace.influence && effectGroup(trace, unit, last, tools)),
  ];
}

function inspectPart(trace, part) {
  const { span, summary, steps: [first, end] } = trace.parts[part];
  const place = `characters ${span.map((at) => at.toLocaleString("en")).join(" to ")}`;
  return [
    heading(`Part ${part + 1} of ${trace.parts.length}`, place, [first < end ? `gave steps ${first + 1} to ${end}` : "gave no sentence"]),
    h("h4", {}, "All that the system wrote for this part"), h("blockquote", {}, summary),
  ];
}

function inspectWhole(trace) {
  const mean = (values) => (values && trace.steps ? sum(values) / trace.steps : null);
  const copied = mean(trace.fragments.map((number) => Number(number != null)));
  const tile = (value, format, label, title) => value != null && h("div.tile", { title }, h("b", {}, format(value)), label);
  const perToken = "Mean log-probability per token";
  const hints = trace.can.has("hide")
    ? `Click a summary word to see why it was written. Click or drag over article words to hide them${trace.can.has("attend") ? ", or to move that word's attention there" : ""}.`
    : "Point at a word of the summary or of the article. Click to pin it; ← and → step through.";
  return [
    h("div.tiles", {},
      tile(trace.steps, String, "tokens"),
      tile(trace.parts?.length, String, "parts read"),
      tile(copied, percent, "in copied runs", COLOURS.fragments.help),
      tile(trace.novel.size, String, "new words", "Words that are not in the article"),
      tile(trace.repeats.size, String, "repeated", "Tokens in a trigram that was written before"),
      tile(trace.overruled.size || null, String, "not first choice", "Words that the search chose over one that the model found likelier"),
      tile(mean(trace.p_gen), fixed, "mean p_gen"),
      tile(mean(trace.copy_share), percent, "mean copy share"),
      !trace.sparse && tile(trace.influence?.agreement, percent, "attend to the cause", "Of the words with a measured cause, those whose most attended span is that cause"),
      tile(trace.score, fixed, "mean log-prob.", perToken),
      !trace.followed && tile(trace.reference_score, fixed, "of the reference", `${perToken} of the reference`),
      tile(trace.usage?.[0], String, "prompt tokens"), tile(trace.usage?.[1], String, "reply tokens")),
    h("p.hint", {}, hints, trace.support && " Click a sentence's ✓ or ✗ for its evidence."),
  ];
}
