// The board of Seasons. Which moves are legal is always the server's word: `offers` and `plays`.

import { back, card, deck, FACES, fan, gap, spread } from "./cards.js";
import { closing, openDialog } from "./dialogs.js";
import { button, h } from "./dom.js";
import { inWords, moveLabel, seatHeading, seatName } from "./events.js";
import { hintBadge } from "./hint.js";
import { figure, gallery, magnify } from "./look.js";
import { pref } from "./prefs.js";
import { lastDevice } from "./taps.js";
import { t } from "./words.js";

const NATURALS = 48;

/** Keys that tell a back's two Wilds apart. */
export const handKeys = (hand) => hand.map((id, at) => `${id}-${at - hand.indexOf(id)}`);

function ordered(hand) {
  const rank = (id) => (id % FACES < NATURALS ? (id % FACES) % 12 : id % FACES);
  return pref("sort") === "month" ? [...hand].sort((a, b) => rank(a) - rank(b)) : hand;
}

export function heldOf(board, index, { active, selected, toggle, usable, hint, redraw }) {
  const hand = ordered(board.seats[index].hand);
  const keys = handKeys(hand);
  const select = (at) => () => {
    magnify(selected.includes(keys[at]) ? null : hand[at]);
    toggle(keys[at]);
  };
  const cards = hand.map((id, at) =>
    card(id, {
      key: `hand-${keys[at]}`,
      onclick: active && select(at),
      pressed: active ? selected.includes(keys[at]) : undefined,
      flags: { legal: active && board.phase !== "drawing", takes: usable.includes(id) },
      badge: board.dug === id ? "!" : hintBadge(hint, (event) => !["take", "dig"].includes(event.verb) && event.cards?.includes(id)),
    }),
  );
  const other = pref("sort") === "month" ? "suit" : "month";
  const sort = () => {
    localStorage.setItem("sort", other);
    redraw();
  };
  return h(".hand.rummy", null, spread("medium", cards), button("sort", t(`sort.${other}`), redraw && sort, { quiet: true }));
}

const offerButton = (state, offer, move, key, flags) => button(key, moveLabel(state, offer.event), closing(() => move(offer.move)), flags);

/** Asks which of several plays is meant. Each is shown with the meld that it would join. */
function chooseAmong(state, board, plays, move) {
  const melds = board.seats.flatMap((seat) => seat.melds);
  const choice = (offer, at) => {
    const onto = melds.find(({ index }) => index === offer.event.meld);
    return h(".way", null, offerButton(state, offer, move, `way-${at}`, { primary: true }), onto && meldCards(onto));
  };
  return openDialog("look", t("which_play"), plays.map(choice));
}

function stock(state, board, index, { active, offers, move, hint }) {
  const seat = board.seats[index];
  const offer = offers.find(({ move }) => move.kind === "draw" && move.target === index);
  const top = (more) => (seat.stock ? back(seat.stock_back, more) : gap());
  const title = t("look.stock_of", { seat: seatName(state, index), count: seat.stock });
  const why = board.phase !== "drawing" ? "already_drawn" : seat.stock ? "stock_back" : "stock_empty";
  const look = () => {
    const told = offer ? offerButton(state, offer, move, "draw-here", { primary: true, final: true }) : active && h("p", null, t(`no.${why}`));
    openDialog("look", title, h(".one", null, h(".huge", null, top()), h("div", null, h("p", null, t("look.stock")), told)));
  };
  const onclick = () => (offer && lastDevice() !== "touch" ? move(offer.move) : look());
  const badge = hintBadge(hint, (event) => event.verb === "draw" && event.owner === index);
  const attributes = { "data-key": `stock-${index}`, "aria-label": title, onclick, flags: { offered: offer, final: offer } };
  return h("button.stock.medium", attributes, top({ flags: { legal: offer }, badge }), t("stock", seat));
}

/** A pile opens before anything is dug from it, since a buried card shows too little of itself to aim at. */
function pile(state, board, index, { active, offers, plays, move, hint }) {
  const cards = board.seats[index].pile;
  const lies = (place) => (event) => event.place === place && (event.pile ?? event.owner) === index;
  const from = (among, place) => among.filter(({ event }) => lies(place)(event));
  const title = t("look.pile_of", { seat: seatName(state, index), count: cards.length });
  const look = () => {
    const choices = (place) => from(offers, place).map((offer) => button(`pile-${index}-${place}`, t(`pile.${offer.event.verb}`, { count: offer.event.took.length }), closing(() => move(offer.move)), { primary: true }));
    const withSelection = cards.flatMap((_, place) => from(plays, place));
    openDialog("look", title, [
      active && h("p.faint", null, t(board.phase === "drawing" ? "no.dig" : "no.already_drawn")),
      withSelection.map((offer, at) => offerButton(state, offer, move, `way-${at}`, { primary: true })),
      gallery(cards.map((id, place) => figure(id, null, choices(place))).reverse()),
    ]);
  };
  const faces = cards.map((id, place) =>
    card(id, { flags: { legal: from(offers, place).length, marked: from(plays, place).length }, badge: hintBadge(hint, lies(place)) }),
  );
  const [top] = from(offers, cards.length - 1);
  const onclick = ({ target }) => (top && lastDevice() === "mouse" && faces.at(-1).contains(target) ? move(top.move) : look());
  const attributes = { "data-key": `pile-${index}`, "aria-label": title, onclick, flags: { offered: top } };
  return h("button.pile", attributes, h("span.shingles.medium", null, faces.length ? faces : gap()), t("discards"));
}

