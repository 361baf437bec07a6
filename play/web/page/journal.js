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

/** Change the story. It follows its end, unless the person has scrolled up to read. */
export function retell(change) {
  const story = byId("story");
  const following = story.scrollHeight - story.scrollTop - story.clientHeight < NEAR_THE_END;
  change(story);
  if (following) story.scrollTop = story.scrollHeight;
}

export function showRecap(shown) {
  if (byId("recap").hidden && !shown) return;
  byId("recap").hidden = !shown;
  byId("facts").scrollTop = 0;
  if (!shown) byId("story").scrollTop = byId("story").scrollHeight;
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
