// Panels side by side under one toolbar, with one selection for them all.

const KEYS = [
  ["← →", "summary words"], ["Shift ← →", "article words"], ["Shift ↑ ↓", "shorten or lengthen the span"], ["H", "hide the span"],
  ["M", "move attention to it"], ["Home End", "first, last"], ["Space", "play"], ["Esc", "unpin"], ["C", "summary colours"],
  ["S", "article shading"], ["T", "theme"], ["+ −", "text size"],
];
const NARROWEST_PANEL = 21; // in ems

// One panel's selection as another panel of the same article shows it: by the source that it stands on.
function echoOf(from, selection, { trace }) {
  if (!selection || trace.article_key !== from.trace.article_key) return null;
  if (selection.word != null) return selection;
  if (selection.claim != null) return { quotes: from.trace.support[selection.claim].evidence };
  const span = from.spanOf(selection);
  const inside = (each) => span && overlaps(each, span);
  const [unit, last] = [trace.spans.findIndex(inside), trace.spans.findLastIndex(inside)];
  return unit >= 0 ? { unit, last } : span && { missed: span };
}

// `frame` is from mount.js. Its choices outlive the explorer, so a new decoding keeps the user's settings and pin.
function explorer({ traces: payloads, undoes }, frame, act) {
  const traces = payloads.map((payload) => openTrace(payload, act));
  const { choices } = frame;
  const menus = Object.entries({ colour: COLOURS, shade: SHADES }).map(([kind, scales]) => {
    const options = Object.entries(scales).filter(([, scale]) => traces.some(scale.has));
    const names = () => options.filter(([, scale]) => traces.some(scale.has)).map(([name]) => name);
    const current = () => (names().includes(choices[kind]) ? choices[kind] : names()[0]);
    // Copied runs are read by matching colours, so they come on in both texts at once.
    const pick = (name) => choose(name === "fragments" ? { colour: name, shade: name } : { [kind]: name });
    const next = () => pick(names()[(names().indexOf(current()) + 1) % names().length]);
    const { element, select } = segments(options, pick);
    return { element, next, show: () => select(current(), names()) };
  });
  function choose(changes) {
    Object.assign(choices, changes);
    for (const panel of panels) panel.settle();
    for (const menu of menus) menu.show();
    echo();
  }
  function echo() {
    const [pointed, pinned] = [panels.find((panel) => panel.hovered), panels.find((panel) => panel.pinned)];
    for (const panel of panels) panel.element.classList.toggle("active", panel === (pointed ?? active));
    for (const panel of panels) {
      const of = (from, kind) => (from && from !== panel ? echoOf(from, from[kind], panel) : null);
      const echoes = { hovered: of(pointed, "hovered"), pinned: of(pinned, "pinned") };
      if (same(echoes, panel.echo)) continue;
      panel.echo = echoes;
      panel.settle();
    }
  }
  const identity = ({ trace }) => JSON.stringify([trace.article_key, trace.summary, trace.hidden, trace.label === "After"]);
  function link(from, pinning) {
    if (pinning) {
      active = from;
      Object.assign(choices, { pin: [identity(from), from.pinned, from.anchor], edited: null });
      for (const panel of panels.filter((each) => each !== from && (each.pinned || each.hovered))) {
        panel.play(false);
        Object.assign(panel, { pinned: null, hovered: null, anchor: null, echo: {} });
      }
    }
    echo();
  }
  // The word that an edit changes is pinned in the summary that comes back.
  const askFor = (panel) => ({ step, ...message }) => {
    choices.edited = step;
    act({ ...message, panel, article: traces[panel].article_key });
  };
  const panels = traces.map((trace, at) => new Panel(trace, { choices, choose, link }, askFor(at)));
  const { edited } = choices;
  if (edited != null && edited < traces.at(-1).steps) choices.pin = [identity(panels.at(-1)), { step: edited }, edited];
  choices.edited = null;
  const held = panels.find((panel) => identity(panel) === choices.pin?.[0]);
  if (held) [, held.pinned, held.anchor] = choices.pin;
  let active = held ?? (undoes ? panels.at(-1) : panels[0]);

  const keys = h("div.keys", { hidden: true }, KEYS.map(([key, effect]) => h("span", {}, h("kbd", {}, key), effect)));
  const commands = {
    c: menus[0].next, s: menus[1].next, t: frame.switchTheme, "?": () => (keys.hidden = !keys.hidden),
    "+": () => frame.zoom(1), "=": () => frame.zoom(1), "-": () => frame.zoom(-1),
  };
  // Keys go to the panel that has the focus or, from the toolbar, to the one that was last used.
  function onkeydown(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("select")) return;
    const panel = panels.find(({ element }) => element.contains(event.target)) ?? active;
    const command = commands[event.key.toLowerCase()];
    if (command) command();
    else if (!press(panel, event)) return;
    event.preventDefault();
    event.stopPropagation();
  }
  const tool = (label, key, title) => button(label, commands[key], { title, "aria-label": title });
  const body = h(`div.panels.${panels.length > 1 ? "several" : "single"}`, {}, panels.map((panel) => panel.element));
  // Where the panels do not fit in one row, the summaries stay together above the rest of the active panel.
  const fit = () => body.classList.toggle("stacked", panels.length > 1 && body.clientWidth < NARROWEST_PANEL * panels.length * parseFloat(getComputedStyle(body).fontSize));
  const toolbar = h("div.toolbar", {},
    h("div.menu", {}, h("h3", {}, "Article"), menus[1].element),
    h("div.menu", {}, h("h3", {}, "Summary"), menus[0].element),
    h("div.tools", {}, act && undoes && button("Undo", () => askFor(0)({ action: "undo" }), { title: "Take back the last change" }),
      tool("A−", "-", "Smaller text"), tool("A+", "+", "Larger text"), tool("◐", "t", "Switch theme"), tool("?", "?", "Keys")));
  new ResizeObserver(fit).observe(toolbar);
  choose({});
  return h("div.explorer", { tabindex: -1, onkeydown }, toolbar, keys, body);
}
