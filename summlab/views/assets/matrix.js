// All the attention at once: a row for each step, a column for each source unit.

function attentionMatrix(trace, hover, pin) {
  const { steps, units, attention } = trace;
  // A pixel takes the largest of the weights that share it, so that no peak of a long article is lost.
  const pooled = Math.ceil(units / 420);
  const canvas = h("canvas", { width: Math.ceil(units / pooled), height: steps });
  const image = new ImageData(canvas.width, steps);
  attention.forEach((row, step) => {
    for (let column = 0; column < canvas.width; column++) {
      const weight = Math.max(...row.subarray(column * pooled, (column + 1) * pooled));
      image.data.set([224, 123, 0, 255 * Math.sqrt(weight)], 4 * (step * canvas.width + column));
    }
  });
  canvas.getContext("2d").putImageData(image, 0, 0);

  const cell = (event) => {
    const box = canvas.getBoundingClientRect();
    const along = (offset, length, size) => clamp(Math.floor((offset / length) * size), 0, size - 1);
    return [along(event.clientY - box.top, box.height, steps), along(event.clientX - box.left, box.width, units)];
  };
  const resting = `Steps run down; source ${trace.unit}s 1 to ${units} run across.`;
  const caption = h("p.caption", { "aria-live": "polite" }, resting);
  const [cursor, spot] = [h("i.cursor"), h("i.spot", { hidden: true })];
  let at = [0, 0];
  function point([step, unit]) {
    at = [clamp(step, 0, steps - 1), clamp(unit, 0, units - 1)];
    const weight = attention[at[0]][at[1]];
    const share = trace.sparse && !weight ? `none of its ${trace.heads.shape[2]} largest weights` : attentionText(trace, weight);
    put(caption, `“${trace.written[at[0]]}” gave ${share} to “${clip(trace.unitText(at[1]), 40)}”.`);
    Object.assign(spot.style, { top: `${(100 * (at[0] + 0.5)) / steps}%`, left: `${(100 * (at[1] + 0.5)) / units}%` });
    hover({ step: at[0] });
  }
  function leave() {
    put(caption, resting);
    spot.hidden = true;
    hover(null);
  }
  // Moving to another step lands on the word that it attended to most.
  const peak = (step) => [step, largest(attention[step], 1, -1)[0]?.[0] ?? 0];
  const move = arrowKeys((across, down) => {
    spot.hidden = false;
    point(down ? peak(clamp(at[0] + down, 0, steps - 1)) : [at[0], at[1] + across]);
  });
  const picture = h("div.matrix", {
    tabindex: 0, role: "application", "aria-label": "Attention heatmap. The arrow keys move over it.",
    style: { height: `${clamp(steps * 0.3, 6, 20)}em` },
    onpointermove: (event) => point(cell(event)), onpointerleave: leave, onblur: leave,
    onfocus: () => (spot.hidden = !picture.matches(":focus-visible")) || point(peak(at[0])),
    onkeydown: (event) => (event.key === "Enter" ? pin({ step: at[0] }) : move(event)),
    onclick: (event) => pin({ step: cell(event)[0] }),
  }, canvas, cursor, spot);
  function show(step) {
    cursor.hidden = step == null;
    Object.assign(cursor.style, { top: `${(100 * step) / steps}%`, height: `${100 / steps}%` });
  }
  const legend = h("div.marks", {}, ramp("0", "1", (level) => `rgb(224 123 0 / ${Math.sqrt(level)})`, "attention"));
  return { element: h("div", {}, caption, picture), legend, show };
}
