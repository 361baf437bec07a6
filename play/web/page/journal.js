// What has happened: the story line by line, and the recap of the others' turns.

import { shield } from "./choosing.js";
import { byId, html, inSeatColour } from "./dom.js";

const NEAR_THE_END = 24;

/** Words that are a player's, never the game's. */
export const quotation = (lead, words) => [html("i", {}, lead), html("q", {}, words)];

export function storyLines(entries, { notable = [], quotes = {} } = {}) {
  return entries.map(([actor, sentence], at) => {
    const words = at in quotes ? quotation(`Player ${actor} speaks:`, quotes[at]) : [sentence];
    return inSeatColour(html("li", { className: notable.includes(at) ? "notable" : "" }, ...words), actor);
  });
}

let following = true;
let lastTop = 0;

byId("story").onscroll = ({ target: { scrollTop, scrollHeight, clientHeight } }) => {
  following = scrollHeight - scrollTop - clientHeight < NEAR_THE_END || (following && scrollTop >= lastTop);
  lastTop = scrollTop;
};

/** Go to the story's end, unless the person has scrolled up to read and it is not `anyway`. */
export function followStory(anyway = false) {
  following ||= anyway;
  if (following) byId("story").scrollTop = byId("story").scrollHeight;
  lastTop = byId("story").scrollTop;
}

export function showRecap(shown) {
  if (byId("recap").hidden && !shown) return;
  byId("recap").hidden = !shown;
  byId("facts").scrollTop = 0;
  followStory(true);
}

/** A new recap opens by itself, and stays until the person moves or closes it. Says if it is new. */
export function offerRecap(recap) {
  const lines = storyLines(recap.news, recap);
  if (lines.map((line) => line.textContent).join("") === byId("facts").textContent) return false;
  byId("facts").replaceChildren(...lines);
  byId("open-recap").hidden = !lines.length;
  showRecap(lines.length > 0);
  return lines.length > 0;
}

for (const id of ["open-recap", "close-recap"]) {
  byId(id).onclick = (event) => {
    shield(event);
    showRecap(id === "open-recap");
  };
}
