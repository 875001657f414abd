// The list of saved matches, under the form.

import { api, reportError } from "./api.js";
import { button, fill, h } from "./dom.js";
import { retryMark, seatName, verdict } from "./events.js";
import { language, minus, t, word } from "./words.js";

const FIRST = 6; // shown before the rest are asked for

function line(match, reload) {
  const { id, over, totals } = match;
  const when = new Date(match.time).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
  const seats = totals.map((total, seat) => `${seatName(match, seat)}: ${minus(total)}`).join(" · ");
  const remove = () => confirm(t("saved.sure")) && api(`matches/${id}`, null, "DELETE").then(reload, reportError);
  const open = h("a.action", { href: over ? `#review=${id}` : `#${id}`, flags: { primary: !over } }, t(over ? "tab.review" : "saved.resume"));
  const record = over && h("a.action", { href: `#${id}` }, t("saved.open"));
  return h(
    "li",
    { "data-match": id },
    h("p", null, h("b", null, word("game", match.game)), " ", over ? verdict(match, match) : t("round", match), " ", retryMark(match), h("small", null, `${seats} — ${when}`)),
    h(".choices", null, open, record, button(`delete-${id}`, t("saved.delete"), remove, { quiet: true })),
  );
}

/** Fills `element` once the server answers. */
export async function listSaved(element, most = FIRST) {
  const { matches } = await api("matches");
  const lines = matches.slice(0, most).map((match) => line(match, () => listSaved(element, most)));
  const all = matches.length > most && button("all", t("saved.all", { count: matches.length }), () => listSaved(element, Infinity).catch(reportError));
  fill(element, h("h2", null, t("saved.title")), matches.length ? [h("ul", null, lines), all] : h("p.faint", null, t("saved.none")));
}
