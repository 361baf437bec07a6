// Requests, and what the person is told while one is slow or when it fails.

import { byId } from "./dom.js";

const LONG_WAIT = 3000;
const RETRY_TIME = 1500;
const SILENCE = "The server does not answer. Is `turncoat serve` running?";

/** A failure's `status` is 0 if there was no answer. A read waits until there is one. */
async function request(method, path, query, body) {
  const fail = (status, message) => Promise.reject(Object.assign(new Error(message), { status }));
  const given = Object.entries(query).filter(([, value]) => value !== "");
  const ask = () =>
    fetch(`api/${path}?${new URLSearchParams(given)}`, { method, body })
      .then(async (response) => [response, await response.text()])
      .catch(() => null);
  let answer;
  while (!(answer = await ask())) {
    if (method !== "GET") return fail(0, SILENCE);
    showError(`${SILENCE} Trying again…`);
    await new Promise((resolve) => setTimeout(resolve, RETRY_TIME));
  }
  if (byId("error-text").textContent.startsWith(SILENCE)) showError("");
  const [{ ok, status }, text] = answer;
  if (status >= 500) return fail(status, "The server failed; its terminal says why.");
  return ok ? JSON.parse(text) : fail(status, JSON.parse(text).error ?? text);
}

export const get = (path, query = {}) => request("GET", path, query);

export const post = (path, query = {}, body = undefined) =>
  request("POST", path, query, body instanceof Blob ? body : JSON.stringify(body));

const tasks = new Set();

/** Say what is being waited for. The style sheet shows it only once the wait can be felt. */
export async function working(label, promise) {
  const task = { label: `${label}…` };
  const show = () => (byId("working").textContent = [...tasks].at(-1)?.label ?? "");
  const slow = setTimeout(() => {
    task.label += " A first use compiles code, which can take a minute.";
    show();
  }, LONG_WAIT);
  tasks.add(task);
  show();
  try {
    return await promise;
  } finally {
    clearTimeout(slow);
    tasks.delete(task);
    show();
  }
}

export function showError(message, retry = null) {
  byId("error-text").textContent = message;
  byId("error").hidden = !message;
  Object.assign(byId("retry"), { hidden: !retry, onclick: () => (showError(""), retry()) });
}

/** An event handler that shows the failure of `work`, unless `left` is aborted by then. */
export function reporting(work, left) {
  return async function attempt(...given) {
    try {
      return await work(...given);
    } catch (error) {
      if (!left?.aborted) showError(error.message, error.status === 0 && (() => attempt(...given)));
    }
  };
}
