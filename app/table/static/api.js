// Requests to the server, and what went wrong with them.

import { byId } from "./dom.js";
import { has, t } from "./words.js";

export async function api(path, body, method = body ? "POST" : "GET") {
  const headers = body ? { "Content-Type": "application/json" } : {};
  const reply = await fetch(`/api/${path}`, { method, headers, body: body && JSON.stringify(body) }).catch(() => {
    throw new Error(t("no.server"));
  });
  const data = await reply.json().catch(() => ({}));
  if (reply.ok) return data;
  const message = has(`no.${data.code}`) ? t(`no.${data.code}`) : (data.error ?? t("no.server"));
  throw Object.assign(new Error(message), { code: data.code });
}

/** Shows a message until the next call; null clears it. */
export function report(message) {
  byId("problem").hidden = !message;
  byId("problem").textContent = message ?? "";
}
