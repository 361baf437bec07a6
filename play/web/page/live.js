// A game in which the person holds a seat.

import { closeMenu } from "./board.js";
import { byId, fillSelect } from "./dom.js";
import { get, post, reporting, showError } from "./server.js";
import { openTable, scrollStory, showFrame, storyLine } from "./table.js";

/** `left` is aborted when the person goes to another page. */
export async function openLive(key, left) {
  const path = `sittings/${key}`;
  const game = await get(path);
  if (left.aborted) return;
  game.players = game.players.map((name) => (name === "person" ? "you" : name));
  let frame;
  let busy = false;
  let keyboardUsed = false;

  const heard = () => byId("story").childElementCount;

  /** Make one request at a time, and show its answer unless the person has left. */
  const ask = reporting(async (request, show) => {
    if (busy || left.aborted) return;
    busy = true;
    byId("dock").ariaBusy = true;
    try {
      const answer = await request();
      if (!left.aborted) show(answer);
    } finally {
      busy = false;
      byId("dock").ariaBusy = false;
    }
  }, left);

  function choose(action) {
    keyboardUsed = document.activeElement.matches(":focus-visible");
    closeMenu();
    showError("");
    const move = { action, moment: frame.moment };
    ask(() => post(`${path}/act`, { heard: heard() }, move), arrive);
  }

  function arrive(next) {
    frame = next;
    showFrame(game, frame, choose);
    byId("story").append(...frame.news.map(storyLine));
    scrollStory();
    byId("latest").textContent = byId("story").lastChild?.textContent ?? "";
    byId("hint").disabled = !frame.moves.length;
    byId("advice").hidden = Boolean(frame.ending);
    byId("review").hidden = !frame.ending;
    if (frame.ending || frame.moves.length) {
      if (keyboardUsed) (byId("moves").firstChild ?? byId("review")).focus();
      return;
    }
    const pause = Number(byId("pace").value);
    const advance = () => post(`${path}/advance`, { heard: heard(), hurry: pause === 0 });
    setTimeout(() => ask(advance, arrive), pause);
  }

  openTable(game, "live");
  const advisers = game.agents.map((name) => [name, name]);
  fillSelect(byId("adviser"), advisers, "expert");
  byId("hint").onclick = () =>
    ask(
      () => post(`${path}/hint`, { agent: byId("adviser").value }),
      (advice) => showFrame(game, { ...frame, ...advice }, choose),
    );
  byId("review").onclick = () =>
    ask(
      () => post(`${path}/replay`),
      ({ replay }) => (location.hash = `replay/${replay}`),
    );
  arrive(game.frame);
}
