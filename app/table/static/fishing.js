// The board of «Довольно!», «Пригорок» and Koi-Koi.

import { back, card, deck, fan, fitted, gap, steady } from "./cards.js";
import { combinationsTable, progressChips } from "./combinations.js";
import { openDialog } from "./dialogs.js";
import { button, byId, h } from "./dom.js";
import { inWords, seatHeading, seatName } from "./events.js";
import { hintBadge } from "./hint.js";
import { figure, gallery, magnify } from "./look.js";
import { lineName } from "./scores.js";
import { lastDevice } from "./taps.js";
import { explain } from "./topics.js";
import { listed, signed, t } from "./words.js";

const TABLE_PLACES = 10; // kept even when fewer cards lie there, so that their size seldom changes
const monthOf = (id) => Math.floor(id / 4) + 1;
const matches = (board, id) => board.table.filter((other) => monthOf(other) === monthOf(id));
const byKind = (cards) => [...cards].sort((a, b) => deck.ranks[b] - deck.ranks[a]);

function point(month) {
  for (const each of byId("board").querySelectorAll(".table [data-card]")) {
    each.classList.toggle("pointed", monthOf(each.dataset.card) === month);
  }
}

/** A click or a key plays a card. A finger is less sure of its aim, so it only selects one. */
function movable(id, board, { offers, move, pick, picked, hint }, inHand) {
  if (id === null) return null;
  const offer = offers.find(({ move }) => move.cards?.[0] === id);
  const chosen = picked?.move.cards?.[0];
  const act = () => {
    if (lastDevice() !== "touch") return move(offer.move);
    magnify(chosen === id ? null : id);
    pick(chosen === id ? null : offer);
  };
  const pointing = offer && inHand && (() => point(monthOf(id)));
  const leaving = pointing && (() => point(null));
  const reachable = !inHand && board.phase === "play" && monthOf(chosen) === monthOf(id);
  return card(id, {
    flags: {
      legal: offer,
      final: offer && lastDevice() !== "touch",
      takes: offer && inHand && matches(board, id).length,
      marked: board.marked.includes(id) || reachable,
      trump: monthOf(id) === board.trump,
    },
    key: `card-${id}`,
    pressed: offer && chosen === id,
    badge: hintBadge(hint, (event) => event.cards?.[0] === id),
    onclick: offer && act,
    onpointerenter: pointing,
    onfocus: pointing,
    onpointerleave: leaving,
    onblur: leaving,
  });
}

function notesOn(board, index) {
  const seat = board.seats[index];
  const unsure = seat.progress.some((row) => "unsure" in row);
  return [
    t(unsure ? "captured_at_most" : "captured", seat),
    seat.stake !== seat.points && t("stake", seat),
    board.dealer === index && t("dealer"),
  ];
}

function lookAtSeat(state, board, index) {
  const seat = board.seats[index];
  const figures = (cards) => gallery(cards.map((id) => figure(id)));
  return openDialog("look", seatHeading(state, board, index, ...notesOn(board, index)), [
    h("h3", null, t("look.captures", { count: seat.captures.length })),
    figures(byKind(seat.captures)),
    h("h3", null, t("look.hand", { count: seat.hand.length + seat.hidden.length })),
    seat.hidden.length ? fan("medium", seat.hidden.map(() => back(0))) : figures(seat.hand),
    h("h3", null, t("combinations")),
    combinationsTable(board, index),
  ]);
}

function seatPanel(state, board, index) {
  const seat = board.seats[index];
  const face = (id) => card(id, { flags: { trump: monthOf(id) === board.trump } });
  const hand = [...seat.hidden.map(() => back(0)), ...seat.hand.map(face)];
  const attributes = { "data-seat": index, "data-key": `seat-${index}`, onclick: () => lookAtSeat(state, board, index) };
  return h(
    "button.seat",
    { ...attributes, flags: { near: index === (board.viewer ?? 0), moving: board.mover === index } },
    seatHeading(state, board, index, ...notesOn(board, index)),
    h(
      "span.holdings",
      null,
      index !== board.viewer && h("span.hand", { flags: { closed: seat.hidden.length } }, seat.hand.length > 0 && h("small", null, t("hand")), fan("small", hand)),
      h("span.captures", null, fan("small", byKind(seat.captures).map(face))),
    ),
    h("span.note.count", null, t("cards", { count: seat.captures.length })),
    progressChips(seat),
  );
}

