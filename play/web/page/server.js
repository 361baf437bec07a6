// Requests, and what the person is told when one fails.

import { byId } from "./dom.js";

async function request(method, path, query, body) {
  const given = Object.entries(query).filter(([, value]) => value !== "");
  const response = await fetch(`api/${path}?${new URLSearchParams(given)}`, { method, body }).catch(
    () => Promise.reject(new Error("The server does not answer. Is `turncoat serve` running?")),
  );
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(answer.error ?? "The server failed; its terminal says why.");
  return answer;
}

export const get = (path, query = {}) => request("GET", path, query);

export const post = (path, query = {}, body = undefined) =>
  request("POST", path, query, body instanceof Blob ? body : JSON.stringify(body));

export function showError(message) {
  byId("error-text").textContent = message;
  byId("error").hidden = !message;
}

/** An event handler that shows the failure of `work`, unless `left` is aborted by then. */
export function reporting(work, left) {
  return async (...given) => {
    try {
      return await work(...given);
    } catch (error) {
      if (!left?.aborted) showError(error.message);
    }
  };
}
