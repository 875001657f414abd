// Cards as elements. The drawings come from the server, as SVG.

import { api } from "./api.js";
import { h } from "./dom.js";
import { language, t } from "./words.js";

export const FACES = 54; // of a Seasons back; its last is the Wild, of which there are two
export let deck;
const images = new Map(); // a kept image stays loaded, so its copies show at once

export async function loadDeck(path) {
  deck = await api(`${path}/deck?language=${language}`);
  for (const image of images.values()) URL.revokeObjectURL(image.src);
  images.clear();
}

function drawing(name) {
  if (!images.has(name)) {
    const src = URL.createObjectURL(new Blob([deck.drawings[name]], { type: "image/svg+xml" }));
    images.set(name, h("img", { src, alt: "", draggable: "false" }));
  }
  return images.get(name).cloneNode();
}

/** A face. With `onclick` it is a button, and `key` names it for the focus. */
export function card(id, { onclick, key, stands, badge, pressed, flags, ...events } = {}) {
  const name = deck.names[id] + (stands ? ` = ${stands}` : "");
  const attributes = {
    title: name,
    "aria-label": name,
    "aria-pressed": pressed?.toString(),
    role: !onclick && "img",
    "data-card": id,
    "data-twin": deck.engine === "seasons" && id % FACES === FACES - 1,
    "data-key": key,
    onclick,
    flags,
    ...events,
  };
  const marks = [stands && h("span.stands", null, `=${stands}`), badge && h("span.badge", null, badge)];
  return h(onclick ? "button.card" : "span.card", attributes, drawing(`card-${id}`), marks);
}

export function back(season, { onclick, key, flags, label, badge } = {}) {
  const name = label ?? t("face_down");
  const attributes = { "aria-label": name, title: name, role: !onclick && "img", "data-key": key, onclick, flags };
  const mark = badge && h("span.badge", null, badge);
  return h(onclick ? "button.card" : "span.card", attributes, drawing(`back-${season}`), mark);
}

/** Cards that overlap as much as their room needs. `size` is a class: tiny, small, medium or large. */
export const fan = (size, cards) => h(`.fan.${size}`, null, cards.map((each) => h(".slot", null, each)));

/** Cards that never overlap, in as many rows as they need. */
export const spread = (size, cards) => h(`.spread.${size}`, null, cards);
