// A match in play: sends gestures, and shows the moves that answer them one at a time.

import { api, report } from "./api.js";
import { deck, loadDeck } from "./cards.js";
import { button, byId, fill, h, select } from "./dom.js";
import { inWords, showPad, verdict } from "./panels.js";
import { handKeys } from "./seasons.js";
import { drawTable, engine, IDLE, reveal } from "./table.js";
import { t } from "./words.js";

const PACES = { slow: 2000, normal: 1100, fast: 500, instant: 0 }; // milliseconds for a rival's move
const OWN_MOVE = 0.5; // of that: one's own move needs less watching
const PATIENCE = 600; // milliseconds before a slow answer is remarked on
const pace = () => (localStorage.getItem("pace") in PACES ? localStorage.getItem("pace") : "normal");

export class Play {
  busy = false;
  left = false;
  selected = [];
  plays = [];

  constructor(id) {
    this.path = `matches/${id}`;
  }

  /** `fresh` is the reply that opened the match, if this page has just done so. */
  async open(fresh) {
    this.state = fresh ?? (await api(this.path));
    await loadDeck(this.path);
    await this.answer(this.state, { log: [], sheet: [] });
  }

  async translate() {
    if (!this.state) return;
    await loadDeck(this.path);
    if (!this.busy) this.draw();
  }

  tools() {
    const paces = Object.keys(PACES).map((name) => [name, t(`pace.${name}`)]);
    return [
      select("pace", paces, pace(), (name) => localStorage.setItem("pace", name), t("pace")),
      button("new", t("new_match"), () => this.abandon(), { quiet: true }),
    ];
  }

  async abandon() {
    // A finished match stays on the server, so that Back can still reach its record.
    if (!this.state.board.over) {
      if (!confirm(t("abandon"))) return;
      await api(this.path, null, "DELETE").catch((error) => report(error.message));
    }
    location.hash = "";
  }

  leave() {
    this.left = true;
    this.skip?.();
    byId("pad").close();
  }

  get controls() {
    const { offers, usable, board } = this.state;
    const { selected, plays, why, hint } = this;
    const actions = { move: (move) => this.move(move), toggle: (key) => this.toggle(key), redraw: () => this.draw() };
    return board.over ? IDLE : { active: true, offers, usable, selected, plays, why, hint, ...actions };
  }

  draw() {
    const { state, controls } = this;
    if (this.left) return;
    drawTable(state, state.board, state.log, state.sheet, controls);
    byId("match").dataset.turn = state.turn;
    if (state.board.over) {
      const save = h("a.action.primary", { href: `/api/${this.path}/record`, download: true, "data-key": "save" }, t("save"));
      fill(byId("bar"), h(".prompt", null, h("p.verdict", null, verdict(state, state.board)), save));
      return;
    }
    const [text, buttons] = engine().promptOf(state, state.board, controls);
    const hint = button("hint", t("hint"), () => this.advise(), { quiet: true });
    fill(byId("bar"), h(".prompt", null, h("p", null, text), buttons, hint));
    reveal(byId("board").querySelector(state.board.phase === "take" ? ".table" : ".near .hand"));
  }

  async watch({ board, event }, log, sheet) {
    const { state } = this;
    drawTable(state, board, log, sheet, { ...IDLE, latest: event });
    const words = inWords(state, "did", event);
    byId("spoken").textContent = words.join("");
    fill(byId("bar"), h(".prompt", null, h("p", null, words), button("skip", t("skip"), () => this.skip(), { quiet: true })));
    reveal(byId("board").querySelector(".centre") ?? byId("board").querySelector(`[data-seat="${event.seat}"]`));
    if (event.totals) return showPad(state, event, board.over && verdict(state, board));
    const wait = PACES[pace()] * (event.verb === "deal" || event.seat === state.seat ? OWN_MOVE : 1);
    await new Promise((resolve) => {
      this.skip = resolve;
      setTimeout(resolve, wait);
    });
  }

