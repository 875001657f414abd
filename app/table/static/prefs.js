// What the browser remembers of a player's choices.

import { select } from "./dom.js";
import { t } from "./words.js";

export const PACES = { slow: 2000, normal: 1100, fast: 500, instant: 0 }; // milliseconds for a rival's move
const CHOICES = { pace: Object.keys(PACES), goal: ["win", "margin"], lessons: ["on", "off"], sort: ["suit", "month"] };
const USUAL = { pace: "normal" }; // otherwise the first

export function pref(name) {
  const stored = localStorage.getItem(name);
  return CHOICES[name].includes(stored) ? stored : (USUAL[name] ?? CHOICES[name][0]);
}

export function prefControl(name, changed) {
  const set = (value) => {
    localStorage.setItem(name, value);
    changed?.();
  };
  return select(name, CHOICES[name].map((value) => [value, t(`${name}.${value}`)]), pref(name), set, t(name));
}

/** A stored mapping; an empty one if there is none, or it is damaged. */
export function recall(name) {
  try {
    return { ...JSON.parse(localStorage.getItem(name)) };
  } catch {
    return {};
  }
}

export const remember = (name, changes) => localStorage.setItem(name, JSON.stringify({ ...recall(name), ...changes }));
