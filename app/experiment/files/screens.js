// What the task shows. Text only ever becomes text nodes.

import calls from "./calls.js";
import { h } from "./dom.js";
import { outcomesChart } from "./outcomes.js";
import WORDS from "./words.js";

const NEAREST = 2; // unfinished combinations named for a seat
export const signed = (number) => (number > 0 ? `+${number}` : `${number}`.replace("-", "−"));

export async function screensIn(language) {
  const [words, deck] = [WORDS[language], calls.words[language]];
  const t = (key, fields = {}) => words[key].replace(/\{(\w+)\}/g, (_, name) => fields[name]);
  const sources = {};
  for (const id in deck.names) sources[id] = URL.createObjectURL(new Blob([deck.drawings[`card-${id}`]], { type: "image/svg+xml" }));
  const loaded = Object.values(sources).map((src) => h("img", { src })); // first, so that no response time includes that
  await Promise.all(loaded.map((image) => image.decode()));

  const card = (id) => h("span.card", { "data-card": id }, h("img", { src: sources[id], alt: deck.names[id], title: deck.names[id] }));
  const fan = (size, ids) => h(`span.fan.${size}`, null, ids.map((id) => h("span.slot", null, card(id))));
  const paragraphs = (...texts) => texts.map((text) => text && h("p", null, text));

  function holdings(title, seat, ...notes) {
    const rows = seat.progress.map((row, k) => ({ ...row, name: deck.combinations[k].name }));
    const near = rows.filter((row) => row.open && row.have && row.have < row.need).sort((a, b) => a.need - a.have - (b.need - b.have));
    const chips = [
      notes.map((note) => note && h("span.chip", null, note)),
      rows.filter((row) => row.points).map((row) => h("span.chip.made", null, `${row.name} ${row.points}`)),
      near.slice(0, NEAREST).map((row) => h("span.chip", null, `${row.name} ${row.have}/${row.need}`)),
    ];
    return [h("div", null, h("b", null, title), chips), fan("small", seat.captures.toSorted((a, b) => deck.ranks[b] - deck.ranks[a]))];
  }

  function call({ board, stop, outcomes }, step, number, count) {
    const [mine, ...rivals] = board.seats.map((_, place) => board.seats[(board.viewer + place) % board.seats.length]);
    const trump = board.trump && t("trump", { month: deck.months[board.trump - 1] });
    return [
      h(".step", null, t(step, { number, count }), h("progress", { value: number - 1, max: count })),
      h(
        ".board",
        null,
        rivals.map((seat) => holdings(t("rival"), seat, t("cards", { count: seat.hidden.length }), seat.continued > 0 && t("continued"))),
        h("div", null, h("b", null, t("table")), trump),
        h(".spread", null, board.table.map(card)),
        holdings(t("own"), mine),
        h("b", null, t("hand")),
        h(".spread", null, mine.hand.map(card)),
      ),
      h("p.question", null, t("ask", { points: signed(stop) })),
      calls.show_odds && outcomesChart(outcomes, stop, words.chart),
    ];
  }

  function combination({ name, points, further, need, kind, cards, trump }) {
    const needs = [need > 0 && `${need} × ${deck.kinds[kind] ?? kind}`, trump && t("whole_month"), fan("tiny", cards)];
    return h("tr", null, h("td", null, name), h("td", null, needs), h("td", null, `${points}${further ? "+" : ""}`));
  }

  const stakes = ["loser_pays", "penalty", "has_call_bonus", "doubling_from"].filter((rule) => calls.stakes[rule] > Number(rule === "penalty"));
  const nobody = t(calls.stakes.dealer_points ? "dealer" : "nobody");
  const instructions = [
    [h("h1", null, t("title")), paragraphs(t("welcome", { count: calls.trials.length }))],
    [h("h1", null, t("game")), paragraphs(t("rules")), h("table", null, deck.combinations.filter((each) => each.in_play).map(combination))],
    [h("h1", null, t("choice")), paragraphs(t("stop"), t("on", { nobody }), ...stakes.map((rule) => t(rule, calls.stakes)), t("alone"), calls.show_odds && t("odds"))],
  ];
  return { t, call, instructions, questions: words.questions, answers: deck.answers, loaded };
}
