// Elements are only ever built here, from text nodes, so no text can become markup.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value || null);
    else if (name === "style") Object.assign(node.style, value);
    else if (value != null && value !== false) node.setAttribute(name, value === true ? "" : value);
  }
  return put(node, children);
}

// Replace a node's children. Lists are flattened, and what is empty or false is left out.
function put(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

// h("span.word.novel", {title: "..."}, "text", child, ...)
function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElement(tag), { class: classes.join(" ") || null, ...attributes }, children);
}

function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const button = (label, onclick, attributes = {}) => h("button", { type: "button", onclick, ...attributes }, label);
const clamp = (value, low = 0, high = 1) => Math.min(high, Math.max(low, value));
const sum = (values) => values.reduce((total, value) => total + value, 0);
const fixed = (value, digits = 2) => (value == null ? "–" : value.toFixed(digits).replace("-", "−"));
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

function clip(text, most) {
  if (text.length <= most) return text;
  const characters = Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment);
  return characters.length > most ? `${characters.slice(0, most - 1).join("")}…` : text;
}

function percent(value) {
  if (value == null) return "–";
  return value > 0 && value < 0.0005 ? "≈0%" : `${(100 * value).toFixed(value < 0.0995 && value > 0 ? 1 : 0)}%`;
}

// The [index, value] pairs of the largest values, best first.
function largest(values, most, floor) {
  const pairs = [];
  values.forEach((value, index) => value > floor && pairs.push([index, value]));
  return pairs.sort((a, b) => b[1] - a[1]).slice(0, most);
}

const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
const overlaps = ([start, end], [from, to]) => start < to && from < end;

// A key handler that gives the arrows to `move(across, down, target)`, and keeps them from the rest of the explorer.
const arrowKeys = (move) => (event) => {
  const by = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  if (!by || event.shiftKey) return;
  event.preventDefault();
  event.stopPropagation();
  move(...by, event.target);
};

// Of a group that the arrows move through, only the element that had the focus last is a stop for Tab.
function moveFocus(from, to) {
  if (!to) return;
  [from.tabIndex, to.tabIndex] = [-1, 0];
  to.focus();
}

// A row of buttons of which one is on, from [name, {label, help}] pairs.
function segments(options, choose) {
  const buttons = options.map(([name, { label, help }]) => button(label, () => choose(name), { title: help }));
  const select = (chosen, usable) => options.forEach(([name], at) => {
    buttons[at].setAttribute("aria-pressed", name === chosen);
    buttons[at].disabled = usable != null && !usable.includes(name);
  });
  return { element: h("div.segments", { role: "group" }, buttons), select };
}
