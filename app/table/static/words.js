// The page's phrases, in the chosen language.

export const LANGUAGES = [
  ["en", "English"],
  ["ru", "Русский"],
];
export let language;
let phrases = {};
let game = "";

export async function setLanguage(wanted = localStorage.getItem("language") ?? navigator.language.slice(0, 2)) {
  language = LANGUAGES.some(([code]) => code === wanted) ? wanted : "en";
  phrases = await (await fetch(`words/${language}.json`)).json();
  document.documentElement.lang = language;
}

/** A game may have words of its own, as Koi-Koi has for the call. */
export function setGame(name) {
  game = name;
}

export const has = (key) => Object.hasOwn(phrases, key);

/** A number with a true minus sign. Anything else is left as it is. */
export const minus = (value) => (typeof value === "number" && value < 0 ? `−${-value}` : value);

/** A phrase as a list of texts and whatever elements `fields` put in it. */
export function parts(key, fields = {}) {
  const phrase = phrases[`${key}@${game}`] ?? phrases[key] ?? key;
  return phrase.split(/\{(\w+)\}/).map((part, index) => (index % 2 ? minus(fields[part]) : part));
}

export const t = (key, fields) => parts(key, fields).join("");

export function signed(number, digits = 0) {
  const format = { signDisplay: "exceptZero", minimumFractionDigits: digits, maximumFractionDigits: digits };
  return number.toLocaleString(language, format).replace("-", "−");
}

export const percent = (share) => `${Math.round(100 * share)}%`;
