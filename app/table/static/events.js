// Seats, moves and results, in words.

import { card, cardName, fan } from "./cards.js";
import { h } from "./dom.js";
import { has, listed, parts, t, word } from "./words.js";

export function seatName({ names, seat: own }, seat) {
  if (seat === own) return t("you");
  const twins = names.filter((name, at) => at !== own && name === names[seat]).length > 1;
  return word("level", names[seat]) + (twins ? ` ${seat + 1 - (seat > own)}` : ""); // as the form numbers opponents
}

/** For a match that tried a position again: from which move, with a link to the match that it came from. */
export function retryMark({ retry }) {
  const link = retry?.original && h("a", { href: `#${new URLSearchParams({ review: retry.original, move: retry.move })}` }, t("retry.original"));
  return retry && h("span.retry", null, h("span.tag", null, t("retry.from", retry)), link);
}

export function seatHeading(state, board, seat, ...notes) {
  const name = h("b.name", null, board.mover === seat && "▶ ", seatName(state, seat));
  const total = t("total_is", { points: board.seats[seat].total });
  return h("span.heading", null, name, [total, ...notes].map((note) => note && h("span.note", null, note)));
}

/** An event as a move to make (`do`) or as one that was made (`did`), with cards as names or as pictures. */
export function inWords(state, tense, event, pictures = false) {
  const show = (cards = [], stands = []) =>
    pictures
      ? cards.length && fan("tiny", cards.map((id, at) => card(id, { stands: stands[at] })))
      : cards.map((id, at) => cardName(id, stands[at])).join(", ");
  const fields = { ...event, cards: show(event.cards, event.stands), took: show(event.took), dug: show(event.dug) };
  for (const key of ["seat", "owner"]) if (key in event) fields[key] = seatName(state, event[key]);
  const key = `${tense}.${event.verb}`;
  // A stock or a meld may be the player's, or else the mover's own.
  const whose = "owner" in event && (event.owner === state.seat ? "yours" : event.own && "own");
  return [event.dug ? parts("do.dig_then", fields) : [], parts(has(`${key}.${whose}`) ? `${key}.${whose}` : key, fields)].flat();
}

/** A single card of a fishing game is named beside its picture, since its name is how players know it. */
export function moveLabel(state, event) {
  const named = ["play", "choose", "take", "dig", "discard"].includes(event.verb);
  const picture = named && fan("tiny", [card(event.cards[0])]);
  const lying = event.takes?.map((id) => cardName(id)) ?? [];
  const takes = lying.length > 0 && t("and_take", { cards: listed(lying, lying.length === 2 ? "disjunction" : "conjunction") });
  return h("span.move", null, picture, h("span", null, inWords(state, "do", event, !named), takes));
}

export function verdict(state, { winners }) {
  const names = listed(winners.map((seat) => seatName(state, seat)));
  if (winners.length !== 1) return winners.length ? t("shared_by", { names }) : t("no_winner");
  return winners[0] === state.seat ? t("you_won") : t("won_by", { names });
}
