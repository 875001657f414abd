// A match in play: sends gestures, and shows the moves that answer them one at a time.

import { api, PATIENCE, report, reportError, request } from "./api.js";
import { deck, loadDeck } from "./cards.js";
import { button, byId, fill, h, waitingFor } from "./dom.js";
import { inWords, retryMark, verdict } from "./events.js";
import { showHelp } from "./help.js";
import { hintPanel } from "./hint.js";
import { newTopics, teach } from "./lessons.js";
import { magnify } from "./look.js";
import { PACES, pref, prefControl } from "./prefs.js";
import { showPad } from "./scores.js";
import { handKeys } from "./seasons.js";
import { drawSide, drawTable, engine, IDLE, onPhone, reveal, scorePanels } from "./table.js";
import { lastDevice, lifted, settle, settling } from "./taps.js";
import { t } from "./words.js";

const OWN_MOVE = 0.5; // of the pace: one's own move needs less watching

export class Play {
  busy = true;
  left = false;
  selected = [];
  plays = [];
  side = null; // "hint", or on a phone "score", while that is open

  /** `inReplay` is for a position that is tried again from a file's record. */
  constructor(id, inReplay) {
    Object.assign(this, { id, inReplay, path: `matches/${encodeURIComponent(id)}` });
  }

  /** `fresh` is the reply that opened the match, if this page has just done so. */
  async open(fresh) {
    const reply = fresh ?? (await api(this.path));
    await loadDeck(this.path);
    const told = reply.scenes?.length ?? 0;
    const pads = (reply.scenes ?? []).filter(({ event }) => event.totals).length;
    this.answer(reply, { log: reply.log.slice(0, reply.log.length - told), sheet: reply.sheet.slice(0, reply.sheet.length - pads) });
  }

  async translate() {
    if (!this.state) return;
    await loadDeck(this.path);
    if (!this.busy) this.draw();
  }

  tools() {
    return {
      always: [button("rules", t("rules"), () => this.help(), { quiet: true }), button("score", t("score"), () => this.toggleSide("score"), { quiet: true, narrow: true })],
      more: () => [prefControl("pace"), button("new", t(this.inReplay ? "to_replay" : "new_match"), () => this.quit(), { quiet: true })],
    };
  }

  help() {
    if (this.shown) showHelp(this.state, this.shown.board, this.state.seat);
  }

  /** A saved match stays in the list. A finished one stays on the server, so that Back can reach it. */
  async quit() {
    if (this.state && !this.state.saved && !this.state.board.over) {
      if (!confirm(t("abandon"))) return;
      await api(this.path, null, "DELETE").catch(reportError);
    }
    if (this.inReplay && history.state?.fromReplay) history.back();
    else location.hash = "";
  }

  leave() {
    this.left = true;
    this.skip?.();
  }

  get controls() {
    const { offers, usable, board } = this.state;
    const { selected, plays, why, picked } = this;
    const actions = {
      move: (move) => this.send("moves", { move }),
      pick: (offer) => this.pick(offer),
      toggle: (key) => this.choose(selected.includes(key) ? selected.filter((each) => each !== key) : [...selected, key]),
      playsOn: (target) => this.ask("plays", { cards: selected.map((key) => parseInt(key)), target }),
      redraw: () => this.draw(),
    };
    const hint = this.side === "hint" || onPhone() ? this.hint : null;
    return board.over ? IDLE : { active: true, offers, usable, selected, plays, why, picked, hint, ...actions };
  }

  /** Each control has a place of its own in the bar, whatever else is there. */
  drawBar({ text, first, second, spare, hint = button("hint", t("hint"), null, { quiet: true }) }) {
    const places = Object.entries({ first, second, spare, hint }).map(([place, content]) => content && h(`.place.${place}`, null, content));
    byId("bar").className = "playing";
    fill(byId("bar"), h(".told", { tabindex: -1, "data-key": "told" }, text), places);
  }

  show(board, log, sheet, controls) {
    this.shown = { board, log, sheet, latest: controls.latest };
    drawTable(this.state, board, controls);
    this.drawSide();
  }

