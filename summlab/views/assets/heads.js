// A Transformer's attention heads: which one is shown, which are off, and what each is worth. Here they count from 0.

const headName = ([layer, head]) => `Layer ${layer + 1}, ${head == null ? "mean of heads" : `head ${head + 1}`}`;
const isOff = (trace, [layer, head]) => (trace.heads_off ?? []).some((off) => same(off, [layer + 1, head + 1]));

function headSwitch(trace, act) {
  if (!trace.can.has("heads_off") || trace.head?.[1] == null) return null;
  const head = trace.head.map((place) => place + 1);
  const off = isOff(trace, trace.head);
  return button(off ? "Turn this head on" : "Turn this head off", () => act({ action: "heads_off", head, off: !off }));
}

function headMenus(trace, { choose }, act) {
  const [layers, heads] = trace.heads.shape;
  const onchange = () => {
    const [layer, head] = menus.map(({ selectedIndex }) => (selectedIndex ? selectedIndex - 1 : null));
    choose({ head: layer == null ? null : [layer, head] });
  };
  const menu = (name, first, size) =>
    h("select", { "aria-label": name, onchange }, h("option", {}, first), Array.from({ length: size }, (_, at) => h("option", {}, `${name} ${at + 1}`)));
  const menus = [menu("Layer", "Default heads", layers), menu("Head", "Mean of heads", heads)];
  // A trace that was written with a head of its own does not hold the default heads' attention.
  menus[0].firstChild.disabled = trace.ownHead != null;
  const toggle = h("span");
  function show() {
    menus.forEach((each, at) => (each.selectedIndex = (trace.head?.[at] ?? -1) + 1));
    menus[1].disabled = !trace.head;
    put(toggle, headSwitch(trace, act));
  }
  const off = trace.heads_off?.length > 0 && h("span.tag.off", {}, `off: ${trace.heads_off.map(([layer, head]) => `layer ${layer} head ${head}`).join(", ")}`);
  return { element: h("span.heads", {}, menus, toggle, off), show };
}

// A row for each layer and a cell for each head, beside the heatmap of the head that is shown.
function headMap(trace, { choose }, act, heatmap) {
  const { shape: [layers, heads], effects, alignments } = trace.heads;
  const strongest = Math.max(1e-6, ...(effects ?? []).map(Math.abs));
  function describe(head) {
    const [effect, aligned] = [effects, alignments].map((values) => values?.[head[0] * heads + head[1]]);
    const worth = isOff(trace, head) ? "It is turned off." : effect == null ? "Its effect is not measured."
      : `Without it the summary's log-probability ${effect < 0 ? "rises" : "falls"} by ${fixed(Math.abs(effect))}.`;
    return `${headName(head)}. ${worth}${aligned == null ? "" : ` It points at the source of ${percent(aligned)} of the copied words.`}`;
  }
  const caption = h("p.caption", { "aria-live": "polite" });
  const rest = () => put(caption, trace.head?.[1] == null ? "Click a cell to show that head's attention." : describe(trace.head));
  const cells = Array.from({ length: layers * heads }, (_, at) => {
    const head = [Math.floor(at / heads), at % heads];
    const tell = () => put(caption, describe(head));
    const dot = h("i", { style: { scale: Math.sqrt(alignments?.[at] ?? 0) } });
    const style = { backgroundColor: influenceTint((effects?.[at] ?? 0) / strongest) };
    const attributes = { class: "head", style, tabindex: at ? -1 : 0, "aria-label": headName(head), onpointerenter: tell, onfocus: tell, onpointerleave: rest };
    return button(isOff(trace, head) ? "×" : dot, () => choose({ head }), attributes);
  });
  const onkeydown = arrowKeys((across, down, target) => {
    const at = cells.indexOf(target);
    moveFocus(target, cells[at + across + down * heads]);
  });
  const label = (at) => h("span", {}, `${at + 1}`);
  const grid = h("div.head-grid", { role: "group", "aria-label": "Layers and heads", onkeydown, style: { gridTemplateColumns: `auto repeat(${heads}, minmax(0, 1.7em))` } },
    h("span"), Array.from({ length: heads }, (_, at) => label(at)),
    cells.map((cell, at) => [at % heads === 0 && label(at / heads), cell]));
  const measure = trace.can.has("explain") && trace.can.has("heads_off") && !effects && button("Measure each head", () => act({ action: "explain", by: "heads" }));
  const [beside, toggle] = [h("div"), h("span")];
  const legend = h("div.marks", {}, measure,
    effects && ramp("rises", `falls by ${fixed(strongest, 1)}`, (at) => influenceTint(2 * at - 1), "log-probability without it"),
    alignments && h("span.key", {}, "● points at copied words"));
  function show(step) {
    const view = heatmap();
    if (beside.firstChild !== view.element) {
      put(beside, view.element);
      put(toggle, headSwitch(trace, act));
      cells.forEach((cell, at) => cell.setAttribute("aria-pressed", same(trace.head, [Math.floor(at / heads), at % heads])));
      rest();
    }
    view.show(step);
  }
  const element = h("div", {}, caption, h("div.head-map", {}, h("div", {}, h("h4", {}, "Layers run down, heads across"), grid, toggle), beside));
  return { element, legend, show };
}
