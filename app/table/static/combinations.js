// A fishing game's combinations, with one seat's progress toward each.

import { card, deck, fan } from "./cards.js";
import { h } from "./dom.js";
import { listed, t, word } from "./words.js";

const NEAREST = 3; // unfinished combinations named under a seat

const rowsOf = (seat) => seat.progress.map((row, k) => ({ ...deck.combinations[k], ...row, worth: deck.combinations[k] }));
const isComplete = (row) => row.have >= row.need;

/** Why a combination does not score as its cards suggest. */
function caveat(row) {
  if ("spoiled" in row) return t("spoiled", { card: deck.names[row.spoiled] });
  if ("unsure" in row) return t("unsure", { card: deck.names[row.unsure] });
  return isComplete(row) && !row.points && t("outdone");
}

export function progressChips(seat) {
  const rows = rowsOf(seat);
  const near = rows
    .filter((row) => row.open && row.have && !isComplete(row))
    .sort((a, b) => a.need - a.have - (b.need - b.have) || b.have - a.have);
  const made = (row) =>
    "unsure" in row
      ? h("span.chip.unsure", null, `? ${row.name} ${row.points}: ${caveat(row)}`)
      : h("span.chip.made", null, `✓ ${row.name} ${row.points}`);
  return h(
    "span.chips",
    null,
    seat.continued > 0 && h("span.chip.risked", null, t("continued", seat)),
    rows.filter((row) => row.points).map(made),
    rows.filter((row) => "spoiled" in row && isComplete(row)).map((row) => h("span.chip.spoiled", null, `✕ ${row.name}: ${caveat(row)}`)),
    near.slice(0, NEAREST).map((row) => h("span.chip", null, `${row.name} ${row.have}/${row.need}`)),
  );
}

function conditions({ worth }) {
  const fellows = deck.combinations.filter((other) => worth.group && other.group === worth.group);
  const snow = worth.spoiled_by_snow && ("snow_hand" in deck.topics || "snow_captures" in deck.topics);
  const spoilers = [...worth.spoiled_by, ...(snow ? [deck.kinds.findIndex((kinds) => kinds.includes("snow"))] : [])];
  return [
    worth.further > 0 && t("further", { points: worth.further }),
    worth.once_continued > 0 && t("once_continued", { points: worth.once_continued }),
    fellows.length > 1 && t("best_of", { names: listed(fellows.map((other) => other.name)) }),
    spoilers.length > 0 && t("spoiled_by", { names: listed(spoilers.map((id) => deck.names[id])) }),
  ].filter(Boolean);
}

/** Every combination that the months in play allow. In `full`, it has every card that counts, and the small print. */
export function combinationsTable(board, index, full = false) {
  const seat = board.seats[index];
  const shown = (ids) => fan(full ? "small" : "tiny", ids.map((id) => card(id, { flags: { lacking: !seat.captures.includes(id) } })));
  const line = (row) => {
    const { worth } = row;
    const named = worth.trump ? [0, 1, 2, 3].map((slot) => 4 * board.trump - 4 + slot) : worth.cards;
    const ofKind = full && worth.need > 0 && deck.kinds.flatMap((kinds, id) => (kinds.includes(worth.kind) ? [id] : []));
    const count = worth.need > 0 && h("span", null, `${worth.need} × ${word("kind", worth.kind)}${named.length ? " +" : ""}`);
    const notes = [(isComplete(row) || "spoiled" in row) && caveat(row), ...(full ? conditions(row) : [])].filter(Boolean);
    const standing = row.points ? `${"unsure" in row ? "?" : "✓"} ${row.points}` : row.open ? `${row.have}/${row.need}` : "✕";
    return h(
      "li",
      { flags: { made: row.points && !("unsure" in row), closed: !row.open } },
      h("span.title", null, row.name, " ", h("b", null, `${worth.points}${worth.further ? "+" : ""}`)),
      h("span.needs", null, count, named.length > 0 && shown(named)),
      h("span.standing", null, standing),
      ofKind && h("span.pool", null, shown(ofKind)),
      notes.map((note) => h("small", null, note)),
    );
  };
  return h("ul.combinations", null, rowsOf(seat).filter((row) => row.in_play).map(line));
}
