// Shows the form, a live game, a replay or the folder, as the address says.

import { byId } from "./dom.js";
import { openFolder } from "./folder.js";
import { buildLayout, showMode } from "./layout.js";
import { openLive } from "./live.js";
import { openReplay } from "./replay.js";
import { get, post, reporting, showError, working } from "./server.js";
import { buildSetup } from "./setup.js";

const PAGES = { play: openLive, replay: openReplay, folder: openFolder };

let visit = new AbortController();
let place;

/** What follows a `?` in the address is the open page's own affair. */
function route({ oldURL } = {}) {
  const inFolder = place === "#folder";
  if (place === (place = location.hash.split("?")[0])) return;
  visit.abort();
  const { signal } = (visit = new AbortController());
  showError("");
  const [, kind, key] = place.match(/^#(play|replay)\/(\w+)$/) ?? place.match(/^#(folder)$/) ?? [];
  const listed = inFolder && kind === "replay";
  if (!listed) {
    document.title = "Turncoat";
    showMode("setup");
  }
  if (!kind) return showError(place.length > 1 ? `This address leads nowhere: ${place}` : "");
  const open = () => PAGES[kind](key, signal);
  reporting(listed ? () => open().catch((error) => relist(error, oldURL, signal)) : open, signal)();
}

/** A row that does not open leaves the person in the folder, as it now is. */
async function relist(error, address, left) {
  if (!left.aborted && document.body.dataset.mode === "folder") {
    history.replaceState(null, "", address);
    place = "#folder";
    await openFolder("", left);
  }
  throw error;
}

async function upload(file) {
  try {
    const sent = post("replays", { name: file.name }, file);
    const address = `#replay/${(await working(`Checking ${file.name}`, sent)).replay}`;
    if (address !== place) return void (location.hash = address);
    // It is the file that the present link was made from, so the link holds again.
    place = undefined;
    route();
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
