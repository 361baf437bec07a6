// Requests, and what the person is told while one is slow or when it fails.

import { byId } from "./dom.js";

const LONG_WAIT = 3000;

/** A failure's `status` is 0 if there was no answer. */
async function request(method, path, query, body) {
  const fail = (status, message) => Promise.reject(Object.assign(new Error(message), { status }));
  const given = Object.entries(query).filter(([, value]) => value !== "");
  const silence = () => fail(0, "The server does not answer. Is `turncoat serve` running?");
  const address = `api/${path}?${new URLSearchParams(given)}`;
  const response = await fetch(address, { method, body }).catch(silence);
  if (response.ok) return response.json().catch(silence);
  const { error } = await response.json().catch(() => ({}));
  return fail(response.status, error ?? "The server failed; its terminal says why.");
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
