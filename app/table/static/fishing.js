// The board of «Довольно!», «Пригорок» and Koi-Koi.

import { back, card, deck, fan, spread } from "./cards.js";
import { button, byId, h } from "./dom.js";
import { hintBadge, seatHeading } from "./panels.js";
import { t } from "./words.js";

const monthOf = (id) => Math.floor(id / 4) + 1;
const NEAREST = 3; // unfinished combinations named under a seat

function progress(seat) {
  const rows = seat.progress.map((row, k) => ({ ...row, name: deck.combinations[k].name }));
  const near = rows
    .filter((row) => row.open && row.have && row.have < row.need)
    .sort((a, b) => a.need - a.have - (b.need - b.have) || b.have - a.have);
  const chips = [
    rows.filter((row) => row.points).map((row) => h("span.chip.made", null, `✓ ${row.name} ${row.points}`)),
    near.slice(0, NEAREST).map((row) => h("span.chip", null, `${row.name} ${row.have}/${row.need}`)),
  ];
  return h(".chips", null, chips);
}

function captures(seat, board) {
  const ranks = [...new Set(deck.ranks)].sort((a, b) => b - a); // one for each kind of card
  const groups = ranks.map((rank) => seat.captures.filter((id) => deck.ranks[id] === rank));
  const shown = (id) => card(id, { flags: { trump: monthOf(id) === board.trump } });
  return h(".captures.small", null, groups.map((group) => group.length > 0 && fan("small", group.map(shown))));
}

function point(month) {
  for (const each of byId("board").querySelectorAll(".table [data-card]")) {
    each.classList.toggle("pointed", monthOf(each.dataset.card) === month);
  }
}

function movable(id, board, { offers, move, hint }, inHand) {
  const offer = offers.find(({ move }) => move.cards?.[0] === id);
  const takes = inHand && board.table.some((other) => monthOf(other) === monthOf(id));
  const flags = { legal: offer, takes: offer && takes, marked: board.marked.includes(id) };
  const pointing = offer && inHand && (() => point(monthOf(id)));
  const leaving = pointing && (() => point(null));
  return card(id, {
    flags: { ...flags, trump: monthOf(id) === board.trump },
    key: `card-${id}`,
    badge: hintBadge(hint, (event) => event.cards?.[0] === id),
    onclick: offer && (() => move(offer.move)),
    onpointerenter: pointing,
    onfocus: pointing,
    onpointerleave: leaving,
    onblur: leaving,
  });
}

function seatPanel(state, board, index, controls, near) {
  const seat = board.seats[index];
  const notes = [
    t("captured", seat),
    board.dealer === index && t("dealer"),
    seat.continued > 0 && t("continued", seat),
  ];
  const cards = [...seat.hidden.map(() => back(0)), ...seat.hand.map((id) => movable(id, board, controls, true))];
  const hand = near ? spread("large", cards) : fan(seat.hand.length ? "medium" : "small", cards);
  return h(
    "section.seat",
    { flags: { near, moving: board.mover === index }, "data-seat": index },
    seatHeading(state, board, index, ...notes),
    h(".holdings", null, h(".hand", { flags: { closed: !seat.hand.length } }, hand), captures(seat, board)),
    progress(seat),
  );
}

export function boardOf(state, board, controls) {
  const near = board.viewer ?? 0;
  const rivals = board.seats.slice(1).map((_, step) => (near + 1 + step) % board.seats.length);
  const stock = h(".stock.large", null, board.stock > 0 ? back(0) : h(".card.empty"), t("stock", board));
  const spot = h(".spot.large", null, board.spot === null ? h(".card.empty") : card(board.spot, { flags: { marked: true } }));
  const month = board.trump && `${board.trump} · ${deck.months[board.trump - 1]}`;
  const trump = month && h(".trump-month", null, `♛ ${t("trump")}`, h("b", null, month));
  const table = spread("large", board.table.map((id) => movable(id, board, controls, false)));
  return [
    h(".rivals", { flags: { many: rivals.length > 2 } }, rivals.map((seat) => seatPanel(state, board, seat, controls))),
    h(".centre", null, h(".draw", null, stock, spot, trump), h(".table", null, table)),
    seatPanel(state, board, near, controls, true),
  ];
}

export function promptOf(state, board, { offers, move }) {
  const calls = offers.filter((offer) => offer.move.kind !== "card");
  const fields = { card: deck.names[board.spot], points: board.seats[board.viewer].stake };
  const buttons = calls.map(({ move: chosen, event }) =>
    button(chosen.kind, t(`do.${event.verb}`), () => move(chosen), { call: true, primary: chosen.kind === "stop" }),
  );
  return [t(`ask.${board.phase}`, fields), buttons];
}

function houseRules() {
  const shown = (value) => {
    if (Array.isArray(value)) return value.join(", ");
    return typeof value === "boolean" ? t(value ? "yes" : "no") : `${value}`;
  };
  const rows = Object.entries(deck.house_rules).map(([name, value]) =>
    h("tr", null, h("th", null, t(`rule.${name}`)), h("td", null, shown(value))),
  );
  return rows.length > 0 && h("section.house-rules", null, h("h2", null, t("house_rules")), h("table", null, rows));
}

/** Every combination that the months in play allow, with the near seat's progress and the cards that it takes. */
export function sideOf(state, board) {
  const seat = board.seats[board.viewer ?? 0];
  const rows = deck.combinations.map((each, k) => {
    if (!each.in_play) return null;
    const { have, need, open, points } = seat.progress[k];
    const kind = each.need > 0 && `${each.need} × ${t(`kind.${each.kind}`)}`;
    const named = each.trump ? [0, 1, 2, 3].map((slot) => 4 * board.trump - 4 + slot) : each.cards;
    const cards = named.map((id) => card(id, { flags: { lacking: !seat.captures.includes(id) } }));
    return h(
      "tr",
      { flags: { made: points, closed: !open } },
      h("th", null, each.name, h("small", null, `${each.points}${each.further ? "+" : ""}`)),
      h("td", null, h(".needs", null, kind, fan("tiny", cards))),
      h("td", null, points ? `✓ ${points}` : open ? `${have}/${need}` : "✕"),
    );
  });
  return [h("section.combinations", null, h("h2", null, t("combinations")), h("table", null, rows)), houseRules()];
}
