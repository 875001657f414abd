// Each seat's chance to win, over a match.

import { h, svg } from "./dom.js";
import { seatName } from "./events.js";
import { percent, t } from "./words.js";

const [WIDTH, HEIGHT, LEFT, TOP, FOOT] = [340, 150, 34, 8, 16];
const COLOURS = ["#1d6fb8", "#c4471b", "#37823c", "#7a45a3", "#a87400", "#14827d", "#b84a78"];

/** `go` gets the number of the move that was tapped. With two seats, the line of `focus` says it all. */
export function courseGraph(state, { course, deals, graded }, focus, go) {
  const last = Math.max(course.length - 1, 1);
  const x = (taken) => LEFT + ((WIDTH - LEFT - 6) * taken) / last;
  const y = (share) => TOP + (HEIGHT - TOP - FOOT) * (1 - share);
  const upright = (kind, taken) => svg(`line.${kind}`, { x1: x(taken), x2: x(taken), y1: y(1), y2: y(0) });
  const seats = state.names.length === 2 && focus !== null ? [focus] : state.names.map((_, seat) => seat);
  const levels = [0, 0.5, 1].map((share) => [
    svg("line.grid", { x1: x(0), x2: x(last), y1: y(share), y2: y(share) }),
    svg("text", { x: LEFT - 4, y: y(share) + 3, "text-anchor": "end" }, percent(share)),
  ]);
  const rounds = deals.map((taken, at) => [
    upright("grid", taken),
    svg("text", { x: (x(taken) + x(deals[at + 1] ?? last)) / 2, y: HEIGHT - 4, "text-anchor": "middle" }, at + 1),
  ]);
  const lines = seats.map((seat) => {
    const points = course.map((shares, taken) => `${x(taken).toFixed(1)},${y(shares[seat]).toFixed(1)}`).join(" ");
    return svg("polyline", { points, stroke: COLOURS[seat], flags: { focus: focus === null || seat === focus } });
  });
  const slips = graded
    .filter(([, seat, grade]) => ["mistake", "blunder"].includes(grade) && (focus === null || seat === focus))
    .map(([move, seat, grade]) => {
      const share = course[move - 1][seat];
      return svg(`circle.${grade}`, { cx: x(move - 1), cy: y(share), r: grade === "blunder" ? 4 : 2.8, stroke: COLOURS[seat] });
    });
  const onclick = ({ clientX, currentTarget }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    const taken = Math.round((last * (((clientX - left) * WIDTH) / width - LEFT)) / (x(last) - LEFT));
    go(Math.min(Math.max(taken, 0), last) + 1);
  };
  const attributes = { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": t("review.course"), onclick };
  const now = course[Math.min(state.move, course.length) - 1];
  const key = seats.map((seat) => h("span.key", { vars: { colour: COLOURS[seat] } }, `${seatName(state, seat)} ${percent(now[seat])}`));
  return [svg("svg.graph", attributes, levels, rounds, upright("cursor", state.move - 1), lines, slips), h(".keys", null, key)];
}