  drawSide() {
    const { board, log, sheet, latest } = this.shown;
    const advising = this.side === "hint" && !this.busy && !board.over;
    const hint = advising && hintPanel(this.state, this.hint, { pick: (offer) => this.pick(offer, true), regoal: () => this.advise() });
    const scores = !(advising && onPhone()) && scorePanels(this.state, board, log, sheet, latest);
    drawSide(advising ? "hint" : "score", advising || this.side === "score", hint, scores);
    document.querySelector('#tools [data-key="score"]')?.setAttribute("aria-pressed", this.side === "score");
  }

  draw() {
    if (this.left || this.busy) return;
    const { state, controls } = this;
    this.show(state.board, state.log, state.sheet, controls);
    byId("match").dataset.turn = state.turn;
    if (state.board.over) {
      const first = button("review", t("review.open"), () => (location.hash = `review=${this.id}`), { primary: true, final: true });
      const second = button("save", t("save"), () => this.download().catch(reportError), { final: true });
      return this.drawBar({ text: h("p.verdict", null, verdict(state, state.board), " ", retryMark(state)), first, second, hint: null });
    }
    const undo = state.can_take_back && (() => this.send("take-back"));
    const hint = Object.assign(button("hint", t("hint"), () => this.toggleSide("hint"), { quiet: true }), { ariaPressed: `${this.side === "hint"}` });
    const spare = "take_back" in deck.topics && button("undo", t("take_back"), undo, { quiet: true });
    this.drawBar({ ...engine().promptOf(state, state.board, controls), spare, hint });
  }