  /** Shows a reply's scenes, and then hands the table back to the player. */
  async answer(reply, earlier) {
    const [log, sheet] = [[...earlier.log], [...earlier.sheet]];
    const keep = this.selected;
    Object.assign(this, { busy: true, state: reply, selected: [], plays: [], why: null, hint: null });
    const scenes = reply.scenes ?? [];
    for (const [at, scene] of scenes.entries()) {
      if (this.left) return;
      log.push(scene.event);
      if (scene.event.totals) sheet.push(scene.event);
      // In Seasons a player's own move shows itself, and the turn goes on at once.
      const own = deck.engine === "seasons" && scene.event.seat === reply.seat && at === scenes.length - 1;
      if (scene.event.totals || (PACES[pace()] && !own)) await this.watch(scene, log, sheet);
    }
    this.busy = false;
    const { dug, seats } = reply.board;
    if (Number.isInteger(dug)) {
      const held = handKeys(seats[reply.seat].hand);
      await this.choose([...new Set([...keep.filter((key) => held.includes(key)), `${dug}-0`])]);
    }
    this.draw();
    if (!this.left && deck.engine === "seasons") reveal(byId("board").querySelector(".near"));
    if (this.byKeys) this.focusable()[0]?.focus();
  }

  async move(move) {
    if (this.busy) return;
    this.busy = true;
    report(null);
    byId("match").ariaBusy = "true";
    const notice = setTimeout(() => fill(byId("bar"), h("p.prompt", null, t("thinking"))), PATIENCE);
    try {
      const sent = api(`${this.path}/moves`, { turn: this.state.turn, move });
      await this.answer(await sent.finally(() => clearTimeout(notice)), this.state);
    } catch (error) {
      report(error.message);
      if (error.code === "stale") await this.answer(await api(this.path), this.state);
      else this.draw();
    } finally {
      this.busy = false;
      byId("match").ariaBusy = "false";
    }
  }

  toggle(key) {
    const { selected } = this;
    return this.choose(selected.includes(key) ? selected.filter((each) => each !== key) : [...selected, key]);
  }

  async choose(selected) {
    Object.assign(this, { selected, plays: [], why: null });
    report(null);
    this.draw();
    if (!selected.length) return;
    const found = await this.ask("plays", { cards: selected.map((key) => parseInt(key)) });
    if (!found || this.selected !== selected) return;
    Object.assign(this, { plays: found.offers, why: found.why });
    this.draw();
  }

  async advise() {
    const hint = this.hint ? null : await this.ask("hint");
    if (this.busy) return;
    this.hint = hint;
    this.draw();
    reveal(byId("side").querySelector(".hint"));
  }

  /** An answer about the present position, or null if it failed or a move has been made since. */
  async ask(what, body) {
    const { state } = this;
    const reply = await api(`${this.path}/${what}`, body).catch((error) => report(error.message));
    return reply && this.state === state && !this.busy ? reply : null;
  }

  focusable() {
    const all = [...byId("felt").querySelectorAll("button, a")];
    return [...all.filter((each) => each.matches(".legal")), ...all.filter((each) => !each.matches(".legal"))];
  }

  onPointer() {
    this.byKeys = false;
  }

  onKey(event) {
    this.byKeys = true;
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    if (this.busy) {
      if (step) this.skip?.();
    } else if (step) {
      const all = this.focusable();
      const at = all.indexOf(document.activeElement);
      all.at(at < 0 ? 0 : (at + step) % all.length)?.focus();
    } else if (event.code === "KeyH" && !this.state.board.over) {
      this.advise();
    } else if (event.code === "KeyM") {
      byId("bar").querySelector(".prompt .action:not(.quiet)")?.focus();
    } else if (event.key === "Escape") {
      this.choose([]);
    }
    if (step) event.preventDefault();
  }
}
