// The page's phrases, in the chosen language.

export const LANGUAGES = [
  ["en", "English"],
  ["ru", "Русский"],
];
export let language;
let phrases = {};
let game = "";

export async function setLanguage(wanted = localStorage.getItem("language") ?? navigator.language.slice(0, 2)) {
  const code = LANGUAGES.some(([known]) => known === wanted) ? wanted : "en";
  const read = async (name) => (await fetch(`words/${name}.json`)).json();
  phrases = Object.assign(...(await Promise.all([code, `rules-${code}`, `labels-${code}`].map(read))));
  document.documentElement.lang = language = code;
}

/** A game may have words of its own, as Koi-Koi has for the call. */
export function setGame(name) {
  game = name;
}

export const has = (key) => Object.hasOwn(phrases, key) || Object.hasOwn(phrases, `${key}@${game}`);

/** A number with a true minus sign. Anything else is left as it is. */
export const minus = (value) => (typeof value === "number" && value < 0 ? `−${-value}` : value);

/** A phrase as a list of texts and whatever elements `fields` put in it. */
export function parts(key, fields = {}) {
  const phrase = phrases[`${key}@${game}`] ?? phrases[key] ?? key;
  return phrase.split(/\{(\w+)\}/).map((part, index) => (index % 2 ? minus(fields[part]) : part));
}

export const t = (key, fields) => parts(key, fields).join("");

/** The phrase for a name, or the name itself if a user's own game or agent brought it. */
export const word = (prefix, name, otherwise = name) => (has(`${prefix}.${name}`) ? t(`${prefix}.${name}`) : otherwise);

export const listed = (names, type) => new Intl.ListFormat(language, { type }).format(names);

export function decimal(number, digits = 0, signDisplay = "negative") {
  const format = { signDisplay, minimumFractionDigits: digits, maximumFractionDigits: digits };
  return number.toLocaleString(language, format).replace("-", "−");
}

export const signed = (number, digits = 0) => decimal(number, digits, "exceptZero");
export const percent = (share, digits = 0) => `${decimal(100 * share, digits)}%`;
