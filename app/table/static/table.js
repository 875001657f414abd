// Draws a position, for a match in play and for a replay alike.

import { deck } from "./cards.js";
import { byId, fill, gliding } from "./dom.js";
import * as fishing from "./fishing.js";
import { hintPanel, logPanel, sheetPanel, showTitle } from "./panels.js";
import * as seasons from "./seasons.js";

/** The controls of a board on which nothing can be done. */
export const IDLE = { active: false, offers: [], plays: [], usable: [], selected: [] };

// A Seasons hand sticks just above the bar, whose height follows its text.
new ResizeObserver(() => byId("board").style.setProperty("--bar", `${byId("bar").offsetHeight}px`)).observe(byId("bar"));

export const engine = () => ({ fishing, seasons })[deck.engine];

export function drawTable(state, board, log, sheet, controls) {
  const hint = controls.hint && hintPanel(state, controls.hint, controls.move);
  byId("setup").hidden = true;
  byId("match").hidden = false;
  showTitle(state, board);
  gliding(byId("board"), () => fill(byId("board"), engine().boardOf(state, board, controls)));
  fill(byId("side"), hint, sheetPanel(state, board, sheet), logPanel(state, log), engine().sideOf(state, board));
}

/** Scrolls as little as it can to bring an element into view, clear of what sticks to the bottom. */
export function reveal(element) {
  if (!element) return;
  const stuck = byId("bar").offsetHeight + (byId("board").querySelector(".held")?.offsetHeight ?? 0);
  element.style.scrollMarginBottom = `${byId("felt").contains(element) ? stuck + 12 : 0}px`;
  element.scrollIntoView({ block: "nearest" });
}
