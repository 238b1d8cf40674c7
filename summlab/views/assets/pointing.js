// From the pointer and the keys to a selection: {step}, {unit, last?}, {word, place}, {claim} or {part}.
// Another panel may echo one as {quotes} of evidence, or as a place that it {missed}.

function selectionAt(event) {
  const { step, unit, word, place } = event.target.closest(".word")?.dataset ?? {};
  return step ? { step: Number(step) } : unit ? { unit: Number(unit) } : word ? { word, place: place && Number(place) } : null;
}

function listen(panel, text) {
  let pressed = null;
  text.addEventListener("pointermove", (event) => selectionAt(event) && panel.hover(selectionAt(event)));
  text.addEventListener("pointerleave", () => panel.hover(null));
  text.addEventListener("pointerdown", (event) => {
    // A press on selected text would begin to drag that text, and no release would come.
    if (!event.button) getSelection().removeAllRanges();
    pressed = event.button ? null : (selectionAt(event) ?? panel.hovered);
  });
  text.addEventListener("focusin", (event) => event.target.matches(".word:focus-visible") && panel.pin(selectionAt(event)));
  text.addEventListener("dragstart", (event) => event.preventDefault());
  text.addEventListener("pointerup", (event) => {
    const released = selectionAt(event) ?? panel.hovered;
    if (pressed?.unit != null && released?.unit != null && pressed.unit !== released.unit) {
      panel.pin({ unit: Math.min(pressed.unit, released.unit), last: Math.max(pressed.unit, released.unit) });
    } else if (pressed && selectionAt(event)) {
      panel.pin(same(released, panel.pinned) ? null : released);
    }
    pressed = null;
  });
}

// Whether the key meant something to the panel.
function press(panel, { key, shiftKey, target }) {
  const { trace, pinned } = panel;
  const [kind, size] = shiftKey ? ["unit", trace.units] : ["step", trace.steps];
  const at = pinned?.[kind] ?? (shiftKey && pinned?.step != null ? panel.targets[0]?.[0] : null);
  const to = { ArrowRight: (at ?? -1) + 1, ArrowLeft: (at ?? size) - 1, Home: 0, End: size - 1 }[key];
  const longer = shiftKey && at != null && { ArrowDown: 1, ArrowUp: -1 }[key];
  if (to != null && size) panel.pin({ [kind]: clamp(to, 0, size - 1) });
  else if (longer) panel.pin({ unit: at, last: clamp((pinned.last ?? at) + longer, at, size - 1) });
  else if (key === "Escape") panel.pin(null);
  else if (key === " " && trace.steps && !target.closest("button, summary")) panel.play(!panel.timer);
  else if (key.toLowerCase() === "h" && pinned?.unit != null && trace.can.has("hide")) panel.act({ action: "hide", spans: [spanOf(trace, pinned)] });
  else if (key.toLowerCase() === "m" && pinned?.unit != null && canMove(trace, panel.anchor)) moveAttention(trace, panel.anchor, pinned, panel.act);
  else return false;
  return true;
}
