// Explains each rule when it first comes up in a game.

import { deck, FACES } from "./cards.js";
import { openDialog } from "./dialogs.js";
import { h } from "./dom.js";
import { pref, recall, remember } from "./prefs.js";
import { inForce, topicSection, topicsOfLines } from "./topics.js";
import { t } from "./words.js";

const OF_VERB = {
  stop: ["call"],
  continue: ["call"],
  reap: ["reaping", "lucky"],
  dig: ["dig"],
  meld: ["meld"],
  lay: ["lay"],
  steal: ["steal", "steal_rivals"],
};
const OF_PHASE = { call: ["call", "exhausted", "dealer_point"], reaping: ["reaping", "lucky"] };

function fishingTopics({ seats, viewer, phase, mover }) {
  const isSnow = (id) => deck.kinds[id].includes("snow");
  const snowed = (row) => "unsure" in row || ("spoiled" in row && isSnow(row.spoiled));
  return [
    seats.some((seat) => seat.progress.some(snowed)) ? ["snow_hand", "snow_captures"] : [],
    seats.flatMap((seat) => topicsOfLines(Object.keys(seat.extras))),
    mover === viewer ? (OF_PHASE[phase] ?? []) : [],
  ];
}

const HELD_BACK = 5; // turns after which a rival with no meld calls for a word

function seasonsTopics({ seats, viewer }, { log }) {
  const round = log.slice(log.findLastIndex(({ verb }) => verb === "deal"));
  const turns = (seat) => round.filter((event) => event.verb === "discard" && event.seat === seat).length;
  const holding = seats.some((seat, at) => at !== viewer && !seat.melds.length && turns(at) >= HELD_BACK);
  const tabled = seats.flatMap((seat) => seat.melds.flatMap((meld) => meld.cards.map((id) => id % FACES)));
  const special = { 48: "holiday", 49: "holiday", 50: "holiday", 51: "holiday", 52: "birthday", 53: ["wild", "wild_anywhere"] };
  return [...tabled.map((face) => special[face] ?? []), holding ? ["holding"] : []];
}

/** Those of these topics that the player has yet to read in this game. They then count as read. */
export function unread(game, topics) {
  const fresh = pref("lessons") === "on" ? inForce(topics).filter((topic) => !recall("read")[`${game}.${topic}`]) : [];
  if (fresh.length) remember("read", Object.fromEntries(fresh.map((topic) => [`${game}.${topic}`, true])));
  return fresh;
}

/** What a board, and the event that led to it, bring up for the first time. */
export function newTopics(state, board, event) {
  const onBoard = (deck.engine === "seasons" ? seasonsTopics : fishingTopics)(board, state);
  const undo = state.can_take_back && !event ? ["take_back"] : [];
  return unread(state.game, ["goal", "turn", "values", "trump", OF_VERB[event?.verb] ?? [], onBoard, undo].flat(2));
}

export const teach = (topics) =>
  openDialog("lesson", t("lesson"), [topics.map(topicSection), h("p.faint", null, t("lesson.more"))], t("got_it"));
