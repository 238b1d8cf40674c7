// The beam tree: a column for each step, with the summary's own path along the top. Lengths are in tenths of an em.

const BEAM_ROW = 22;
const BEAM_GAP = 24;
const BEAM_FATES = { chosen: "in the summary", kept: "kept in the beam", finished: "finished", pruned: "pruned" };

function layOutBeam({ beam, score_parts }) {
  const nodes = [];
  const columns = [];
  for (const [index, word, fate, score, ...amounts] of beam) {
    const parts = score_parts.map((name, at) => [name, amounts[at]]).filter(([, amount], at) => !at || amount);
    const parent = nodes[index];
    const label = clip(shownWord(word), 18);
    const node = { parent, word, label, score, fate, parts, step: parent ? parent.step + 1 : 0, width: 12 + 5.6 * label.length };
    nodes.push(node);
    (columns[node.step] ??= []).push(node);
  }
  let x = 4;
  for (const column of columns) {
    // Children stay in their parents' order, so that no two edges cross.
    column.sort((a, b) => (a.parent?.y ?? 0) - (b.parent?.y ?? 0));
    const width = Math.max(...column.map((node) => node.width));
    column.forEach((node, row) => Object.assign(node, { x, width, y: 24 + BEAM_ROW * row }));
    x += width + BEAM_GAP;
  }
  return { nodes, columns, width: x, height: Math.max(...columns.map((column) => column.at(-1).y)) + 14 };
}

const pathTo = (node) => (node ? [...pathTo(node.parent), node] : []);

function branchOf(trace, node) {
  const others = pathTo(node).filter(({ fate }) => fate !== "chosen");
  return { action: "prefix", step: others[0].step, words: prefixOf(trace, others[0].step, others.map(({ word }) => word)) };
}

// The search's score is the model's log-probability plus what features and rules added, so it may be positive.
function describeNode(node) {
  const path = pathTo(node);
  const terms = node.parts.map(([name, amount], at) =>
    `${at ? (amount < 0 ? "− " : "+ ") : ""}${fixed(at ? Math.abs(amount) : amount)} ${name === "model" ? "log-probability" : name}`);
  const words = `${path.length > 6 ? "… " : ""}${path.slice(-6).map(({ word }) => shownWord(word)).join(" ")}`;
  return `“${words}”, ${BEAM_FATES[node.fate]}. Search score ${fixed(node.score)}${terms.length ? ` = ${terms.join(" ")}` : ""}.`;
}

function beamEdge({ parent, x, y, fate }) {
  const from = parent.x + parent.width;
  const middle = (from + x) / 2;
  return svg("path", { class: `edge ${fate}`, d: `M${from} ${parent.y}C${middle} ${parent.y} ${middle} ${y} ${x} ${y}` });
}

function beamNode(node, trace, act, pin, caption) {
  const { x, y, width, fate, step } = node;
  const branch = trace.can.has("prefix") && fate !== "chosen" && node.word !== STOP && (() => act(branchOf(trace, node)));
  const onclick = branch || (() => step < trace.steps && pin({ step }));
  const tell = () => put(caption, describeNode(node), branch && " Click to decode on from here.");
  const onkeydown = (event) => event.key === "Enter" && onclick();
  const attributes = { class: `node ${fate}`, role: "button", tabindex: -1, onclick, onkeydown, onpointerenter: tell, onfocus: tell };
  return (node.element = svg("g", attributes,
    svg("rect", { x, y: y - 8.5, width, height: 17, rx: 5 }),
    svg("text", { x: x + width / 2, y: y + 3.4 }, node.label)));
}

function beamTree(trace, act, pin) {
  const { nodes, columns, width, height } = layOutBeam(trace);
  const band = svg("rect", { class: "band", y: 0, height, rx: 6 });
  const caption = h("p.caption", { "aria-live": "polite" }, "Point at a word for the score of the path that ends there.");
  const picture = svg("svg",
    { viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": "Beam tree", style: { width: `${width / 10}em` } },
    band,
    columns.map(([{ x, width }], step) => svg("text", { class: "count", x: x + width / 2, y: 10 }, `${step + 1}`)),
    nodes.map((node) => node.parent && beamEdge(node)),
    nodes.map((node) => beamNode(node, trace, act, pin, caption)));
  nodes[0].element.tabIndex = 0;
  const onkeydown = arrowKeys((across, down, target) => {
    const node = nodes.find(({ element }) => element === target) ?? nodes[0];
    const column = columns[node.step + across] ?? [];
    moveFocus(target, column[clamp(columns[node.step].indexOf(node) + down, 0, column.length - 1)]?.element);
  });
  const scroller = h("div.beam", { onkeydown }, picture);
  const legend = h("div.marks", {},
    Object.entries(BEAM_FATES).map(([fate, name]) => h(`span.fate.${fate}`, {}, name)),
    trace.beam_omitted > 0 && `${count(trace.beam_omitted, "weaker node")} not shown`);
  function show(step) {
    const [node] = columns[step] ?? [];
    fill(band, { x: (node?.x ?? 0) - 4, width: node ? node.width + 8 : 0 }, []);
    if (!node || scroller.matches(":hover, :focus-within")) return;
    scroller.scrollLeft = ((node.x + node.width / 2) / width) * scroller.scrollWidth - scroller.clientWidth / 2;
  }
  return { element: h("div", {}, caption, scroller), legend, show };
}
