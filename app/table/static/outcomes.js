// The spread of margins after playing on, as a small bar chart. The call task shows it too.

import { svg } from "./dom.js";

const [WIDTH, TOP, BASE] = [320, 26, 84];
const MOST_BARS = 13;
const TAIL = 0.01; // the chance, at most, that an outer bar gathers from beyond its own range

const signed = (number) => (number > 0 ? `+${number}` : `${number}`.replace("-", "−"));

/** Bars of whole margins, with 0 in one of its own. Each has its `low` and `high` margin and its `chance`. */
function barsOf(outcomes, stop) {
  const quantile = (list) => list.find((_, at) => list.slice(0, at + 1).reduce((sum, [, chance]) => sum + chance, 0) > TAIL)[0];
  const [least, most] = [Math.min(quantile(outcomes), -1), Math.max(quantile(outcomes.toReversed()), stop)];
  const step = Math.max(Math.ceil((most - least) / (MOST_BARS - 3)), 1);
  const place = (margin) => Math.sign(margin) * Math.ceil(Math.abs(Math.min(Math.max(margin, least), most)) / step);
  const bars = Array.from({ length: place(most) - place(least) + 1 }, (_, at) => ({ place: at + place(least), chance: 0 }));
  for (const [margin, chance] of outcomes) bars[place(margin) - place(least)].chance += chance;
  const inner = (bar) => Math.sign(bar.place) * (step * Math.abs(bar.place) - step + 1);
  const label = (bar, at) => {
    const isOuter = !at || at === bars.length - 1;
    if (isOuter) return `${at ? "≥" : "≤"}${signed(inner(bar))}`;
    return bar.place && step > 1 ? `${bar.place < 0 ? "−" : ""}${Math.abs(inner(bar))}–${step * Math.abs(bar.place)}` : signed(bar.place * step);
  };
  return [bars.map((bar, at) => ({ ...bar, label: label(bar, at) })), place(stop) - place(least)];
}

/** `outcomes` are [margin, chance] pairs in ascending order. `words` has a `title`, and names for `stop`, `loss` and `gain`. */
export function outcomesChart(outcomes, stop, words) {
  const [bars, stopAt] = barsOf(outcomes, stop);
  const [width, tallest] = [WIDTH / bars.length, Math.max(...bars.map((bar) => bar.chance))];
  const text = (x, y, content, more) => svg("text", { x, y, "text-anchor": "middle", "font-size": 10.5, fill: "#2b2320", ...more }, content);
  const drawn = bars.map(({ place, chance, label }, at) => {
    const [middle, height] = [(at + 0.5) * width, (chance / tallest) * (BASE - TOP)];
    const fill = place < 0 ? "#b5443a" : place ? "#2f7d5b" : "#8d8676";
    return [
      svg("rect", { x: at * width + 1.5, y: BASE - height, width: width - 3, height, fill }),
      chance > 0 && text(middle, BASE - height - 3, chance < 0.005 ? "<1%" : `${Math.round(100 * chance)}%`),
      text(middle, BASE + 12, label, bars.length > 9 && { "font-size": 8.5 }),
    ];
  });
  const x = (stopAt + 0.5) * width;
  const marks = [
    text(x, 10, `${words.stop} ▾`, { "text-anchor": "end", x: x + 4, "font-weight": "bold" }),
    text(0, BASE + 25, `← ${words.loss}`, { "text-anchor": "start", fill: "#b5443a" }),
    text(WIDTH, BASE + 25, `${words.gain} →`, { "text-anchor": "end", fill: "#2f7d5b" }),
  ];
  return svg("svg.outcomes", { viewBox: `0 0 ${WIDTH} ${BASE + 29}`, role: "img", "aria-label": words.title }, drawn, marks);
}
