// The rules and the opponent are in sunwise.wasm, which checks all that it is given. index.d.ts describes this module.

import facts from "./facts.js";

const BREAK = -1;
const EVENT_BYTES = 16;

export class SunwiseError extends Error {
  constructor(code, message) {
    super(message);
    Object.assign(this, { name: "SunwiseError", code });
  }
}

const shown = (value) => (typeof value === "string" ? JSON.stringify(value) : String(value));

function refuse(code, message) {
  throw new SunwiseError(code, message);
}

/** WebAssembly would turn any other value into some number. */
function whole(value, what, code = "OUT_OF_RANGE") {
  if (!Number.isInteger(value) || value < 0 || value >= 2 ** 31) refuse(code, `${what} should be a whole number from 0, not ${shown(value)}`);
  return value;
}

function seedOf(seed) {
  if (seed === undefined || seed === null) return (BigInt(Math.floor(Math.random() * 2 ** 31)) << 31n) | BigInt(Math.floor(Math.random() * 2 ** 31));
  const fits = (typeof seed === "bigint" || Number.isSafeInteger(seed)) && seed >= 0 && seed < 2n ** 64n;
  return fits ? BigInt(seed) : refuse("OUT_OF_RANGE", `seed should be a whole number from 0, not ${shown(seed)}`);
}

const isList = (value) => Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);

/** A deal as ids. A Seasons deck may be card names instead, which need no `@season` for its own seat's back. */
function idsOf(deal, seat) {
  const cards = facts.cardCodes && typeof deal === "string" ? deal.split(/[\s,]+/).filter(Boolean) : deal;
  if (!isList(cards)) refuse("WRONG_CARDS", `a deal should be a list of cards, not ${shown(deal)}`);
  return Array.from(cards, (card) => {
    if (!facts.cardCodes || typeof card !== "string") return whole(card, "a card", "WRONG_CARDS");
    const name = (card.includes("@") ? card : `${card}@${facts.seasons[seat]}`).toLowerCase();
    const id = facts.cardCodes.findIndex((code) => code.toLowerCase() === name);
    return id < 0 ? refuse("WRONG_CARDS", `there is no card ${shown(card)}`) : id;
  });
}

/** The opposite, as a record has it. */
function dealOf(cards) {
  if (!facts.cardCodes) return cards;
  return facts.seasons.map((season) => {
    const deck = cards.splice(0, cards.indexOf(BREAK) + 1).slice(0, -1);
    return deck.map((card) => facts.cardCodes[card].replace(`@${season}`, "")).join(" ");
  });
}

/** The module has room for one match. The others wait as bytes, which the garbage collector can take. */
class Engine {
  constructor(exports) {
    this.exports = exports;
    this.at = Math.ceil(exports.__heap_base.value / 64) * 64;
    this.buffer = this.at + facts.matchBytes;
    this.reserve(4096);
    exports.sunwise_prepare(this.at);
  }

  reserve(bytes) {
    const { memory } = this.exports;
    const lacking = this.buffer + bytes - memory.buffer.byteLength;
    if (lacking > 0) memory.grow(Math.ceil(lacking / 65536));
    this.room = memory.buffer.byteLength - this.buffer;
    this.slot = new Uint8Array(memory.buffer, this.at, facts.keptBytes);
  }

  call(kept, name, ...given) {
    if (!kept) refuse("FREED", "this match has been freed");
    if (this.kept !== kept) {
      this.kept?.set(this.slot);
      this.slot.set((this.kept = kept));
    }
    return this.exports[`sunwise_${name}`](this.at, ...given);
  }

  /** Calls a function that reads a list. */
  give(kept, name, items, ...given) {
    this.reserve(items.byteLength);
    new items.constructor(this.exports.memory.buffer, this.buffer, items.length).set(items);
    return checked(this.call(kept, name, ...given, this.buffer, items.length));
  }

  /** Calls one that writes a list, and gives its bytes. They last until the next call. */
  take(kept, name, size, ...given) {
    const count = checked(this.call(kept, name, ...given, this.buffer, Math.floor(this.room / size)));
    if (count * size <= this.room) return new Uint8Array(this.exports.memory.buffer, this.buffer, count * size);
    this.reserve(2 * count * size);
    return this.take(kept, name, size, ...given);
  }

  numbers(kept, name, ...given) {
    const { buffer, byteOffset, length } = this.take(kept, name, 4, ...given);
    return Array.from(new Int32Array(buffer, byteOffset, length / 4));
  }
}

const checked = (result) => (result < 0 ? refuse(...facts.errors[-1 - result]) : result);

class Match {
  #engine;
  #kept;

  constructor(engine, kept) {
    this.#engine = engine;
    this.#kept = kept;
  }

