// Requests to the server, how long they take, and what went wrong with them.

import { byId } from "./dom.js";
import { has, t } from "./words.js";

export const PATIENCE = 150; // milliseconds before a wait is shown
const slow = new Set();

/** The server's reply, or an Error in the page's language with the refusal's `code`. */
export async function request(path, body, method = body ? "POST" : "GET") {
  const headers = body ? { "Content-Type": "application/json" } : {};
  const timer = setTimeout(() => (byId("waiting").hidden = !slow.add(timer)), PATIENCE);
  const reply = await fetch(`/api/${path}`, { method, headers, body: body && JSON.stringify(body) }).catch(() => null);
  clearTimeout(timer);
  slow.delete(timer);
  byId("waiting").hidden = !slow.size;
  if (reply?.ok) return reply;
  const data = (await reply?.json().catch(() => null)) ?? {};
  const message = has(`no.${data.code}`) ? t(`no.${data.code}`) : (data.error ?? t(reply ? "no.failed" : "no.server"));
  throw Object.assign(new Error(message), { code: data.code });
}

export const api = async (...asked) => (await request(...asked)).json();

/** Shows a message until the next call; null clears it. */
export function report(message) {
  byId("problem").textContent = message ?? "";
  byId("problem").togglePopover(Boolean(message));
}

export const reportError = (error) => report(error.message);
