// Stepping through recorded matches. The address holds the place, so a reload keeps it.

import { api, report } from "./api.js";
import { loadDeck } from "./cards.js";
import { button, byId, fill, h, select } from "./dom.js";
import { inWords, seatName, verdict } from "./panels.js";
import { drawTable, IDLE, reveal } from "./table.js";
import { minus, t } from "./words.js";

const STEP_MS = 1400;

export class Replay {
  timer = null;

  constructor(menu, retool) {
    const asked = new URLSearchParams(location.hash.slice(1));
    const number = (key, otherwise) => (/^\d+$/.test(asked.get(key)) ? Number(asked.get(key)) : otherwise);
    this.matches = menu.matches;
    this.retool = retool;
    const match = Math.min(number("match", menu.first), menu.matches.length - 1);
    const seat = number("seat", asked.has("seat") ? null : menu.seat);
    const step = number("step", match === menu.first ? menu.step : 0);
    this.place = { match, seat: seat < menu.matches[match].names.length ? seat : null, step };
  }

  open() {
    byId("match").classList.add("replay");
    return this.go({}, true);
  }

  translate() {
    return this.go({}, true);
  }

  leave() {
    clearInterval(this.timer);
  }

  tools() {
    const { match, seat } = this.place;
    const titles = this.matches.map(({ names, totals }, at) => [at, `${at + 1}. ${names.join(" – ")} ${totals.map(minus).join(":")}`]);
    const own = this.matches[match];
    const seats = [[null, t("all_cards")], ...own.names.map((_, at) => [at, t("seen_by", { seat: seatName(own, at) })])];
    return [
      titles.length > 1 && select("match", titles, match, (at) => this.go({ match: at, seat: null, step: 0 }, true), t("match")),
      select("seat", seats, seat, (at) => this.go({ seat: at }), t("seat")),
    ];
  }

  async go(changes, newDeck = false) {
    const place = (this.place = { ...this.place, ...changes });
    const path = `replays/${place.match}`;
    try {
      if (newDeck) await loadDeck(path);
      const state = await api(`${path}?step=${place.step}${place.seat === null ? "" : `&seat=${place.seat}`}`);
      if (place !== this.place) return;
      Object.assign(place, { step: state.step });
      history.replaceState(null, "", `#match=${place.match}&seat=${place.seat ?? "all"}&step=${place.step}`);
      this.state = state;
      if (state.step === state.steps) this.run(false);
      if (newDeck) this.retool();
      this.draw();
      this.uncover(newDeck);
    } catch (error) {
      this.run(false);
      report(error.message);
    }
  }

  /** Scrolls the near hand out from under the bar, unless the viewer has scrolled up to the other seats. */
  uncover(always) {
    const [near, bar] = [byId("board").querySelector(".near"), byId("bar").getBoundingClientRect()];
    const { top, bottom } = near.getBoundingClientRect();
    if (bottom > bar.top && (always || top < bar.top)) reveal(near.querySelector(".hand"));
  }

  step(by) {
    return this.go({ step: Math.min(Math.max(this.place.step + by, 0), this.state.steps) });
  }

  /** To the start of the next round, or back to that of this or the one before. */
  jump(forward) {
    const { rounds, step, steps } = this.state;
    return this.go({ step: forward ? (rounds.find((at) => at > step) ?? steps) : (rounds.findLast((at) => at < step) ?? 0) });
  }

  run(running) {
    clearInterval(this.timer);
    this.timer = running ? setInterval(() => this.step(1), STEP_MS) : null;
  }

  draw() {
    const { state } = this;
    const { board, hint, latest } = state;
    drawTable(state, board, state.log, state.sheet, { ...IDLE, hint, latest: latest.at(-1) });
    byId("match").dataset.step = state.step;
    const toggle = () => {
      this.run(!this.timer);
      this.draw();
    };
    const keys = [
      ["earlier_round", "«", () => this.jump(false)],
      ["back", "‹", () => this.step(-1)],
      ["run", t(this.timer ? "pause" : "run"), toggle],
      ["forward", "›", () => this.step(1)],
      ["next_round", "»", () => this.jump(true)],
    ].map(([key, face, act]) => Object.assign(button(key, face, act), { title: t(key), ariaLabel: t(key) }));
    const range = { type: "range", min: 0, max: state.steps, value: state.step, "aria-label": t("move") };
    const slider = h("input", { ...range, "data-key": "slider", onchange: (e) => this.go({ step: Number(e.target.value) }) });
    const told = board.over ? verdict(state, board) : latest.map((event) => [inWords(state, "did", event), ". "]);
    const coming = hint?.made && [h("b", null, t("next_move", { seat: seatName(state, board.mover) })), inWords(state, "do", hint.made)];
    fill(
      byId("bar"),
      h(".prompt", null, h("p", null, told, " ", coming)),
      h(".prompt.transport", null, keys, slider, h("span", null, `${state.step} / ${state.steps}`)),
    );
  }

  onKey(event) {
    const act = {
      ArrowRight: () => this.step(1),
      ArrowLeft: () => this.step(-1),
      PageDown: () => this.jump(true),
      PageUp: () => this.jump(false),
      Home: () => this.go({ step: 0 }),
      End: () => this.go({ step: this.state.steps }),
    }[event.key];
    if (!act) return;
    event.preventDefault();
    act();
  }
}
