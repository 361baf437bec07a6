// Shows the form, a live game, a replay or the folder, as the address says.

import { byId } from "./dom.js";
import { openFolder } from "./folder.js";
import { buildLayout } from "./layout.js";
import { openLive } from "./live.js";
import { openReplay } from "./replay.js";
import { get, post, reporting, showError, working } from "./server.js";
import { buildSetup } from "./setup.js";

const PAGES = { play: openLive, replay: openReplay, folder: openFolder };

let visit = new AbortController();
let place;

/** What follows a `?` in the address is the open page's own affair. */
function route() {
  if (place === (place = location.hash.split("?")[0])) return;
  visit.abort();
  visit = new AbortController();
  showError("");
  document.title = "Turncoat";
  document.body.dataset.mode = "setup";
  const [, kind, key] = place.match(/^#(play|replay)\/(\w+)$/) ?? place.match(/^#(folder)$/) ?? [];
  if (kind) reporting(PAGES[kind], visit.signal)(key, visit.signal);
}

async function upload(file) {
  try {
    const sent = post("replays", { name: file.name }, file);
    location.hash = `replay/${(await working(`Checking ${file.name}`, sent)).replay}`;
  } catch ({ message }) {
    showError(message.includes(file.name) ? message : `${file.name}: ${message}`);
  }
}

buildLayout();
byId("dismiss").onclick = () => showError("");
byId("open-replay").onclick = () => byId("file").click();
byId("file").onchange = ({ target }) => {
  const [file] = target.files;
  target.value = "";
  if (file) upload(file);
};
addEventListener("hashchange", route);

// Routing starts afresh, so it must not wait for an answer: the person may act meanwhile.
route();
reporting(async () => {
  const { games, colours, folder } = await get("games");
  colours.forEach((colour, seat) => document.body.style.setProperty(`--seat-${seat}`, colour));
  byId("to-folder").hidden = !folder;
  buildSetup(games);
})();
