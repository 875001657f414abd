// Advice: the best move and its few real alternatives, each with a reason. Figures and the rest unfold.

import { h, waitingFor } from "./dom.js";
import { moveLabel } from "./events.js";
import { outcomesChart } from "./outcomes.js";
import { prefControl } from "./prefs.js";
import { language, percent, signed, t } from "./words.js";

const LEAST = 0.001; // a sampled chance is never shown as none or all
let unfolded = false;

const range = ([, low, high], format) => format(low) !== format(high) && t("interval", { low: format(low), high: format(high) });
const chance = (share) => (share < LEAST ? `<${percent(LEAST, 1)}` : share > 1 - LEAST ? `>${percent(1 - LEAST, 1)}` : percent(share, 1));
export const points = (margin) => signed(margin, 1);

/** Rough figures name no best move until it is beyond noise. */
const hasBest = (hint) => Boolean(hint?.moves.length) && (!hint.rough || hint.moves[0].clear);

function row(state, hint, at, pick, key, ...content) {
  const [each, best] = [hint.moves[at], !at && hasBest(hint)];
  const attributes = { "data-key": `${key}-${at}`, onclick: pick && (() => pick(each)), flags: { best } };
  return h(`${pick ? "button" : ""}.valued.${key}`, attributes, moveLabel(state, each.event), content);
}

const tags = (hint, at) => [!at && hasBest(hint) && h("span.tag.best", null, t("hint.best")), hint.moves[at].made && h("span.tag.played", null, t("hint.played"))];

function briefRow(state, hint, [at, ...twins], pick) {
  const alike = twins.length > 0 && h("small", null, t("hint.twins", { count: twins.length }));
  return row(state, hint, at, pick, "advice", h("span.reason", null, tags(hint, at), hint.moves[at].brief[language], " ", alike));
}

function fullRow(state, hint, at, pick) {
  const [each, winning] = [hint.moves[at], hint.goal === "win"];
  const notes = [
    winning ? !each.verdict && range(each.match, (share) => percent(share, 1)) : range(each.margin, points),
    each.share > 0.005 && t(hint.graded ? "hint.share" : "hint.own_move", { agent: hint.adviser, share: percent(each.share) }),
  ];
  return row(state, hint, at, pick, "figured", [
    h("span.figure", { flags: { ranking: winning } }, each.verdict ? t(`hint.${each.verdict}`) : chance(each.match[0])),
    h("span.figure", { flags: { ranking: !winning } }, points(each.margin[0])),
    h("span.reason", null, tags(hint, at), each.reason[language], " ", h("small", null, notes.filter(Boolean).join(". "))),
  ]);
}

/** In a replay, the move that was made is always among them. */
function shortlist({ shortlist: groups, moves }) {
  const made = moves.findIndex((each) => each.made);
  if (made < 0 || groups.some(([first]) => first === made)) return groups;
  return [...groups.map((group) => group.filter((at) => at !== made)), [made]];
}

function spread({ outcomes, stop }) {
  const words = Object.fromEntries(["title", "stop", "loss", "gain"].map((key) => [key, t(`outcomes.${key}`)]));
  return h("figure.chances", null, h("figcaption.faint", null, words.title), outcomesChart(outcomes, stop.margin, words));
}

/** `hint` is undefined while it is being worked out. With `pick`, a tap on a move selects it, but never makes it. */
export function hintPanel(state, hint, { pick, regoal, extra }) {
  const heading = h("h2", null, t("hint.title"), prefControl("goal", regoal));
  if (!hint) return h("section.hint", null, heading, extra, hint === undefined && waitingFor(t("hint.waiting")));
  const figures = h(
    "details",
    { open: unfolded, ontoggle: ({ target }) => (unfolded = target.open) },
    h("summary", { "data-key": "figures" }, t("hint.figures", { count: hint.moves.length })),
    h(".valued.columns", null, h("span"), h("span.figure", null, t("hint.match")), h("span.figure", null, t("hint.margin"))),
    hint.moves.map((_, at) => fullRow(state, hint, at, pick)),
    !hint.complete && !hint.rough && h("p.faint", null, t("hint.incomplete")),
    h("p.faint.basis", null, t("hint.basis", hint.basis), " ", t("hint.terms")),
  );
  const rows = shortlist(hint).map((group) => briefRow(state, hint, group, pick));
  return h("section.hint", null, heading, extra, hint.rough && waitingFor(t("hint.refining")), rows, hint.call && spread(hint.call), figures);
}

/** A star, if the hint's best move is one of which `test` holds. */
export const hintBadge = (hint, test) => hasBest(hint) && test(hint.moves[0].event) && "★";
