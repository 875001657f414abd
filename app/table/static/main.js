// Picks the screen from the address: a match's id follows the #, so each tab keeps a match of its own.

import { api, report } from "./api.js";
import { byId, fill, select } from "./dom.js";
import { Play } from "./play.js";
import { Replay } from "./replay.js";
import { Setup } from "./setup.js";
import { language, LANGUAGES, setLanguage, t } from "./words.js";

await setLanguage();
const menu = await api("menu");
const STEPPING = ["ArrowLeft", "ArrowRight", "PageUp", "PageDown", "Home", "End"]; // a focused list keeps other keys
let screen;
let opened; // the reply that opened a match, whose first moves are yet to be shown

async function translate(code) {
  localStorage.setItem("language", code);
  await setLanguage(code);
  report(null);
  drawTools();
  await screen.translate();
}

function drawTools() {
  fill(byId("tools"), screen.tools?.(), select("language", LANGUAGES, language, translate, t("language")));
}

function started(reply) {
  opened = reply;
  location.hash = reply.id;
}

async function show(next, fresh) {
  screen?.leave?.();
  screen = next;
  scrollTo(0, 0); // or a match would open where the long form was left
  drawTools();
  await screen.open(fresh);
}

async function route() {
  const [id, fresh] = [location.hash.slice(1), opened];
  opened = undefined;
  report(null);
  if (menu.matches) return show(new Replay(menu, drawTools));
  try {
    await show(id ? new Play(encodeURIComponent(id)) : new Setup(menu, started), fresh);
  } catch (error) {
    history.replaceState(null, "", "/");
    await show(new Setup(menu, started));
    report(error.message);
  }
}

addEventListener("hashchange", route);
addEventListener("pointerdown", () => screen.onPointer?.());
addEventListener("keydown", (event) => {
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  const choosing = event.target.matches("select") && !STEPPING.includes(event.key);
  if (!modified && !choosing && screen.state && !byId("pad").open) screen.onKey(event);
});
byId("problem").addEventListener("click", () => report(null));
await route();
