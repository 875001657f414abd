// Picks the screen from the address: a match's id follows the #, so each tab keeps a match of its own.

import { api, report, reportError } from "./api.js";
import { anyDialog, closeDialogs, openDialog } from "./dialogs.js";
import { button, byId, fill, h, select, waitingFor } from "./dom.js";
import { Play } from "./play.js";
import { Replay } from "./replay.js";
import { Setup } from "./setup.js";
import { language, LANGUAGES, setLanguage, t } from "./words.js";

const STEPPING = ["ArrowLeft", "ArrowRight", "PageUp", "PageDown", "Home", "End"]; // a focused list keeps other keys
let menu;
let screen;
let opened; // the reply that opened a match, whose first moves are yet to be shown

async function translate(code) {
  await setLanguage(code).catch(() => Promise.reject(new Error(t("no.server"))));
  localStorage.setItem("language", code);
  report(null);
  drawTools();
  await screen?.translate();
}

/** A phone has no room for the `more` tools, so it keeps them in a menu. */
function drawTools() {
  const { always, more, tabs } = screen?.tools?.() ?? {};
  const rest = () => [more?.(), select("language", LANGUAGES, language, (code) => translate(code).catch(reportError), t("language"))];
  const open = () => openDialog("menu", t("menu"), h(".stack", { onchange: closeDialogs }, rest()));
  const folded = more && Object.assign(button("menu", "☰", open, { quiet: true, narrow: true }), { ariaLabel: t("menu") });
  fill(byId("tools"), always, h(more ? "span.wide" : "span", null, rest()), folded);
  fill(byId("tabs"), tabs);
}

function started(reply) {
  opened = reply;
  history.pushState({ fromReplay: screen instanceof Replay }, "", `#${reply.id}`);
  route();
}

function notice(...content) {
  byId("match").hidden = true;
  byId("setup").hidden = false;
  fill(byId("setup"), h("section.notice", null, content));
}

function screenFor(address) {
  const id = new URLSearchParams(address).get("review") || null;
  const replaying = id || (menu.matches && (!address || address.includes("=")));
  if (replaying) return screen instanceof Replay && screen.id === id ? screen : new Replay(menu, id, { retool: drawTools, started });
  return address ? new Play(address, Boolean(menu.matches)) : new Setup(menu, started);
}

/** A failure leaves the address alone, so that the match is still there when the server is. */
async function route() {
  const fresh = opened;
  opened = undefined;
  report(null);
  closeDialogs();
  let next;
  try {
    menu ??= await api("menu");
    next = screenFor(location.hash.slice(1));
    if (next !== screen) {
      screen?.leave?.();
      screen = next;
      notice(waitingFor(t("opening")));
      scrollTo(0, 0);
      drawTools();
    }
    await next.open(fresh);
  } catch (error) {
    if (next && next !== screen) return;
    screen?.leave?.();
    screen = undefined;
    drawTools();
    const again = button("retry", t("retry"), route, { primary: true });
    notice(h("p", { role: "alert" }, error.message), h(".choices", null, again, h("a.action", { href: "#" }, t("to_start"))));
  }
}

await setLanguage();
addEventListener("hashchange", route);
addEventListener("keydown", (event) => {
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  const choosing = event.target.matches("select") && !STEPPING.includes(event.key);
  if (!modified && !choosing && screen?.state && !anyDialog()) screen.onKey(event);
});
byId("problem").addEventListener("click", () => report(null));
await route();
