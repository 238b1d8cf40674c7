// One trace on screen. What is hovered shows over what is pinned; either may be an echo of another panel's.

const PLAY_MILLISECONDS = 280;

class Panel {
  // `shared` holds the explorer's `choices`, `choose` and `link`. `act` asks the kernel.
  // `anchor` is the summary word that was pinned last: article words that are chosen next can take its attention.
  constructor(trace, shared, act) {
    Object.assign(this, { trace, shared, act, pinned: null, hovered: null, anchor: null, echo: {}, targets: [], timer: null, details: {} });
    const pin = (selection) => this.pin(same(selection, this.pinned) ? null : selection);
    this.article = articleText(trace, act, pin);
    this.summary = summaryText(trace, pin);
    this.reference = trace.reference && referenceText(trace);
    this.heads = trace.heads && headMenus(trace, shared, act);
    this.legends = { summary: h("div.legend"), article: h("div.legend") };
    this.inspector = h("div.inspected", { "aria-live": "polite" });
    this.overview = h("div.overview");
    this.rivals = h("div.rivals");
    this.map = h("div.map", { title: "The whole article", onclick: (event) => this.scrollFromMap(event) });
    this.threads = svg("svg", { class: "threads", "aria-hidden": "true" });
    this.detail = h("section.detail");
    const title = trace.label || (trace.followed ? "Reference, forced" : "Summary");
    this.element = h("div.panel", {},
      h("section.summary-card", {},
        h("header", {}, h("h3", {}, title), trace.system && h("span.system", {}, trace.system), ENDINGS[trace.ending] && h("span.tag.ending", {}, ENDINGS[trace.ending])),
        trace.query && h("p.query", {}, h("span.hint", {}, "Query "), trace.query),
        this.legends.summary, this.summary.text, this.summary.legend, trace.steps > 0 && this.timeline(),
        trace.steps > 0 && trace.can.has("explain") && measureMenu(trace, { act, choose: shared.choose })),
      h("section.inspector", {}, h("div.layers", {}, inspectorRoom(trace), this.overview, this.inspector), this.rivals),
      h("section.article-card", {},
        h("header", {}, h("h3", {}, "Article"), h("span.reader", {}, [trace.label, trace.system].filter(Boolean).join(", ")), this.heads?.element),
        this.legends.article, h("div.scroll", {}, this.article.text, this.map)),
      this.reference?.element ?? h("div.no-reference"), this.detail, this.threads);
    for (const part of [this.article, this.summary, this.reference]) if (part) listen(this, part.text);
    this.article.text.addEventListener("scroll", () => this.drawThreads());
    new ResizeObserver(() => this.settle()).observe(this.article.text);
  }

  get selection() {
    return this.hovered ?? this.echo.hovered ?? this.pinned ?? this.echo.pinned ?? {};
  }

  get shade() {
    return scaleFor(SHADES, this.shared.choices.shade, this.trace);
  }

  get step() {
    return this.hovered?.step ?? (this.echo.hovered ? null : this.pinned?.step) ?? null;
  }

  // The characters of the article that a selection is about.
  spanOf({ step, unit, last }) {
    if (step != null) [unit, , last] = this.targetsOf(step)[0] ?? [];
    return unit == null || !this.trace.spans[last ?? unit] ? null : spanOf(this.trace, { unit, last });
  }

  // What matters most to a step, by the shading that is shown: [first unit, weight, last unit].
  targetsOf(step) {
    const { influence } = this.trace;
    const ranked = this.shade === SHADES.influence
      ? largest(influence.values[step], 3, 0.005).map(([span, value]) => [influence.units[span][0], value, influence.units[span][1]])
      : largest(usedBy(this.trace, step), 3, 0);
    return ranked.filter(([unit, weight], rank) => unit < this.trace.units && (!rank || weight > 0.1));
  }

  timeline() {
    const { steps } = this.trace;
    this.bars = this.trace.output.map(() => h("i"));
    this.player = button("", () => this.play(!this.timer), { class: "play", "aria-label": "Play", title: "Step through the summary (space)" });
    const oninput = () => this.pin({ step: Number(this.slider.value) });
    this.slider = h("input", { type: "range", min: 0, max: steps - 1, value: 0, "aria-label": "Step", oninput });
    return h("div.timeline", {}, this.player, h("div.steps", {}, h("div.bars", {}, this.bars), this.slider));
  }

  hover(selection) {
    // The pointer must be able to cross the texts on its way to the evidence.
    if (same(selection, this.hovered) || this.pinned?.claim != null || this.echo.pinned?.quotes) return;
    this.hovered = selection;
    this.draw();
    this.shared.link(this);
    // What is pinned keeps its source in view. Nothing scrolls under a pointer that is in the article.
    if (!this.pinned && selection && !this.article.text.matches(":hover")) this.reveal();
  }

