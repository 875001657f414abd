// The form for a new match. Its games, opponents and rule options all come from the server.

import { api, report } from "./api.js";
import { byId, fill, h, select } from "./dom.js";
import { has, language, setGame, t } from "./words.js";

const word = (prefix, name) => (has(`${prefix}.${name}`) ? t(`${prefix}.${name}`) : name);
const field = (text, control) => h("label", null, h("span", null, text), control);
const POLL = 300; // milliseconds between questions about a game that is being compiled
const MONTHS = Array.from({ length: 12 }, (_, at) => at + 1);
const monthName = (month) => new Date(2000, month - 1).toLocaleString(language, { month: "short" });

export class Setup {
  constructor(menu, started) {
    this.games = menu.games;
    this.started = started;
    this.notice = h(".preparing", { role: "status" });
    this.pick(menu.games.find((game) => game.name === menu.first));
  }

  pick(game) {
    this.game = game;
    this.rules = Object.fromEntries(game.rules.map((rule) => [rule.name, rule.default]));
    this.opponents = [];
    this.houseOpen = game.house_rules_set;
    this.resize(game.players);
    this.ready = this.prepare(game).catch((error) => report(error.message));
  }

  /** Has the server compile the game, and shows how far that is until it is ready or another is picked. */
  async prepare(game) {
    const began = Date.now();
    fill(this.notice);
    for (let shown; ; ) {
      const { stage, done, total } = await api("matches/prepare", { game: game.name });
      if (this.game !== game) return;
      if (stage === "ready") return fill(this.notice);
      if (shown !== stage + language && Date.now() - began > POLL) {
        shown = stage + language;
        fill(this.notice, h("progress", { value: done + 0.5, max: total, "aria-hidden": "true" }), t(`preparing.${stage}`), " ", t("preparing"));
      }
      await new Promise((resolve) => setTimeout(resolve, shown ? POLL : POLL / 4));
    }
  }

  resize(players) {
    const agents = this.game.agents[players];
    const kept = (at) => [this.opponents[at], this.opponents[0]].find((name) => agents.includes(name));
    this.opponents = Array.from({ length: players - 1 }, (_, at) => kept(at) ?? agents[0]);
    this.seat = 0;
    for (const { name, type, choices } of this.game.rules) {
      if (type === "array" && choices && this.rules[name]?.length !== players) this.rules[name] = null;
    }
  }

  open() {
    this.draw();
  }

  translate() {
    this.draw();
  }

  /** A handler that makes a change and draws the form again. */
  changing(change) {
    return (value) => {
      change(value);
      report(null);
      this.draw();
    };
  }

  /** A style sets every rule that it has an opinion on, and leaves the deal alone. */
  restyle(style) {
    const styles = Object.values(this.game.styles);
    for (const [name, value] of Object.entries(this.game.styles[style])) {
      if (styles.some((other) => other[name] !== value)) this.rules[name] = value;
    }
  }

  monthsControl() {
    const toggle = (month) => () => {
      const chosen = this.rules.months ?? MONTHS;
      this.rules.months = MONTHS.filter((each) => chosen.includes(each) !== (each === month));
    };
    const buttons = MONTHS.map((month) => {
      const pressed = `${(this.rules.months ?? MONTHS).includes(month)}`;
      const attributes = { type: "button", "data-key": `month-${month}`, "aria-pressed": pressed };
      return h("button", { ...attributes, onclick: this.changing(toggle(month)) }, monthName(month));
    });
    return h(".months", { role: "group", "aria-label": t("rule.months") }, h("span", null, t("rule.months")), buttons);
  }

  ruleField(rule) {
    return rule.name === "months" ? this.monthsControl() : field(word("rule", rule.name), this.ruleControl(rule));
  }

