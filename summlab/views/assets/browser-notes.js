// The note on one example. What is typed stays in this browser's storage until the kernel has saved it.

const PATIENCE_MILLISECONDS = 3000;

// A sandboxed page has no storage, and a note must work there too.
function draftOf({ id, output }) {
  const key = `summlab note ${id} ${output}`;
  const attempt = (use) => {
    try {
      return use();
    } catch {
      return null;
    }
  };
  return {
    get: () => attempt(() => JSON.parse(localStorage.getItem(key))),
    set: (draft) => attempt(() => (draft ? localStorage.setItem(key, JSON.stringify(draft)) : localStorage.removeItem(key))),
  };
}

// Each note goes with what the form showed before, so that the kernel can keep what another tab has written since.
function noteForm(row, act, onstatus) {
  const note = h("input", { type: "text", placeholder: "What went wrong?", "aria-label": "Note" });
  const tags = h("input", { type: "text", placeholder: "tags, with commas", "aria-label": "Tags" });
  const typed = () => [note.value, tags.value];
  const fields = (held) => [held.note, held.tags.join(", ")];
  const draft = draftOf(row);
  let [seen, ticket, timer] = [fields(row), null, null];
  const form = { at: row.at, status: "", unsaved: false };
  function say(status, unsaved = true) {
    Object.assign(form, { status, unsaved });
    onstatus();
  }
  const edited = `The note on ${row.id} is not saved yet.`;
  const kept = draft.get();
  [note.value, tags.value] = kept?.typed ?? seen;
  if (!same(typed(), seen)) [seen, form.status, form.unsaved] = [kept.seen, `${edited} It was typed earlier; press Save.`, true];

  function oninput() {
    const base = draft.get()?.seen ?? seen;
    draft.set(same(typed(), base) ? null : { typed: typed(), seen: base });
    if (!ticket) say(same(typed(), seen) ? "" : edited, !same(typed(), seen));
  }
  function save() {
    if (same(typed(), seen)) return;
    const message = { action: "annotate", at: row.at, note: note.value, tags: tags.value, seen, ticket: (ticket = Math.random().toString(36)) };
    seen = typed();
    say(`Saving the note on ${row.id}…`);
    clearTimeout(timer);
    timer = setTimeout(() => say(`Not saved: the kernel is busy or has stopped. This browser keeps the note on ${row.id} until it is.`), PATIENCE_MILLISECONDS);
    act(message);
  }
  // `held` is the note as the kernel has it, and `answer` what became of the last one that was sent.
  form.show = (held, answer) => {
    const untouched = same(typed(), seen);
    if (ticket && answer?.ticket === ticket) {
      clearTimeout(timer);
      [ticket, held] = [null, answer];
      if (answer.fate === "saved") draft.set(untouched ? null : { typed: typed(), seen });
      say(untouched || answer.fate === "refused" ? answer.status : edited, !untouched || answer.fate === "refused");
      if (answer.fate === "refused") return (seen = fields(answer));
    }
    if (held && untouched && !ticket) seen = [note.value, tags.value] = fields(held);
  };
  // Not a form element, which Enter does not submit inside JupyterLab.
  const onkeydown = ({ key, ctrlKey, metaKey }) => (key === "Enter" || (key === "s" && (ctrlKey || metaKey))) && save();
  form.element = h("div.notes", { onkeydown, oninput, onchange: save }, note, tags, button("Save", save));
  return form;
}
