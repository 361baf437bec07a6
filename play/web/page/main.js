// Shows the form, a live game or a replay, as the address says; so reloading loses nothing.

import { byId } from "./dom.js";
import { openLive } from "./live.js";
import { openReplay } from "./replay.js";
import { get, post, reporting, showError } from "./server.js";
import { buildSetup } from "./setup.js";

let visit = new AbortController();

function route() {
  visit.abort();
  visit = new AbortController();
  showError("");
  document.title = "Turncoat";
  document.body.dataset.mode = "setup";
  const [, kind, key] = location.hash.match(/^#(play|replay)\/(\w+)$/) ?? [];
  if (kind) reporting(kind === "play" ? openLive : openReplay, visit.signal)(key, visit.signal);
}

byId("dismiss").onclick = () => showError("");
byId("close-reader").onclick = () => byId("reader").close();
byId("open-replay").onclick = () => byId("file").click();
byId("file").onchange = reporting(async ({ target }) => {
  const [file] = target.files;
  target.value = "";
  if (file) location.hash = `replay/${(await post("replays", {}, file)).replay}`;
});
addEventListener("hashchange", route);

// Routing starts afresh, so it must not wait for an answer: the person may act meanwhile.
route();
reporting(async () => {
  const { games, colours } = await get("games");
  colours.forEach((colour, seat) => document.body.style.setProperty(`--seat-${seat}`, colour));
  buildSetup(games);
})();
