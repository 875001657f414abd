// Draws a position, for a match in play and for a replay alike.

import { deck } from "./cards.js";
import { byId, fill, gliding } from "./dom.js";
import * as fishing from "./fishing.js";
import { logPanel, sheetPanel, showTitle } from "./panels.js";
import * as seasons from "./seasons.js";

/** The controls of a board on which nothing can be done. */
export const IDLE = { active: false, offers: [], plays: [], usable: [], selected: [] };

export const engine = () => ({ fishing, seasons })[deck.engine];

export function drawTable(state, board, log, sheet, controls) {
  byId("setup").hidden = true;
  byId("match").hidden = false;
  showTitle(state, board);
  gliding(byId("board"), () => fill(byId("board"), engine().boardOf(state, board, controls)));
  fill(byId("side"), sheetPanel(state, board, sheet), logPanel(state, log), engine().sideOf(state, board));
}
