// What every game shows beside its board: moves in words, the log, the score sheet, the scorepad and hints.

import { card, deck, fan } from "./cards.js";
import { button, byId, fill, h } from "./dom.js";
import { has, minus, parts, percent, setGame, signed, t } from "./words.js";

export function seatName({ names, seat: own }, seat) {
  if (seat === own) return t("you");
  return names.filter((name) => name === names[seat]).length > 1 ? `${names[seat]} ${seat + 1}` : names[seat];
}

export function seatHeading(state, board, seat, ...notes) {
  const name = h("b.name", null, board.mover === seat && "▶ ", seatName(state, seat));
  const total = t("total_is", { points: board.seats[seat].total });
  return h("h2", null, name, [total, ...notes].map((note) => note && h("span.note", null, note)));
}

export function showTitle({ game }, board) {
  setGame(game);
  const round = t(board.rounds ? "round_of" : "round", board);
  fill(byId("title"), t(`game.${game}`), h("small", null, round));
}

/** An event as a move to make (`do`) or as one that was made (`did`), with cards as names or as pictures. */
export function inWords(state, tense, event, pictures = false) {
  const show = (cards = [], stands = []) =>
    pictures
      ? cards.length && fan("tiny", cards.map((id, at) => card(id, { stands: stands[at] })))
      : cards.map((id, at) => deck.names[id] + (stands[at] ? ` = ${stands[at]}` : "")).join(", ");
  const fields = { ...event, cards: show(event.cards, event.stands), took: show(event.took), dug: show(event.dug) };
  for (const key of ["seat", "owner"]) if (key in event) fields[key] = seatName(state, event[key]);
  return [event.dug ? parts("do.dig_then", fields) : [], parts(`${tense}.${event.verb}`, fields)].flat();
}

export function logPanel(state, log) {
  const line = (event) => h("li", { flags: { heading: "round" in event } }, inWords(state, "did", event));
  return h("section.log", null, h("h2", null, t("log")), h("ol", { tabindex: 0 }, log.map(line).reverse()));
}

const row = (head, cells) => h("tr", null, h("th", null, head), cells.map((cell) => h("td", null, minus(cell))));
const namesRow = (state, head) =>
  h("tr", null, [head, ...state.names.map((_, seat) => seatName(state, seat))].map((n) => h("th", { title: n }, n)));

export function sheetPanel(state, board, sheet) {
  const rounds = sheet.map((pad) => {
    const open = h("button.link", { onclick: () => showPad(state, pad), title: t("scorepad") }, pad.round);
    return row(open, pad.points.map((points) => (points ? signed(points) : "·")));
  });
  const totals = h("tfoot", null, row(t("total"), board.seats.map((seat) => seat.total)));
  const table = h("table", null, h("thead", null, namesRow(state, "")), h("tbody", null, rounds), totals);
  const heading = h("h2", null, t("sheet"), board.target && h("small", null, t("target", board)));
  return h("section.sheet", { flags: { crowded: state.names.length > 3 } }, heading, table);
}

function lineName(key) {
  const combination = deck.combinations?.find((each) => each.key === key);
  return combination?.name ?? (has(`line.${key}`) ? t(`line.${key}`) : key);
}

export function verdict(state, board) {
  if (!board.winners.length) return t("no_winner");
  if (board.winners.length === 1 && board.winners[0] === state.seat) return t("you_won");
  return t("won_by", { names: board.winners.map((seat) => seatName(state, seat)).join(", ") });
}

/** A round's scoring, line by line. The promise is kept when the player closes it. */
export function showPad(state, pad, ending = null) {
  const scored = new Set(pad.lines.flatMap(Object.keys));
  const keys = [...new Set([...deck.lines, ...scored])].filter((key) => scored.has(key));
  const lines = keys.map((key) => row(lineName(key), pad.lines.map((own) => (own[key] ? signed(own[key]) : "·"))));
  const sums = [row(t("this_round"), pad.points.map((points) => signed(points))), row(t("total"), pad.totals)];
  const table = h("table", null, h("thead", null, namesRow(state, "")), h("tbody", null, lines), h("tfoot", null, sums));
  const hands = pad.hands?.map(
    (hand, seat) =>
      hand.length > 0 &&
      h(".left", null, t("left_in_hand", { seat: seatName(state, seat) }), fan("small", hand.map((id) => card(id)))),
  );
  const dialog = byId("pad");
  const close = button("close", t("go_on"), () => dialog.close(), { primary: true });
  const heading = h("h2", null, inWords(state, "did", pad));
  fill(dialog, heading, h(".scroll", { flags: { crowded: state.names.length > 3 } }, table), hands, ending && h("p.verdict", null, ending), close);
  dialog.showModal();
  close.focus({ preventScroll: true });
  return new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
}

function callValues({ agent, stop, continue: more }, choices) {
  const reaping = choices.some(({ event }) => ["reap", "decline"].includes(event.verb));
  const interval = h("small", null, more.interval.map((end) => signed(end, 1)).join(" … "));
  const chances = { wins: percent(more.wins), loses: percent(more.loses), drawn: percent(more.drawn) };
  const table = h(
    "table",
    null,
    row("", [t("call.margin"), t("call.match")]),
    row(t(reaping ? "do.reap" : "call.stop"), [signed(stop.margin, 1), percent(stop.match)]),
    row(t("call.continue"), [[signed(more.margin, 1), interval], percent(more.match)]),
  );
  return h(".values", null, table, h("p", null, t("call.chances", chances), " ", t("call.agent", { agent })));
}

/** An adviser's preferences. With `choose`, each is a button that makes its move. */
export function hintPanel(state, hint, choose) {
  const words = (event) => inWords(state, "do", event).join("");
  const made = hint.made && words(hint.made);
  const shown = hint.choices.filter(({ event, share }, at) => at < 2 || share >= 0.03 || words(event) === made);
  const choices = shown.map(({ move, event, share }, at) => {
    const content = [hint.graded && h("b", null, percent(share)), inWords(state, "do", event, true)];
    if (choose) return button(`advice-${at}`, content, () => choose(move));
    return h("span.action", { flags: { made: words(event) === made } }, content, words(event) === made && " ✓");
  });
  return h(
    "section.hint",
    null,
    h("h2", null, t("adviser", hint)),
    h(".choices", null, choices),
    hint.call && callValues(hint.call, hint.choices),
  );
}

/** The share of a hint's preference that goes to moves of which `test` holds, as a badge. */
export function hintBadge(hint, test) {
  const shares = (hint?.choices ?? []).filter(({ event }) => test(event)).map(({ share }) => share);
  const sum = shares.reduce((a, b) => a + b, 0);
  return sum >= 0.005 && (hint.graded ? percent(sum) : "★");
}
