// Advice: every legal move, best first, with the figures that rank it and the reason.

import { h, waitingFor } from "./dom.js";
import { moveLabel } from "./events.js";
import { prefControl } from "./prefs.js";
import { language, percent, signed, t } from "./words.js";

const range = ([, low, high], format) => format(low) !== format(high) && t("interval", { low: format(low), high: format(high) });
const chance = (share) => percent(share, 1);
export const points = (margin) => signed(margin, 1);

/** Rough figures name no best move until it is beyond noise. */
const hasBest = (hint) => Boolean(hint?.moves.length) && (!hint.rough || hint.moves[0].clear);

function moveRow(state, hint, each, at, pick) {
  const [winning, best] = [hint.goal === "win", !at && hasBest(hint)];
  const tags = [best && h("span.tag.best", null, t("hint.best")), each.made && h("span.tag.played", null, t("hint.played"))];
  const notes = [
    !each.clear && t(at ? "hint.close" : "hint.next_close"),
    winning ? range(each.match, chance) : range(each.margin, points),
    each.share > 0.005 && t(hint.graded ? "hint.share" : "hint.own_move", { agent: hint.adviser, share: percent(each.share) }),
  ];
  return h(
    pick ? "button.valued" : ".valued",
    { "data-key": `advice-${at}`, onclick: pick && (() => pick(each)), flags: { best } },
    moveLabel(state, each.event),
    h("span.figure", { flags: { ranking: winning } }, chance(each.match[0])),
    h("span.figure", { flags: { ranking: !winning } }, points(each.margin[0])),
    h("span.reason", null, tags, each.reason[language], " ", h("small", null, notes.filter(Boolean).join(". "))),
  );
}

/** `hint` is undefined while it is being worked out. With `pick`, a tap on a move selects it, but never makes it. */
export function hintPanel(state, hint, { pick, regoal, extra }) {
  const heading = h("h2", null, t("hint.title"), prefControl("goal", regoal));
  if (!hint) return h("section.hint", null, heading, extra, hint === undefined && waitingFor(t("hint.waiting")));
  return h(
    "section.hint",
    null,
    heading,
    extra,
    hint.rough && waitingFor(t("hint.refining")),
    h(".valued.columns", null, h("span"), h("span.figure", null, t("hint.match")), h("span.figure", null, t("hint.margin"))),
    hint.moves.map((each, at) => moveRow(state, hint, each, at, pick)),
    !hint.complete && !hint.rough && h("p.faint", null, t("hint.incomplete")),
    h("p.faint.basis", null, t("hint.basis", hint.basis), " ", t("hint.terms")),
  );
}

/** A star, if the hint's best move is one of which `test` holds. */
export const hintBadge = (hint, test) => hasBest(hint) && test(hint.moves[0].event) && "★";
