// Dialogs. They stack, so a card can be looked at from within the rules or a scorepad.

import { button, h } from "./dom.js";
import { settle } from "./taps.js";
import { t } from "./words.js";

const LINE = 48; // pixels that an arrow key scrolls

/**
 * Opens a dialog, and gives a promise that is kept when it closes. `kind` is its class.
 * One that the player did not ask for has `answer`, the words of its button, and no stray tap closes it.
 */
export function openDialog(kind, title, content, answer) {
  const close = button("close", answer ?? t("close"), () => dialog.close(), { primary: answer, final: answer });
  const onclick = ({ target }) => target === dialog && !answer && dialog.close(); // on the backdrop
  const body = h(".content", { tabindex: -1 }, content);
  // The focus stays on the buttons, so the keys that scroll are passed on.
  const onkeydown = (event) => {
    const [page, all] = [0.9 * body.clientHeight, body.scrollHeight];
    const by = { ArrowDown: LINE, ArrowUp: -LINE, PageDown: page, PageUp: -page, End: all, Home: -all }[event.key];
    if (!by || event.target.matches("select")) return;
    event.preventDefault();
    body.scrollBy(0, by);
  };
  const dialog = h(`dialog.${kind}`, { onclick, onkeydown }, h(".paper", null, h("h2", null, title), body, close));
  document.body.append(dialog);
  dialog.showModal();
  close.focus({ preventScroll: true });
  settle();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      settle();
      resolve();
    }),
  );
}

export const anyDialog = () => document.querySelector("dialog[open]");

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
}

/** A handler that closes the dialogs first. */
export const closing = (act) => () => {
  closeDialogs();
  act();
};
