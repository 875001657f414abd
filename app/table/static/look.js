// A closer look: any card or pile, enlarged and named.

import { card, cardName, deck, FACES } from "./cards.js";
import { openDialog } from "./dialogs.js";
import { byId, fill, h } from "./dom.js";
import { explain } from "./topics.js";
import { listed, signed, t, word } from "./words.js";

const LOUPE_MS = 1800;
const [FIRST_HOLIDAY, BIRTHDAY] = [48, 52]; // faces in Seasons; the Wild follows
let fading;

function fishingNotes(id) {
  const month = Math.floor(id / 4);
  const serves = (each) => each.in_play && (each.cards.includes(id) || deck.kinds[id].includes(each.kind));
  const names = deck.combinations.filter(serves).map((each) => each.name);
  const snow = deck.kinds[id].includes("snow") && ["snow_hand", "snow_captures"].map(explain);
  return [
    t("look.month", { number: month + 1, month: deck.months[month] }),
    t("look.kinds", { kinds: listed(deck.kinds[id].map((kind) => word("kind", kind))) }),
    "values" in deck.topics && t("look.value", { points: deck.values[id] }),
    names.length > 0 && t("look.serves", { names: names.join(", ") }),
    snow,
  ];
}

function seasonsNotes(id) {
  const face = id % FACES;
  const kind = face < FIRST_HOLIDAY ? "months" : face < BIRTHDAY ? "holidays" : face === BIRTHDAY ? "birthdays" : "wilds";
  const points = { tabled: signed(deck.points[`area_${kind}`]), held: signed(deck.points[`hand_${kind}`]) };
  const topics = { months: [], holidays: ["holiday"], birthdays: ["birthday"], wilds: ["wild", "wild_anywhere"] };
  return [t("look.back", { season: t(`season.${Math.floor(id / FACES)}`) }), t("look.points", points), topics[kind].map(explain)];
}

function lookAtCard(id) {
  const notes = (deck.engine === "seasons" ? seasonsNotes : fishingNotes)(id).flat();
  const paragraphs = notes.map((note) => note && h("p", null, note));
  return openDialog("look", cardName(id), h(".one", null, h(".huge.shown", null, card(id)), h("div", null, paragraphs)));
}

/** A large card over its name, and whatever can be done with it. */
export const figure = (id, stands, ...more) =>
  h("figure", null, card(id, { stands }), h("figcaption", null, cardName(id, stands)), more);

export const gallery = (figures) => (figures.length ? h(".gallery", null, figures) : h("p.faint", null, t("look.none")));

/** Shows a card that has just been selected. It takes no taps and soon goes, so it is never in the way. */
export function magnify(id) {
  clearTimeout(fading);
  byId("loupe").hidden = id === null;
  if (id === null) return;
  fill(byId("loupe"), card(id), h("b", null, cardName(id)));
  fading = setTimeout(() => magnify(null), LOUPE_MS);
}

addEventListener("click", ({ target }) => {
  const face = target.closest("span[data-card]");
  if (face && !face.closest("button, a, .shown")) lookAtCard(Number(face.dataset.card));
});
