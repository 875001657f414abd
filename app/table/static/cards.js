// Cards as elements, and ways to lay them out. The drawings come from the server, as SVG.

import { api } from "./api.js";
import { h } from "./dom.js";
import { language, t } from "./words.js";

export const FACES = 54; // of a Seasons back
export let deck;
const images = new Map(); // a kept image stays loaded, so its copies show at once
const places = new Map();

export async function loadDeck(path) {
  deck = await api(`${path}/deck?language=${language}`);
  for (const image of images.values()) URL.revokeObjectURL(image.src);
  images.clear();
  places.clear();
}

function drawing(name) {
  if (!images.has(name)) {
    const src = URL.createObjectURL(new Blob([deck.drawings[name]], { type: "image/svg+xml" }));
    images.set(name, h("img", { src, alt: "", draggable: "false" }));
  }
  return images.get(name).cloneNode();
}

export const cardName = (id, stands) => deck.names[id] + (stands ? ` = ${stands}` : "");

/** A face. With `onclick` it is a button, and `key` names it for the focus. Any other enlarges on a tap. */
export function card(id, { onclick, key, stands, badge, pressed, flags, ...events } = {}) {
  const attributes = {
    title: cardName(id, stands),
    "aria-label": cardName(id, stands),
    "aria-pressed": pressed?.toString(),
    role: !onclick && "img",
    "data-card": id,
    "data-key": key,
    onclick,
    flags: { ...flags, standing: stands },
    ...events,
  };
  const marks = [stands && h("span.stands", null, `=${stands}`), badge && h("span.badge", null, badge)];
  return h(onclick ? "button.card" : "span.card", attributes, drawing(`card-${id}`), marks);
}

export function back(season, { flags, badge } = {}) {
  const mark = badge && h("span.badge", null, badge);
  return h("span.card", { "aria-label": t("face_down"), role: "img", flags }, drawing(`back-${season}`), mark);
}

export const gap = () => h("span.card.empty");

/** Cards that overlap as much as their room needs. `size` is a class, from tiny to huge. */
export const fan = (size, cards) => h(`span.fan.${size}`, null, cards.map((each) => h("span.slot", null, each)));

/** Cards that never overlap, in as many rows as they need. */
export const spread = (size, cards) => h(`.spread.${size}`, null, cards);

/** Cards as large as their box allows, with room kept for at least `least`. A null leaves its place empty. */
export function fitted(cards, least = 1) {
  const count = Math.max(cards.length, least);
  const vars = Object.fromEntries([1, 2, 3, 4].map((rows) => [`in-${rows}`, Math.ceil(count / rows)]));
  return h(".fitted", { vars }, h("div", null, cards.map((each) => each ?? h("span"))));
}

/**
 * These cards in the places that they last had under this name, with a null where one has left.
 * New ones fill the gaps or, for cards that are `ordered`, lay all of them out afresh.
 */
export function steady(name, cards, ordered) {
  const kept = (places.get(name) ?? []).map((id) => (cards.includes(id) ? id : null));
  const added = cards.filter((id) => !kept.includes(id));
  places.set(name, ordered && added.length ? cards : [...kept.map((id) => id ?? added.shift() ?? null), ...added]);
  return places.get(name);
}
