// From a slice's score, to its examples, to one example. A still carries the first few of each slice.

function choiceRow(chosen, onclick, cells) {
  const onkeydown = (event) => event.key === "Enter" && onclick();
  return h("tr", { tabindex: 0, "aria-current": chosen && "true", onclick, onkeydown }, cells);
}

// A slice's mean of one score with its interval, against a line at the mean of all.
function intervalPlot({ means, intervals }, slices, plotted) {
  const [mean, [from, to], overall] = [means[plotted], intervals[plotted], slices[0].means[plotted]];
  const ends = slices.flatMap((slice) => [slice.means[plotted], ...slice.intervals[plotted]]).filter((end) => end != null);
  const [low, high] = [Math.min(...ends), Math.max(...ends)];
  const at = (score) => 4 + 92 * clamp((score - low) / (high - low || 1));
  return mean != null && h("div.interval", { title: `${fixed(from)} to ${fixed(to)}` },
    h("i.overall", { style: { left: `${at(overall)}%` } }),
    from != null && h("i.range", { style: { left: `${at(from)}%`, right: `${100 - at(to)}%` } }),
    h(mean < overall ? "i.dot.below" : "i.dot", { style: { left: `${at(mean)}%` } }));
}

// The score that the examples are sorted by is the one that is plotted.
function sliceTable({ slices, query, scores }, ask) {
  const plotted = Math.max(0, scores.findIndex(([column]) => column === query.sort));
  const rows = slices.map((slice, at) => [
    slice.group !== slices[at - 1]?.group && slice.group && h("tr.family", {}, h("th", { colspan: 3 + scores.length }, slice.group)),
    choiceRow(slice.key === query.slice, () => ask({ slice: slice.key, page: 0 }), [
      h("td", { title: slice.meaning }, slice.name), h("td.number", {}, slice.size.toLocaleString("en")),
      h("td", {}, intervalPlot(slice, slices, plotted)), slice.means.map((mean, at) => h("td.number", {}, fixed(mean, scores[at][2]))),
    ]),
  ]);
  const titles = [h("th", {}, "Slice"), h("th.number", {}, "n"), h("th", {}, `${scores[plotted][1]}, 95%`), scores.map(([column, name]) => h("th.number", { title: column }, name))];
  return h("table", {}, h("thead", {}, h("tr", {}, titles)), h("tbody", {}, rows));
}

function exampleTable({ listing, query }, chosen, open) {
  const digits = listing.rows.every((row) => Number.isInteger(row.value ?? 0)) ? 0 : 2;
  const rows = listing.rows.map((row) => {
    const chips = [row.labels.map((label) => h("span.tag", {}, label)), row.tags.map((tag) => h("span.tag.own", {}, tag))];
    return choiceRow(row.at === chosen.at, () => open(row), [
      h("td.number", {}, h("b", {}, fixed(row.value, digits))),
      h("td", {}, h("div.output", {}, row.output || "(nothing written)"), h("div.about", {}, h("span.hint", {}, row.id), chips, row.note && h("em", {}, row.note))),
      h("td.open", {}, "›"),
    ]);
  });
  const head = h("tr", {}, h("th.number", {}, query.sort), h("th", { colspan: 2 }, "Summary"));
  return h("table", {}, h("thead", {}, head), h("tbody", {}, rows.length ? rows : h("tr", {}, h("td.hint", { colspan: 3 }, "No example matches."))));
}

function exampleHeading(example, names) {
  const scores = names.map(([, name, digits], at) => h("span.hint", {}, `${name} `, h("b", {}, fixed(example.scores[at], digits))));
  return h("header", {}, h("h3", {}, "Example"), h("span.system", {}, example.id), scores);
}

const labelEvidence = ({ evidence }) =>
  h("div.evidence", {}, evidence.map(([label, meaning, words]) => [h("span.tag", {}, label), h("span", {}, h("span.hint", {}, meaning, words ? ": " : ""), words)]));

function exampleTraces(example, frame, act) {
  if (example.problem) return [h("div.text", {}, example.output), h("p.hint", {}, example.problem)];
  return [example.brief && h("p.hint", {}, "This copy holds only the texts of this example."), explorer(example, frame, act)];
}

