// A match's review: the chance to win, the result with luck taken out, and the costliest decisions.

import { button, h, waitingFor } from "./dom.js";
import { moveLabel, retryMark, seatName, verdict } from "./events.js";
import { courseGraph } from "./graph.js";
import { points } from "./hint.js";
import { prefControl } from "./prefs.js";
import { row, seatsTable } from "./scores.js";
import { decimal, language, t } from "./words.js";

const LISTED = 8;
const GRADES = ["best", "fine", "mistake", "blunder"];
const section = (name, ...content) => h(`section.${name}`, null, h("h2", null, t(`review.${name}`)), content);

function luckSection(state, { margins, luck }) {
  const bySeat = (figure) => state.names.map((_, seat) => points(figure(seat)));
  const sum = (rounds, seat) => rounds.reduce((total, each) => total + each[seat], 0);
  const body = [row(t("review.margin"), bySeat((seat) => sum(margins, seat))), row(t("review.of_luck"), bySeat((seat) => sum(luck, seat)))];
  const rest = row(t("review.without_luck"), bySeat((seat) => sum(margins, seat) - sum(luck, seat)));
  const rounds = luck.map((each, at) => row(t("round", { round: at + 1 }), bySeat((seat) => each[seat])));
  const detail = luck.length > 1 && h("details", null, h("summary", null, t("review.by_round")), seatsTable(state, rounds));
  return section("luck", seatsTable(state, body, rest), h("p.faint", null, t("review.luck_is")), detail);
}

function decision(state, review, each, { link, show, tryAgain }) {
  const [value, low, high] = review.goal === "win" ? each.match_loss.map((share) => 100 * share) : each.loss;
  const cost = t(`review.cost.${review.goal}`, { cost: decimal(value, 1) });
  const where = t("review.where", { round: each.round, move: each.move, seat: seatName(state, each.seat) });
  const place = h("a", { href: link(each.move), onclick: () => show(each.move) }, where);
  return h(
    "li.decision",
    { flags: { current: each.move === state.move } },
    h("p", null, h(`span.tag.${each.grade}`, null, t(`grade.${each.grade}`)), place),
    h(".pair", null, t("review.played"), moveLabel(state, each.played), t("review.better"), moveLabel(state, each.best)),
    h("p", null, each.reason[language]),
    h("p.faint", null, `${cost} (${t("interval", { low: decimal(low, 1), high: decimal(high, 1) })}).`),
    h(".choices", null, button(`show-${each.move}`, t("review.show"), () => show(each.move)), button(`try-${each.move}`, t("try_again"), () => tryAgain(each.move), { primary: true })),
  );
}

function decisionsSection(state, review, seats, actions) {
  const cost = (each) => (review.goal === "win" ? each.match_loss : each.loss)[0];
  const worst = review.costliest.filter(({ seat }) => seats.includes(seat)).sort((a, b) => cost(b) - cost(a));
  const count = (seat, grade) => review.graded.filter((each) => each[1] === seat && each[2] === grade).length;
  const tally = h(
    "table",
    null,
    h("thead", null, row("", GRADES.map((grade) => t(`grade.${grade}`)))),
    seats.map((seat) => row(seatName(state, seat), GRADES.map((grade) => count(seat, grade)))),
  );
  const list = worst.length ? h("ol", null, worst.slice(0, LISTED).map((each) => decision(state, review, each, actions))) : h("p", null, t("review.flawless"));
  return section("costliest", tally, list, h("p.faint", null, t("review.basis", review), " ", review.since > 0 && t("review.since", { move: review.since + 1 })));
}

export const reviewWait = ({ done, total, queued }) => waitingFor(t(queued ? "review.queued" : "review.waiting"), done, done && total);

/** `found` is the server's latest word: progress, and at last the review. `focus` is a seat, or null for all. */
export function reviewPanels(state, found, focus, actions) {
  const { review, failed } = found ?? {};
  const heading = h("h2", null, t("review.title"), prefControl("goal", actions.regoal));
  if (failed) return h("section.review", null, heading, h("p", null, failed), button("retry", t("retry"), actions.regoal));
  if (!review) return h("section.review", null, heading, reviewWait(found ?? {}));
  const result = review.finished && h("p.ending", null, verdict(state, review), " ", retryMark(state));
  const seats = review.seats.includes(focus) ? [focus] : review.seats;
  const graph = review.course && courseGraph(state, review, seats.length === 1 ? seats[0] : null, actions.go);
  return [
    h("section.review", null, heading, result, graph ? [h("h3", null, t("review.course")), graph, h("p.faint", null, t("review.course_is"))] : h("p", null, t("review.no_course"))),
    review.luck && luckSection(state, review),
    decisionsSection(state, review, seats, actions),
  ];
}