function meldCards({ index, cards, stands }, latest) {
  const fresh = (id) => latest?.meld === index && latest.cards.includes(id);
  return h("span.shingles.compact", null, cards.map((id, at) => card(id, { stands: stands[at], flags: { marked: fresh(id) } })));
}

/** With cards selected, a tap plays them here or says why not. Such a play can be taken back. */
function meld(state, board, owner, each, { selected, plays, playsOn, move, latest }) {
  const title = t("look.meld_of", { number: each.index + 1, seat: seatName(state, owner) });
  const onclick = async () => {
    const found = selected.length ? await playsOn(each.index) : { offers: [] };
    if (!found) return;
    if (found.offers.length === 1) return move(found.offers[0].move);
    if (found.offers.length) return chooseAmong(state, board, found.offers, move);
    const figures = each.cards.map((id, at) => figure(id, each.stands[at]));
    openDialog("look", title, [found.why && h("p.why", null, t(`no.${found.why}`)), gallery(figures)]);
  };
  const target = plays.some(({ event }) => event.meld === each.index);
  const attributes = { "data-key": `meld-${each.index}`, "aria-label": title, onclick, flags: { target } };
  return h("button.meld", attributes, meldCards(each, latest), t("meld_number", { number: each.index + 1 }));
}

function hiddenHand(state, seat, index) {
  const count = seat.hidden.length + seat.hand.length;
  const backs = () => seat.hidden.map((season) => back(season));
  const look = () =>
    openDialog("look", t("look.hand_of", { seat: seatName(state, index), count }), [
      seat.hidden.length > 0 && [h("p.faint", null, t("look.known")), spread("medium", backs())],
      seat.hand.length > 0 && gallery(ordered(seat.hand).map((id) => figure(id))),
    ]);
  const cards = fan("small", [...backs(), ...ordered(seat.hand).map((id) => card(id))]);
  return h("button.hand", { "data-key": `held-${index}`, onclick: look, flags: { closed: seat.hidden.length } }, cards, t("in_hand", { count }));
}

function seatPanel(state, board, index, controls) {
  const seat = board.seats[index];
  const counted = [null, index].includes(board.viewer) ? "would_score" : "area_scores"; // hidden hands are left out
  const notes = [t(`season.${seat.season}`), seat.out ? t("out") : t(counted, seat)];
  const hand = index !== board.viewer && !seat.out && hiddenHand(state, seat, index);
  const supply = [hand, stock(state, board, index, controls), pile(state, board, index, controls)];
  return h(
    "section.seat.rummy",
    { flags: { near: index === (board.viewer ?? 0), moving: board.mover === index }, "data-seat": index },
    seatHeading(state, board, index, ...notes),
    h(".area", null, h(".supply", null, supply), seat.melds.map((each) => meld(state, board, index, each, controls))),
  );
}

export function boardOf(state, board, controls) {
  const seats = board.seats.map((_, step) => ((board.viewer ?? 0) + 1 + step) % board.seats.length); // the near one is last
  const flags = { paired: seats.length > 2, four: seats.length > 3 };
  return h(".seats", { flags }, seats.map((seat) => seatPanel(state, board, seat, controls)));
}

/** The first button is always one that can be taken back, and the second never. */
export function promptOf(state, board, { offers, plays, why, selected, picked, move }) {
  const brief = ({ event }) => (event.dug ? t("pile.dig_and_play", { card: deck.names[event.dug[0]] }) : t(`brief.${event.verb}`, event));
  const taking = picked?.move.kind === "take" && picked;
  let first = button("play", t("brief.none"), null);
  if (taking) first = button("play", inWords(state, "do", taking.event), () => move(taking.move), { primary: true });
  else if (plays.length === 1) first = button("play", brief(plays[0]), () => move(plays[0].move), { primary: true });
  else if (plays.length) first = button("play", t("ways", { count: plays.length }), () => chooseAmong(state, board, plays, move), { primary: true });

  const drawing = board.phase === "drawing";
  const draws = offers.filter(({ move }) => move.kind === "draw");
  const draw = picked?.move.kind === "draw" ? picked : (draws.find(({ event }) => event.own) ?? draws[0]);
  const discard = selected.length === 1 && offers.find(({ move }) => move.kind === "discard" && move.cards[0] === parseInt(selected[0]));
  const last = drawing ? draw : discard;
  const words = last ? inWords(state, "do", last.event) : t(drawing ? "brief.draw" : "brief.discard");
  const second = button(drawing ? "draw" : "discard", words, last && (() => move(last.move)), { final: true });

  const asked = board.dug === null ? t(drawing && !draws.length ? "ask.no_stock" : `ask.${board.phase}`) : t("ask.dug", { card: deck.names[board.dug] });
  const refused = why && why !== "draw_first" && !(selected.length === 1 && parseInt(selected[0]) === board.dug) && t(`no.${why}`);
  return { text: plays.length === 1 ? inWords(state, "do", plays[0].event) : refused || asked, first, second };
}

export const sideOf = () => null;
