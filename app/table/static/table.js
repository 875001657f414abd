// Draws a position, for a match in play and for a replay alike. Each part has a fixed place on the screen.

import { deck } from "./cards.js";
import { byId, fill, gliding, h } from "./dom.js";
import { seatName } from "./events.js";
import * as fishing from "./fishing.js";
import { houseRulesPanel } from "./help.js";
import { logPanel, sheetPanel } from "./scores.js";
import * as seasons from "./seasons.js";
import { setGame, t } from "./words.js";

/** The controls of a board on which nothing can be done. */
export const IDLE = { active: false, offers: [], plays: [], usable: [], selected: [] };

export const engine = () => ({ fishing, seasons })[deck.engine];
export const onPhone = () => matchMedia("(max-width: 900px), (max-height: 500px)").matches;

/** Whose hand and combinations are on show: the viewer's or, with all cards shown, the mover's. */
export const seatOnShow = (board, latest) => board.viewer ?? board.mover ?? latest?.seat ?? 0;

export function drawTable(state, board, controls) {
  const seat = seatOnShow(board, controls.latest);
  setGame(state.game);
  byId("setup").hidden = true;
  byId("match").hidden = false;
  fill(byId("title"), t(`game.${state.game}`), h("small", null, t(board.rounds ? "round_of" : "round", board)));
  gliding([byId("board"), byId("held")], () => {
    const owner = "step" in state && h("span.note.name", null, t(seat === state.seat ? "your_hand" : "hand_of", { seat: seatName(state, seat) }));
    fill(byId("board"), engine().boardOf(state, board, controls));
    fill(byId("held"), owner, engine().heldOf(board, seat, controls));
  });
}

export const scorePanels = (state, board, log, sheet, latest) => [
  sheetPanel(state, board, sheet),
  houseRulesPanel(),
  engine().sideOf(state, board, seatOnShow(board, latest)),
  logPanel(state, log),
];

/** On a phone the side is a drawer over the board. `name` says what it holds, so that new contents start at the top. */
export function drawSide(name, open, ...panels) {
  const side = byId("side");
  byId("match").classList.toggle("drawer", open);
  fill(side, panels);
  if (side.dataset.holds !== name) side.scrollTop = 0;
  side.dataset.holds = name;
}

/** Scrolls the board as little as it can to show these seats, and any meld. If they do not all fit, the last wins. */
export function reveal(seats, meld) {
  const board = byId("board");
  const wanted = [...seats.map((seat) => `[data-seat="${seat}"]`), `[data-key="meld-${meld}"]`];
  for (const panel of wanted.map((each) => board.querySelector(each)).filter(Boolean)) {
    const [own, room] = [panel.getBoundingClientRect(), board.getBoundingClientRect()];
    board.scrollTop += Math.min(Math.max(own.bottom - room.bottom, 0), own.top - room.top);
  }
}
