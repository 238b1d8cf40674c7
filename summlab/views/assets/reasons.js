// Why a word was written: the likeliest words at its step, and why each likelier one lost.

const RIVALS_UNFOLDED = 3;
const shownWord = (word) => word.trim() || "␣";
const named = ([word, chance]) => `${word === STOP ? "a stop" : `“${shownWord(word)}”`} (${percent(chance)})`;

function reasonFor(trace, step) {
  const { rows, written } = trace.choices?.[step] ?? {};
  const word = `“${trace.written[step]}”`;
  const moved = trace.attended?.[step] ? `Its attention was moved to “${clip(trace.textOf(trace.attended[step]), 40)}”. ` : "";
  if (step < trace.forced) return `${moved}${word} was given to the model, not chosen by it.`;
  if (written == null) return moved;
  const own = `${word} (${percent(rows[written][1])})`;
  if (written === 0) return `${moved}${own} was the model's likeliest word.`;
  return `${moved}${own} was written rather than ${named(rows[0])}. ${rows[0][2] ?? "This trace does not record why."}`;
}

// The likelier words after the first, gathered by their reason.
function otherRivals(trace, step) {
  const rivals = (trace.choices?.[step].rows ?? []).slice(1).filter(([, , reason]) => reason);
  const reasons = [...new Set(rivals.map(([, , reason]) => reason))];
  const lines = reasons.map((reason) => h("p", {}, h("b", {}, rivals.filter((row) => row[2] === reason).map(named).join(", ")), `: ${reason}`));
  const folded = lines.splice(RIVALS_UNFOLDED);
  return lines.length > 0 && [h("h4", {}, "Why the other likelier words lost"), lines, folded.length > 0 && h("details", {}, h("summary", {}, count(folded.length, "more reason")), folded)];
}

function alternatives(trace, step, act) {
  const { rows, written } = trace.choices[step];
  const places = rows.map((_, at) => at).filter((at) => at < (written > 4 ? 4 : 5) || at === written);
  const meters = places.map((at) => {
    const [word, chance, reason] = rows[at];
    const words = () => (at === written ? prefixOf(trace, step + 1, []) : prefixOf(trace, step, [word]));
    const choose = trace.can.has("prefix") && word !== STOP && (() => act({ action: "prefix", step, words: words() }));
    const title = [shownWord(word), reason, choose && "Click to write it here and decode on."].filter(Boolean).join("\n");
    const row = meter(shownWord(word), chance, percent(chance), "plain", title, choose);
    row.classList.toggle("chosen", at === written);
    return row;
  });
  return group("alternatives", trace.can.has("prefix") ? "Likeliest (click one)" : "Likeliest words", meters);
}