  pin(selection, playing = false) {
    if (!playing) this.play(false);
    // The inspector is about to be replaced, and the keys must still reach this panel.
    if (this.inspector.matches(":focus-within")) this.summary.text.focus({ preventScroll: true });
    const anchor = selection?.unit == null ? (selection?.step ?? null) : this.anchor;
    Object.assign(this, { pinned: selection, hovered: null, anchor });
    this.shared.link(this, true);
    this.settle();
    const spans = selection?.unit != null && this.shade.measured && unmeasuredIn(this.trace, selection.unit, selection.last);
    if (spans?.length && this.trace.can.has("explain")) this.act({ action: "explain", by: this.trace.influence.by, spans });
  }

  settle() {
    this.draw();
    if (!this.hovered) this.reveal();
  }

  play(on) {
    clearInterval(this.timer);
    this.timer = null;
    this.player?.setAttribute("aria-pressed", on);
    if (!on) return;
    const { steps } = this.trace;
    const advance = () => {
      const step = (this.pinned?.step ?? -1) + 1;
      if (step < steps && this.element.isConnected) this.pin({ step }, true);
      else this.pin(null);
    };
    if (SHADES.coverage.has(this.trace)) this.shared.choose({ shade: "coverage" });
    if (this.pinned?.step === steps - 1) this.pinned = null;
    this.timer = setInterval(advance, PLAY_MILLISECONDS);
    advance();
  }

  // Take the attention of the head that is chosen, with all that depends on it.
  followHead() {
    if (!attendWith(this.trace, this.shared.choices.head) && this.overview.firstChild) return;
    this.inspected = this.details.Heatmap = undefined;
    this.summary.mark();
    this.heads?.show();
    put(this.overview, inspectWhole(this.trace));
  }

  draw() {
    const { trace, step, selection } = this;
    const pin = (target) => this.pin(target);
    this.followHead();
    this.drawSummary(selection);
    this.drawArticle(selection);
    // Rebuilt only on a change, so that a button is not replaced between its press and its release.
    const inspected = selection.word != null || same(selection, {}) ? (step == null ? null : { step }) : selection;
    if (!same([inspected, this.anchor], this.inspected)) {
      this.inspected = [inspected, this.anchor];
      this.overview.classList.toggle("covered", inspected != null);
      put(this.inspector, inspected && inspect(trace, inspected, { act: this.act, pin, anchor: this.anchor }));
    }
    // The list of rivals follows the pin alone, so that nothing moves under the pointer.
    if (this.rivalsOf !== this.anchor) put(this.rivals, (this.rivalsOf = this.anchor) != null && otherRivals(trace, this.anchor));
    this.rivals.classList.toggle("covered", inspected?.step !== this.anchor);
    this.drawDetail(pin);
    this.drawThreads();
  }

  drawSummary({ unit, last, word, claim, part }) {
    const { trace, step } = this;
    const scale = scaleFor(COLOURS, this.shared.choices.colour, trace);
    const byCause = this.shade === SHADES.influence;
    const uses = unit == null ? null : (byCause ? effectsOf : usesOf)(trace, unit, last);
    const apart = (at) =>
      claim != null ? !overlaps(trace.output_spans[at], trace.support[claim].span) : part != null && partOf(trace, at) !== part;
    this.summary.words.forEach((element, at) => {
      const colour = uses ? (byCause ? influenceTint : attentionTint)(uses[at]) : scale.colour(trace, at);
      element.style.backgroundColor = colour;
      element.classList.toggle("current", at === step || trace.output[at] === word);
      element.classList.toggle("pinned", at === this.pinned?.step);
      element.classList.toggle("anchor", at === this.anchor && trace.can.has("attend"));
      element.classList.toggle("later", apart(at) || (this.timer != null && at > step));
      const level = uses ? uses[at] : (scale.level?.(trace, at) ?? Number(Boolean(colour)));
      Object.assign(this.bars[at].style, { height: `${10 + 90 * clamp(level)}%`, backgroundColor: colour });
      this.bars[at].classList.toggle("current", at === step);
    });
    for (const [badge, selection] of this.summary.badges) badge.setAttribute("aria-pressed", same(selection, this.pinned));
    if (this.slider) {
      this.slider.value = step ?? 0;
      this.slider.setAttribute("aria-valuetext", trace.written[step ?? 0]);
    }
    const ofUses = () =>
      !byCause ? attentionLegend(trace.attention ? "attention paid to it" : "matches it")
      : unmeasuredIn(trace, unit, last).length ? "not measured" : influenceLegend("without it");
    put(this.legends.summary, uses ? ofUses() : scale.legend());
  }

  // The characters that are shaded in place of any scale: evidence, or a place that this system did not read.
  get shadedSpans() {
    const { claim, quotes = this.trace.support?.[claim]?.evidence, missed } = this.selection;
    return missed ? [missed] : quotes?.map(({ span }) => span);
  }

