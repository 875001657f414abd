// Stepping through a recorded match, with advice and its review. The address holds the place, as a link to it.

import { api, report, reportError } from "./api.js";
import { loadDeck } from "./cards.js";
import { closing, openDialog } from "./dialogs.js";
import { button, byId, h, pause, select } from "./dom.js";
import { inWords, seatName, verdict } from "./events.js";
import { showHelp } from "./help.js";
import { hintPanel } from "./hint.js";
import { pref } from "./prefs.js";
import { reviewPanels, reviewWait } from "./review.js";
import { endingsOf } from "./scores.js";
import { drawSide, drawTable, IDLE, onPhone, reveal, scorePanels, seatOnShow } from "./table.js";
import { lifted } from "./taps.js";
import { Transport } from "./transport.js";
import { minus, t, word } from "./words.js";

const STEP_MS = 1400;
const POLL = 400; // milliseconds between questions about a review
const TABS = ["review", "advice", "score"];

export class Replay {
  timer = null;
  left = false;
  hints = new Map();
  reviews = new Map();

  /** Of the file that `menu` lists or, with an `id`, of one of this table's finished matches. */
  constructor(menu, id, { retool, started }) {
    Object.assign(this, { menu, id, retool, started });
    this.tab = id || new URLSearchParams(location.hash.slice(1)).has("review") ? "review" : "advice";
    this.drawer = this.tab === "review";
  }

  get path() {
    return this.id ? `matches/${encodeURIComponent(this.id)}/replay` : `replays/${this.place.match}`;
  }

  /** Goes to the place that the address names. */
  async open() {
    const asked = new URLSearchParams(location.hash.slice(1));
    const number = (key, otherwise) => (/^\d{1,9}$/.test(asked.get(key)) ? Number(asked.get(key)) : otherwise);
    if (this.id) this.own ??= await api(`matches/${encodeURIComponent(this.id)}`);
    const { matches, first, seat: usualSeat, step } = this.id ? { matches: [this.own], first: 0, seat: this.own.seat, step: 10 ** 9 } : this.menu;
    const match = Math.min(number("match", first), matches.length - 1);
    const seat = number("seat", asked.has("seat") ? null : usualSeat);
    const at = number("move", 0) ? { move: number("move"), scored: asked.has("scored") } : { step: number("step", match === first ? step : 0) };
    const changed = match !== this.place?.match;
    this.matches = matches;
    this.place = { match, seat: seat < matches[match].names.length ? seat : null };
    await this.load(at, changed);
  }

  translate() {
    return this.go(this.place, true);
  }

  leave() {
    this.left = true;
    clearInterval(this.timer);
  }

  link(move, scored) {
    const source = this.id ? { review: this.id } : { match: this.place.match };
    const reviewing = !this.id && this.tab === "review" && { review: "" };
    return `#${new URLSearchParams({ ...source, seat: this.place.seat ?? "all", move, ...(scored && { scored: 1 }), ...reviewing })}`;
  }

