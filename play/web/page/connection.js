// Keeps a page in step with a live game, through the agents' turns, other tabs and failures.

import { byId } from "./dom.js";
import { narrow } from "./layout.js";
import { get, post, showError, working } from "./server.js";

const WATCH_TIME = 1500;

/** `show` takes each frame, and how many lines of the story come before its news. */
export function connect(path, first, show, left) {
  let frame;
  let heard = 0;
  let busy = false;
  let timer;
  let paused = false;

  function later(work, wait) {
    clearTimeout(timer);
    if (!left.aborted) timer = setTimeout(work, wait);
  }

  function arrive(next, from) {
    [frame, heard] = [next, from + next.news.length];
    show(frame, from);
    goOn(paused && !frame.moves.length);
  }

  function goOn(pausing) {
    paused = pausing;
    byId("pause").textContent = paused ? "Go on" : "Pause";
    if (frame.narrow !== narrow.matches) later(refresh, 0);
    else if (frame.moves.length || paused) later(watch, WATCH_TIME);
    else if (!frame.ending) later(advance, pace());
  }

  /** One request that can change the table is out at a time. */
  async function send(label, from, request) {
    if (busy || left.aborted) return;
    clearTimeout(timer);
    busy = byId("dock").ariaBusy = true;
    try {
      const next = await working(label, request({ heard: from, narrow: narrow.matches }));
      if (!left.aborted) arrive(next, from);
    } catch (error) {
      if (!left.aborted) recover(error);
    } finally {
      busy = false;
      if (!left.aborted) byId("dock").ariaBusy = false;
    }
  }

  /** An agent that has failed is asked again only if the person says so. */
  function recover({ status, message }) {
    if (status === 404) return showError(message);
    if (status >= 500 || (status && !frame.moves.length)) return showError(message, refresh);
    showError(message);
    later(refresh, status ? 0 : WATCH_TIME);
  }

  async function watch() {
    const seen = frame;
    try {
      const { moment } = document.hidden ? seen : await get(`${path}/moment`);
      if (frame !== seen || busy) return;
      if (moment === seen.moment) goOn(paused);
      else refresh();
    } catch (error) {
      if (!left.aborted && frame === seen && !busy) recover(error);
    }
  }

  const pace = () => Number(byId("pace").value);
  const refresh = () =>
    send("Catching up", 0, async (query) => (await get(path, query)).frame);
  const advance = () =>
    send("The agents are thinking", heard, (query) =>
      post(`${path}/advance`, { ...query, hurry: pace() === 0 }),
    );

  narrow.addEventListener("change", refresh, { signal: left });
  byId("pause").onclick = () => goOn(!paused);
  byId("dock").ariaBusy = false;
  arrive(first, 0);
  return {
    act: ({ action, then }, say) =>
      send("Playing", heard, (query) =>
        post(`${path}/act`, query, { action, then, say, moment: frame.moment }),
      ),
    cancel: () =>
      send("Cancelling", 0, (query) => post(`${path}/cancel`, query, { moment: frame.moment })),
  };
}