  #field(seat, field, index = 0) {
    return this.#engine.numbers(this.#kept, "view", whole(seat, "seat"), field, index);
  }

  #named(name) {
    return this.#field(0, facts.fields.findIndex((field) => field.name === name));
  }

  get seat() {
    const seat = this.#engine.call(this.#kept, "seat");
    return seat < 0 ? null : seat;
  }

  get over() {
    return this.seat === null;
  }

  get round() {
    return this.#named("round")[0];
  }

  get scores() {
    return this.#named("scores");
  }

  get winners() {
    return this.#named("winners");
  }

  legalActions() {
    return this.#engine.numbers(this.#kept, "legal_actions");
  }

  play(action) {
    const result = this.#engine.call(this.#kept, "play", whole(action, "an action", "ILLEGAL_ACTION"));
    if (result && !this.over) refuse("ILLEGAL_ACTION", `illegal action ${action}; the legal ones are ${this.legalActions().join(", ")}`);
    checked(result);
  }

  choose() {
    return checked(this.#engine.call(this.#kept, "choose"));
  }

  view(seat = this.seat ?? 0) {
    const view = {};
    for (const [field, { name, shape, words }] of facts.fields.entries()) {
      if (shape === "lists") {
        const length = name.startsWith("meld") ? view.meldOwners.length : facts.players;
        view[name] = Array.from({ length }, (_, index) => this.#field(seat, field, index));
      } else {
        const list = this.#field(seat, field);
        view[name] = shape === "list" ? list : shape === "flag" ? list[0] > 0 : (words[list[0]] ?? list[0] ?? null);
      }
    }
    return { ...view, legalActions: seat === this.seat ? this.legalActions() : [] };
  }

  history(seat = this.seat ?? 0) {
    const { buffer, byteOffset, length } = this.#engine.take(this.#kept, "history", EVENT_BYTES, whole(seat, "seat"));
    const [rows, events] = [new DataView(buffer, byteOffset, length), []];
    const maybe = (number) => (number < 0 ? null : number);
    for (let at = 0; at < length; at += EVENT_BYTES) {
      if (!rows.getInt8(at + 3)) {
        const [kind, value] = [facts.eventKinds[rows.getInt8(at)], Number(rows.getBigInt64(at + 8, true))];
        events.push({ kind, seat: maybe(rows.getInt8(at + 1)), action: maybe(rows.getInt16(at + 4, true)), cards: [], value });
      }
      if (rows.getInt16(at + 6, true) >= 0) events.at(-1).cards.push(rows.getInt16(at + 6, true));
    }
    return events;
  }

  news(seat = this.seat ?? 0) {
    const events = this.history(seat);
    return events.slice(Math.max(events.findLastIndex((event) => event.seat === seat && event.action !== null), 0));
  }

  record(names = this.scores.map((_, seat) => `player_${seat}`)) {
    if (!Array.isArray(names) || names.length !== facts.players || names.some((name) => typeof name !== "string")) {
      refuse("OUT_OF_RANGE", `names should be ${facts.players} texts, one a seat`);
    }
    const rounds = Array.from({ length: this.round }, (_, index) => {
      const [[starter], cards, actions, scores] = [0, 1, 2, 3].map((part) => this.#engine.numbers(this.#kept, "round", index + 1, part));
      return { starter, deal: dealOf(cards), actions, scores: scores.length ? scores : null };
    });
    return { ...structuredClone(facts.record), names: [...names], finished: this.over, rounds };
  }

  save() {
    return this.#engine.take(this.#kept, "save", 1).slice();
  }

  free() {
    this.#kept = null;
  }
}

function wordsIn(language) {
  return Object.hasOwn(facts.words, language) ? facts.words[language] : refuse("OUT_OF_RANGE", `language should be "en" or "ru", not ${shown(language)}`);
}

const nameIn = (list, what) => (number, language = "en") =>
  wordsIn(language)[list][whole(number, what)] ?? refuse("OUT_OF_RANGE", `${what} should be one of this game's, not ${number}`);

function picture(kind, number, language) {
  if (!facts.pictures[kind].includes(number)) refuse("OUT_OF_RANGE", `this game has no ${kind} ${shown(number)}`);
  const name = `${wordsIn(language) && language}-${kind}-${number}`;
  return new URL(`./cards/${name}.svg`, import.meta.url).href;
}

async function moduleBytes() {
  const url = new URL("./sunwise.wasm", import.meta.url);
  const files = url.protocol === "file:" && globalThis.process?.getBuiltinModule?.("fs");
  if (files) return files.readFileSync(url);
  const reply = await fetch(url);
  return reply.ok ? reply.arrayBuffer() : refuse("NOT_LOADED", `${url} cannot be loaded: status ${reply.status}`);
}

export async function load(wasm) {
  const { instance } = await WebAssembly.instantiate(wasm ?? (await moduleBytes()), { env: { exp: Math.exp, log: Math.log } });
  const engine = new Engine(instance.exports);
  const begun = (name, items, ...given) => {
    const kept = new Uint8Array(facts.keptBytes);
    engine.give(kept, name, items, ...given);
    return new Match(engine, kept);
  };
  return {
    name: facts.record.game,
    title: facts.title,
    players: facts.players,
    opponent: facts.opponent,
    rules: structuredClone(facts.record.rules),

    newMatch(options = {}) {
      const [listed, starter] = facts.dealOptions;
      if (typeof options !== "object" || !options) refuse("OUT_OF_RANGE", `newMatch takes an object, such as { seed: 7 }, not ${shown(options)}`);
      const { seed, [listed]: deals, [starter]: first, ...rest } = options;
      for (const key in rest) refuse("OUT_OF_RANGE", `newMatch takes seed, ${listed} and ${starter}, not ${key}`);
      if (!isList(deals ?? [])) refuse("WRONG_CARDS", `${listed} should be a list, not ${shown(deals)}`);
      const cards = Array.from(deals ?? [], (deal, seat) => [...idsOf(deal, seat), BREAK]).flat();
      return begun("start", Int32Array.from(cards), seedOf(seed), (first ?? null) === null ? -1 : whole(first, starter));
    },

    restore(saved) {
      const bytes = saved instanceof ArrayBuffer ? new Uint8Array(saved) : saved;
      if (!(bytes instanceof Uint8Array)) refuse("DAMAGED", "restore takes the Uint8Array that save() gave");
      return begun("restore", new Uint8Array(bytes));
    },

    cardName: nameIn("cards", "a card"),
    actionName: nameIn("actions", "an action"),
    lineName: nameIn("lines", "a line"),
    actionCard: (action) => facts.actionCards[action] ?? null,
    cardPicture: (card, language = "en") => picture("card", card, language),
    backPicture: (back = facts.pictures.back[0], language = "en") => picture("back", back, language),
  };
}