// A row is opened here at once, before the kernel has drawn it, so that a note typed next goes to that row.
function exampleBrowser(frame, act) {
  let data, chosen, headed, drawn;
  const forms = new Map();
  const traces = h("div");
  const parts = { slices: h("div.table.slices"), rows: h("div.table.examples"), example: h("section.example"), place: h("span.hint"), caption: h("span.hint"), status: h("p.status", { role: "status" }), noted: h("p.status.noted", { role: "status" }) };
  function ask(changes) {
    if (act) return act({ action: "list", query: changes });
    draw({ ...data, query: { ...data.query, ...changes }, listing: data.listings[changes.slice] });
  }
  function open(row) {
    chosen = row;
    draw(act ? data : { ...data, example: data.examples[row.at] });
    act?.({ action: "open", at: row.at });
  }
  // A note that has not been saved is reported whichever example is open.
  const tellOfNotes = () =>
    put(parts.noted, [...forms.values()].filter((form) => form.unsaved || form.at === chosen.at).map((form) => h(form.unsaved ? "span.unsaved" : "span", {}, `${form.status} `)));
  const sorter = h("select", { "aria-label": "Sort by", onchange: () => ask({ sort: sorter.value, page: 0 }) });
  const order = button("", () => ask({ descending: !data.query.descending, page: 0 }));
  const finder = h("input", { type: "search", placeholder: "Find", "aria-label": "Find", oninput: () => ask({ text: finder.value, page: 0 }) });
  const pager = [["‹", -1, "Previous page"], ["›", 1, "Next page"]].map(([label, by, name]) =>
    button(label, () => ask({ page: data.query.page + by }), { "aria-label": name }));
  put(frame.root, h("div.browser", {},
    h("section", {}, h("header", {}, h("h3", {}, "Slices"), parts.caption), parts.slices),
    h("section", {}, h("header", {}, h("h3", {}, "Examples"), act && [sorter, order, finder], parts.place, act && pager), parts.rows)),
  parts.example);

  function draw(next) {
    const relisted = !same(data?.query, next.query);
    const focused = [parts.slices, parts.rows].find((part) => part.matches(":focus-within"));
    data = act ? next : { listing: next.listings.all, example: next.examples[next.opened], ...next };
    const { listing, query, example } = data;
    chosen ??= example;
    if (!sorter.length) put(sorter, data.columns.map((name) => h("option", {}, name)));
    sorter.value = query.sort;
    put(order, query.descending ? "highest first" : "lowest first");
    put(parts.slices, sliceTable(data, ask));
    put(parts.rows, exampleTable(data, chosen, open));
    if (relisted) parts.rows.scrollTop = 0;
    focused?.querySelector("[aria-current]")?.focus({ preventScroll: true });
    const last = listing.first + listing.rows.length;
    put(parts.place, `${act ? `${Math.min(last, listing.first + 1)}–` : "the first "}${last} of ${listing.size.toLocaleString("en")}`);
    [pager[0].disabled, pager[1].disabled] = [listing.first === 0, last >= listing.size];
    put(parts.caption, data.caption);
    frame.root.firstChild.classList.toggle("wide", data.scores.length > 3);
    put(parts.status, example.at === chosen.at && data.status);
    // What has not changed is left alone, so that a note being typed and a scrolled article survive.
    if (headed !== chosen.at) {
      headed = chosen.at;
      if (act && data.editable && !forms.has(headed)) forms.set(headed, noteForm(chosen, act, tellOfNotes));
      const note = forms.get(headed)?.element ?? (chosen.note && h("p", {}, h("em", {}, chosen.note)));
      put(parts.example, exampleHeading(chosen, data.scores), note, forms.size > 0 && parts.noted, labelEvidence(chosen), parts.status, traces);
      // The page keeps its height meanwhile, or it would scroll under the pointer.
      [drawn, traces.style.minHeight] = [null, `${traces.offsetHeight}px`];
      put(traces, h("p.hint", {}, "Opening…"));
    }
    for (const [at, form] of forms) form.show([example, ...listing.rows].find((row) => row.at === at), data.noted[at]);
    tellOfNotes();
    const view = JSON.stringify([example.traces, example.undoes]);
    if (example.at !== chosen.at || view === drawn) return;
    [drawn, traces.style.minHeight] = [view, ""];
    redraw(traces, exampleTraces(example, frame, act && ((message) => act({ ...message, at: example.at }))));
  }
  return draw;
}
