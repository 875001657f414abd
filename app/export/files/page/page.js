// A whole match against the exported opponent, with the player in seat 0. An example to copy.

import { load } from "../index.js";
import { button, byId, fill, gliding, h, pause } from "./dom.js";
import { word } from "./words.js";

const ME = 0;
const PACE = Number(new URLSearchParams(location.search).get("pace") ?? 600); // milliseconds for a rival's action
const game = await load();
const isRummy = game.name === "seasons";
let language = navigator.language.startsWith("ru") ? "ru" : "en";
let match, selected, seenRound; // a round's result stays on show until the player has seen it

const t = (key) => word(key, language);
const nameOf = (seat) => (seat === ME ? t("you") : `${game.opponent}${game.players > 2 ? ` ${seat}` : ""}`);
const picture = (src, alt) => h("img", { src, alt, title: alt, draggable: "false" });
const back = (season) => h("span.card", null, picture(game.backPicture(season, language), ""));
const fan = (size, cards) => h(`span.fan.${size}`, null, cards.map((each) => h("span.slot", null, each)));
const titled = (title, content) => h("span.titled", null, content, title);
const actionsOf = (card) => (match.seat === ME && seenRound === match.round ? match.legalActions() : []).filter((action) => game.actionCard(action) === card);

function face(card, month) {
  const attributes = { "data-card": card, flags: { standing: month } };
  return h("span.card", attributes, picture(game.cardPicture(card, language), game.cardName(card, language)), month > 0 && h("span.stands", null, `=${month}`));
}

/** A tap selects a card, and its actions then show as buttons. */
function playable(card) {
  if (!actionsOf(card).length) return face(card);
  const onclick = () => draw((selected = selected === card ? null : card));
  const attributes = { onclick, "data-card": card, "data-key": `card-${card}`, "aria-pressed": `${selected === card}` };
  return h("button.card.legal", attributes, [...face(card).children]);
}

function seatPanel(view, seat) {
  const note = (text) => h("small", null, text);
  const points = (view.points ?? view.stakes)[seat];
  const lines = view.linePoints?.[seat].map((each, line) => each > 0 && note(`${game.lineName(line, language)} ${each}`));
  const heading = h("h2", null, nameOf(seat), note(`${t("total")} ${view.scores[seat]}`), note(`${t("points")} ${points}`), lines);
  const held = seat !== ME && titled(`${t("hand")} ${view.handSizes[seat]}`, fan("tiny", (view.known?.[seat] ?? []).map((card) => face(card))));
  const parts = isRummy
    ? [
        view.stockSizes[seat] > 0 && titled(`${t("stock")} ${view.stockSizes[seat]}`, fan("small", [back(view.stockTops[seat])])),
        titled(t("pile"), h("span.shingles.small", null, view.piles[seat].map(playable))),
        view.meldCards.map((cards, meld) => {
          const faces = cards.map((card, at) => face(card, view.meldMonths[meld][at]));
          return view.meldOwners[meld] === seat && titled(`${t("meld")} ${meld + 1}`, h("span.shingles.small", null, faces));
        }),
      ]
    : fan("small", view.captures[seat].map((card) => face(card)));
  return h("section.seat", { flags: { moving: view.player === seat } }, heading, h(".row", null, held, parts));
}

/** Each seat's actions in a line, and then the points of a round that has ended. */
function newsOf(events) {
  const lines = [];
  let said;
  for (const { kind, seat, cards, value } of events) {
    const told = { score: value > 0 ? `+${value}` : `${value}`, line: kind === "line" && !isRummy && game.lineName(value, language) }[kind] ?? t(`did.${kind}`);
    if (told && (kind === "score" || lines.at(-1)?.seat !== seat)) lines.push({ seat, parts: [h("b", null, `${nameOf(seat)}:`)] });
    const isRepeated = told === said && kind === "play"; // the cards of one meld
    if (told) lines.at(-1).parts.push(!isRepeated && h("span", null, (said = told)), fan("tiny", cards.map((card) => face(card))));
  }
  return lines.map(({ parts }) => h("p", null, parts));
}

function choices(view) {
  if (match.over) {
    const verdict = match.winners.length ? `${t("won")} ${match.winners.map(nameOf).join(", ")}` : t("cut");
    const href = `data:application/jsonl,${encodeURIComponent(JSON.stringify(match.record(view.scores.map((_, seat) => (seat === ME ? "human" : game.opponent)))))}%0A`;
    return [h("p", { id: "verdict" }, verdict), h("a.action", { href, download: `${game.name}.jsonl` }, t("record"))];
  }
  if (seenRound < view.round) return button("next", t("next"), () => goOn((seenRound = view.round)));
  const offered = view.legalActions.filter((action) => game.actionCard(action) === (selected ?? null));
  const label = (action, at) => (view.phase === "reaping" ? t(at ? "decline" : "reap") : game.actionName(action, language));
  const asked = view.phase === "call" ? `${t("stake")} ${view.stakes[ME]}.` : offered.length < view.legalActions.length && selected === null && t("select");
  return [match.seat === ME && asked && h("p", null, asked), offered.map((action, at) => button(`action-${action}`, label(action, at), () => goOn(match.play(action))))];
}

function draw() {
  const view = match.view(ME);
  const [mine, ...rivals] = view.scores.map((_, seat) => seatPanel(view, seat));
  const trump = view.trumpMonth && `, ${t("trump")} ${view.trumpMonth}`;
  const table = !isRummy && h(".spread", null, view.table.map(playable), view.pending !== null && ["←", face(view.pending)]);
  const switchLanguage = () => draw((language = language === "ru" ? "en" : "ru"));
  document.documentElement.lang = language;
  document.title = game.title;
  fill(
    document.querySelector("header"),
    h("h1", null, `${game.title}, ${t("round")} ${view.round}`, trump),
    button("language", t("other"), switchLanguage),
    button("again", t("again"), () => (match.over || confirm(t("sure"))) && begin(game.newMatch())),
  );
  gliding([byId("board"), byId("hand")], () => {
    fill(byId("board"), rivals, table, mine);
    fill(byId("hand"), h(".spread", null, view.hand.map(playable)));
  });
  fill(byId("news"), newsOf(match.news(ME)));
  byId("news").scrollTop = byId("news").scrollHeight;
  fill(byId("actions"), choices(view));
}

/** Lets the rivals move, until it is the player's turn or a round has ended. */
async function goOn() {
  const playing = match;
  for (selected = null; match === playing; match === playing && match.play(match.choose())) {
    sessionStorage.setItem(location.pathname, btoa(String.fromCharCode(...match.save())));
    draw();
    if (match.over || match.seat === ME || seenRound < match.round) return;
    await pause(isRummy ? PACE / 2 : PACE);
  }
}

function begin(fresh) {
  match?.free();
  [match, seenRound] = [fresh, fresh.round];
  goOn();
}

function resumed() {
  try {
    return game.restore(Uint8Array.from(atob(sessionStorage.getItem(location.pathname)), (letter) => letter.charCodeAt(0)));
  } catch {
    return game.newMatch(); // there is no save, or it is from an earlier export
  }
}

begin(resumed());
