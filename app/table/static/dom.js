// Building elements. Text only ever becomes text nodes, so no name from a record can turn into markup.

export const byId = (id) => document.getElementById(id);
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function build(create, selector, attributes, children) {
  const [tag, ...classes] = selector.split(".");
  const element = create(tag || "div");
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value === false || value === null || value === undefined) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "flags") classes.push(...Object.keys(value).filter((flag) => value[flag]));
    else if (name === "vars") for (const key in value) element.style.setProperty(`--${key}`, value[key]);
    else element.setAttribute(name, value === true ? "" : value);
  }
  element.classList.add(...classes);
  element.append(...present(children));
  return element;
}

/** h("p.note", {title: "…", onclick() {}}, "text", [more]). False and null parts are left out. */
export const h = (selector, attributes, ...children) =>
  build((tag) => document.createElement(tag), selector, attributes, children);

export const svg = (selector, attributes, ...children) =>
  build((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag), selector, attributes, children);

/** Replaces an element's contents. It keeps its scroll, and the focus on whatever has the same `data-key`. */
export function fill(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  const { scrollTop } = element;
  element.replaceChildren(...present(children));
  element.scrollTop = scrollTop;
  if (key) element.querySelector(`[data-key="${key}"]`)?.focus({ preventScroll: true });
}

/** With no `onclick` it is disabled. The flag `final` marks one that cannot be undone: see taps.js. */
export function button(key, content, onclick, flags = {}) {
  return h("button.action", { type: "button", "data-key": key, onclick, disabled: !onclick, flags }, content);
}

/** A <select> of [value, label] pairs. `onchange` gets the value as it was given. */
export function select(key, pairs, chosen, onchange, label) {
  const options = pairs.map(([value, text]) => h("option", { selected: value === chosen }, text));
  const changed = (event) => onchange(pairs[event.target.selectedIndex][0]);
  return h("select", { "data-key": key, "aria-label": label, onchange: changed }, options);
}

/** Words over a progress bar. With no `total` the bar only shows that something is going on. */
export const waitingFor = (text, done, total) =>
  h(".wait", { role: "status" }, h("span", null, text), h("progress", total && { value: done, max: total }));

/** Runs `change`, and slides each card that is on show once, before and after it, to its new place. */
export function gliding(elements, change) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return change();
  const places = () => {
    const cards = elements.flatMap((element) => [...element.querySelectorAll("[data-card]")]);
    const single = [...Map.groupBy(cards, (card) => card.dataset.card)].filter(([, copies]) => copies.length === 1);
    return new Map(single.map(([id, [card]]) => [id, [card, card.getBoundingClientRect()]]));
  };
  const before = places();
  change();
  for (const [id, [card, to]] of places()) {
    const from = before.get(id)?.[1];
    if (!from?.width || !to.width || Math.hypot(from.x - to.x, from.y - to.y) < 20) continue;
    const start = `translate(${from.x - to.x}px, ${from.y - to.y}px) scale(${from.width / to.width})`;
    card.animate({ transform: [start, "none"] }, { duration: 320, easing: "ease-out" });
  }
}
