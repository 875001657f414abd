// A rule option as a field of the form. Its type, limits and English description come from the options' schema.

import { h, select } from "./dom.js";
import { language, t, word } from "./words.js";

const MONTHS = Array.from({ length: 12 }, (_, at) => at + 1);
const monthName = (month) => new Date(2000, month - 1).toLocaleString(language, { month: "short" });

export const field = (text, control, description) =>
  h("label", null, h("span", null, text), control, description && h("small", null, description));

function monthsField(chosen, description, change) {
  const toggle = (month) => () => change(MONTHS.filter((each) => chosen.includes(each) !== (each === month)));
  const buttons = MONTHS.map((month) => {
    const attributes = { type: "button", "data-key": `month-${month}`, "aria-pressed": `${chosen.includes(month)}` };
    return h("button", { ...attributes, onclick: toggle(month) }, monthName(month));
  });
  const name = t("rule.months");
  return h(".months", { role: "group", "aria-label": name }, h("span", null, name), buttons, h("small", null, description));
}

function control({ name, type, choices, least, most }, value, { players, deals, set, change }) {
  if (type === "boolean") return h("input", { type: "checkbox", name, checked: value, onchange: (e) => set(e.target.checked) });
  if (!choices) {
    const number = type !== "string";
    const oninput = ({ target }) => set(target.value === "" ? null : number ? Number(target.value) : target.value);
    const oninvalid = ({ target }) => target.closest("details")?.toggleAttribute("open", true); // or its message could not be shown
    const [hand_size, table_size] = deals[players] ?? [];
    const placeholder = { hand_size, table_size }[name] ?? "—";
    return h("input", { type: number ? "number" : "text", name, value, min: least, max: most, placeholder, oninput, oninvalid });
  }
  const pairs = choices.map((choice) => [choice, word("choice", choice)]);
  if (type !== "array") return select(name, pairs, value, change);
  // One different choice for each seat: taking another seat's swaps the two.
  const taken = value ?? choices.slice(0, players);
  const swap = (at) => (choice) => change(taken.map((old, i) => (i === at ? choice : old === choice ? taken[at] : old)));
  return h(".several", null, taken.map((own, at) => select(`${name}-${at}`, pairs, own, swap(at))));
}

/** `form.set` takes a new value, and `form.change` also draws the form again. */
export function ruleField(rule, value, form) {
  const description = word("means", rule.name, rule.description);
  if (rule.name === "months") return monthsField(value ?? MONTHS, description, form.change);
  return field(word("rule", rule.name), control(rule, value, form), description);
}
