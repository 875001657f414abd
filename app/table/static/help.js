// The rules of the match in hand, its scoring, how to read a card, and the controls.

import { card, deck, FACES } from "./cards.js";
import { combinationsTable } from "./combinations.js";
import { anyDialog, openDialog } from "./dialogs.js";
import { button, fill, h } from "./dom.js";
import { prefControl } from "./prefs.js";
import { allTopics, topicSection } from "./topics.js";
import { signed, t, word } from "./words.js";

const pair = (head, value) => h("tr", null, h("th", null, head), h("td", null, value));

function optionsTable(rules) {
  const shown = (value) => {
    if (Array.isArray(value)) return value.map(shown).join(", ");
    return typeof value === "boolean" ? t(value ? "yes" : "no") : `${word("choice", value)}`;
  };
  return h("table.lined", null, rules.map(({ name, value }) => pair(word("rule", name), shown(value))));
}

/** The options that differ from the usual game, to keep in sight during play. */
export function houseRulesPanel() {
  const changed = deck.rules.filter(({ name, usual }) => !usual && name !== "rounds");
  return changed.length > 0 && h("section.house-rules", null, h("h2", null, t("house_rules")), optionsTable(changed));
}

function rules() {
  const again = ({ target }) => {
    localStorage.removeItem("read");
    target.disabled = true;
  };
  return [
    Object.keys(allTopics()).map(topicSection),
    h("section", null, h("h3", null, t("help.options")), optionsTable(deck.rules)),
    h(".choices", null, prefControl("lessons"), button("again", t("lessons.again"), again)),
  ];
}

function scoring(board, seat) {
  if (deck.engine !== "seasons") return [h("p", null, t("help.combinations")), combinationsTable(board, seat, true)];
  const line = (key) => pair([h("b", null, t(`line.${key}`)), h("small", null, t(`counts.${key}`))], signed(deck.points[key]));
  return [h("p", null, t("help.lines")), h("table.lined", null, deck.lines.map(line))];
}

function cards() {
  const example = (id, text) => h(".example", null, h(".large", null, card(id)), h("p", null, text));
  if (deck.engine === "seasons") {
    const faces = { month: 5, holiday: 48, birthday: 52, wild: 53 };
    const examples = Object.entries(faces).map(([name, face]) => example(FACES * deck.backs[0] + face, t(`marks.${name}`)));
    return [examples, h("p", null, t("marks.seasons"))];
  }
  const first = (kind) => deck.kinds.findIndex((own) => own[0] === kind);
  const kinds = [...new Set(deck.kinds.map(([kind]) => kind))].filter(Boolean);
  const examples = kinds.map((kind) => example(first(kind), word("marks", kind)));
  const further = ["trump", "values"].map((topic) => topic in deck.topics && h("p", null, t(`marks.${topic}`)));
  return [h("p", null, t("marks.fishing")), examples, further];
}

function controls(replaying) {
  const inPlay = ["arrows", "enter", "m", "h", deck.engine === "seasons" && "z", "escape"].filter(Boolean);
  const keys = [...(replaying ? ["step", "round", "ends"] : inPlay), "help"];
  return [
    h("p", null, t(replaying ? "gestures.replay" : `gestures.${deck.engine}`)),
    h("table.lined.keys", null, keys.map((key) => pair(h("kbd", null, t(`key.${key}`)), t(`does.${key}`)))),
  ];
}

/** `seat` is whose progress the combinations show. */
export function showHelp(state, board, seat) {
  const pages = { rules, scoring: () => scoring(board, seat), cards, controls: () => controls("step" in state) };
  const [tabs, page] = [h("span.tabs"), h(".page")];
  const open = (name) => {
    const tab = (each) => Object.assign(button(`help-${each}`, t(`help.${each}`), () => open(each)), { ariaPressed: `${each === name}` });
    fill(tabs, Object.keys(pages).map(tab));
    fill(page, pages[name]());
    anyDialog()?.querySelector(".content").scrollTo(0, 0);
  };
  open("rules");
  return openDialog("help", [t(`game.${state.game}`), tabs], page);
}
