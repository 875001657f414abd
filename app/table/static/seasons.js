// The board of Seasons. Which moves are legal is always the server's word: `offers` and `plays`.

import { report } from "./api.js";
import { back, card, deck, FACES, fan, spread } from "./cards.js";
import { button, h } from "./dom.js";
import { hintBadge, inWords, seatHeading, seatName } from "./panels.js";
import { t } from "./words.js";

const NATURALS = 48;
let byMonth = false;

/** Keys that tell a back's two Wilds apart. */
export const handKeys = (hand) => hand.map((id, at) => `${id}-${at - hand.indexOf(id)}`);

function ordered(hand) {
  const rank = (id) => (id % FACES < NATURALS ? (id % FACES) % 12 : id % FACES);
  return byMonth ? [...hand].sort((a, b) => rank(a) - rank(b)) : hand;
}

function ownHand(seat, board, { active, selected, toggle, usable, hint }) {
  const hand = ordered(seat.hand);
  const keys = handKeys(hand);
  const cards = hand.map((id, at) =>
    card(id, {
      key: `hand-${keys[at]}`,
      onclick: active && (() => toggle(keys[at])),
      pressed: active ? selected.includes(keys[at]) : undefined,
      flags: { legal: active && board.phase !== "drawing", takes: usable.includes(id) },
      badge: board.dug === id ? "!" : hintBadge(hint, (event) => !event.took?.length && event.cards?.includes(id)),
    }),
  );
  return spread("medium", cards);
}

function stock(state, seat, index, { active, offers, move, hint }, drawing) {
  if (!seat.stock) return h(".stock.medium", null, h(".card.empty"), t("stock", seat));
  const offer = offers.find(({ move }) => move.kind === "draw" && move.target === index);
  const top = back(seat.stock_back, {
    key: `stock-${index}`,
    label: t("do.draw", { owner: seatName(state, index) }),
    flags: { legal: offer },
    badge: hintBadge(hint, (event) => event.verb === "draw" && event.owner === index),
    onclick: offer && active && drawing && (() => move(offer.move)),
  });
  return h(".stock.medium", null, top, t("stock", seat));
}

function pile(seat, index, { active, offers, plays, move, hint }, drawing) {
  const cards = seat.pile.map((id, place) => {
    const here = (event) => event.place === place && (event.pile ?? event.owner) === index;
    const offer = offers.find(({ event }) => here(event));
    const withSelection = plays.filter(({ event }) => here(event));
    const chosen = withSelection.length === 1 ? withSelection[0] : offer;
    const element = card(id, {
      key: `pile-${index}-${place}`,
      flags: { legal: offer, marked: withSelection.length },
      badge: hintBadge(hint, here),
      onclick: offer && (() => move(chosen.move)),
    });
    if (!offer && active && drawing) element.addEventListener("click", () => report(t("no.dig")));
    return element;
  });
  return h(".pile", null, h(".shingles.medium", null, cards.length ? cards : h(".card.empty")), t("discards"));
}

function meld({ index, cards, stands }, { plays, move, latest }) {
  const fitting = plays.filter(({ event }) => event.meld === index);
  const only = fitting.length === 1 && fitting[0];
  const fresh = (id) => latest?.meld === index && latest.cards.includes(id);
  const shown = cards.map((id, at) => card(id, { stands: stands[at], flags: { marked: fresh(id) } }));
  const attributes = { "data-key": `meld-${index}`, flags: { target: fitting.length } };
  const element = h(".shingles.compact", null, shown);
  return only ? h("button.meld", { ...attributes, onclick: () => move(only.move) }, element) : h(".meld", attributes, element);
}

function seatPanel(state, board, index, controls, near) {
  const seat = board.seats[index];
  const drawing = board.phase === "drawing";
  const counted = [null, index].includes(board.viewer) ? "would_score" : "area_scores"; // hidden hands are left out
  const notes = [t(`season.${seat.season}`), t(counted, seat), seat.out && t("out")];
  const held = [...seat.hidden.map((season) => back(season)), ...ordered(seat.hand).map((id) => card(id))];
  const hand = !near && h(".hand", null, fan(seat.hidden.length ? "small" : "compact", held), t("in_hand", { count: held.length }));
  const supply = [hand, stock(state, seat, index, controls, drawing), pile(seat, index, controls, drawing)];
  return h(
    "section.seat.rummy",
    { flags: { near, moving: board.mover === index }, "data-seat": index },
    seatHeading(state, board, index, ...notes),
    h(".area", null, h(".supply", null, supply), seat.melds.map((each) => meld(each, controls))),
  );
}

export function boardOf(state, board, controls) {
  const near = board.viewer ?? 0;
  const seats = board.seats.map((_, step) => (near + 1 + step) % board.seats.length); // the near one is last
  const flags = { paired: seats.length > 2, four: seats.length > 3 };
  return [
    h(".seats", { flags }, seats.map((seat) => seatPanel(state, board, seat, controls, seat === near))),
    h(".held", null, near !== state.seat && h("span.note.name", null, seatName(state, near)), ownHand(board.seats[near], board, controls)),
  ];
}

export function promptOf(state, board, { offers, plays, why, selected, move, redraw }) {
  const [only] = selected.length === 1 ? selected.map((key) => parseInt(key)) : [];
  const discard = offers.find(({ move }) => move.kind === "discard" && move.cards[0] === only);
  const buttons = [...plays, ...(discard ? [discard] : [])].map((offer, at) =>
    button(`${offer.move.kind}-${at}`, inWords(state, "do", offer.event, true), () => move(offer.move), {
      primary: offer !== discard,
      [offer.move.kind]: true,
    }),
  );
  const sort = () => {
    byMonth = !byMonth;
    redraw();
  };
  const asked = board.dug === null ? t(`ask.${board.phase}`) : t("ask.dug", { card: deck.names[board.dug] });
  const text = why && selected.length > 1 && why !== "draw_first" ? t(`no.${why}`) : asked;
  return [text, [buttons, button("sort", t(byMonth ? "by_suit" : "by_month"), sort, { quiet: true })]];
}

export const sideOf = () => null;
