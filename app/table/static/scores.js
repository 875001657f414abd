// The score sheet, a round's scorepad and the log.

import { card, deck, fan } from "./cards.js";
import { openDialog } from "./dialogs.js";
import { h } from "./dom.js";
import { inWords, seatName } from "./events.js";
import { unread } from "./lessons.js";
import { explain, topicSection, topicsOfLines } from "./topics.js";
import { minus, signed, t, word } from "./words.js";

export const row = (head, cells) => h("tr", null, h("th", null, head), cells.map((cell) => h("td", null, minus(cell))));

/** A table with a column for each seat. */
export function seatsTable(state, body, foot) {
  const names = ["", ...state.names.map((_, seat) => seatName(state, seat))].map((name) => h("th", { title: name }, name));
  const table = h("table", null, h("thead", null, h("tr", null, names)), h("tbody", null, body), h("tfoot", null, foot));
  return h(".scroll", { flags: { crowded: state.names.length > 3 } }, table);
}

export const lineName = (key) => deck.combinations?.find((each) => each.key === key)?.name ?? word("line", key);
const gain = (points) => (points ? signed(points) : "·");

export function logPanel(state, log) {
  const line = (event) => h("li", { flags: { heading: "round" in event } }, inWords(state, "did", event));
  return h("section.log", null, h("h2", null, t("log")), h("ol", { tabindex: 0 }, log.map(line).reverse()));
}

export function sheetPanel(state, board, sheet) {
  const start = deck.starting_points > 0 && row(t("at_start"), state.names.map(() => deck.starting_points));
  const rounds = sheet.map((pad) => {
    const open = h("button.link", { onclick: () => showPad(state, pad), title: t("scorepad") }, pad.round);
    return row(open, pad.points.map(gain));
  });
  const heading = h("h2", null, t("sheet"), board.target && h("small", null, t("target", board)));
  return h("section.sheet", null, heading, seatsTable(state, [start, rounds], row(t("total"), board.seats.map((seat) => seat.total))));
}

export const endingsOf = (state, pad) => pad.endings.map(({ topic, seat }) => t(`ended.${topic}`, { seat: seatName(state, seat ?? 0) }));

/** A round's scoring, line by line, and why it ended. The promise is kept when the player closes it. */
export function showPad(state, pad, result = null) {
  const scored = new Set(pad.lines.flatMap(Object.keys));
  const keys = [...new Set([...deck.lines, ...scored])].filter((key) => scored.has(key));
  const lines = keys.map((key) => row(lineName(key), pad.lines.map((own) => gain(own[key]))));
  const sums = [row(t("this_round"), pad.points.map((points) => signed(points))), row(t("total"), pad.totals)];
  const hands = pad.hands?.map(
    (hand, seat) =>
      hand.length > 0 &&
      h(".left", null, t("left_in_hand", { seat: seatName(state, seat) }), fan("small", hand.map((id) => card(id)))),
  );
  const content = [
    result && h("p.verdict", null, result),
    endingsOf(state, pad).map((text) => h("p.ending", null, text)),
    seatsTable(state, lines, sums),
    topicsOfLines(keys).map((topic) => h("p.faint", null, explain(topic))),
    hands,
    unread(state.game, pad.endings.map(({ topic }) => topic)).map(topicSection),
  ];
  return openDialog("pad", inWords(state, "did", pad), content, t("go_on"));
}
