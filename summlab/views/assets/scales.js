// The colour scales and their legends. Each is one hue, or orange against blue, so that none needs red from green.

const tint = (hue, level) => (level > 0.02 ? `rgb(var(--${hue}) / ${clamp(level).toFixed(2)})` : "");
const copyOrGenerate = (gate) => (gate == null ? "" : tint(gate > 0.5 ? "generate" : "copy", Math.abs(2 * gate - 1)));
const attentionTint = (weight) => tint("attend", Math.sqrt(weight));
const influenceTint = (fall) => tint(fall < 0 ? "generate" : "cause", Math.abs(fall) ** 0.75);
const fragmentTint = (number) => (number == null ? "" : tint(`fragment-${number % 5}`, 0.42));
const ENTROPY_CEILING = 6;

function ramp(low, high, colourAt, name) {
  const stops = Array.from({ length: 21 }, (_, at) => colourAt(at / 20) || "transparent");
  const bar = h("i.ramp", { style: { backgroundImage: `linear-gradient(to right, ${stops})` } });
  return h("span.key", {}, name && h("b", {}, name), low, bar, high);
}

const swatch = (label, ...colours) =>
  h("span.key", {}, colours.map((backgroundColor) => h("i.swatch", { style: { backgroundColor } })), label);
const fragmentLegend = () => swatch("runs copied word for word", ...[0, 1, 2].map(fragmentTint));
const attentionLegend = (name) => ramp("0", "1", attentionTint, name);
const influenceLegend = (name) => ramp("rises", "falls by 1", (at) => influenceTint(2 * at - 1), name);
const unmeasuredLegend = ({ influence }) => influence.unmeasured.size > 0 && h("span.key", {}, h("i.swatch.unmeasured"), "not measured");

// How summary words are coloured. `level` is the height of a step's bar above the slider.
const COLOURS = {
  p_gen: {
    label: "p_gen",
    help: "The gate: how much of each step's probability is given to generating",
    has: (trace) => trace.p_gen,
    level: (trace, step) => trace.p_gen[step],
    colour: (trace, step) => copyOrGenerate(trace.p_gen[step]),
    legend: () => ramp("0 copy", "generate 1", copyOrGenerate, "p_gen"),
  },
  copy_share: {
    label: "Copy share",
    help: "The part of the written word's probability that came from copying",
    has: (trace) => trace.copy_share,
    level: (trace, step) => trace.copy_share[step],
    colour: (trace, step) => copyOrGenerate(1 - trace.copy_share[step]),
    legend: () => ramp("all copied", "all generated", copyOrGenerate),
  },
  probability: {
    label: "Probability",
    help: "The probability of the written word",
    has: (trace) => trace.probability,
    level: (trace, step) => trace.probability[step],
    colour: (trace, step) => tint("doubt", 1 - trace.probability[step]),
    legend: () => ramp("1", "0", (at) => tint("doubt", at), "probability"),
  },
  entropy: {
    label: "Entropy",
    help: "How undecided the model was",
    has: (trace) => trace.entropy,
    level: (trace, step) => trace.entropy[step] / ENTROPY_CEILING,
    colour: (trace, step) => tint("doubt", trace.entropy[step] / ENTROPY_CEILING),
    legend: () => ramp("0", `${ENTROPY_CEILING} nats`, (at) => tint("doubt", at), "entropy"),
  },
  fragments: {
    label: "Copied runs",
    help: "Runs of two or more words that stand in the article",
    has: () => true,
    colour: (trace, step) => fragmentTint(trace.fragments[step]),
    legend: fragmentLegend,
  },
  differs: {
    label: "Differences",
    help: "The words that the other summary lacks",
    has: (trace) => trace.differs,
    colour: (trace, step) => tint("doubt", 0.8 * trace.differs.has(step)),
    legend: () => swatch("differs from the other summary", tint("doubt", 0.8)),
  },
};

// How the article is shaded, at a step or (with null) over the whole summary.
const SHADES = {
  attention: {
    label: "Attention",
    help: "Where one step looked",
    has: (trace) => trace.attention,
    levels: (trace, step) => (step == null ? trace.total : trace.attention[step]),
    colour: (level, step) => (step == null ? tint("attend", 0.75 * clamp(level)) : attentionTint(level)),
    legend: (step, trace) => [
      step == null ? ramp("0", "1 or more", (at) => tint("attend", 0.75 * at), "total attention") : attentionLegend("attention"),
      trace.sparse && h("span.key", { title: "The trace keeps only the words that each head attends to most" }, `top ${trace.heads.shape[2]} words only`),
    ],
  },
  influence: {
    label: "Influence",
    help: "How far one word's probability falls when each span is hidden",
    has: (trace) => trace.influence,
    levels: ({ influence }, step) => (step == null ? influence.greatest : influence.byUnit[step]),
    colour: influenceTint,
    measured: ({ influence }, unit) => !influence.unmeasuredUnits.has(unit),
    legend: (step, trace) => [influenceLegend(step == null ? "greatest influence" : "influence"), unmeasuredLegend(trace)],
  },
  both: {
    label: "Both",
    help: "Attention as shading, and influence as a line beneath",
    has: (trace) => trace.attention && trace.influence,
    levels: (trace, step) => SHADES.attention.levels(trace, step),
    colour: (level, step) => SHADES.attention.colour(level, step),
    lines: (trace, step) => SHADES.influence.levels(trace, step),
    measured: (trace, unit) => SHADES.influence.measured(trace, unit),
    legend: (step, trace) => [SHADES.attention.legend(step, trace), h("span.key.lined", {}, "influence"), unmeasuredLegend(trace)],
  },
  coverage: {
    label: "Coverage",
    help: "The attention paid before a step; play it to see it build up",
    has: (trace) => trace.attention && !trace.sparse,
    levels: (trace, step) => trace.coverage[step ?? trace.steps],
    colour: (level) => tint("cover", level / 2 + clamp(level) / 8),
    legend: () => ramp("0", "2 or more", (at) => SHADES.coverage.colour(2 * at), "coverage"),
  },
  salience: {
    label: "Salience",
    help: "How likely the model thinks it is that this belongs in a summary",
    has: (trace) => trace.salience,
    levels: (trace) => {
      const [low, high] = salienceRange(trace);
      return trace.salience.map((value) => (value - low) / (high - low));
    },
    colour: (level) => tint("doubt", level),
    legend: (_, trace) => ramp(...salienceRange(trace).map((end) => fixed(end, 1)), (at) => tint("doubt", at), "salience"),
  },
  fragments: {
    label: "Copied runs",
    help: COLOURS.fragments.help,
    has: () => true,
    levels: (trace) => trace.spans.map((_, unit) => (trace.unitFragments.get(unit) ?? -1) + 1),
    colour: (level) => fragmentTint(level ? level - 1 : null),
    legend: fragmentLegend,
  },
};

// 0 to 1, widened for systems whose scores are not probabilities.
const salienceRange = (trace) => [Math.min(0, ...trace.salience), Math.max(1, ...trace.salience)];

// The wanted scale, or the first that this trace has.
const scaleFor = (scales, name, trace) => [scales[name], ...Object.values(scales)].find((scale) => scale?.has(trace));