  tools() {
    if (!this.state) return {};
    const { match, seat } = this.place;
    const title = (each, at) => {
      const names = each.names.map((name, own) => (each.winners?.includes(own) ? `★ ${name}` : name));
      const seats = names.map((name, own) => `${name}: ${minus(each.totals[own])}`).join(" · ");
      return [at, `${at + 1}. ${word("game", each.game)} — ${seats}${each.finished ? "" : ` (${t("unfinished")})`}`];
    };
    const seats = [[null, t("all_cards")], ...this.state.names.map((_, at) => [at, t(at === this.state.seat ? "seen_by_you" : "seen_by", { seat: seatName(this.state, at) })])];
    const change = (changes, at, newDeck) => {
      Object.assign(this.place, changes);
      this.go(at, newDeck);
    };
    const toMatch = (at) => change({ match: at, seat: this.place.seat < this.matches[at].names.length ? this.place.seat : null }, { step: 0 }, true);
    const choice = ([at, words]) => Object.assign(button(`match-${at}`, words, closing(() => toMatch(at))), { ariaPressed: `${at === match}` });
    const chooser = () => {
      openDialog("chooser", t("match"), h(".stack", null, this.matches.map(title).map(choice)));
      document.querySelector(`[data-key="match-${match}"]`).focus();
    };
    const tab = (name) =>
      Object.assign(button(`tab-${name}`, t(`tab.${name}`), () => this.openTab(name), { quiet: true }), {
        ariaPressed: `${name === this.tab && (this.drawer || !onPhone())}`,
      });
    return {
      always: button("rules", t("rules"), () => this.help(), { quiet: true }),
      more: () => [
        this.matches.length > 1 && button("match", t("match_of", { match: match + 1, matches: this.matches.length }), chooser, { quiet: true }),
        this.id && button("new", t(this.menu.matches ? "to_replay" : "new_match"), () => (location.hash = ""), { quiet: true }),
      ],
      // Another seat counts steps differently, so it is asked for the same move.
      tabs: [select("seat", seats, seat, (at) => change({ seat: at }, this.place), t("seat")), TABS.map(tab)],
    };
  }

  help() {
    showHelp(this.state, this.state.board, seatOnShow(this.state.board));
  }

  openTab(name, drawer = name !== this.tab || !this.drawer) {
    Object.assign(this, { tab: name, drawer });
    history.replaceState(null, "", this.link(this.place.move, this.place.scored));
    this.retool();
    this.draw();
  }

  /** `at` is a `step`, or a `move` and whether to stop where the round before it is `scored`. */
  async load({ step, move, scored }, newDeck) {
    const { place, path } = this;
    const asked = (this.asked = move ? { move, scored: Boolean(scored) } : { step });
    if (newDeck || this.deckOf !== path) {
      await loadDeck(path);
      newDeck = this.deckOf = path;
    }
    const state = await api(`${path}?${new URLSearchParams({ ...asked, ...(place.seat !== null && { seat: place.seat }), hint: false })}`);
    if (asked !== this.asked || this.left) return;
    report(null);
    this.asked = null;
    this.state = { ...state, seat: this.own?.seat, retry: this.own?.retry };
    Object.assign(place, { move: move ? Math.min(move, state.move) : state.move, scored: state.scored });
    history.replaceState(null, "", this.link(place.move, place.scored));
    if (newDeck) this.transport = new Transport(this);
    if (state.step === state.steps) this.run(false);
    this.draw();
    if (newDeck || this.toolsFor !== place.seat) this.retool();
    this.toolsFor = place.seat;
    reveal([state.latest.at(-1)?.seat, state.board.mover], state.latest.at(-1)?.meld);
  }

  go(at, newDeck = false) {
    return this.load(at, newDeck).catch((error) => {
      this.asked = null;
      this.run(false);
      report(error.message);
    });
  }

  step(by) {
    return this.go({ step: Math.min(Math.max((this.asked?.step ?? this.state.step) + by, 0), this.state.steps) });
  }

  /** To the start of the next round, or back to that of this or the one before. */
  jump(forward) {
    const { rounds, step, steps } = this.state;
    return this.go({ step: forward ? (rounds.find((at) => at > step) ?? steps) : (rounds.findLast((at) => at < step) ?? 0) });
  }

  run(running) {
    clearInterval(this.timer);
    if (running && this.state.step === this.state.steps) this.go({ step: 0 });
    this.timer = running ? setInterval(() => this.step(1), STEP_MS) : null;
    this.transport?.showRunning(running);
  }

  get hintPath() {
    const { seat } = this.place;
    return `${this.path}/hint?step=${this.state.step}&goal=${pref("goal")}${seat === null ? "" : `&seat=${seat}`}`;
  }

  /** One request at a time, so that stepping quickly leaves no queue behind. */
  async fetchHint() {
    const known = this.hints.get(this.hintPath);
    if (this.advising || (known !== undefined && !known?.rough)) return;
    const [path, draft] = [(this.advising = this.hintPath), known ? known.draft + 1 : 0];
    const reply = await api(`${path}&draft=${draft}`).catch(reportError);
    await lifted();
    this.advising = null;
    if (reply) this.hints.set(path, reply.hint && { ...reply.hint, draft });
    if (reply || path !== this.hintPath) this.draw();
    else this.drawSide(true);
  }

