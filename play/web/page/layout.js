// What fits the screen: which drawing of the table, and on a small one which pane.

import { byId } from "./dom.js";
import { followStory } from "./journal.js";

/** Matches where the wide table's text would be too small to read. */
export const narrow = matchMedia("(max-width: 1229px), (max-height: 500px)");

const enlargers = document.querySelectorAll(".enlarge");

export function showPane(name) {
  document.body.dataset.pane = name;
  for (const tab of byId("tabs").children) tab.ariaPressed = tab.dataset.pane === name;
  byId("turn-over").textContent = name === "debrief" ? "Show the table" : "Show the result";
  for (const each of enlargers) each.textContent = name === "story" ? "Table" : "Whole story";
  followStory(true);
}

/** At a table, a message takes its room from the panes, so that it neither hides nor shifts a move. */
export function showMode(mode) {
  document.body.dataset.mode = mode;
  if (["live", "replay"].includes(mode)) byId("panes").prepend(byId("error"));
  else document.querySelector("header").after(byId("error"));
}

export function read(title, ...contents) {
  byId("reader-title").textContent = title;
  byId("reader-text").replaceChildren(...contents);
  byId("reader").showModal();
  byId("reader-text").scrollTop = 0;
}

export function buildLayout() {
  for (const tab of byId("tabs").children) tab.onclick = () => showPane(tab.dataset.pane);
  const toggle = (name) => () => showPane(document.body.dataset.pane === name ? "table" : name);
  byId("turn-over").onclick = toggle("debrief");
  for (const each of enlargers) each.onclick = toggle("story");
  byId("close-reader").onclick = () => byId("reader").close();
  byId("show-keys").onclick = () => read("Keys", byId("keys").content.cloneNode(true));
  const more = byId("more");
  addEventListener("click", ({ target }) => {
    more.ariaExpanded = target === more && more.ariaExpanded !== "true";
  });
}
