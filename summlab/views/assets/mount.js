// The viewer's two homes: HTML that carries its data, and a widget with a kernel behind it.

// A themed, zoomable box in a shadow root, which also hides the host's static form.
function openFrame(host) {
  const root = h("div.root");
  host.attachShadow({ mode: "open" }).append(h("style", {}, STYLES), root);
  // JupyterLab would take plain keys and those that edit text as notebook commands. It keeps the rest, such as Ctrl+S.
  function shareKeys({ key, ctrlKey, metaKey }) {
    const ours = !(ctrlKey || metaKey) || /^([acvxyz]|arrow.*|backspace|delete|home|end)$/i.test(key);
    host.toggleAttribute("data-lm-suppress-shortcuts", ours);
  }
  addEventListener("keydown", shareKeys, true);
  const system = matchMedia("(prefers-color-scheme: dark)");
  function follow() {
    const { jpThemeLight, vscodeThemeKind } = document.body.dataset;
    const dark = jpThemeLight ? jpThemeLight === "false" : vscodeThemeKind ? !vscodeThemeKind.endsWith("light") : system.matches;
    root.dataset.theme = dark ? "dark" : "light";
  }
  const watcher = new MutationObserver(follow);
  watcher.observe(document.body, { attributeFilter: ["data-jp-theme-light", "data-vscode-theme-kind"] });
  system.addEventListener("change", follow);
  follow();
  let size = 0;
  return {
    root,
    choices: {},
    switchTheme: () => (root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark"),
    zoom: (by) => root.style.setProperty("--zoom", 1.125 ** (size = clamp(size + by, -2, 7))),
    close() {
      watcher.disconnect();
      removeEventListener("keydown", shareKeys, true);
      system.removeEventListener("change", follow);
    },
  };
}

// Replace what a node holds. If the focus was in it, the keys go on working.
function redraw(node, ...children) {
  const focused = node.matches(":focus-within");
  put(node, children);
  if (focused) node.querySelector(".explorer")?.focus({ preventScroll: true });
}

// The function that draws this kind of data, now and whenever the kernel sends more.
function viewOf(data, frame, act) {
  return data.slices ? exampleBrowser(frame, act) : (shown) => redraw(frame.root, shown.traces.length > 0 && explorer(shown, frame, act));
}

function mountAll(selector) {
  for (const host of document.querySelectorAll(selector)) {
    if (host.shadowRoot) continue;
    const data = JSON.parse(host.querySelector(":scope > script").textContent);
    const frame = openFrame(host);
    frame.root.classList.toggle("whole-page", Boolean(data.whole_page));
    viewOf(data, frame, null)(data);
  }
}

// Run `draw` now or, if the pointer is down, after its click: an element that is replaced in between gets none.
function betweenClicks(root, signal) {
  let [down, waiting] = [false, null];
  function release() {
    down = false;
    waiting?.();
    waiting = null;
  }
  root.addEventListener("pointerdown", (event) => (down = !event.target.closest("select")));
  for (const name of ["pointerup", "pointercancel"]) document.addEventListener(name, () => setTimeout(release), { capture: true, signal });
  return (draw) => (down ? (waiting = draw) : draw());
}

// Write the latest still into the notebook, which after a reload no longer takes the kernel's own update of it.
function keepStill(model, { name, still }) {
  for (const { outputs } of model.widget_manager?.context?.model?.cells ?? []) {
    for (let at = 0; at < outputs?.length; at++) {
      const html = [outputs.get(at).data["text/html"]].flat().join("");
      if (html.startsWith(`<div class="${name}">`) && html !== still["text/html"]) outputs.set(at, { output_type: "display_data", data: still, metadata: {} });
    }
  }
}

// The kernel answers every message with the widget's name. While the page bears it, the still is hidden: see widget.py.
function mountWidget({ model, el }) {
  const frame = openFrame(el.appendChild(h("div.summlab")));
  const life = new AbortController();
  const data = () => JSON.parse(model.get("data"));
  const page = document.documentElement.classList;
  let name, unanswered = 0;
  const waitFor = (more) => frame.root.setAttribute("aria-busy", (unanswered = Math.max(0, unanswered + more)) > 0);
  function send(message) {
    waitFor(1);
    model.send(message);
  }
  model.on("msg:custom", (answer) => {
    page.add((name = answer.name));
    if (answer.still) keepStill(model, answer);
    else waitFor(-1);
  });
  const view = viewOf(data(), frame, send);
  const whenFree = betweenClicks(frame.root, life.signal);
  model.on("change:data", () => whenFree(() => view(data())));
  model.on("comm:close", () => page.remove(name));
  // This event comes both when the connection is lost and when it is restored, so the kernel is asked which.
  model.on("comm_live_update", () => {
    page.remove(name);
    send({ action: "greet" });
  });
  view(data());
  send({ action: "greet" });
  return () => {
    life.abort();
    frame.close();
  };
}
