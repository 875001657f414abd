// The form for a new match. Its games, opponents and rule options all come from the server.

import { api, report, reportError } from "./api.js";
import { button, byId, fill, h, pause, select, waitingFor } from "./dom.js";
import { field, ruleField } from "./fields.js";
import { recall, remember } from "./prefs.js";
import { listSaved } from "./saved.js";
import { language, setGame, t, word } from "./words.js";

const POLL = 300; // milliseconds between questions about a game that is being compiled

export class Setup {
  constructor(menu, started) {
    Object.assign(this, { menu, started, notice: h(".preparing"), saved: h("section.saved") });
    // What the server's command asked for goes before what is remembered from other days.
    if (menu.given && recall("form").given !== menu.given) remember("form", { given: menu.given, game: menu.first, [menu.first]: null });
    this.pick(menu.games.find(({ name }) => name === recall("form").game) ?? menu.games.find(({ name }) => name === menu.first));
  }

  pick(game, kept = recall("form")[game.name] ?? {}) {
    const value = ({ name, default: usual }) => [name, kept.rules && name in kept.rules ? kept.rules[name] : usual];
    Object.assign(this, { rules: Object.fromEntries(game.rules.map(value)), opponents: kept.opponents ?? [], seat: kept.seat ?? 0 });
    this.houseOpen = game.house_rules_set || game.rules.some((rule) => rule.house && `${this.rules[rule.name]}` !== `${rule.default}`);
    if (this.game !== game) this.ready = this.prepare((this.game = game)).catch(reportError);
    this.resize(this.opponents.length + 1 in game.agents ? this.opponents.length + 1 : game.players);
  }

  keep() {
    const { game, rules, opponents, seat } = this;
    remember("form", { game: game.name, [game.name]: { rules, opponents, seat } });
  }

  /** Has the server compile the game, and shows how far that is until it is ready or another is picked. */
  async prepare(game) {
    const began = Date.now();
    fill(this.notice);
    for (let shown; ; await pause(shown ? POLL : POLL / 4)) {
      const { stage, done, total } = await api("matches/prepare", { game: game.name });
      if (this.game !== game) return;
      if (stage === "ready") return fill(this.notice);
      if (shown !== stage + language && Date.now() - began > POLL) {
        shown = stage + language;
        fill(this.notice, waitingFor(`${t(`preparing.${stage}`)} ${t("preparing")}`, done + 0.5, total));
      }
    }
  }

  resize(players) {
    const agents = this.game.agents[players];
    const kept = (at) => [this.opponents[at], this.opponents[0]].find((name) => agents.includes(name));
    this.opponents = Array.from({ length: players - 1 }, (_, at) => kept(at) ?? agents[0]);
    if (!(this.seat < players)) this.seat = 0;
    for (const { name, type, choices } of this.game.rules) {
      if (type === "array" && choices && this.rules[name]?.length !== players) this.rules[name] = null;
    }
  }

  open() {
    this.draw();
    listSaved(this.saved).catch(reportError);
  }

  tools() {
    return { always: button("saved", t("saved.title"), () => this.saved.scrollIntoView(), { quiet: true }) };
  }

  translate() {
    this.open();
  }

  /** A handler that makes a change and draws the form again. */
  changing(change) {
    return (value) => {
      change(value);
      this.keep();
      report(null);
      this.draw();
    };
  }

  /** A style sets every rule that it has an opinion on, but not a number of rounds that the player has typed. */
  restyle(style) {
    const { styles } = this.game;
    const typed = this.rules.rounds !== styles[this.rules.style].rounds && { rounds: this.rules.rounds };
    for (const [name, value] of Object.entries(styles[style])) {
      if (Object.values(styles).some((other) => other[name] !== value)) this.rules[name] = value;
    }
    Object.assign(this.rules, typed);
  }

  ruleFields(house) {
    return this.game.rules
      .filter((rule) => rule.house === house)
      .map((rule) => {
        const set = (value) => {
          if (rule.name === "style" && this.game.styles) this.restyle(value);
          else this.rules[rule.name] = value;
          this.keep();
        };
        return ruleField(rule, this.rules[rule.name], { players: this.opponents.length + 1, deals: this.game.deals, set, change: this.changing(set) });
      });
  }

  tableFields() {
    const { game, opponents, menu } = this;
    const players = opponents.length + 1;
    const sizes = Object.keys(game.agents).map((size) => [Number(size), size]);
    const seats = Array.from({ length: players }, (_, seat) => [seat, `${seat + 1}`]);
    const offered = game.agents[players];
    const names = new Set([...menu.levels.filter((level) => offered.includes(level)), ...offered]);
    const agents = [...names].map((name) => [name, word("agent", name, word("level", name))]);
    const opponent = (name, at) =>
      field(t("opponent", { number: at + 1 }), select(`opponent-${at}`, agents, name, this.changing((own) => (opponents[at] = own))), word("plays", name, ""));
    return [
      field(t("players"), select("players", sizes, players, this.changing((size) => this.resize(size)))),
      field(t("your_seat"), select("seat", seats, this.seat, this.changing((seat) => (this.seat = seat)))),
      opponents.map(opponent),
    ];
  }

  draw() {
    const { game } = this;
    setGame(game.name);
    fill(byId("title"), "Sunwise");
    byId("match").hidden = true;
    byId("setup").hidden = false;
    const games = this.menu.games.map((each) => {
      const onclick = this.changing(() => this.pick(each));
      const attributes = { type: "button", "data-key": each.name, "aria-pressed": `${each === game}`, onclick };
      return h("button.game", attributes, h("b", null, word("game", each.name)), word("about", each.name, ""));
    });
    const house = this.ruleFields(true);
    const folding = { open: this.houseOpen, ontoggle: ({ target }) => (this.houseOpen = target.open) };
    const group = (legend, fields) => h("fieldset", null, h("legend", null, t(legend)), fields);
    const reset = button("reset", t("usual_rules"), this.changing(() => this.pick(game, { opponents: this.opponents, seat: this.seat })), { quiet: true });
    const form = h(
      "form",
      { onsubmit: (event) => this.submit(event) },
      h(".games", null, games),
      h("p.how", null, word("how", game.name, "")),
      h(".groups", null, group("table", this.tableFields()), group("rules", [this.ruleFields(false), reset])),
      house.length > 0 && h("details.house", folding, h("summary", null, t("house_rules")), h(".groups", null, house)),
      h(".deal", null, this.notice, h("button.action.primary.call", { "data-key": "start" }, t("start"))),
    );
    fill(byId("setup"), form, this.saved);
  }

  async submit(event) {
    event.preventDefault();
    if (this.waiting) return;
    this.waiting = true;
    const { game } = this;
    await this.ready;
    if (this.game !== game) return void (this.waiting = false);
    // An empty field means "none" where the rule allows that, and otherwise its default.
    const given = game.rules.filter(({ name, nullable }) => nullable || this.rules[name] !== null);
    const rules = Object.fromEntries(given.map(({ name }) => [name, this.rules[name]]));
    this.keep();
    fill(this.notice, waitingFor(t("dealing")));
    await api("matches", { game: game.name, opponents: this.opponents, seat: this.seat, rules }).then(this.started, reportError);
    fill(this.notice);
    this.waiting = false;
  }
}