  async download() {
    const href = URL.createObjectURL(await (await request(`${this.path}/record`)).blob());
    report(null);
    h("a", { href, download: `${this.state.game}.jsonl` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  async watch({ board, event }, log, sheet, wait, topics) {
    const { state } = this;
    this.show(board, log, sheet, { ...IDLE, latest: event });
    const text = inWords(state, "did", event);
    byId("spoken").textContent = text.join("");
    this.drawBar({ text, spare: button("skip", t("skip"), () => this.skip?.(), { quiet: true }) });
    reveal([event.owner, event.seat], event.meld);
    if (event.totals) return showPad(state, event, board.over && verdict(state, board));
    if (topics.length) return teach(topics);
    await new Promise((resolve) => {
      this.skip = resolve;
      setTimeout(resolve, wait);
    });
  }

  /** Shows a reply's scenes, and then hands the table back to the player. */
  async answer(reply, earlier) {
    const [log, sheet] = [[...earlier.log], [...earlier.sheet]];
    const keep = this.selected;
    Object.assign(this, { state: reply, selected: [], plays: [], why: null, picked: null, hint: undefined, side: null });
    const scenes = reply.scenes ?? [];
    for (const [at, scene] of scenes.entries()) {
      if (this.left) return;
      const { board, event } = scene;
      log.push(event);
      if (event.totals) sheet.push(event);
      // In Seasons a player's own move shows itself, and the turn goes on at once.
      const own = deck.engine === "seasons" && event.seat === reply.seat && at === scenes.length - 1;
      const wait = own ? 0 : PACES[pref("pace")] * (event.verb === "deal" || event.seat === reply.seat ? OWN_MOVE : 1);
      const topics = event.totals ? [] : newTopics(reply, board, event);
      if (event.totals || wait || topics.length) await this.watch(scene, log, sheet, wait, topics);
    }
    if (this.left) return;
    this.handBack();
    reveal([reply.seat]);
    if (reply.saved === false) report(t("no.saving"));
    const topics = reply.board.over ? [] : newTopics(reply, reply.board);
    if (topics.length) await teach(topics);
    const { dug, seats } = reply.board;
    if (Number.isInteger(dug)) {
      const held = handKeys(seats[reply.seat].hand);
      await this.choose([...new Set([...keep.filter((key) => held.includes(key)), `${dug}-0`])]);
    }
    // Never on an answer to a call: the key that comes next may have been meant for something else.
    if (lastDevice() === "keys") (byId("match").querySelector("button.legal, .offered") ?? byId("bar").firstChild).focus();
  }

  handBack() {
    this.busy = false;
    byId("match").ariaBusy = "false";
    settle();
    this.draw();
  }

  /** A move, or the taking back of one. */
  async send(what, body) {
    if (this.busy) return;
    const { state } = this;
    this.busy = true;
    byId("match").ariaBusy = "true";
    report(null);
    magnify(null);
    const notice = setTimeout(() => {
      if (this.left) return;
      this.show({ ...state.board, mover: null }, state.log, state.sheet, IDLE);
      this.drawBar({ text: waitingFor(t("thinking")) });
    }, PATIENCE);
    try {
      const reply = await api(`${this.path}/${what}`, { turn: state.turn, ...body }).finally(() => clearTimeout(notice));
      await this.answer(reply, state);
    } catch (error) {
      if (!(await this.caughtUp(error))) this.handBack();
      if (!this.left) report(error.message);
    }
  }

  /** If the error says that another tab has moved the match on, this one follows. */
  async caughtUp(error) {
    const latest = error.code === "stale" && (await api(this.path).catch(() => null));
    if (latest) await this.answer(latest, latest);
    return Boolean(latest);
  }

  /** Gets a move ready for its button in the bar. */
  pick(offer, fromHint) {
    if (this.busy) return;
    if (fromHint && onPhone()) this.side = null;
    const { kind, cards = [] } = offer?.move ?? {};
    const fromHand = ["meld", "lay", "steal", "discard"].includes(kind);
    this.picked = ["card", "draw", "take"].includes(kind) ? offer : null;
    this.choose(fromHand ? handKeys([...cards].sort((a, b) => a - b)) : [], this.picked, fromHand && kind !== "discard" && offer);
  }

  /** Selects cards of a Seasons hand, and asks what they can do, unless `only` one play is wanted. */
  async choose(selected, picked = null, only = null) {
    if (this.busy) return;
    Object.assign(this, { selected, picked, plays: only ? [only] : [], why: null });
    report(null);
    this.draw();
    if (!selected.length || only) return;
    const found = await this.ask("plays", { cards: selected.map((key) => parseInt(key)) });
    if (!found || this.selected !== selected) return;
    Object.assign(this, { plays: found.offers, why: found.why });
    this.draw();
  }

  toggleSide(name) {
    if (!this.shown || (name === "hint" && (this.busy || this.state.board.over))) return;
    this.side = this.side === name ? null : name;
    if (this.side === "hint" && this.hint?.goal !== pref("goal")) return this.advise();
    return this.busy ? this.drawSide() : this.draw();
  }

  /** Rough figures come first where the full ones take long. */
  async advise() {
    const [goal, { state }, asking] = [pref("goal"), this, Symbol()];
    Object.assign(this, { hint: undefined, asking });
    this.draw();
    for (let draft = 0; !draft || this.hint?.rough; draft++) {
      const hint = await this.ask("hint", null, { goal, draft });
      if (this.state !== state || this.asking !== asking) return;
      this.hint = hint;
      if (!hint && this.side === "hint") this.side = null;
      if (!this.busy) this.draw();
    }
  }

  /** An answer about the present position, or null if it failed or a move has been made since. */
  async ask(what, body, query) {
    const { state } = this;
    const isCurrent = () => this.state === state && !this.busy && !this.left;
    const failed = async (error) => {
      if (!isCurrent()) return;
      if (!(await this.caughtUp(error))) return report(error.message);
      if (what === "hint") this.toggleSide("hint");
      report(t("caught_up"));
    };
    const reply = await api(`${this.path}/${what}?${new URLSearchParams({ ...query, turn: state.turn })}`, body).catch(failed);
    await lifted();
    return reply && isCurrent() ? reply : null;
  }

  /** Arrows go round the moves on offer, and then the rest. */
  step(by) {
    const all = [...byId("match").querySelectorAll(":is(#board, #held, #bar) button:enabled")];
    const moves = all.filter((each) => each.matches(".legal, .offered, .call"));
    const order = [...moves, ...all.filter((each) => !moves.includes(each))];
    const at = order.indexOf(document.activeElement);
    order.at(at < 0 ? 0 : (at + by) % order.length)?.focus();
  }

  onKey(event) {
    const by = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    if (by) event.preventDefault();
    if (event.key === "?" || event.code === "KeyR") this.help();
    else if (this.busy) by && this.skip?.();
    else if (by) settling() && byId("bar").querySelector(".call") ? settle() : this.step(by); // it may have been meant to skip
    else if (event.code === "KeyH") this.toggleSide("hint");
    else if (event.code === "KeyZ" && this.state.can_take_back) this.send("take-back");
    else if (event.code === "KeyM") byId("bar").querySelector(":is(.first, .second) :enabled")?.focus();
    else if (event.key === "Escape") this.pick(null, true);
  }
}
