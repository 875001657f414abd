// Building elements. Text only ever becomes text nodes, so no name from a record can turn into markup.

export const byId = (id) => document.getElementById(id);

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** h("p.note", {title: "…", onclick() {}}, "text", [more]). False and null parts are left out. */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value === false || value === null || value === undefined) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "flags") classes.push(...Object.keys(value).filter((flag) => value[flag]));
    else element.setAttribute(name, value === true ? "" : value);
  }
  element.classList.add(...classes);
  element.append(...present(children));
  return element;
}

/** Replaces an element's contents, and keeps the focus on whatever has the same `data-key`. */
export function fill(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  element.replaceChildren(...present(children));
  if (key) element.querySelector(`[data-key="${key}"]`)?.focus({ preventScroll: true });
}

export function button(key, content, onclick, flags = {}) {
  return h("button.action", { type: "button", "data-key": key, onclick, flags }, content);
}

/** A <select> of [value, label] pairs. `onchange` gets the value as it was given. */
export function select(key, pairs, chosen, onchange, label) {
  const options = pairs.map(([value, text]) => h("option", { selected: value === chosen }, text));
  const changed = (event) => onchange(pairs[event.target.selectedIndex][0]);
  return h("select", { "data-key": key, "aria-label": label, onchange: changed }, options);
}

/** Runs `change`, and slides each card that is on show before and after it from its old place to its new. */
export function gliding(element, change) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return change();
  const cards = () => [...element.querySelectorAll("[data-card]:not([data-twin])")];
  const before = new Map(cards().map((card) => [card.dataset.card, card.getBoundingClientRect()]));
  change();
  for (const [card, to] of cards().map((card) => [card, card.getBoundingClientRect()])) {
    const from = before.get(card.dataset.card);
    if (!from || Math.hypot(from.x - to.x, from.y - to.y) < 20) continue;
    const start = `translate(${from.x - to.x}px, ${from.y - to.y}px) scale(${from.width / to.width})`;
    card.animate({ transform: [start, "none"] }, { duration: 320, easing: "ease-out" });
  }
}