  ruleControl({ name, type, choices, least, most }) {
    const set = (value) => (this.rules[name] = value);
    const value = this.rules[name];
    if (type === "boolean") {
      return h("input", { type: "checkbox", name, checked: value, onchange: (e) => set(e.target.checked) });
    }
    if (type === "integer" && !choices) {
      const oninput = ({ target }) => set(target.value === "" ? null : Number(target.value));
      const [hand_size, table_size] = this.game.deals[this.opponents.length + 1] ?? [];
      const placeholder = { hand_size, table_size }[name] ?? "—";
      return h("input", { type: "number", name, value, min: least, max: most, placeholder, oninput });
    }
    const pairs = choices.map((choice) => [choice, word("choice", choice)]);
    if (name === "style") return select(name, pairs, value, this.changing((style) => this.restyle(style)));
    if (type !== "array") return select(name, pairs, value, set);
    // One different choice for each seat: taking another seat's swaps the two.
    const taken = value ?? choices.slice(0, this.opponents.length + 1);
    const swap = (at) => (choice) => set(taken.map((old, i) => (i === at ? choice : old === choice ? taken[at] : old)));
    return h(".several", null, taken.map((own, at) => select(`${name}-${at}`, pairs, own, this.changing(swap(at)))));
  }

  draw() {
    const { game, opponents } = this;
    setGame(game.name);
    fill(byId("title"), "Sunwise");
    byId("match").hidden = true;
    byId("setup").hidden = false;
    const games = this.games.map((each) => {
      const onclick = this.changing(() => this.pick(each));
      const attributes = { type: "button", "data-key": each.name, "aria-pressed": `${each === game}`, onclick };
      return h("button.game", attributes, h("b", null, t(`game.${each.name}`)), t(`about.${each.name}`));
    });
    const players = opponents.length + 1;
    const sizes = Object.keys(game.agents).map((size) => [Number(size), size]);
    const seats = Array.from({ length: players }, (_, seat) => [seat, `${seat + 1}`]);
    const agents = game.agents[players].map((name) => [name, word("agent", name)]);
    const table = [
      field(t("players"), select("players", sizes, players, this.changing((size) => this.resize(size)))),
      field(t("your_seat"), select("seat", seats, this.seat, (seat) => (this.seat = seat))),
      opponents.map((name, at) =>
        field(t("opponent", { number: at + 1 }), select(`opponent-${at}`, agents, name, (own) => (opponents[at] = own))),
      ),
    ];
    const fields = (house) => game.rules.filter((rule) => rule.house === house).map((rule) => this.ruleField(rule));
    const house = fields(true);
    const folding = { open: this.houseOpen, ontoggle: ({ target }) => (this.houseOpen = target.open) };
    const group = (legend, fields) => h("fieldset", null, h("legend", null, t(legend)), fields);
    const form = h(
      "form",
      { onsubmit: (event) => this.submit(event) },
      h(".games", null, games),
      h("p.how", null, t(`how.${game.name}`)),
      h(".groups", null, group("table", table), group("rules", fields(false))),
      house.length > 0 && h("details.house", folding, h("summary", null, t("house_rules")), h(".groups", null, house)),
      h("button.action.primary.call", { "data-key": "start" }, t("start")),
      this.notice,
    );
    fill(byId("setup"), form);
  }

  async submit(event) {
    event.preventDefault();
    if (this.waiting) return;
    this.waiting = true;
    const { game } = this;
    this.notice.scrollIntoView({ block: "nearest" });
    await this.ready;
    if (this.game !== game) return void (this.waiting = false);
    // An empty field means "none" where the rule allows that, and otherwise its default.
    const given = this.game.rules.filter(({ name, nullable }) => nullable || this.rules[name] !== null);
    const rules = Object.fromEntries(given.map(({ name }) => [name, this.rules[name]]));
    try {
      this.started(await api("matches", { game: this.game.name, opponents: this.opponents, seat: this.seat, rules }));
    } catch (error) {
      report(error.message);
    }
    this.waiting = false;
  }
}