function supply(board) {
  const lookAtStock = () => openDialog("look", t("stock", board), h(".one", null, h(".huge", null, back(0)), h("p", null, t("look.stock"))));
  const stock = h("button.stock", { "data-key": "stock", onclick: lookAtStock }, board.stock > 0 ? back(0) : gap(), t("stock", board));
  const spot = h(".spot", null, board.spot === null ? gap() : card(board.spot, { flags: { marked: true } }));
  const month = board.trump && `${board.trump} · ${deck.months[board.trump - 1]}`;
  const lookAtTrump = () =>
    openDialog("look", `♛ ${month}`, [h("p", null, explain("trump")), gallery([4, 3, 2, 1].map((slot) => figure(4 * board.trump - slot)))]);
  const trump = month && h("button.trump-month", { "data-key": "trump", onclick: lookAtTrump }, `♛ ${t("trump")}`, h("b", null, month));
  return h(".draw", null, stock, spot, trump);
}

export function boardOf(state, board, controls) {
  const near = board.viewer ?? 0;
  const rivals = board.seats.slice(1).map((_, step) => (near + 1 + step) % board.seats.length);
  const table = steady(`table ${board.round}`, board.table).map((id) => movable(id, board, controls, false));
  return [
    h(".rivals", { flags: { many: rivals.length > 2 } }, rivals.map((seat) => seatPanel(state, board, seat))),
    h(".centre", null, supply(board), h(".table", null, fitted(table, TABLE_PLACES))),
    seatPanel(state, board, near),
  ];
}

export function heldOf(board, index, controls) {
  const dealt = deck.topics.turn.hand;
  const hand = steady(`hand ${board.round} ${index}`, board.seats[index].hand, true);
  return h(".hand", { flags: { long: dealt > 8 } }, fitted(hand.map((id) => movable(id, board, controls, true)), dealt));
}

function callQuestion(board) {
  const seat = board.seats[board.viewer];
  if (board.phase === "reaping") return t("ask.reaping", { points: seat.declaring });
  const extras = Object.entries(seat.extras).map(([line, points]) => `${lineName(line).toLowerCase()} ${signed(points)}`);
  const sum = extras.length ? `${seat.stake} (${[t("captured", seat), ...extras].join(", ")})` : seat.stake;
  return t(seat.hand.length ? "ask.call" : "ask.call_last", { points: sum });
}

export function promptOf(state, board, { offers, move, picked }) {
  if (["call", "reaping"].includes(board.phase)) {
    const [first, second] = offers.map((offer) =>
      button(offer.move.kind, t(`do.${offer.event.verb}`), () => move(offer.move), { call: true, final: true }),
    );
    return { text: callQuestion(board), first, second };
  }
  const asked = t(`ask.${board.phase}`, { card: deck.names[board.spot] });
  if (!picked) return { text: asked, first: lastDevice() === "touch" && button("confirm", t("select_a_card"), null, { broad: true }) };
  const taken = matches(board, picked.move.cards[0]).map((id) => deck.names[id]);
  const outcome = ["stays", "takes", "takes_one", "takes"][taken.length];
  return {
    text: board.phase === "play" ? t(`picked.${outcome}`, { cards: listed(taken) }) : asked,
    first: button("confirm", inWords(state, "do", picked.event), () => move(picked.move), { primary: true, broad: true }),
  };
}

export const sideOf = (state, board, seat) =>
  h("section.progress", null, h("h2", null, t("combinations"), h("small", null, seatName(state, seat))), combinationsTable(board, seat));