  get reviewPath() {
    const { seat } = this.place;
    return `${this.path}/review?goal=${pref("goal")}${this.id || seat === null ? "" : `&seat=${seat}`}`;
  }

  /** The server drops a review that nobody asks about, so this asks for as long as it is wanted. */
  async fetchReview() {
    const path = this.reviewPath;
    if (this.reviews.has(path)) return;
    for (this.reviews.set(path, {}); !this.left && path === this.reviewPath; await pause(POLL)) {
      const found = await api(path).catch((error) => ({ failed: error.message }));
      await lifted();
      this.reviews.set(path, found);
      if (found.review || found.failed) return this.draw();
      if (path === this.reviewPath) byId("side").querySelector(".review .wait")?.replaceWith(reviewWait(found));
    }
    this.reviews.delete(path);
  }

  async tryAgain(move) {
    this.run(false);
    if (this.trying) return;
    this.trying = true;
    await api(`${this.path}/tries`, { move }).then(this.started, reportError);
    this.trying = false;
  }

  adviceSide(failed) {
    const { state } = this;
    const link = h("a", { href: this.link(state.move) }, t("link_to_move", state));
    const extra = state.made ? h(".choices", null, link, button("try", t("try_here"), () => this.tryAgain(state.move))) : h("p", null, t("hint.none"));
    return hintPanel(state, state.made && !failed ? this.hints.get(this.hintPath) : null, { regoal: () => this.draw(), extra });
  }

  reviewSide() {
    const show = (move) => {
      if (onPhone()) this.openTab("review", false);
      this.go({ move });
    };
    const regoal = () => {
      if (this.reviews.get(this.reviewPath)?.failed) this.reviews.delete(this.reviewPath);
      this.draw();
    };
    const actions = { link: (move) => this.link(move), go: (move) => this.go({ move }), show, regoal, tryAgain: (move) => this.tryAgain(move) };
    return reviewPanels(this.state, this.reviews.get(this.reviewPath), this.place.seat, actions);
  }

  drawSide(failed) {
    const { state, tab } = this;
    const scores = () => scorePanels(state, state.board, state.log, state.sheet, state.latest.at(-1));
    const panels = { review: () => this.reviewSide(), advice: () => this.adviceSide(failed), score: scores };
    drawSide(tab, this.drawer, panels[tab]());
  }

  draw() {
    if (this.left || this.asked) return;
    const { state, tab } = this;
    const { board, latest, made } = state;
    if (tab === "review") this.fetchReview();
    if (tab === "advice" && made && (this.drawer || !onPhone())) this.fetchHint();
    const hint = tab === "advice" ? this.hints.get(this.hintPath) : null;
    drawTable(state, board, { ...IDLE, hint, latest: latest.at(-1), redraw: () => this.draw() });
    this.drawSide();
    byId("match").dataset.step = state.step;
    const told = latest.map((event) => [inWords(state, "did", event), ". ", event.totals && `${endingsOf(state, event).join(" ")} `]);
    const coming = made && [h("b", null, t("next_move", { seat: seatName(state, board.mover) })), inWords(state, "do", made)];
    this.transport.show(state, board.over ? [told, h("b", null, verdict(state, board))] : [told, coming]);
    this.transport.showRunning(this.timer);
  }

  onKey(event) {
    const act = {
      ArrowRight: () => this.step(1),
      ArrowLeft: () => this.step(-1),
      PageDown: () => this.jump(true),
      PageUp: () => this.jump(false),
      Home: () => this.go({ step: 0 }),
      End: () => this.go({ step: this.state.steps }),
      "?": () => this.help(),
    }[event.code === "KeyR" ? "?" : event.key];
    if (!act) return;
    event.preventDefault();
    act();
  }
}