  drawArticle({ unit, last = unit, word, missed, part }) {
    const { trace, step, shadedSpans } = this;
    const scale = shadedSpans ? spanScale(shadedSpans, missed ? "the selected place" : "evidence") : this.shade;
    const inPart = (level, at) => (overlaps(trace.spans[at], trace.parts[part].span) ? level : 0);
    const levels = part == null ? scale.levels(trace, step) : scale.levels(trace, step).map(inPart);
    this.article.text.classList.toggle("ranged", last > unit);
    const lines = scale.lines?.(trace, step);
    this.targets = step == null ? [] : this.targetsOf(step);
    const pointed = scale === SHADES.influence && trace.influence.by === "sentence" ? null : this.targets[0]?.[0];
    const within = (at, first, end = first) => first != null && at >= first && at <= end;
    const holds = (text) => word != null && (trace.unit === "word" ? text === word : text.includes(word));
    const colours = this.article.words.map((element, at) => {
      element.classList.toggle("current", at === pointed || within(at, unit, last) || holds(trace.source[at]));
      element.classList.toggle("pinned", within(at, this.pinned?.unit, this.pinned?.last));
      element.classList.toggle("unmeasured", Boolean(scale.measured) && !scale.measured(trace, at));
      element.style.boxShadow = lines?.[at] > 0.02 ? `0 0.22em ${tint("cause-line", 0.15 + lines[at])}` : "";
      return (element.style.backgroundColor = scale.colour(levels[at], step));
    });
    for (const element of this.article.lost) element.classList.toggle("current", element.dataset.word === word);
    for (const [span, element] of this.article.passages) element.classList.toggle("shaded", Boolean(shadedSpans?.some((each) => overlaps(span, each))));
    const height = this.article.text.scrollHeight;
    const tick = (element, backgroundColor) => h("i", { style: { top: `${(100 * element.offsetTop) / height}%`, backgroundColor } });
    put(this.map,
      this.article.words.map((element, at) => levels[at] > 0.02 && tick(element, colours[at])),
      Array.from(this.article.text.querySelectorAll(".cut, .current, .shaded"), (element) => h("b", { style: { top: tick(element).style.top } })));
    put(this.legends.article, scale.legend(step, trace));
  }

  drawDetail(pin) {
    const { trace, shared } = this;
    const makers = {
      "Beam tree": trace.beam && (() => beamTree(trace, this.act, pin)),
      Heatmap: trace.attention && trace.steps && (() => attentionMatrix(trace, (target) => this.hover(target), pin)),
      Heads: trace.heads && (() => headMap(trace, shared, this.act, () => (this.details.Heatmap ??= makers.Heatmap()))),
    };
    const names = Object.keys(makers).filter((name) => makers[name]);
    const name = [shared.choices.detail, trace.heads?.effects && "Heads", ...names].find((each) => names.includes(each));
    if (!name) return;
    const view = (this.details[name] ??= makers[name]());
    this.tabs ??= segments(names.map((label) => [label, { label }]), (detail) => shared.choose({ detail }));
    this.tabs.select(name);
    if (!this.detail.firstChild) put(this.detail, h("header", {}, this.tabs.element, h("span")), h("div"));
    if (this.detail.lastChild.firstChild !== view.element) {
      this.detail.firstChild.lastChild.replaceWith(view.legend);
      put(this.detail.lastChild, view.element);
    }
    view.show(this.step);
  }

  // Curves from the summary word to the source words that it looked at most.
  drawThreads() {
    const frame = this.threads.getBoundingClientRect();
    const pane = this.article.text.getBoundingClientRect();
    const from = this.summary.words[this.step]?.getBoundingClientRect();
    put(this.threads, from && this.targets.map(([unit, weight]) => {
      const [to] = this.article.words[unit].getClientRects();
      // A curve to an article that stands below would cross the word's figures.
      if (!to || to.top < pane.top || to.bottom > pane.bottom || pane.right > from.left) return null;
      const [x1, y1] = [from.left + from.width / 2 - frame.left, from.top - frame.top];
      const [x2, y2] = [to.left + to.width / 2 - frame.left, to.top - frame.top];
      return svg("path", { d: `M${x1} ${y1}C${x1} ${y1 - 45} ${x2} ${y2 - 45} ${x2} ${y2}`, "stroke-width": 0.8 + weight });
    }));
  }

  // Scroll the article, and never the page, to what is selected.
  reveal() {
    const { text, words, lost, passages, parts } = this.article;
    const { unit, place, part } = this.selection;
    const holder = (span) => words[this.trace.spans.findIndex((each) => overlaps(each, span))] ?? passages.find(([each]) => overlaps(each, span))?.[1];
    const [shaded] = this.shadedSpans ?? [];
    const word = place != null ? (lost.find((element) => element.dataset.place === String(place)) ?? holder([place, place + 1]))
      : shaded ? holder(shaded) : words[unit ?? this.targets[0]?.[0]];
    if (part != null && parts[part]) text.scrollTop = parts[part].offsetTop;
    else if (word && (word.offsetTop < text.scrollTop || word.offsetTop + word.offsetHeight > text.scrollTop + text.clientHeight)) {
      text.scrollTop = word.offsetTop - text.clientHeight / 3;
    }
  }

  scrollFromMap(event) {
    const { text } = this.article;
    const box = this.map.getBoundingClientRect();
    text.scrollTop = ((event.clientY - box.top) / box.height) * text.scrollHeight - text.clientHeight / 2;
  }
}
